Checks: >
  bugprone-*, clang-analyzer-*, misc-*, modernize-*, performance-*, portability-*, readability-*,
  -bugprone-easily-swappable-parameters,
  -misc-non-private-member-variables-in-classes,
  -modernize-use-nodiscard,
  -modernize-use-trailing-return-type,
  -readability-braces-around-statements,
  -readability-convert-member-functions-to-static,
  -readability-identifier-length,
  -readability-magic-numbers
HeaderFilterRegex: arena\.hpp
WarningsAsErrors: "*"

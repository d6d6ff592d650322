// @ts-check
// Type-checks the scripts that are named. Their neighbours are read for their names and types, and are not judged.
import ts from "typescript";

const named = ts.sys.args;
const options = { allowJs: true, noEmit: true, strict: true, target: ts.ScriptTarget.ES2023, types: [] };
const program = ts.createProgram([...ts.sys.readDirectory("arena", [".js"]), ...named], options);
const found = named.flatMap((name) => ts.getPreEmitDiagnostics(program, program.getSourceFile(name)));
ts.sys.write(ts.formatDiagnostics(found, ts.createCompilerHost(options)));
ts.sys.exit(found.length ? 1 : 0);

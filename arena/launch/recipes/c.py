"""Building C and C++ by the compiler alone."""

import os
import re
from dataclasses import replace
from pathlib import Path, PurePosixPath

from arena.core.text import decoded, listed
from arena.launch import classroom
from arena.launch.languages import C_MAIN, CPP, HEADERS, C, code_alone, definitions, is_c, is_test, language_of
from arena.launch.recipes.recipe import EXECUTABLE, Job, Recipe
from arena.launch.tools import language_tool

_LIBRARIES = ("-lm", "-pthread", *["-lws2_32"] * (os.name == "nt"))


def recipe(job: Job) -> Recipe:
    """Beside C++, C is compiled as C++, unless the code says extern "C"."""
    files = job.compilers_files()
    texts = {name: decoded(file.data) for name, file in files.items() if is_c(name) or name.endswith(HEADERS)}
    texts = {name: text for name, text in texts.items() if name == job.main or not _is_aside(name, text)}
    included = {each for text in texts.values() for each in re.findall(r'#[ \t]*include[ \t]*["<]([^">\n]+)', text)}
    parts = _parts(job, texts, {PurePosixPath(each).name for each in included})
    adapted = None if language_of(job.main) is C else classroom.adapt(job.main, files)
    sources = [*(adapted.arguments if adapted else [f"./{job.main}"]), *(f"./{name}" for name in parts)]  # no flags
    in_c = [name for name in sources if language_of(name) is C]
    language = C if in_c == sources else CPP
    is_mixed = language is CPP and any('extern "C"' in text for text in texts.values())
    objects = {name: f"arena-{number}.o" for number, name in enumerate(in_c) if is_mixed}

    paths = (name.split("/") for name in files)
    folders = {"/".join(path[:at]) for path in paths for at in range(len(path)) if "/".join(path[at:]) in included}
    nearest_first = sorted(sorted(folders), key=lambda folder: job.nearness(f"{folder}/"), reverse=True)
    search = [word for folder in nearest_first for word in ("-iquote", f"./{folder}", "-idirafter", f"./{folder}")]
    tool, flags = language_tool(language), job.flags[language.name]
    steps = [[language_tool(C).path, "-c", "-o", objects[name], name, *job.flags["c"], *search] for name in objects]
    steps.append([tool.path, "-o", EXECUTABLE, *map(objects.get, sources, sources), *flags, *search, *_LIBRARIES])
    running = job.running(f"{listed([job.main, *parts])}, built by {' '.join([Path(tool.path).name, *flags])}")
    if not adapted:
        return Recipe(files, steps, [tool], running)
    warning = adapted.warning
    return Recipe(
        files | adapted.files, steps, [tool], lambda at: replace(running(at), warning=warning, classroom=True)
    )


def _is_aside(name: str, text: str) -> bool:
    """Whether it is a test, or a program of its own. A main under #if does not count."""
    if main := re.search(C_MAIN, code := code_alone(text)):
        before = code[: main.start()]
        return len(re.findall(r"#\s*if", before)) == len(re.findall(r"#\s*endif", before))
    return is_test(name, text) or "CMakeFiles/" in name


def _parts(job: Job, texts: dict[str, str], inlined: set[str]) -> list[str]:
    """The other sources. Of a file and its copy in another folder, the nearer counts."""
    is_in_c = language_of(job.main) is C
    words = {word for name in texts if (language_of(name) is C) == is_in_c for word in re.findall(r"\w+", texts[name])}
    parts, taken = [], dict[str, set[str]]()
    for name in sorted(filter(is_c, texts), key=job.nearness, reverse=True):
        defined, base = definitions(texts[name]), PurePosixPath(name).name
        is_wanted = (language_of(name) is C) == is_in_c or defined & words
        if name != job.main and base not in inlined and is_wanted and not defined & taken.get(base, set()):
            parts.append(name)
            taken[base] = defined
    return sorted(parts)

"""Building C and C++: by the compiler alone, or by the project's Makefile or CMakeLists.txt."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath

from arena.launch import classroom
from arena.launch.candidates import is_helper
from arena.launch.files import MOST_BYTES, File, Files, is_executable, is_native
from arena.launch.languages import C_MAIN, CMAKE_FILE, CPP, HEADERS, MAKEFILES, C, code_alone, language_of
from arena.launch.layout import narrowed, run_value
from arena.launch.process import LaunchError
from arena.launch.program import Program
from arena.launch.recipes.recipe import OUTPUT, Job, Recipe
from arena.launch.tools import installed_tools, language_tool, named_tool
from arena.text import decoded, listed, start_of

_LIBRARIES = ("-lm", "-pthread")
_CMAKE_FOLDER = "arena-cmake"


def recipes(job: Job, c_flags: list[str], cpp_flags: list[str]) -> Iterator[Recipe]:
    """The plain command comes first, so that a bot which it builds gets the contest's flags, whatever its Makefile."""
    project = _project(job)
    if job.main in (CMAKE_FILE, *MAKEFILES):
        yield from project
        return
    language = C if language_of(job.main) is C else CPP
    adapted = classroom.adapt(job.main, job.files) if language is CPP else None
    start = adapted.arguments if adapted else [f"./{job.main}"]  # with ./ no name can pass for a flag
    supplied, warning = (adapted.files, adapted.warning) if adapted else ({}, None)
    tool = language_tool(language)
    steps = [[tool.path, "-o", OUTPUT, *start, *_plain_parts(job), *job.flags, *_LIBRARIES]]
    plain = Recipe(job.files | supplied, steps, [tool], job.running(OUTPUT), warning=warning, classroom=bool(adapted))
    project = [] if adapted else project
    wider = [
        replace(plain, files=_as_utf8(job.files) | supplied, steps=steps, explains=not at)
        for at, steps in enumerate(_wider_steps(job, start, c_flags, cpp_flags))
    ]
    wider = [recipe for recipe in wider if (recipe.steps, recipe.files) != (plain.steps, plain.files)]
    if project and not warning:
        cure = "to build with it, give its command as build in a bot.toml"
        plain = replace(plain, warning=f"{project[0].through} is not used, since the sources compile alone; {cure}")
    yield replace(plain, explains=not (project or wider))
    yield from (*project, *wider)


def _plain_parts(job: Job) -> list[str]:
    """As the first release chose them: the sources in the main file's language with no main( and no #include."""
    text = b"\n".join(file.data for file in job.files.values())
    language = language_of(job.main) or CPP
    return [
        f"./{name}"
        for name, file in job.files.items()
        if name != job.main and language_of(name) is language
        if not re.search(rb"\bmain\s*\(", file.data) and b'%s"' % os.fsencode(name) not in text
    ]


def _wider_steps(job: Job, start: list[str], c_flags: list[str], cpp_flags: list[str]) -> Iterator[list[list[str]]]:
    """With headers from any folder, and both languages. Beside C++, C is compiled as C, or else as C++."""
    texts = {name: decoded(file.data) for name, file in job.files.items() if _is_source(name)}
    included = {name: re.findall(r'#[ \t]*include[ \t]*["<]([^">\n]+)', text) for name, text in texts.items()}
    inlined = {
        PurePosixPath(each).name
        for name in texts
        if name == job.main or not _is_aside(name, texts)
        for each in included[name]
    }
    parts = [
        f"./{name}"
        for name in texts
        if name != job.main and language_of(name) and not _is_aside(name, texts)
        if PurePosixPath(name).name not in inlined
    ]
    folders = _include_folders(job.files, {each.removeprefix("./") for names in included.values() for each in names})
    in_c = [name for name in (*start, *parts) if language_of(name) is C]
    rest = [name for name in (*start, *parts) if name not in in_c]
    if not rest:
        yield [[language_tool(C).path, "-o", OUTPUT, *in_c, *c_flags, *folders, *_LIBRARIES]]
        return
    link = [language_tool(CPP).path, "-o", OUTPUT, *rest, *cpp_flags, *folders]
    objects = {f"arena-{number}.o": name for number, name in enumerate(in_c)}
    compiles = [[language_tool(C).path, "-c", "-o", each, name, *c_flags, *folders] for each, name in objects.items()]
    yield [*compiles, [*link, *objects, *_LIBRARIES]]
    if in_c:
        yield [[*link, "-x", "c++", *in_c, *_LIBRARIES]]


def _is_source(name: str) -> bool:
    return (language_of(name) in (C, CPP) or name.endswith(HEADERS)) and "CMakeFiles/" not in name


def _is_aside(name: str, texts: dict[str, str]) -> bool:
    """Whether it is a program of its own, or a test or old version with no header. A main under #if does not count."""
    code = code_alone(texts[name])
    if main := re.search(C_MAIN, code):
        before = code[: main.start()]
        return len(re.findall(r"#\s*if", before)) == len(re.findall(r"#\s*endif", before))
    stem = PurePosixPath(name).stem
    return is_helper(name) and not any(PurePosixPath(each).stem == stem for each in texts if each.endswith(HEADERS))


def _include_folders(files: Files, headers: set[str]) -> list[str]:
    """Each folder in which one of these is found. For a <name>, they come after the system's."""
    paths = (name.split("/") for name in files)
    folders = {"/".join(parts[:at]) for parts in paths for at in range(len(parts)) if "/".join(parts[at:]) in headers}
    order = sorted(folders, key=lambda folder: (is_helper(folder), len(folder), folder))
    return [word for folder in order for word in ("-iquote", f"./{folder}", "-idirafter", f"./{folder}")]


def _as_utf8(files: Files) -> Files:
    """Visual Studio may save a source as UTF-16, which no other compiler reads."""
    wide = [name for name, file in files.items() if _is_source(name) and b"\0" in file.data[:4]]
    return files | {name: File(decoded(files[name].data).encode(), False) for name in wide}


def _project(job: Job) -> list[Recipe]:
    """CMake comes first, since a Makefile beside its file is usually one that it wrote on another machine."""
    files = {name: file for name, file in job.files.items() if not _is_stale(name, file)}
    found = []
    for tool_name, names in (("cmake", [CMAKE_FILE]), ("make", MAKEFILES)):
        if not (path := next((name for name in names if name in files), None) or job.nearest(names)):
            continue
        tool, folder = named_tool(tool_name), f"./{PurePosixPath(path).parent}"
        program = tool.path if tool else tool_name
        steps = [[program, "--always-make", "--no-print-directory", "-C", folder]]
        if tool_name == "cmake":
            options = ["-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_BUILD_RPATH_USE_ORIGIN=ON", "--log-level=WARNING"]
            steps = [[program, "-S", folder, "-B", _CMAKE_FOLDER, *options], [program, "--build", _CMAKE_FOLDER]]
        start = {name: file for name, file in files.items() if not name.endswith("CMakeCache.txt")}
        missing = None if tool else f"{path} needs {tool_name}, which is not installed; try `apt install {tool_name}`"
        tools = [*filter(None, [tool]), *installed_tools()]
        found.append(Recipe(start, steps, tools, lambda built: _made(job, built), through=path, missing=missing))
    return found


def _is_stale(name: str, file: File) -> bool:
    """A program that was built elsewhere."""
    return is_native(file.data) and PurePosixPath(name).suffix in ("", ".exe", ".out")


def _made(job: Job, built: Path) -> Program:
    """The program that the project's build has left. It runs in that folder, where the build may have put data."""
    paths = (Path(parent, name) for parent, _, names in os.walk(built) if "CMakeFiles" not in parent for name in names)
    found = sorted(
        path.relative_to(built).as_posix()
        for path in paths
        if not path.is_symlink() and is_executable(path) and is_native(start_of(path, 4))
        if not re.search(r"\.(so|dylib)\b", path.name)
    )
    found = narrowed(
        found,
        lambda name: not is_helper(PurePosixPath(name).name),
        lambda name: b"HELLO" in start_of(built / name, MOST_BYTES),
        lambda name: PurePosixPath(name).stem in ("bot", "main", PurePosixPath(job.main).stem),
    )
    if len(found) != 1:
        example = found[0].replace(f"{_CMAKE_FOLDER}/", "") if found else "bot"
        build = "cmake . && cmake --build ." if (built / _CMAKE_FOLDER).exists() else "make"
        cure = f'say what to run in a bot.toml, as in the lines build = "{build}" and run = {run_value(f"./{example}")}'
        raise LaunchError(f"its build makes {listed(found) or 'no program'}; {cure}")
    return Program([str(built / found[0])], built)

"""Building a project with its own tool: make, CMake, Cargo or Go. The bot is the program that this makes."""

import os
import re
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath

from arena.core.text import decoded
from arena.launch.bot_toml import Start
from arena.launch.candidates import Candidates, may_speak
from arena.launch.files import Files, is_executable, is_native
from arena.launch.languages import BUILD_FILES, is_test, read_source
from arena.launch.layout import several
from arena.launch.process import LaunchError
from arena.launch.program import Program
from arena.launch.recipes.java import jar_program
from arena.launch.recipes.lone import OFFLINE
from arena.launch.recipes.recipe import OUTPUT, Job, Recipe
from arena.launch.tools import installed_tools, needed_tool

_NO_PROGRAM = re.compile(r"(^|/)(CMakeFiles|_deps|release/(deps|build))/|\.(so|dylib|dll|o|a)\b")


def recipe(job: Job) -> Recipe:
    path = PurePosixPath(job.main)
    name, place = BUILD_FILES[path.name], f"./{path.parent}"
    tool, tools = needed_tool(name), installed_tools()
    files = job.compilers_files() if name in ("cargo", "go") else _without_stale(job.files)
    if name == "make":
        is_target = job.part and re.search(rf"(?m)^{re.escape(job.part)} *:", decoded(job.files[job.main].data))
        options = ["--always-make", "--no-print-directory", "-C", place, "-f", path.name]
        said, steps = "make", [[*options, *(["--", job.part] if is_target else [])]]
    elif name == "cmake":
        has_own = re.search(rb"(?im)^[^#\n]*\bset\s*\(\s*CMAKE_BUILD_TYPE\b", job.files[job.main].data)
        options = ["-DCMAKE_BUILD_TYPE=Release"] * (not has_own) + ["-DCMAKE_BUILD_RPATH_USE_ORIGIN=ON"]
        configure = ["-S", place, "-B", OUTPUT, "--log-level=WARNING", "-DFETCHCONTENT_FULLY_DISCONNECTED=ON", *options]
        said = "cmake" if has_own else "cmake as a Release build"
        steps = [configure, ["--build", OUTPUT, *["--config", "Release"] * (not has_own)]]
    elif name == "cargo":
        said, one = "cargo build --release", [f"--bin={job.part}"] * bool(job.part and not job.part.endswith(".rs"))
        steps = [["build", "--release", "-q", "-j2", *one, "--manifest-path", f"./{path}", "--target-dir", OUTPUT]]
    else:
        inside = {each: file for each, file in files.items() if path.parent in PurePosixPath(each).parents}
        files = {each.removeprefix(f"{path.parent}/"): file for each, file in inside.items()}
        said, steps = "go build", [["build", "-buildvcs=false", "-p", "2", "-o", f"{OUTPUT}/", "./..."]]
    rustc = {"RUSTC": needed_tool("rustc").path} if name == "cargo" else {}  # and not rustup's stand-in
    program = partial(_made, job, files, f"built from {job.main} by {said}", name in ("cargo", "go"))
    return Recipe(files, [[tool.path, *step] for step in steps], [tool, *tools], program, OFFLINE | rustc)


def _without_stale(files: Files) -> Files:
    """Without programs that were built elsewhere, or CMake's memory of another machine."""
    programs = {name for name, file in files.items() if is_native(file.data) and b"\0" in file.data[:64]}
    stale = {name for name in programs if not _NO_PROGRAM.search(name)}
    return {name: file for name, file in files.items() if name not in stale and not name.endswith("CMakeCache.txt")}


def _has_script(folder: Path) -> bool:
    """Whether it has a bot that needs no compiler, so that a program which does not speak is only that bot's helper."""
    candidates = Candidates(folder)
    return not candidates.compiled.issuperset(candidates.speakers)


def _made(job: Job, before: Files, how: str, runs_at_home: bool, built: Path) -> Program:
    """What make or CMake has built runs in the build's folder, where they may have put its data."""
    paths = sorted(Path(parent, name) for parent, _, names in os.walk(built) for name in names)
    made = {
        name: path
        for path in paths
        if (is_executable(path) or path.suffix == ".jar") and not path.is_symlink()
        if not _NO_PROGRAM.search(name := path.relative_to(built).as_posix())
        if name not in before or (path.suffix == ".jar" and before[name].data != path.read_bytes())
    }
    short = {name: re.sub(rf"^{OUTPUT}/(release/)?|\.exe$", "", name) for name in made}
    if job.part:  # Cargo lists each program's sources in its .d file
        sources = {name: read_source(made[name].with_suffix(".d")).replace("\\", "/") for name in made}
        found = [name for name in made if job.part == short[name] or f"/{job.part} " in f"{sources[name].strip()} "]
        if not found:
            raise LaunchError(f"{job.main} makes no {job.part}; name one of: {', '.join(short.values()) or 'none'}")
    else:
        found = [name for name in made if not is_test(name)] or list(filter(lambda name: may_speak(made[name]), made))
        found = [name for name in found if may_speak(made[name])] or ([] if _has_script(job.folder) else found)
    if found[1:]:
        raise several(f"{job.main} makes {len(found)} programs", [Start((f"{job.main}:{short[n]}",)) for n in found])
    if not found:
        return Program([], built)
    path, how = made[found[0]], f"{short[found[0]]}, {how}"
    if path.suffix == ".jar":
        return replace(jar_program(path, built, job.limits), how=how)
    return Program([str(path)], job.folder if runs_at_home else built, shown=[built], python_first=True, how=how)

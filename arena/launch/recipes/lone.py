"""Building Rust and Go from a source file, by the compiler alone."""

from pathlib import PurePosixPath

from arena.core.text import decoded
from arena.launch.languages import GO, RUST, has_entry_point, language_of
from arena.launch.recipes.recipe import EXECUTABLE, Job, Recipe
from arena.launch.tools import language_tool

OFFLINE = {"GOPROXY": "off", "GOTOOLCHAIN": "local", "CARGO_NET_OFFLINE": "true"}


def rust(job: Job) -> Recipe:
    rustc, flags = language_tool(RUST), job.flags["rust"]
    step = [rustc.path, *flags, "--crate-name", "bot", "-o", EXECUTABLE, f"./{job.main}"]
    return Recipe(job.compilers_files(), [step], [rustc], job.running(f"{job.main}, built by rustc {' '.join(flags)}"))


def go(job: Job) -> Recipe:
    """With the files beside it, but for tests and other programs."""
    tool, files, folder = language_tool(GO), job.compilers_files(), PurePosixPath(job.main).parent
    beside = [name for name in files if language_of(name) is GO and PurePosixPath(name).parent == folder]
    others = [name for name in beside if name != job.main and has_entry_point(GO, decoded(files[name].data))]
    parts = [name for name in beside if name not in others and not name.endswith("_test.go")] if others else [folder]
    build = ["build", *job.flags["go"]]
    step = [tool.path, *build, "-buildvcs=false", "-p", "2", "-o", EXECUTABLE, *(f"./{part}" for part in parts)]
    environment = OFFLINE | {"GO111MODULE": "on" if "go.mod" in files else "off"}
    return Recipe(files, [step], [tool], job.running(f"{job.main}, built by go {' '.join(build)}"), environment)

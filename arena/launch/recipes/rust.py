"""Building Rust: by rustc alone, or by Cargo."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath

from arena.errors import ArenaError
from arena.launch.languages import RUST
from arena.launch.recipes.recipe import EXE, OUTPUT, Job, Recipe
from arena.launch.toml_file import parse_toml
from arena.launch.tools import language_tool, named_tool
from arena.text import decoded

_TARGET = "arena-target"


def recipes(job: Job) -> Iterator[Recipe]:
    rustc, manifest = language_tool(RUST), job.nearest(["Cargo.toml"])
    step = [rustc.path, *job.flags, "--crate-name", "bot", "-o", OUTPUT, f"./{job.main}"]
    yield Recipe(job.files, [step], [rustc], job.running(OUTPUT), explains=not manifest)
    if manifest:
        cargo, name = named_tool("cargo"), _binary(job, manifest)
        step = [cargo.path if cargo else "cargo", "build", "--quiet", "--release", f"--bin={name}"]
        step += ["--manifest-path", f"./{manifest}", "--target-dir", _TARGET]
        yield Recipe(
            job.files,
            [[*step, "--offline", "--jobs", "2"] if job.limits else step],
            [rustc, *filter(None, [cargo])],
            job.running(f"{_TARGET}/release/{name}{EXE}"),
            {"RUSTC": rustc.path},
            through=manifest,
            missing=None if cargo else f"{manifest} needs cargo, which is not installed; see rustup.rs",
        )


def _binary(job: Job, manifest: str) -> str:
    """Cargo's name for the program that the main file is."""
    main = PurePosixPath(job.main).relative_to(PurePosixPath(manifest).parent)
    with suppress(ArenaError, LookupError, TypeError, AttributeError):  # Cargo will say what is wrong
        crate = parse_toml(decoded(job.files[manifest].data), "")
        for binary in crate.get("bin", []):
            if PurePosixPath(binary.get("path", "")) == main:
                return str(binary["name"])
        if str(main) == "src/main.rs":
            return str(crate["package"]["name"])
    return main.parent.name if main.name == "main.rs" else main.stem

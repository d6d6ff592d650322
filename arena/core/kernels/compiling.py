"""How kernels are compiled, and where the machine code is kept between runs."""

import hashlib
import os
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core import event

_F = TypeVar("_F", bound=Callable[..., Any])

# Kernels allocate nothing, so they do without reference counts (`_nrt`), which would cost more than the work itself.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_T = TypeVar("_T")
_waiting: list[tuple[Any, str]] = []
_lock = threading.Lock()


def kernel(function: _F) -> _F:
    """Compile a function that only other kernels call."""
    return cast(_F, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


def inlined(function: _F) -> _F:
    """A `kernel` that is copied into its callers."""
    return cast(_F, numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function))


def compiled(function: _F) -> _F:
    """Unlike a `kernel`, it may allocate, and Python may call it."""
    return cast(_F, numba.njit(error_model="numpy")(function))


def entry(signature: str) -> Callable[[_F], _F]:
    """A kernel that Python calls, once `compile_entries` has compiled it."""

    def decorate(function: _F) -> _F:
        dispatcher = numba.njit(**_OPTIONS)(function)
        _waiting.append((dispatcher, signature))
        return cast(_F, dispatcher)

    return decorate


def compile_entries(load: Callable[[], _T], work: str, announce: Callable[[str], None]) -> tuple[_T, bool]:
    """Call `load`. Then take each new entry from the cache, or else announce the `work` and compile it."""
    with _lock:
        loaded, is_new = load(), bool(_waiting)
        folder = _cache_folder() if is_new else None
        then = "later runs start at once" if folder else "set NUMBA_CACHE_DIR to a writable folder to do this only once"
        with event.install_listener("numba:compile", _Notice(lambda: announce(f"{work}; {then}"))):
            while _waiting:
                _compile(*_waiting[0], folder)
                del _waiting[0]
        return loaded, is_new


def _compile(dispatcher: Any, signature: str, folder: Path | None) -> None:
    if folder:
        usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            dispatcher.enable_caching()
        finally:
            numba.config.CACHE_DIR = usual
    try:
        dispatcher.compile(signature)
    except Exception:  # a damaged cache fails in many ways, and a full disk fails after the code is ready
        if not dispatcher.signatures:
            with suppress(OSError):
                dispatcher.recompile()  # with nothing compiled, this only empties the cache
            dispatcher.compile(signature)
    dispatcher.disable_compile()


def _cache_folder() -> Path | None:
    """A writable folder named for the sources, because numba sees a change only in the file of the entry itself."""
    here = Path(__file__).parent
    sources = [path for folder in ("core", "games") for path in sorted((here.parents[1] / folder).rglob("*.py"))]
    name = f"kernels-{hashlib.sha256(b''.join(map(Path.read_bytes, sources))).hexdigest()[:16]}"
    for parent in (os.environ.get("NUMBA_CACHE_DIR"), here / "__pycache__", platformdirs.user_cache_dir("card-arena")):
        if parent:
            with suppress(OSError):
                folder = Path(parent, name)
                folder.mkdir(parents=True, exist_ok=True)
                tempfile.TemporaryFile(dir=folder).close()
                return folder
    return None


class _Notice(event.Listener):  # type: ignore[misc]
    """Calls back the first time that this thread starts to compile."""

    def __init__(self, callback: Callable[[], None]) -> None:
        self._callbacks = {threading.get_ident(): callback}

    def on_start(self, _: object) -> None:
        if callback := self._callbacks.pop(threading.get_ident(), None):
            callback()

    def on_end(self, _: object) -> None:
        pass

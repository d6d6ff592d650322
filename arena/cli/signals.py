"""Stopping in good order on Ctrl-C, SIGTERM or a closed terminal."""

import signal
from collections.abc import AsyncIterator, Awaitable, Callable
from types import FrameType

from arena.core.system import STOP_SIGNALS


def _heeded() -> list[int]:
    """A hang-up that `nohup` has set aside stays so."""
    always = (signal.SIGINT, signal.SIGTERM)
    return [number for number in STOP_SIGNALS if number in always or signal.getsignal(number) != signal.SIG_IGN]


def _handle_with(handler: Callable[..., object]) -> None:
    for number in _heeded():
        signal.signal(number, handler)


def interrupt_on_any_signal() -> None:
    """Make each stop signal a `KeyboardInterrupt`, once: a second one must not cut the cleaning up short."""

    def interrupt(*_: object) -> None:
        _handle_with(lambda *_: None)
        raise KeyboardInterrupt

    _handle_with(interrupt)


def run_interruptibly(task: Callable[[], Awaitable[None]]) -> None:
    """Run `task` in trio, with each stop signal as a Ctrl-C. Only trio's handler knows where it is safe to raise."""
    import trio

    def as_ctrl_c(_: int, frame: FrameType | None) -> None:
        if callable(handler := signal.getsignal(signal.SIGINT)):
            handler(signal.SIGINT, frame)

    _handle_with(as_ctrl_c)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # trio replaces this one, and no other
    try:
        trio.run(task)
    finally:
        interrupt_on_any_signal()


def run_service(service: Callable[[Callable[[], Awaitable[None]]], Awaitable[None]]) -> None:
    """Run `service(stopped)` in trio. `await stopped()` returns on a signal, and Ctrl-C is raised again at the end."""
    import trio

    received: list[int] = []

    async def wait(signals: AsyncIterator[int]) -> None:
        received.append(await anext(signals))

    async def main() -> None:
        with trio.open_signal_receiver(*_heeded()) as signals:
            await service(lambda: wait(signals))

    trio.run(main)
    if signal.SIGINT in received:
        raise KeyboardInterrupt

"""Stopping in good order on Ctrl-C, SIGTERM or a closed terminal."""

import signal
from collections.abc import AsyncIterator, Awaitable, Callable

from arena.launch.system import STOP_SIGNALS


def _heeded() -> list[int]:
    """A hang-up that `nohup` has set aside stays so."""
    always = (signal.SIGINT, signal.SIGTERM)
    return [number for number in STOP_SIGNALS if number in always or signal.getsignal(number) != signal.SIG_IGN]


def interrupt_on_any_signal() -> None:
    """Make each stop signal a `KeyboardInterrupt`, once: a second one must not cut the cleaning up short."""

    def interrupt(*_: object) -> None:
        for number in STOP_SIGNALS:
            signal.signal(number, lambda *_: None)
        raise KeyboardInterrupt

    for number in _heeded():
        signal.signal(number, interrupt)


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

"""Refereeing files, pipes and terminals: the work of `arena belote`."""

import io
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from arena.belote.lines import Source
from arena.belote.reports import JsonReport, Report
from arena.belote.stream import Listener, Stream
from arena.belote.wire import is_quit
from arena.core.errors import ArenaError

STANDARD_INPUT = "-"
WELCOME = "Type the trump suit and the contracting team (s 2), then each trick (Qh 8h Ah 9h). Type quit to leave.\n"


@contextmanager
def opened(file: str, *, strict: bool = False) -> Iterator[Source]:
    """Reads are unbuffered, so that a line from a pipe is answered before the next is awaited."""
    if file == STANDARD_INPUT:
        if sys.stdin is None:
            raise ArenaError("standard input is closed; name a file of deals")
        yield Source("standard input", getattr(sys.stdin.buffer, "raw", sys.stdin.buffer).read, strict=strict)
        return
    try:
        handle = Path(file).open("rb", buffering=0)  # noqa: SIM115 - errors of the caller are not this file's
    except OSError as error:
        raise ArenaError(f"cannot read {file}: {error.strerror}; check the path") from None
    with handle:
        yield Source(file, handle.read, strict=strict)


def at_terminal(file: str) -> bool:
    return file == STANDARD_INPUT and sys.stdin is not None and sys.stdin.isatty()


def standard_report(*, as_json: bool = False) -> Report:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(newline="\n")  # score lines are the same bytes on Windows
    return (JsonReport if as_json else Report)(sys.stdout, sys.stderr)


def score(files: Sequence[str], *, as_json: bool = False, early: bool = False, strict: bool = False) -> int:
    """Referee each file on its own, or else standard input, and return the exit status."""
    report = standard_report(as_json=as_json)
    _score(files, report, report, early=early, strict=strict)
    return int(report.failed)


def compare(files: Sequence[str], expected: str, *, as_json: bool, early: bool, strict: bool) -> None:
    """Like `score`, but raises `CheckError` at the first line in which the file `expected` differs."""
    from arena.belote.expect import Comparison

    report = standard_report(as_json=as_json)
    if expected == STANDARD_INPUT and (STANDARD_INPUT in files or not files):
        raise ArenaError("standard input cannot hold both the deals and the output to compare; name a file of deals")
    with opened(expected, strict=strict) as theirs:
        comparison = Comparison(report, theirs, strict=strict)
        _score(files, report, comparison, early=early, strict=strict)
        comparison.finish()


def _score(files: Sequence[str], report: Report, listener: Listener, *, early: bool, strict: bool) -> None:
    try:
        for file in files or [STANDARD_INPUT]:
            report.file = None if file == STANDARD_INPUT else file
            typed, deals = at_terminal(file), report.deals
            stream = Stream(listener, early=early, strict=strict, titles=not typed, retry=typed)
            with opened(file, strict=strict) as source:
                (_converse if typed else _read)(source, stream, report)
            stream.end()
            if report.deals == deals and not typed:
                report.no_deal(source.name)
    finally:
        report.flush()


def _read(source: Source, stream: Stream, report: Report) -> None:
    for batch in source.batches():
        feed = stream.feed_unterminated if source.unterminated else stream.feed
        for line in batch:
            feed(line)
        report.flush()


def _converse(source: Source, stream: Stream, report: Report) -> None:
    report.say(WELCOME + _prompt(stream))
    for batch in source.batches():
        for line in batch:
            if is_quit(line):
                return
            stream.feed(line)
            report.say(_prompt(stream))
    report.say("\n")


def _prompt(stream: Stream) -> str:
    if stream.deal is None:
        return "trump and team> "
    trick = f"trick {len(stream.deal.tricks) + 1}"
    if stream.pending:
        return f"{trick} again, or a header to give up the deal> "
    return f"{trick}, player {stream.deal.leader + 1} leads> "

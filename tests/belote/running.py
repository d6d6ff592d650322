"""Ways to run `arena belote`."""

import io
import os
import subprocess
import sys
from contextlib import contextmanager
from typing import NamedTuple
from unittest.mock import patch

import pytest

from arena.cli.main import main
from tests.belote.deals import text
from tests.support import ARENA

COMMAND = [*ARENA, "belote"]


class Result(NamedTuple):
    status: int
    out: str
    err: str


def belote(*arguments, input="", merged=False):
    """The whole command in this process, which spares hundreds of cases the start of an interpreter."""
    data = input if isinstance(input, bytes) else input.encode()
    out, err, status = io.StringIO(), io.StringIO(), 0
    argv = ["arena", "belote", *map(str, arguments)]
    with patch.multiple(
        sys, argv=argv, stdin=io.TextIOWrapper(io.BytesIO(data)), stdout=out, stderr=out if merged else err
    ):
        try:
            main()
        except SystemExit as stop:
            status = stop.code
    return Result(status, out.getvalue(), err.getvalue())


@contextmanager
def started(command, stdin=subprocess.PIPE):
    with subprocess.Popen(command, stdin=stdin, stdout=subprocess.PIPE, stderr=subprocess.PIPE, bufsize=0) as process:
        try:
            yield process
        finally:
            process.kill()


def answers(vector):
    """Each input line of a clean deal, with the lines that answer it."""
    out = vector["out"]
    return zip(vector["in"], [[], *([line] for line in out[:7]), out[7:]], strict=True)


def at_terminal(lines, *arguments):
    pty = pytest.importorskip("pty", reason="Windows has no pseudo-terminals")
    keyboard, terminal = pty.openpty()
    try:
        with started([*COMMAND, *arguments], terminal) as process:
            os.write(keyboard, text(lines).encode())
            out, err = process.communicate()
            return process.returncode, out.decode(), err.decode()
    finally:
        os.close(keyboard)
        os.close(terminal)

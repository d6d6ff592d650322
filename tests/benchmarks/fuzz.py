"""Fuzz a parser with atheris (the `fuzz` extra).

    python -m tests.benchmarks.fuzz PARSER [SECONDS]

An input that fails is saved in tests/faults/found, where the tests then run it.
"""

import os
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["arena", "tomllib", "zipfile", "tarfile"]):
    from tests.faults.parsers import PARSERS, samples

FOUND = Path(__file__).parent.parent / "faults" / "found"


def main(name=None, seconds="600"):
    if name not in PARSERS:
        sys.exit(f"{__doc__}\nThe parsers are {', '.join(PARSERS)}.")
    os.environ["ARENA_CACHE"] = tempfile.mkdtemp(prefix="arena-cache-")
    corpus = Path(tempfile.mkdtemp(prefix="arena-corpus-"))
    for number, sample in enumerate(samples(name)):
        (corpus / str(number)).write_bytes(sample)
    FOUND.mkdir(exist_ok=True)
    flags = [
        f"-max_total_time={seconds}",
        "-seed=1",
        "-timeout=20",
        "-close_fd_mask=2",
        f"-artifact_prefix={FOUND}/{name}-",
    ]
    atheris.Setup([sys.argv[0], str(corpus), *flags], PARSERS[name])
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])

import tracemalloc
from random import Random

import pytest

from arena.belote.wire import Conversation
from arena.core.protocol.lines import CLIENT_LINE_LIMIT, SERVER_LINE_LIMIT
from tests.belote.deals import CLEAN, EXAMPLE, VECTORS, text

DEAL = text(CLEAN["in"])


def talk(data, size=None):
    conversation, size = Conversation(), size or len(data) or 1
    pieces = [data[start : start + size] for start in range(0, len(data), size)]
    answer = b"".join(map(conversation.feed, [*pieces, b""]))
    assert conversation.over
    return answer.decode().splitlines()


@pytest.mark.parametrize(
    ("sent", "expected"),
    [
        ("", []),
        ("quit\ns 2\n", []),
        (EXAMPLE + "Qc 8c Ac 9c\n\n# why\nhello\nx 1\n", ["14 0 3", "14 17 2", "revoke", *["skipped"] * 3]),
        ("s 2\nh 1\nQUIT\n", ["incomplete", "incomplete"]),
        ("\ufeff♠ 2\r\nQ♥ 8♥ A♥ 9♥", ["14 0 3", "incomplete"]),
        ("Friday at the club\n" + DEAL, ["header", *CLEAN["out"]]),
        (DEAL + "Qh 8h Ah 9h\n" * 2, [*CLEAN["out"], "ninth", "skipped"]),
        ("s 2".ljust(CLIENT_LINE_LIMIT) + "\r\n", ["incomplete"]),
        ("s 2".ljust(CLIENT_LINE_LIMIT + 1) + "\r\n", ["too-long"]),
        ("s 2\n" + "♥" * 400 + "\n" + "x" * 3000 + "\n" + DEAL, ["too-long", "skipped", *CLEAN["out"]]),
    ],
    ids=range(10),
)
def test_the_answers_are_the_same_however_the_bytes_are_cut(sent, expected):
    *lines, last = talk(sent.encode())
    assert [line.split()[1] if line.startswith("ERROR") else line for line in lines] == expected
    assert last == "BYE done"
    assert talk(sent.encode(), 1) == talk(sent.encode(), 7) == [*lines, last]


def test_damaged_input_gets_clean_bounded_lines():
    random = Random(3)
    data = bytearray("".join(text(vector["in"]) for vector in VECTORS * 4).encode())
    for _ in range(700):
        place = random.randrange(len(data))
        data[place : place + random.randrange(3)] = random.randbytes(random.choice((0, 1, 1, 1, 30, 900)))
    lines = talk(bytes(data), 999)
    assert {"card", "length", "header", "skipped"} <= {line.split()[1] for line in lines}
    assert all(line.isprintable() and len(line.encode()) <= SERVER_LINE_LIMIT for line in lines)


def test_an_endless_line_is_refused_at_once_and_not_kept():
    conversation, chunk = Conversation(), b"x" * 65536
    assert conversation.feed(chunk[:1025]).startswith(b"ERROR too-long ")
    tracemalloc.start()
    assert not any(conversation.feed(chunk) for _ in range(200))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10 * len(chunk)

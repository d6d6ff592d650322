import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.core.cards import NUMBERS
from arena.core.protocol.lines import LineSplitter
from arena.core.protocol.requests import Hello, PeerError, Play, Quit, parse, read_hello, redacted
from arena.core.registry import PLAIN


@given(st.lists(st.sampled_from([b"a", b"bbbbb", b"\r", b"\n", b"\r\n"])).map(b"".join))
def test_lines_are_the_same_whole_and_byte_by_byte(data):
    splitter = LineSplitter(8)
    assert [line for byte in data for line in splitter.feed(bytes([byte]))] == LineSplitter(8).feed(data)


@pytest.mark.parametrize("line", [b"PLAY 3 Td", b"play\t3   10D ", b"\xef\xbb\xbfPlay 3 tD", b"PLAY 3 Td why=not"])
def test_spellings_of_one_answer(line):
    turn, word = parse(line)
    assert (turn, PLAIN.read_action(word)) == (3, NUMBERS["Td"])


def test_other_lines():
    assert [parse(line) for line in (b"", b"  # note", b"quit", b"QUIT after=game")] == [
        None,
        None,
        Quit(False),
        Quit(True),
    ]
    assert parse(b"PLAY 3 banana") == Play(3, "banana")
    assert parse(b"PLAY 3") == Play(3, "")


@pytest.mark.parametrize(
    "line", [b"PLAY Td", b"PLAY -1 Td", "PLAY ² Td".encode(), b"\xff\xfe", b"hello!", b"QUIT now", None]
)
def test_what_is_no_message(line):
    with pytest.raises(PeerError) as caught:
        parse(line)
    assert caught.value.code == "syntax"


def test_hello_fields():
    assert read_hello(["Al", "GAMES=2", "against=Duck"]) == Hello("Al", games=2, against=("duck",) * 3)


@pytest.mark.parametrize(
    ("words", "code"),
    [
        ("", "name"),
        ("two words", "name"),
        ("-a", "name"),
        ("a:b", "name"),
        ("Duck", "name"),
        ("a games=0", "field"),
        ("a games=1 games=2", "field"),
        ("a table=", "field"),
        ("a table=t against=duck", "field"),
        ("a against=duck,fox", "field"),
        ("a colour=red", "unsupported"),
    ],
)
def test_a_bad_hello(words, code):
    with pytest.raises(PeerError) as caught:
        read_hello(words.split())
    assert caught.value.code == code


def test_secrets_are_redacted():
    assert redacted("HELLO a Token=abc resume=12 arena_0123456789abcdef") == "HELLO a Token=*** resume=*** arena_***"

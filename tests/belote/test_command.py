import json
import subprocess

import pytest

from tests.belote.deals import CLEAN, EXAMPLE, EXAMPLE_ERROR, EXAMPLE_OUT, VECTORS, text, vector
from tests.belote.running import COMMAND, answers, at_terminal, belote, started

DEAL, SCORES = text(CLEAN["in"]), text(CLEAN["out"])


def errors(result):
    return [json.loads(line)["error"] for line in result.out.splitlines()]


def kinds(source):
    return [error and error["kind"] for error in errors(belote("--json", input=source))]


def test_the_example_and_every_vector():
    source = EXAMPLE + "".join(text(vector["in"]) for vector in VECTORS)
    result = subprocess.run(COMMAND, input=source.encode(), capture_output=True)
    assert result.returncode == 1
    assert result.stdout == (EXAMPLE_OUT + "".join(text(vector["out"]) for vector in VECTORS)).encode()
    first, *others = result.stderr.decode().splitlines()[::2]
    assert first == EXAMPLE_ERROR
    assert [int(line.split()[2]) for line in others] == [vector["culprit"] for vector in VECTORS if vector["culprit"]]


def test_a_pipe_is_answered_a_trick_at_a_time_and_a_long_line_at_once():
    with started(COMMAND) as process:
        for line, expected in answers(CLEAN):
            process.stdin.write(line.encode() + b"\n")
            assert [process.stdout.readline().decode() for _ in expected] == [line + "\n" for line in expected]
        process.stdin.write(b"x" * 1025)
        assert process.stderr.readline().startswith(b"Error: a line should have at most 1,024 characters!")
        out, _ = process.communicate(b"x" * 200_000 + b"\n" + DEAL.encode())
        assert (out.decode(), process.returncode) == (SCORES, 1)


def test_a_line_of_the_stated_length_is_read():
    assert belote(input=DEAL.replace("\n", " " * 1021 + "\r\n", 1)) == (0, SCORES, "")
    assert kinds(DEAL.replace("\n", " " * 1022 + "\n", 1)) == ["too-long"]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("s 2\nQh 8h Ah\nKh Th 7h Qs\n", ["length"]),
        ("s 2\nQh 8h Ah 9h Kh\n", ["length"]),
        ("s 2\nQh 8h Ah 6h\n", ["card"]),
        ("s 2\nQh 8h Ah Qh\n", ["duplicate"]),
        ("s 3\nQh 8h Ah 9h\n", ["header"]),
        ("Qh 8h Ah 9h\nKh Th 7h Qs\n", ["header"]),
        ("s 2\nQh 8h Ah 9h\n", ["incomplete"]),
        ("s 2\nQh 8h Ah 9h\nx 1\n", ["header"]),
        (DEAL + "Qh 8h Ah 9h\nKh Th 7h Qs\n", [None, "ninth"]),
        (DEAL + "The second deal\n", [None, "header"]),
        (EXAMPLE + "Qc 8c Ac 9c\nz 1\nQh 8h Ah 9h\n", ["revoke", "header"]),
    ],
)
def test_after_an_error_it_goes_on_at_the_next_header(source, expected):
    assert kinds(source + DEAL) == [*expected, None]
    result = belote(input=source + DEAL)
    assert result.status == 1
    assert result.out.endswith(SCORES)
    assert result.err.count("Error: ") == len([kind for kind in expected if kind])


def test_each_file_stands_alone(tmp_path):
    short, whole = tmp_path / "short.txt", tmp_path / "whole.txt"
    short.write_text(text(CLEAN["in"][:2]))
    whole.write_text(DEAL)
    result = belote(short, whole, "-", input=DEAL)
    assert result[:2] == (1, text(CLEAN["out"][:1]) + SCORES * 2)
    assert f"{short}, line 2 (the end): the input ends before trick 2" in result.err


def test_files_that_are_no_deals(tmp_path):
    (tmp_path / "deals.xlsx").write_bytes(b"PK\3\4\x14\0\0\0\x08\0")
    for name, message in [("deals.xlsx", "is not a text file"), ("none.txt", "cannot read"), (".", "cannot read")]:
        result = belote(tmp_path / name)
        assert result[:2] == (2, "")
        assert message in result.err
    assert belote(input="") == (0, "", "Note: there is no deal in standard input.\n")
    assert belote(input="Friday at the club\n").status == 1


def test_input_cannot_drive_the_terminal():
    result = belote(input="\x1b[2J the title of the evening\ns 2\nQh 8h \x1b[2J 9h\n\x1b[2J 1\n")
    assert result.err.count("\\x1b[2J") == 5
    assert "\x1b" not in result.err


def test_json():
    capot = vector("belote-of-defence+capot")
    whole, broken = map(json.loads, belote("--json", input=text(capot["in"]) + EXAMPLE).out.splitlines())
    assert whole == {
        "deal": 1,
        "file": None,
        "line": 1,
        "trump": "s",
        "contract": 1,
        "tricks": [line.split() for line in capot["in"][1:]],
        "scores": [list(map(int, line.split())) for line in capot["out"][:8]],
        "belote": 2,
        "outcome": "capot",
        "final": [252, 20],
        "error": None,
    }
    assert (broken["deal"], broken["line"], broken["final"], len(broken["scores"])) == (2, 10, None, 2)
    assert broken["error"] == {
        "kind": "revoke",
        "player": 2,
        "card": "Jh",
        "trick": 3,
        "earlier_trick": 2,
        "suspects": [2],
        "evidence": "player 2 plays Jh in trick 3, but did not follow hearts in trick 2 (Kh Th 7h Qs), playing Qs",
        "message": "player 2 should not have any hearts left!",
        "line": 13,
    }


def test_early_is_off_by_default():
    source = "s 1\nAh 7d 7c 8d\n"
    assert belote(input=source).out == "11 0 1\n"
    result = belote("--early", input=source)
    assert result[:2] == (1, "")
    assert result.err.startswith("Error: player 2 or player 4 has misplayed")


def test_at_a_terminal_a_mistyped_line_is_typed_again():
    header, first, *rest = CLEAN["in"]
    status, out, err = at_terminal(["s 9", header, "Qh 8h", "Dh 8h Ah 9h", first, first, *rest, "quit"])
    assert (status, out) == (0, SCORES)
    assert "trick 1, player 1 leads> " in err
    assert (err.count("trick 1 again"), err.count("trick 2 again")) == (2, 1)


def test_at_a_terminal_an_error_stands_unless_it_is_put_right():
    status, out, err = at_terminal([*EXAMPLE.splitlines(), *CLEAN["in"], "\x04"])
    assert (status, out, err.count("Error: ")) == (1, EXAMPLE_OUT + SCORES, 1)

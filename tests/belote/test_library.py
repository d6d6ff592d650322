import io
import pickle
import subprocess
import sys

import pytest

import arena.belote
from arena.belote import BeloteError, Referee, Score, game
from tests.belote.deals import CLEAN, EXAMPLE, EXAMPLE_ERROR, EXAMPLE_OUT, VECTORS, text


def run(source, **options):
    output, errors = io.StringIO(), io.StringIO()
    complete = game(io.StringIO(source) if isinstance(source, str) else source, output, errors, **options)
    return complete, output.getvalue(), errors.getvalue()


def refusal(trump, *tricks, early=False):
    referee = Referee(trump, 1, early=early)
    for trick in tricks[:-1]:
        referee.play(trick)
    with pytest.raises(BeloteError) as caught:
        referee.play(tricks[-1])
    return caught.value


def test_the_public_names_load_only_the_standard_library():
    assert arena.belote.__all__ == ["BeloteError", "Referee", "Score", "game"]
    code = "import sys; a = set(sys.modules); import arena.belote; print(*set(sys.modules) - a)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {name.partition(".")[0] for name in loaded} - sys.stdlib_module_names == {"arena"}


def test_the_example():
    complete, output, errors = run(EXAMPLE)
    assert (complete, output) == (False, EXAMPLE_OUT)
    assert errors.splitlines() == [
        EXAMPLE_ERROR,
        "  line 4 ('Jh 9s 8s Js'): player 2 plays Jh in trick 3, "
        "but did not follow hearts in trick 2 (Kh Th 7h Qs), playing Qs",
    ]


def test_every_vector_through_game():
    assert len(VECTORS) == 144
    for vector in VECTORS:
        complete, output, errors = run(text(vector["in"]), strict=True)
        assert (complete, output) == (vector["culprit"] is None, text(vector["out"]))
        assert errors == "" if complete else errors.startswith(f"Error: player {vector['culprit']} should not have any")


def test_every_vector_a_trick_at_a_time():
    for vector in VECTORS:
        header, *tricks = vector["in"]
        referee, lines, verdict = Referee(header[0], int(header[2])), [], None
        try:
            lines.extend(referee.play(trick.split()) for trick in tricks)
            lines.append(referee.final)
        except BeloteError as error:
            verdict = error.kind, error.player
            assert referee.final is None
        assert [" ".join(map(str, line)) for line in lines] == vector["out"]
        assert verdict == (vector["culprit"] and (vector["kind"], vector["culprit"]))


def test_each_line_is_flushed_before_the_next_is_read():
    flushed = io.BytesIO()
    output = io.TextIOWrapper(flushed, newline="\n")
    counts = []

    class Watched(io.StringIO):
        def readline(self, size):
            counts.append(flushed.getvalue().count(b"\n"))
            return super().readline(size)

    assert game(Watched(text(CLEAN["in"])), output, io.StringIO())
    assert counts == [0, 0, 1, 2, 3, 4, 5, 6, 7]
    assert flushed.getvalue().decode() == text(CLEAN["out"])


@pytest.mark.parametrize("deal", [text(CLEAN["in"]), EXAMPLE])
def test_nothing_is_read_past_the_deal(deal):
    source = io.StringIO(deal + "\nthe rest\n")
    run(source)
    assert source.read() == "\nthe rest\n"


def test_the_header_that_cuts_a_deal_short_is_put_back(tmp_path):
    path = tmp_path / "deals.txt"
    path.write_text(text(CLEAN["in"][:3] + CLEAN["in"]), encoding="utf-16")
    with path.open(encoding="utf-16") as source:
        assert run(source)[2].startswith("Error: the deal should have 8 tricks, not 2!")
        assert run(source) == (True, text(CLEAN["out"]), "")


@pytest.mark.parametrize("source", ["", "\n# nothing\n", "s 2\n", "s 2\n" + "x" * 5000])
def test_no_deal_is_an_error(source):
    complete, output, errors = run(source)
    assert (complete, output, errors[:7]) == (False, "", "Error: ")


def test_a_stream_in_the_wrong_encoding():
    complete, _, errors = run(io.TextIOWrapper(io.BytesIO(EXAMPLE.encode("utf-16")), encoding="utf-8"))
    assert not complete
    assert "encoding" in errors


@pytest.mark.parametrize(
    ("tricks", "facts", "sentence"),
    [
        (["Qh 8h Ah 9h", "Kh Th 7h Qs", "Jh 9s 8s Js"], ("revoke", 2, "Jh", 3, 2), "any hearts left!"),
        (["Ah 7d 7h 8h", "Ac 7s 7c 8c"], ("no-trump", 2, "7s", 2, 1), "any spades left!"),
        (["7h 9s 7d 8h", "Ac 7s 7c 8c"], ("no-trump", 3, "7s", 2, 1), "any spades left!"),
        (["7h As 7s 8h", "Ac 9s 7c 8c"], ("overtrump", 3, "9s", 2, 1), "any spades higher than As left!"),
        (["As 7s Ks 8s", "Qs Ts Js 9s"], ("overtrump", 3, "Js", 2, 1), "any spades higher than As left!"),
        (["Js 7d 7s 8s", "9s Qs Ks Ts"], ("revoke", 2, "Qs", 2, 1), "any spades left!"),
        (["Ah 7h 8h 9h", "Ac 7c 7h 8c"], ("duplicate", 3, "7h", 2, 1), "7h, which has already been played!"),
        (["Ah 7h 8h Ah"], ("duplicate", 4, "Ah", 1, 1), "Ah, which has already been played!"),
        (["7h Ah 8h 9h", "Ac 2c 7c 8c"], ("card", 3, "2c", 2, None), "'2c', which is not in the deck!"),
    ],
)
def test_an_error_is_structured(tricks, facts, sentence):
    error = refusal("s", *tricks)
    assert (error.kind, error.player, error.card, error.trick, error.earlier_trick) == facts
    assert str(error) == f"player {error.player} should not have {sentence}"
    assert error.suspects == (error.player,)
    copy = pickle.loads(pickle.dumps(error))
    assert (str(copy), vars(copy)) == (str(error), vars(error))


@pytest.mark.parametrize("discard", ["7d", "7s"])
def test_under_a_winning_partner_any_card_will_do(discard):
    referee = Referee("s", 1)
    assert referee.play(["7h", "As", "8h", discard]) == Score(0, 11, 2)
    assert referee.play("Ac 7c Js 8c") == Score(0, 42, 4)


def test_a_refused_trick_leaves_the_deal_as_it_was():
    referee = Referee("Spades", 2)
    with pytest.raises(BeloteError):
        referee.play("Qh 7d Ah Ah")
    assert referee.play("Qh 8h Ah 9h") == (14, 0, 3)
    assert referee.play(["K♥", "10h", "7H", "qs"]) == (14, 17, 2)


def test_bad_arguments_are_errors_too():
    for trump, contract in [("x", 1), ("s", 3), ("", 1), (None, None)]:
        with pytest.raises(BeloteError, match="header"):
            Referee(trump, contract)
    assert refusal("s", ["Ah", "7h", "8h"]).kind == "length"
    assert refusal("s", ["Ah", "7h", "8h", None]).kind == "card"
    assert refusal(CLEAN["in"][0][0], *CLEAN["in"][1:], "Ah 7h 8h 9h").kind == "ninth"


def test_early_names_the_suspects():
    error = refusal("s", "Ah 7d 7c 8d", early=True)
    assert (error.kind, error.player, error.suspects, error.trick) == ("impossible", None, (2, 4), 1)
    assert str(error).startswith("player 2 or player 4 has misplayed")
    assert "player 4 did not follow hearts in trick 1" in error.evidence

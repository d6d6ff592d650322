import pytest

from tests.belote.deals import CLEAN, EXAMPLE, EXAMPLE_ERROR, EXAMPLE_OUT, VECTORS, text, vector
from tests.belote.running import belote

DEAL, SCORES = text(CLEAN["in"]), text(CLEAN["out"])
CAPOT = vector("belote-of-defence+capot")


@pytest.fixture
def compare(tmp_path):
    def run(deals, theirs, *options):
        path = tmp_path / "theirs.txt"
        path.write_bytes(theirs if isinstance(theirs, bytes) else theirs.encode())
        return belote("--expect", path, *options, input=deals)

    return run


def test_agreement_is_success_even_about_misplays(compare):
    deals, scores = ("".join(text(vector[key]) for vector in VECTORS) for key in ("in", "out"))
    result = compare(deals, scores, "--strict")
    assert result[:2] == (0, scores)
    assert result.err.endswith(f"agrees with the referee: {len(scores.splitlines()):,} lines.\n")


@pytest.mark.parametrize(
    ("line", "theirs", "rule"),
    [
        (1, "31 0 2", "the highest trump takes the trick, and spades rank J 9 A T K Q 8 7. Player 1 led, so player 3"),
        (2, "46 0 4", "the highest card of the led suit takes the trick, and plain suits rank A T K Q J 9 8 7"),
        (1, "0 31 3", "a trick's points go to the team that takes it"),
        (3, "61 0 1", "takes 7s 0 + As 11 + 9s 14 + Ks 4 = 29 for team 1"),
        (3, "75 20 1", "No player has played both"),
        (4, "104 0 3", "Player 2 plays the second here, so team 2 gains it"),
        (4, "124 0 3", "Player 2 plays the second here, so team 2 gains it"),
        (8, "152 20 1", "the last trick is worth 10 more"),
        (8, "252 20 1", "the final scores come after it"),
        (9, "162 20", "took all eight tricks (capot), so it scores 252"),
        (9, "252 0", "Team 2 keeps its 20 for belote"),
        (2, "46 0", "three whole numbers"),
        (1, "Team 1: 31, team 2: 0", "three whole numbers"),
        (2, "Error: player 1 cheated", "earlier play rules it out"),
    ],
)
def test_the_first_difference_is_explained(compare, line, theirs, rule):
    lines = CAPOT["out"].copy()
    lines[line - 1 :] = [theirs, "0 0 0"]
    result = compare(text(CAPOT["in"]), text(lines))
    assert result.status == 1
    assert f"at line {line}\n  program: '{theirs}'\n  referee: '{CAPOT['out'][line - 1]}' for deal 1" in result.err
    assert rule in result.err


@pytest.mark.parametrize(("kind", "rule"), [("failed", "contract fails"), ("tie", "In a tie"), ("made", "is made")])
def test_the_final_line_is_explained(compare, kind, rule):
    deal = vector(kind)
    assert rule in compare(text(deal["in"]), text([*deal["out"][:8], "1 1"])).err


@pytest.mark.parametrize(
    ("deals", "theirs", "rule"),
    [
        (DEAL, text(CLEAN["out"][:8]), "stopped too soon"),
        (DEAL, "", "stopped too soon"),
        (DEAL, SCORES + "0 0\n", "referee: no more lines"),
        (EXAMPLE, EXAMPLE_OUT + "50 17 1\n", "an error ends the deal"),
        (EXAMPLE + DEAL, EXAMPLE_OUT + "50 17 1\n", "an error ends the deal"),
        (EXAMPLE, EXAMPLE_OUT + EXAMPLE_ERROR.replace("2", "3"), "player 2 plays Jh in trick 3"),
        (DEAL, "9" * 5000, "past the limit"),
    ],
    ids=range(7),
)
def test_lines_too_few_or_too_many(compare, deals, theirs, rule):
    result = compare(deals, theirs)
    assert result.status == 1
    assert rule in result.err


def test_the_file_may_hold_the_errors_too(compare):
    own = belote(input=EXAMPLE)
    assert compare(EXAMPLE + DEAL, own.out + own.err + SCORES, "--strict").status == 0
    assert compare(EXAMPLE, EXAMPLE_OUT + "ERROR: Player 2 revoked\n").status == 0
    assert compare(EXAMPLE, EXAMPLE_OUT + "ERROR: Player 2 revoked\n", "--strict").status == 1


@pytest.mark.parametrize(
    "theirs",
    [
        SCORES.replace("\n", "\r\n"),
        SCORES.encode("utf-16"),
        SCORES.replace(" ", "\t"),
        SCORES.replace("\n", " \n\n"),
        SCORES.rstrip(),
        SCORES.replace(" ", ".0,"),
        "My tracker, 2024-05-03\n" + SCORES,
    ],
    ids=range(7),
)
def test_only_strict_minds_the_spelling(compare, theirs):
    assert compare(DEAL, theirs).status == 0
    assert compare(DEAL, theirs, "--strict").status == 1


def test_the_other_output_may_be_piped_in(tmp_path):
    path = tmp_path / "deals.txt"
    path.write_text(DEAL)
    assert belote(path, "--expect", "-", input=SCORES).status == 0
    assert belote("--expect", "-", input=SCORES).status == 2


@pytest.mark.parametrize("flags", [[], ["--strict"]])
@pytest.mark.parametrize(("player", "status"), [(1, 1), (2, 0), (3, 0), (4, 1)])
def test_either_of_two_players_whom_one_trick_proves_at_fault(compare, player, status, flags):
    """Player 3 leads a diamond after not following diamonds, and player 2 plays one too."""
    theirs = f"6 0 3\nError: player {player} should not have any diamonds left!\n"
    assert compare("h 2\nQd Qs 7h 8c\nKd 7s 8s Td\n", theirs, *flags).status == status

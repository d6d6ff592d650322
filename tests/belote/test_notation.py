import io
import re

import pytest

from arena.belote.lines import Source
from tests.belote.deals import text, vector
from tests.belote.running import belote

SPADES = vector("belote-of-defence+capot")
DEAL, SCORES = text(SPADES["in"]), text(SPADES["out"])
SYMBOLS = DEAL.translate(str.maketrans("cdhs", "♣♦♥♠"))

FORMS = {
    "crlf": DEAL.replace("\n", "\r\n"),
    "cr": DEAL.replace("\n", "\r"),
    "byte-order mark": "\ufeff" + DEAL,
    "utf-16": SYMBOLS.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 with no mark": DEAL.encode("utf-16-be"),
    "windows-1252": DEAL.replace(" ", "\xa0").encode("cp1252"),
    "indentation": "  " + DEAL.replace("\n", " \n\t"),
    "tabs": DEAL.replace(" ", "\t"),
    "commas": DEAL.replace(" ", ", "),
    "semicolons": DEAL.replace(" ", ";"),
    "a spreadsheet": re.sub(r"\w+", r'"\g<0>"', DEAL.replace("s 1\n", "s 1  \n   \n")).replace(" ", ","),
    "blank lines": "\n" + DEAL.replace("\n", "\n\n"),
    "comments": "# s 2\n" + DEAL.replace("\n", " # Qh\n# 8h\n"),
    "upper case": DEAL.upper(),
    "lower case": DEAL.lower(),
    "10": DEAL.replace("T", "10"),
    "symbols": SYMBOLS,
    "emoji": re.sub("[♣♦♥♠]", "\\g<0>\ufe0f", SYMBOLS),
    "full-width": DEAL.replace(" ", ",").translate({code: code + 0xFEE0 for code in range(33, 127)}),
    "trump spelled out": DEAL.replace("s 1", "Spades 1"),
    "no final newline": DEAL.rstrip(),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_form_reads_as_the_clean_file_but_not_under_strict(form):
    assert belote(input=FORMS[form]) == (0, SCORES, "")
    strict = belote("--strict", input=FORMS[form])
    assert strict.status == 1
    assert strict.out != SCORES


def test_strict_reads_the_clean_file_and_gives_the_spelling():
    assert belote("--strict", input=DEAL * 2) == (0, SCORES * 2, "")
    assert "write '9d Ad Ts Td'" in belote("--strict", input=FORMS["10"]).err
    assert "LF, not CRLF" in belote("--strict", input=FORMS["crlf"]).err
    assert belote("--strict", input="Friday at the club\n" + DEAL)[:2] == (1, SCORES)


@pytest.mark.parametrize("form", ["crlf", "utf-16", "emoji", "windows-1252", "no final newline"])
def test_bytes_may_come_one_at_a_time(form):
    data = FORMS[form] if isinstance(FORMS[form], bytes) else FORMS[form].encode()
    slow = io.BytesIO(data)
    sources = Source("whole", io.BytesIO(data).read), Source("slow", lambda _: slow.read(1))
    whole, by_byte = ([line for batch in source.batches() for line in batch] for source in sources)
    assert len(whole) == 9
    assert by_byte == whole


@pytest.mark.parametrize(
    "title",
    ["Friday at the club", "Belote", "Deal 1", "Scores 2024", "Belote as played on 3 May", "Soirée à Sète", "=====",
     "Hearts and Belote night", "Anna's deals, round 2", "sep=;"],
)  # fmt: skip
def test_a_title_is_passed_over_aloud(title):
    result = belote(input=f"{title}\n{DEAL}")
    assert result == (0, SCORES, f"Note: line 1 ('{title}') is passed over as a title.\n")


@pytest.mark.parametrize(
    "line",
    ["s 3", "x 1", "s2", "s", "2 s", "spdes 2", "spades", "spades two", "spades team 2", "trump: s, contract: 2",
     "pique 2", "♠2", "s 2 1", "Qh 8h Ah", "Qh", "Dh 8h Rh Vh", "Qh8hAh9h", "Qh-8h-Ah-9h", "Qx 8x Ax 9x", "hQ h8 hA h9",
     "queen of hearts, ace of hearts, ten of hearts, nine of clubs"],
)  # fmt: skip
def test_what_could_be_a_header_or_a_trick_is_no_title(line):
    result = belote(input=f"{line}\n{DEAL}")
    assert result[:2] == (1, SCORES)
    assert result.err.startswith("Error: ")


def test_titles_are_bounded():
    assert belote(input="Friday at the club\n" * 10 + DEAL).status == 0
    assert belote(input="Friday at the club\n" * 11 + DEAL).status == 1


@pytest.mark.parametrize(
    ("source", "advice"),
    [
        ("s 1\nDh 8h Ah 9h", "D looks like a French rank letter: write Qh"),
        ("s 1\nQh R♥ Ah 9h", "write Kh"),
        ("s 1\nQh 8h Vd 9h", "write Jd"),
        ("s 1\nQh 8h 1h 9h", "write Ah for the ace or Th for the ten"),
        ("s 1\nQp 8p Ap 9p", "s for spades (pique)"),
        ("s 1\n♥Q ♥8 ♥A ♥9", "the rank comes before the suit: write Qh"),
        ("s 1\nQh 8h Ah 2h", "32 cards, 7 to A"),
        ("Cœur 1", "h for hearts (cœur)"),
        ("spdes 1", "did you mean 'spades'?"),
        ("s 3", "team is 1 (players 1 and 3) or 2"),
    ],
)
def test_the_message_names_the_cause_and_the_spelling(source, advice):
    result = belote(input=source)
    assert result[:2] == (1, "")
    assert advice in result.err

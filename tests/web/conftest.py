import pytest

from arena.results.store.database import Database
from arena.results.store.games import all_games
from tests.support import arena
from tests.web.browsing import checked_page, chromium
from tests.web.viewing import MARKUP, STDERR_MARK, watching

CONTEST = """
seed = "viewer"
move_ms = 60000
sandbox = "off"
[bots]
ada = "fox"
bob = "duck"
coin = "random"
dice = "random"
Clumsy = "clumsy.py"
broken = "broken.py"
[[stages]]
name = "heats"
games = 12
[[stages]]
name = "<i>final</i>"
games = 4
top = 4
"""
CLUMSY = f"""
import sys
print("HELLO clumsy", flush=True)
for line in sys.stdin:
    verb, *words = line.split()
    if verb in ("LEAD", "FOLLOW"):
        print("{STDERR_MARK}", file=sys.stderr)
        card = "{MARKUP}" if int(words[0]) % 45 == 0 else line.partition("legal=")[2][:2]
        print("PLAY", words[0], card, flush=True)
"""


LONG_NAMES = [f"advanced_programming_group_no_{number:02}" for number in range(1, 13)]
STUDENTS = [f"student_{number:02}" for number in range(1, 28)]
COURSE = """
seed = "course"
move_ms = 60000
sandbox = "off"
[[stages]]
name = "heats"
games = 16
[[stages]]
name = "final"
games = 4
top = 12
[bots]
frail = "frail.py"
"""
FRAIL = """
import sys
print("HELLO frail", flush=True)
for line in sys.stdin:
    if "round=2" in line:
        sys.exit(1)
    if "legal=" in line:
        print("PLAY", line.split()[1], line.partition("legal=")[2][:2], flush=True)
"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def page(browser):
    with checked_page(browser) as opened:
        yield opened


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    """The database of a contest of 40, whose names differ only at their ends. One forfeits every game."""
    folder = tmp_path_factory.mktemp("course")
    bots = {**dict.fromkeys(LONG_NAMES, "fox"), **dict.fromkeys(STUDENTS, "random")}
    (folder / "contest.toml").write_text(COURSE + "".join(f'{name} = "{bot}"\n' for name, bot in bots.items()))
    (folder / "frail.py").write_text(FRAIL)
    arena("contest", folder / "contest.toml", "--db", folder / "course.db")
    return folder / "course.db"


@pytest.fixture(scope="session")
def course_url(course):
    with watching(course) as url:
        yield url


@pytest.fixture(scope="session")
def contest(tmp_path_factory):
    """The database of a finished contest, with two stages, faults, and an entry that was left out."""
    folder = tmp_path_factory.mktemp("contest")
    (folder / "contest.toml").write_text(CONTEST)
    (folder / "clumsy.py").write_text(CLUMSY)
    (folder / "broken.py").write_text(f"raise SystemExit('{STDERR_MARK}')")
    arena("contest", folder / "contest.toml", "--db", folder / "contest.db", "--jobs", 1)
    return folder / "contest.db"


@pytest.fixture(scope="session")
def contest_games(contest):
    with Database(contest) as database:
        return list(all_games(database))


@pytest.fixture(scope="session")
def contest_url(contest):
    with watching(contest, "--host", "127.0.0.1", "--port", "0") as url:
        yield url

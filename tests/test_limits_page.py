"""The numbers in docs/limits.md are the code's own. This matters most for a limit that its test lowers."""

import re

from arena.cli import belote, findings, grade, grade_terms, review, serve
from arena.contest import contest, plan, pool, scheme
from arena.contest.collect import archives, gradescope, hand_in, sites, students
from arena.core import text
from arena.core.protocol import requests
from arena.course import (
    accounts,
    collusion,
    feedback,
    field,
    folder,
    ladder,
    pages,
    positions,
    reading,
    routes,
    settings,
    staff,
    submitting,
)
from arena.launch import (
    building,
    declarations,
    files,
    languages,
    layout,
    packages,
    process,
    python_source,
    stopwatch,
    toml_file,
)
from arena.people import class_list
from arena.results.records.run import MOST_ENTRIES
from arena.results.stats import likeness
from arena.results.store import database, sanctions, versions
from arena.server import (
    acceptor,
    access,
    admission,
    certificate,
    house,
    lobby,
    person,
    private_tables,
    recorder,
    visitors,
)
from arena.server.net import websocket
from arena.web import connections, play_policy, reviews, site, upgrade
from arena.workbench import connect, variants
from tests.support import ROOT

UNITS = {"KB": 1 << 10, "MB": 1 << 20, "GB": 1 << 30, "minutes": 60, "hours": 3600, "ms": 0.001}
BUILD = building.BUILD_LIMITS
NUMBERS = {
    "how far a busy machine": [1 / stopwatch.SLOWEST_RATE],
    "the files of an entry": [files.MOST_FILES, files.MOST_BYTES],
    "`bot.toml`": [toml_file.FILE_LIMIT],
    "values in": [text.MOST_DEPTH, text.MOST_DIGITS],
    "lines of a `requirements.txt`": [packages.MOST_PACKAGES],
    "the search for": [files.MOST_FILES],
    "files weighed": [python_source.MOST_FOLLOWED, languages.SCANNED_BYTES],
    "programs, or their settings": [declarations._MOST_READ],
    "build files of one": [building.MOST_IDLE_BUILDS],
    "lines offered": [layout.MOST_LISTED],
    "files followed": [python_source.MOST_FOLLOWED],
    "Python that is parsed": [python_source._MOST_PARSED, python_source._MOST_PARSED_IN_ALL],
    "a build's time": [building.BUILD_SECONDS],
    "a build in a contest": [BUILD.memory_mb << 20, BUILD.processes, BUILD.scratch_mb << 20],
    "a path that a build": [building.MOST_DEPTH, building.LONGEST_PATH],
    "a sandboxed command": [process.MOST_WORDS, process.LONGEST_WORD, process.LONGEST_COMMAND],
    "an upload (": [settings.UPLOAD_MB << 20, settings.MOST_UPLOAD_MB],
    "an upload's file name": [routes.LONGEST_FILE_NAME],
    "new versions": [settings.VERSIONS_A_DAY, accounts._DAY.total_seconds(), settings.MOST_VERSIONS_A_DAY],
    "tries": [accounts.TRIES_AN_HOUR],
    "all your versions": [versions.MOST_VERSIONS_EACH, versions.MOST_BYTES_EACH],
    "faults kept": [versions.INCIDENTS_KEPT, feedback.INCIDENTS_SHOWN],
    "the wait of `arena submit` on": [submitting.ANSWER_SECONDS],
    "the wait of `arena submit` for": [submitting.CHECK_SECONDS],
    "a ladder's answer": [submitting._MOST_ANSWER],
    "what is kept of a hand-in": [hand_in.MOST_FILES, hand_in.MOST_BYTES],
    "a path in it": [hand_in.MOST_FOLDERS_DEEP, 1000],
    "archives inside": [hand_in.MOST_NESTING],
    "files in one archive": [archives.MOST_MEMBERS],
    "all its archives": [archives.MOST_UNPACKED],
    "listing a tar": [archives.TAR_SECONDS, archives._MOST_HEADER_BYTES],
    "variants": [variants.MOST_VARIANTS],
    "games that `review`": [40, review.MOST_GAMES],
    "positions that `review`": [5, review.MOST_POSITIONS],
    "the pause between attempts": [connect.LONGEST_PAUSE],
    "rated games": [1, serve.MOST_GAMES_AT_ONCE],
    "a lobby's wait": [lobby.PATIENCE_SECONDS],
    "deals from": [belote.MOST_GENERATED],
    "Python packages": [packages.MOST_PACKAGES, packages.INSTALL_SECONDS],
    "attempts at a game": [1 + len(pool.RETRY_SECONDS), sum(pool.RETRY_SECONDS)],
    "setting up a sandbox": [process.SANDBOX_SECONDS],
    "free disk space when": [building.LEAST_FREE_MB << 20],
    "a download": [MOST_ENTRIES, archives.MOST_IN_A_DOWNLOAD, students.MOST_BYTES_IN_ALL],
    "folders around": [sites.MOST_WRAPPERS],
    "Gradescope's": [gradescope.MOST_METADATA_BYTES],
    "ignored files": [students._MOST_IGNORED],
    "a ladder's entrants": [MOST_ENTRIES],
    "replaced versions": [field.EARLIER_VERSIONS_FITTED],
    "the pause for a check": [ladder.PAUSE_SECONDS],
    "one connection to a ladder": [pages.MOST_RECEIVED, connections.UPLOAD_STEP, connections.STALL_SECONDS],
    "your uploads at once": [routes.UPLOADS_AT_ONCE],
    "the text of an": [settings.LONGEST_ASSIGNMENT],
    "a file on the staff page": [reading.MOST_SHOWN],
    "lines of a file that": [reading.MOST_LINES_COMPARED],
    "changes listed": [staff.CHANGES_SHOWN],
    "files watched": [folder._MOST_FILES_WATCHED],
    "baselines": [grade_terms.MOST_BASELINES],
    "points in a scheme": [scheme.MOST_POINTS],
    "`late_days`": [plan.MOST_LATE_DAYS],
    "play under": [grade.BUDGET_SECONDS, grade.MOST_BUDGET_SECONDS],
    "a class list": [class_list.FILE_LIMIT, class_list.MOST_COLUMNS, class_list.MOST_CELLS],
    "rows searched": [class_list.TITLE_ROWS],
    "games in `grade`": [8, grade.MOST_GAMES_EACH, contest.MOST_GAMES],
    "an audit's time": [positions.MOST_SECONDS],
    "positions that two": [likeness.FEWEST_POSITIONS],
    "games that an audit": [collusion.MOST_GAMES_EACH],
    "pairs of copies": [findings.PAIRS_SHOWN],
    "silence before a server": [acceptor.PLAIN_SECONDS],
    "the life of": [certificate.YEARS],
    "lobbies": [serve.MOST_LOBBIES],
    "tables against": [house.MOST_SHARK_TABLES, house.MOST_VISITORS_SHARK_TABLES],
    "names that are banned": [sanctions.MOST_SANCTIONS],
    "the wait of `arena kick`": [access.ANSWER_SECONDS],
    "game ids": [recorder.IDS_AHEAD],
    "free disk space for": [database.LEAST_FREE_BYTES],
    "the time for a new connection": [connections.FIRST_REQUEST_SECONDS],
    "in a static site": [site.MOST_FINAL_GAMES, 200],
    "visitors": [visitors.MOST_VISITORS, visitors.VISITORS_PER_ADDRESS],
    "the server's time for all visitors": [websocket.BURST_SECONDS, websocket.CONNECTION_SECONDS],
    "a person's name": [requests.LONGEST_NAME],
    "a person's absence": [private_tables.ABSENCE_SECONDS],
    "the wait before a host": [person.PATIENCE_SECONDS],
    "time for a person": [admission.PERSONS_RESUME_SECONDS, admission.MOST_ABSENT_PERSONS],
    "a WebSocket's headers": [upgrade.MOST_HEAD],
    "a WebSocket with no line": [websocket.QUIET_SECONDS],
    "pings": [websocket.MOST_STRAY_FRAMES],
    "addresses given": [play_policy.MOST_ORIGINS],
    "a review's time": [reviews.LONGEST_SECONDS],
    "reviews that wait": [reviews.MOST_WAITING],
    "reviews that are kept": [reviews.MOST_KEPT],
}
"""By how a row begins, the numbers of its limit, with sizes in bytes and times in seconds."""


def test_the_page_has_the_codes_numbers():
    rows = re.findall(r"(?m)^\| (.*?) \| (.*?) \|", (ROOT / "docs/limits.md").read_text(encoding="utf-8"))

    def numbers(start):
        found = re.findall(r"(\d+(?:[,.]\d+)*) ?(\w*)", " ".join(cell for what, cell in rows if what.startswith(start)))
        return [float(number.replace(",", "")) * UNITS.get(unit, 1) for number, unit in found]

    assert {start: numbers(start) for start in NUMBERS} == NUMBERS

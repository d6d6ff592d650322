"""The viewer as a folder of files.

A page opened from disk cannot `fetch`, so each answer of the JSON interface is written as a script that hands it over.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import numpy as np

from arena.core.errors import ArenaError
from arena.results.stats.summaries import Summaries
from arena.results.store.database import Database
from arena.web.answers import Json, encode
from arena.web.archive import Archive
from arena.web.assets import POLICY, read_assets

MOST_GAMES = 2000
MOST_BOTS = 1000
"""All in the standings of a contest or a ladder have a page, however many they are."""
MOST_FAULT_PAGES = 10
MOST_FINAL_GAMES = 1000
_RANGES_NAMED = 20
_MARK = b'<meta name="arena-site"'
_HEAD = b"<!-- site -->"


class SiteReport(NamedTuple):
    """What went into a static site."""

    games: int
    left_out: list[str]
    """A sentence for each reason."""


def write_site(db: Path, folder: Path) -> SiteReport:
    with Database(db) as database:
        _check(folder)
        archive = Archive(database, refresh_share=1)
        games = archive.freeze()
        overview = archive.overview()
        listed = archive.names_listed() if overview["scope"] in ("ladder", "contest") else []
        everyone = list(dict.fromkeys([*listed, *_busiest(games)]))
        bots = everyone[: max(MOST_BOTS, len(listed))]
        kept, left_out = _choose(archive, games, bots)
        if len(everyone) > len(bots):
            left_out.append(f"the pages of the {len(everyone) - len(bots):,} bots with the fewest games")
        archive.list_only(kept)
        _write_page(folder)
        for path, answer in _answers(archive, kept, bots, overview, left_out.append):
            _write_answer(folder, path, answer)
        _write_answer(folder, "arena", archive.overview() | {"left_out": left_out})
    return SiteReport(len(kept), left_out)


def _check(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise ArenaError(f"{folder} is a file; give --out a new or empty folder")
    index = folder / "index.html"
    ours = index.is_file() and _MARK in index.read_bytes()
    if not ours and folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
        raise ArenaError(f"{folder} holds other files; give --out a new or empty folder, or that of an earlier site")


def _busiest(games: Summaries) -> list[str]:
    counts = np.bincount(games["player"].ravel())
    return [games.names[int(player)] for player in np.argsort(-counts, kind="stable") if counts[player]]


def _choose(archive: Archive, games: Summaries, bots: list[str]) -> tuple[list[int], list[str]]:
    """Where not all fit: the start of a contest's last stage, the bots' worst rounds, then the newest games."""
    withheld = archive.withheld()
    shown = sorted(games["id"][~withheld].tolist(), reverse=True)
    wanted = shown
    if len(shown) > MOST_GAMES:
        last_stage = games["id"][games["stage"] == games["stage"].max()].tolist()
        final = sorted(last_stage)[: min(MOST_FINAL_GAMES, MOST_GAMES // 2)] if archive.overview()["contest"] else []
        worst = [found["game"] for name in bots for found in archive.bot(name).get("worst_rounds", ())]
        allowed = set(shown)
        wanted = [game for game in dict.fromkeys([*final, *worst[: MOST_GAMES // 4], *shown]) if game in allowed]
    reasons = {
        "whose deals the contest will play again": games["id"][withheld].tolist(),
        f"beyond the {MOST_GAMES:,} that a site holds": wanted[MOST_GAMES:],
    }
    left_out = [
        f"{len(ids):,} game{'s' * (len(ids) > 1)} {reason}: {_ranges(ids)}" for reason, ids in reasons.items() if ids
    ]
    return wanted[:MOST_GAMES], left_out


def _ranges(ids: Iterable[int]) -> str:
    runs: list[list[int]] = []
    for number in sorted(ids):
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    named = ", ".join(str(first) if first == last else f"{first}-{last}" for first, last in runs[:_RANGES_NAMED])
    return named if len(runs) <= _RANGES_NAMED else f"{named}, and others up to {runs[-1][1]}"


def _answers(
    archive: Archive, kept: list[int], bots: list[str], overview: Json, leave_out: Callable[[str], None]
) -> Iterator[tuple[str, Json]]:
    for rules in (None, *archive.rule_sets()):
        query = f"?rules={quote(rules.name)}" if rules else ""
        yield f"history{query}", archive.history(rules)
        yield f"rivals{query}", archive.rivals(rules)
        yield from _pages(f"standings{query}", partial(archive.standings, rules))
    yield from _pages("games", partial(archive.games, None))
    for game_id in kept:
        yield f"games/{game_id}", archive.game(game_id)
    for name in bots:
        yield f"bots/{quote(name)}", (page := archive.bot(name))
        if not page["games"]:
            continue
        yield from _pages(f"bots/{quote(name)}/faults", partial(archive.faults, name), MOST_FAULT_PAGES)
        yield from _pages(f"games?bot={quote(name)}", partial(archive.games, name))
    if overview["leaders"] and not overview["ladder"] and (not overview["contest"] or overview["contest"]["ended"]):
        yield from _final(archive, set(kept), leave_out)


def _pages(path: str, page: Callable[[int | None], Json], most: int = MOST_GAMES) -> Iterator[tuple[str, Json]]:
    answer = page(None)
    for _ in range(most - 1):
        if not answer["next"]:
            break
        yield path, answer
        path = answer["next"]
        answer = page(int(path.rpartition("=")[2]))
    yield path, answer | {"next": None, "cut_short": answer["next"] is not None}


def _final(archive: Archive, kept: set[int], leave_out: Callable[[str], None]) -> Iterator[tuple[str, Json]]:
    """Its first games, with the count of those `held`, and then its end."""
    answers = [archive.final(0)]
    while answers[-1]["game"] in kept and len(answers) <= MOST_FINAL_GAMES:
        answers.append(archive.final(len(answers)))
    held, answer = len(answers) - 1, answers[-1]
    if held < answer["games"]:
        leave_out(f"{answer['games'] - held:,} of the {answer['games']:,} games of the final, which shows {held:,}")
    for after, each in enumerate([*answers[:-1], answer | {"game": None}]):
        yield f"final?after={after}", each | {"held": held}
    yield f"final?after={answer['games']}", archive.final(answer["games"])


def _write_page(folder: Path) -> None:
    policy = POLICY.replace("'self'", "'self' file:")
    head = _MARK + f' content="">\n<meta http-equiv="Content-Security-Policy" content="{policy}">'.encode()
    assets = read_assets()
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "index.html").write_bytes(assets.pop("index.html").replace(_HEAD, head))  # first, as it marks the folder
    for name, content in assets.items():
        (folder / name).write_bytes(content)
    (folder / "answers").mkdir(exist_ok=True)
    for stale in (folder / "answers").glob("*.js"):
        stale.unlink()


def _write_answer(folder: Path, path: str, answer: Json) -> None:
    """The file's name is made as `fileOf` in source.js makes it."""
    name = re.sub(r"[^a-z0-9]", lambda found: "-" if found[0] == "/" else f"_{ord(found[0]):x}", path.lower())
    (folder / "answers" / f"{name}.js").write_bytes(b"deliver(%s);\n" % encode(answer))

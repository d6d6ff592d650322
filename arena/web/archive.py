"""Every answer that comes from the database, for the viewer's routes and for the static site alike.

Nothing of a run is passed on but the few values that `_contest` picks: the rest holds secrets and bots' own output.
"""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from urllib.parse import quote, urlencode

import numpy as np
import scipy.special  # noqa: F401  # here, so that loading it is not taken for the cost of the standings

from arena.core.interface import Rules
from arena.core.text import printable
from arena.results.records.ladder import owner_of
from arena.results.records.run import Run
from arena.results.stats.standings import LadderRatings, Scope, scopes_of, yet_to_play
from arena.results.stats.summaries import Array, Summaries
from arena.results.store import roster, sanctions
from arena.results.store.database import DamageError, Database, StoreError
from arena.results.store.extensions import all_extensions
from arena.results.store.games import get_game, has_person, why_absent
from arena.results.store.ratings import listed_ratings, ratings_of
from arena.results.store.remarks import all_remarks
from arena.results.store.runs import all_runs
from arena.results.store.summaries import read_summaries
from arena.results.store.versions import versions_of
from arena.web import figures
from arena.web.answers import Json, RefusalError, about, stored_game, stored_notes, unless_alike
from arena.web.ranking import History, Ranking
from arena.web.versions import about_ladder, history

GAMES_A_PAGE = 50
FAULTY_GAMES_A_PAGE = 20
STANDINGS_A_PAGE = 100
ON_THE_FRONT_PAGE = 10


class _DutyCycle:
    """Says when work may be done again, so that it takes no more than a share of the time."""

    def __init__(self, share: float) -> None:
        self._share = share
        self._due_at = 0.0

    @property
    def due(self) -> bool:
        return time.monotonic() >= self._due_at

    @contextmanager
    def working(self) -> Iterator[None]:
        began, used = time.monotonic(), time.thread_time()
        yield
        self._due_at = max(self._due_at, began) + (time.thread_time() - used) / self._share


class Archive:
    """For one thread at a time. Its lists and its ranking each lag enough to take only `refresh_share` of the time."""

    def __init__(self, database: Database, refresh_share: float) -> None:
        self._database = database
        self._runs: list[Run] = []
        self._summaries = Summaries()
        self._hidden: frozenset[str] = frozenset()
        self._ladder: LadderRatings | None = None
        self._reading, self._ranking_work = _DutyCycle(refresh_share), _DutyCycle(refresh_share)
        self._rankings: dict[Rules, Ranking] = {}
        """The first is the one shown when no rules are named."""
        self._yet_to_play: list[str] = []
        self._ranked_from: tuple[object, ...] | None = None
        self._histories: defaultdict[Rules, History] = defaultdict(History)
        self._frozen = False
        self._listed: Array | None = None

    def freeze(self) -> Summaries:
        """Take no notice of games stored from now on, and give those that there are."""
        self._rank()
        self._frozen = True
        return self._summaries

    def list_only(self, game_ids: list[int]) -> None:
        self._listed = np.isin(self._summaries["id"], game_ids)

    def withheld(self) -> Array:
        """Which games have deals that a running contest will play again."""
        sets = self._summaries["set"]
        if not self._contest_is_running:
            return np.zeros(len(sets), bool)
        _, which, counts = np.unique(sets, return_inverse=True, return_counts=True)
        return np.asarray(counts[which] < self._runs[0].terms.rules.side_count)

    def overview(self) -> Json:
        ranking = self._rank()
        ranked = {row["name"] for row in ranking.rows}
        return {
            "scope": ranking.scope.kind,
            "contest": self._contest(),
            "ladder": self._ladder and about_ladder(self._ladder),
            "games": len(self._summaries),
            "recent": self._page_of_games(None, None, ON_THE_FRONT_PAGE)[0],
            "ranked_games": len(ranking.games),
            "leaders": ranking.rows[:ON_THE_FRONT_PAGE],
            "remarks": [[name, each] for name, each in all_remarks(self._database).items() if name in ranked],
            "yet_to_play": self._yet_to_play,
            "rule_sets": [
                about(rules) | {"scope": each.scope.kind, "ranked_games": len(each.games)}
                for rules, each in self._rankings.items()
            ],
            "roster": roster.in_force(self._database),
            "accounts": False,
            "server": None,
            "problem": None,
        }

    def games(self, bot: str | None, before: int | None) -> Json:
        self._read()
        games, last = self._page_of_games(bot, before, GAMES_A_PAGE)
        query = {"before": last} if bot is None else {"bot": bot, "before": last}
        return {"games": games, "next": last and f"games?{urlencode(query)}"}

    def game(self, game_id: int) -> Json:
        game = get_game(self._database, game_id)
        if game is None:
            raise RefusalError(404, f"there is no game {game_id}; {why_absent(self._database, game_id)}")
        self._read()
        stored = np.count_nonzero(self._summaries["set"] == game.info.set)
        if self._contest_is_running and stored < game.rules.side_count:
            raise RefusalError(403, f"the deals of game {game_id} are still to be played again; try again shortly")
        return stored_game(game)

    def rule_sets(self) -> list[Rules]:
        """Those that have standings."""
        self._rank()
        return list(self._rankings)

    def standings(self, rules: Rules | None, after: int | None) -> Json:
        ranking, first = self._rank(rules), after or 0
        end = first + STANDINGS_A_PAGE
        query = {"after": end} if rules is None else {"rules": rules.name, "after": end}
        return {
            **about(ranking.scope.rules),
            "games": len(ranking.games),
            "yet_to_play": self._yet_to_play,
            "standings": ranking.rows[first:end],
            "next": f"standings?{urlencode(query)}" if end < len(ranking.rows) else None,
        }

    def extend_history(self, rules: Rules | None) -> bool:
        """Work out one more of its points, if one is missing."""
        ranking = self._rank(rules)
        return self._histories[ranking.scope.rules].extend(ranking)

    def history(self, rules: Rules | None) -> Json:
        ranking = self._rank(rules)
        return self._histories[ranking.scope.rules].of(ranking)

    def rivals(self, rules: Rules | None) -> Json:
        return self._rank(rules).rivals

    def final(self, after: int) -> Json:
        ranking = self._rank()
        if self._ladder:
            raise RefusalError(404, "a ladder's final is a contest of its own; ask the organiser where to see it")
        if self._contest_is_running:
            raise RefusalError(403, "the contest is still being played; its final can be shown once it has ended")
        return ranking.final(after)

    def bot(self, name: str) -> Json:
        ranking = self._rank()
        if self._ladder:
            listed = {owner_of(row["name"]).lower(): row["name"] for row in ranking.rows}
            name = listed.get(name.lower(), name)
            if self._number_of(name) is None and (own := versions_of(self._database, name)):
                return {"name": own[0].owner, "standing": None, "standings": [], "games": 0} | self._versions(name)
        player = self._player(name)
        name = self._summaries.names[player]
        standing = next((row for row in ranking.rows if row["name"] == name), None)
        ranked = [
            about(rules) | row for rules, each in self._rankings.items() for row in each.rows if row["name"] == name
        ]
        career = figures.career(self._summaries, player, self.withheld(), partial(get_game, self._database))
        return {"name": name, "standing": standing, "standings": ranked, **career} | self._versions(owner_of(name))

    def names_listed(self) -> list[str]:
        """All who are in the standings, and on a ladder each entrant that is not."""
        ranked = [row["name"] for row in self._rank().rows]
        sent = versions_of(self._database) if self._ladder else []
        others = {each.owner for each in sent if each.owner.lower() not in self._hidden}
        return [*ranked, *sorted(others.difference(map(owner_of, ranked)))]

    def _versions(self, owner: str) -> Json:
        """Where work is taken after the deadline, a date would tell who was late or had more time."""
        if not self._ladder:
            return {}
        own = versions_of(self._database, owner)
        dated = not (self._ladder.settings.late_until or all_extensions(self._database))
        return {"versions": history(own, ratings_of(self._database, own), dated)}

    def faults(self, name: str, before: int | None) -> Json:
        """A fault names cards, so those of a withheld game wait with it."""
        self._read()
        games, player = self._summaries, self._player(name)
        faulty = np.flatnonzero(((games["player"] == player) & (games["faults"] + games["forfeits"] > 0)).any(axis=1))
        page, last = figures.newest(games, faulty[~self.withheld()[faulty]], before, FAULTY_GAMES_A_PAGE)
        faults = [
            {"game": game.id, **note}
            for row in page
            if (game := get_game(self._database, int(games["id"][row])))
            for note in stored_notes(game)
            if games["player"][row, note["seat"]] == player
        ]
        return {"faults": faults, "next": last and f"bots/{quote(name)}/faults?before={last}"}

    @property
    def _contest_is_running(self) -> bool:
        return any(run.kind == "contest" and run.outcome is None for run in self._runs)

    def _contest(self) -> Json | None:
        if not self._runs or self._runs[0].kind != "contest":
            return None
        terms = self._runs[0].terms
        stages = [stage.name for stage in terms.stages]
        ended = not self._contest_is_running
        return {"entrants": len(terms.entrants), "left_out": terms.left_out, "stages": stages, "ended": ended}

    def _read(self) -> None:
        """The runs come first, so that a contest which is seen to have ended is seen with all of its games."""
        is_first = not len(self._summaries)
        if not self._frozen and (is_first or self._reading.due):
            with nullcontext() if is_first else self._reading.working():
                runs, self._ladder = all_runs(self._database), listed_ratings(self._database)
                self._summaries = read_summaries(self._database, self._summaries)
                self._hidden = sanctions.hidden_names(self._database)
                self._runs = runs or all_runs(self._database)

    def _rank(self, rules: Rules | None = None) -> Ranking:
        self._read()
        source = (len(self._summaries), self._ladder), len(self._runs), self._contest_is_running, self._hidden
        was = self._ranked_from
        if was is None or source[1:] != was[1:] or (source != was and self._ranking_work.due):
            with self._ranking_work.working():
                self._rankings = {
                    each: Ranking.of(self._summaries, scope, self._rankings.get(each))
                    for each, scope in scopes_of(self._runs, self._summaries, self._hidden, self._ladder).items()
                }
                ranked = next(iter(self._rankings.values())).games
                self._yet_to_play = yet_to_play(ranked, self._runs[0].terms) if self._contest_is_running else []
            self._ranked_from = source
        rules = rules or next(iter(self._rankings))
        return self._rankings.get(rules) or Ranking(Summaries(), Scope("rated", rules=rules))

    def _number_of(self, name: str) -> int | None:
        return next((player for player, known in self._summaries.names.items() if known.lower() == name.lower()), None)

    def _player(self, name: str) -> int:
        if (player := self._number_of(name)) is not None:
            return player
        if (contest := self._contest()) and name.lower() in map(str.lower, contest["left_out"]):
            cure = "the organiser has the reason, and `arena check --contest` gives it too"
            raise RefusalError(404, f"{name} was left out of this contest, because it could not play; {cure}")
        raise RefusalError(404, f"no bot called '{printable(name, 40)}' has finished a game here; see the standings")

    def _page_of_games(self, bot: str | None, before: int | None, size: int) -> tuple[list[Json], int | None]:
        games = self._summaries
        rows = np.arange(len(games)) if bot is None else figures.seats_of(games, self._player(bot))[0]
        page, last = figures.newest(games, rows if self._listed is None else rows[self._listed[rows]], before, size)
        return [row | self._shown(row) for row in figures.listing(games.where(page), self.withheld()[page])], last

    def _shown(self, row: Json) -> Json:
        """The summaries have only the players' names. A game that is damaged is listed with those."""
        with suppress(DamageError, StoreError):
            is_peoples = not row["rated"] and has_person(self._database, row["id"])
            if is_peoples and (game := get_game(self._database, row["id"], checked=False)):
                return unless_alike(game.players, game.shown)
        return {}

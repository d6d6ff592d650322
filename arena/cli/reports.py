"""Standings and bots' troubles, as several commands print them."""

from collections.abc import Iterable, Mapping, Sequence

from arena.cli.display import command_line, table, tell
from arena.contest.results import ResultWriter
from arena.core.interface import Rules
from arena.core.registry import PLAIN
from arena.core.text import printable
from arena.launch.bots import Bot
from arena.launch.output import quoted_tail
from arena.results.records.ladder import owner_of
from arena.results.stats.scorecard import Score
from arena.results.stats.standings import Standing


def under(rules: Rules) -> str:
    """Words that may follow "games" or "rounds"."""
    return "" if rules == PLAIN else f" under the rules {rules.title}"


def _points_heading(rules: Rules) -> str:
    return "gap" if rules.side_count == 2 else "points"


def _points(points: float, rules: Rules) -> str:
    return f"{points:+.2f}" if rules.more_is_better else f"{points:.2f}"


def scorecard_table(scores: Sequence[Score], rules: Rules) -> str:
    header = ["name", f"{_points_heading(rules)} a round", "95% interval", "wins", *rules.feats]
    lines = [
        [
            *(row.name, _points(row.points, rules), f"{_points(row.low, rules)} to {_points(row.high, rules)}"),
            *(row.wins, *row.feats.values(), row.faults, row.forfeits, f"{row.ms_per_move:.2f}"),
        ]
        for row in sorted(scores, key=lambda row: row.points, reverse=rules.more_is_better)
    ]
    return table([*header, "faults", "forfeits", "ms a move"], lines)


def standings_table(
    rows: Sequence[Standing],
    rules: Rules,
    on_ladder: bool = False,
    remarks: Mapping[str, str] | None = None,
    students: Mapping[str, str] | None = None,
) -> str:
    """`students` has who is behind each alias."""
    staged = len({row.stage for row in rows}) > 1
    header = ["rank", "name", "strength", "95% interval", "", *["stage"] * staged]
    header += ["games", _points_heading(rules), "wins", *rules.feats, "faults", "forfeits"]
    lines = [
        [
            *(row.rank or "rung", row.name + " *" * row.provisional, f"{row.strength:+.2f}"),
            *(f"{row.low:+.2f} to {row.high:+.2f}", "~" * row.close_to_next, *[row.stage] * staged),
            *(row.games, _points(row.points, rules), row.wins, *row.feats.values(), row.faults, row.forfeits),
        ]
        for row in rows
    ]
    left = [1]
    if students:
        left.append(len(header))
        header.append("student")
        lines = [[*line, students.get(owner_of(row.name), "")] for line, row in zip(lines, rows, strict=True)]
    zero = "duck" if on_ladder else "an average pair" if rules.side_count == 2 else "the average bot"
    better = f"more than {zero} would make" if rules.more_is_better else f"fewer than {zero} would take"
    points = "gap: its lead over the other side" if rules.side_count == 2 else "points: those it took"
    notes = [f"strength: points a round {better}. {points}, a round."]
    if any(row.close_to_next for row in rows):
        notes.append("~ cannot be told apart from the next row.")
    if any(row.provisional for row in rows):
        why = "its interval is still wide" if on_ladder else "too few games to be ranked among the rest"
        notes.append(f"* provisional: {why}.")
    notes += [printable(f"{row.name} {remarks[row.name]}.", 400) for row in rows if remarks and row.name in remarks]
    return "\n".join([table(header, lines, left), "", *notes])


def tell_troubles(writer: ResultWriter, bots: Iterable[Bot], arguments: Mapping[str, str], *flags: str) -> None:
    """`arguments` has the BOT argument behind each name, and `flags` are for `arena check`."""
    choices = {bot.name: bot.choice for bot in bots}
    if report := writer.load_report():
        tell(report)
    for trouble in writer.troubles():
        tell(f"\n{trouble.name} first went wrong in game {trouble.game}, {trouble.text}")
        if choice := choices.get(trouble.name):
            tell(f"({choice})")
        if trouble.errors:
            tell(quoted_tail(trouble.errors))
        bot = arguments.get(trouble.name, "BOT")
        rerun = command_line("rerun", trouble.reference[0], bot, "--seat", trouble.seat, *trouble.reference[1:])
        tell(f"For a diagnosis: {command_line('check', *flags, bot)}\nTo see it again: {rerun}")

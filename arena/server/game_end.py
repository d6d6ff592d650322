"""The way from a game's last card to the next draw: store, announce, free, seat again.

At its last card, a table hands its record to `Tables.game_over`, which queues it with the recorder. The rest is here.
"""

from arena.results.records.game import Game
from arena.server.admission import Sessions
from arena.server.recorder import WriteResult
from arena.server.tables import Tables


async def end_games(tables: Tables, sessions: Sessions) -> None:
    while True:
        conclude(await tables.recorder.store(), tables, sessions)


def conclude(written: WriteResult, tables: Tables, sessions: Sessions) -> None:
    for game, error in written.refused:
        tables.give_up(game, error)
    for game in written.stored:
        try:
            _release(game, tables, sessions)
        except Exception as error:
            tables.give_up(game, error)
    if written.recovered:
        try:
            sessions.seat_waiting()
        except Exception as error:  # games must go on being stored
            tables.log_error(error)


def _release(game: Game, tables: Tables, sessions: Sessions) -> None:
    """A session that stands up is waiting again, which `Sessions` reports to its room, for the next draw."""
    table, seated = tables.announce(game)
    goodbyes = {
        session: session.goodbye_after(game, seat) or sessions.access.refusal(session.hello)
        for seat, session in seated.items()
    }
    tables.free(table)
    for session, goodbye in goodbyes.items():
        if goodbye:
            session.dismiss(*goodbye)
        else:
            session.stand_up()

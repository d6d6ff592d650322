"""Belote at a server's tables."""

import pytest

from arena.core.registry import GAME_VERBS
from tests.support import arena, exported, first_legal, meanwhile


def test_a_fault_in_a_bid_passes_and_a_resumption_repeats_the_bidding(server):
    client = server.connect("bidder against=duck,fox,random rules=belote answers=bid games=1 ms=60000")
    assert " players=bidder,duck,fox,random " in client.wait_for("GAME") and client.prompt().startswith("BID 1 ")
    client.send("BID 1 pass")
    assert "with PLAY" in client.wait_for("ERROR syntax")
    client.send("PLAY 1 Jh")
    assert [client.read(), client.read()] == ["FAULT 1 illegal played=pass rule=not-a-bid", "CALL 0 pass"]
    prompt, before = client.prompt(), client.said(*GAME_VERBS)
    client.reset()
    again = server.connect(f"bidder resume={client.key}")
    assert again.prompt().split()[:2] == prompt.split()[:2]
    assert again.said(*GAME_VERBS) == [f"{line} replay=1" for line in before]
    again.send(first_legal(prompt))
    again.play_to("BYE done")
    assert len(again.said("ROUND")) == 12 and len(again.said("FAULT")) == 1


@pytest.mark.slow
def test_the_lobby_partners_four_different_names_by_lot(serve):
    server = serve("--fill-after", "inf")
    clients = [server.connect(f"{name} rules=belote games=12") for name in "abcd"]
    twin = server.connect("a rules=belote")
    twin.close()
    for playing in [meanwhile(client.play_to, "BYE") for client in clients]:
        assert playing.result() == "BYE done"
    games = exported(server.db)
    assert len(games) == 12 and all(game["rated"] and sorted(game["players"]) == list("abcd") for game in games)
    assert len({game["players"][game["players"].index("a") ^ 2] for game in games}) > 1  # 1 run in 177,000 has one
    assert not clients[0].said("BID", "FAULT") and len(clients[0].said("DEAL")) == 144
    assert "capots" in arena("standings", "--db", server.db).stdout

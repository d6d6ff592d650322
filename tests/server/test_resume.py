from arena.core.protocol.lines import parse_notice
from arena.core.registry import GAME_VERBS
from tests.support import first_legal, until


def test_the_replay_is_the_game_so_far_and_then_the_open_prompt(server):
    old = server.connect("back against=duck games=1 ms=60000")
    old.play_to("ROUND")
    prompt = old.prompt()
    new = server.connect(f"BACK resume={old.key}")
    assert old.read().startswith("BYE replaced")
    again = new.prompt()
    assert new.key == old.key
    assert new.lines[2:-1] == [f"{line} replay=1" for line in old.said(*GAME_VERBS)]
    assert again.split(" ms=")[0] == prompt.split(" ms=")[0]
    assert 1 <= int(parse_notice(again)[2]["ms"]) <= 60000
    new.send(first_legal(again))
    assert new.play_to("BYE") == "BYE done"
    assert not new.said("FAULT")


def test_a_missed_end_and_goodbye_are_said_again(server):
    old = server.connect("missed against=duck games=1")
    old.play_to("BYE")
    new = server.connect(f"missed resume={old.key}")
    assert new.wait_for("BYE") == "BYE done"
    assert new.lines[-2] == f"{old.lines[-2]} replay=1"


def test_a_wrong_key_a_wrong_name_and_a_key_after_quit_are_refused(server):
    owner, quitter = server.connect("owner against=duck"), server.connect("quitter against=duck")
    quitter.send("QUIT")
    quitter.wait_for("BYE")
    for hello in (f"owner resume={'0' * 32}", f"thief resume={owner.key}", f"quitter resume={quitter.key}"):
        client = server.connect()
        client.send(f"HELLO {hello}")
        assert client.read().startswith("BYE resume")


def test_a_dropped_bot_forfeits_at_its_next_prompt_and_is_not_seated_again(serve):
    server = serve("--move-ms", 30, "--bank-ms", 0)
    old = server.connect("gone against=duck")
    old.reset()
    until(lambda: "game 1 is over" in server.log)
    new = server.connect(f"gone resume={old.key}")
    assert new.wait_for("FAULT").endswith("forfeit=1 replay=1")
    assert new.wait_for("END").endswith("forfeits=0 replay=1")
    assert " id=2 " in new.wait_for("GAME")

"""What each release stored, said and offered. The files under v1 were made by that release, and are never edited."""

import json
import re
import shutil
from pathlib import Path

import pytest

from arena.protocol import notices
from tests.release.surface import PUBLIC_MODULES, surface
from tests.support import ROOT, arena, exported

V1 = Path(__file__).with_name("v1")


def within(old, new):
    """Whether `new` is `old`, with perhaps more keys."""
    if isinstance(old, dict):
        return all(key in new and within(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(within, old, new))
    return new == (pytest.approx(old, abs=0.0015) if isinstance(old, float) else old)


@pytest.mark.parametrize("name", ["server", "contest"])
def test_a_database_and_its_export_open_whole(name, tmp_path):
    db, export = shutil.copy(V1 / f"{name}.db", tmp_path), V1 / f"{name}.jsonl"
    assert within([json.loads(line) for line in export.read_text().splitlines()], exported(db))
    assert within(
        json.loads((V1 / f"{name}-standings.json").read_text()),
        json.loads(arena("standings", "--db", db, "--json").stdout),
    )
    assert "every hand" in arena("verify", db).stdout
    assert "follows the rules" in arena("verify", export).stdout


def test_a_token_still_admits_and_games_are_added(serve, tmp_path):
    server = serve("--db", shutil.copy(V1 / "server.db", tmp_path))
    client = server.connect(f"red against=duck games=1 token={(V1 / 'server-token.txt').read_text().strip()}")
    assert client.play_to("BYE") == "BYE done"
    assert " id=4 " in client.said("GAME")[0]


def test_a_bot_of_that_release_is_told_the_same(serve):
    """Later releases may add verbs, fields and other texts, which a client ignores."""
    client = serve("--seed", "v1").connect()
    lines = (V1 / "transcript.txt").read_text().splitlines()[1:]
    known = {line.split()[1] for line in lines}
    for line in lines:
        if line.startswith("C: "):
            client.send(line[3:])
            continue
        verb, words, fields = notices.parse(re.sub(r" resume=\w+", "", line[3:]))
        heard = notices.parse(client.wait_for(*known))
        count = 1 if verb in ("ERROR", "BYE") else None
        assert (heard[0], heard[1][:count]) == (verb, words[:count]) and fields.items() <= heard[2].items()


def test_every_public_name_flag_route_and_code_is_still_there():
    assert set((V1 / "surface.txt").read_text().splitlines()) - set(surface()) == set()


def test_nothing_else_is_declared_public():
    declaring = [path for path in ROOT.glob("arena/**/*.py") if "__all__" in path.read_text(encoding="utf-8")]
    assert sorted(f"arena.{path.parent.name}" for path in declaring) == sorted(PUBLIC_MODULES)

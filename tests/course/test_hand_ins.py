"""Who may hand in, and who sees what, on one real ladder."""

import io
import tarfile

import pytest

from arena.launch import sandbox
from tests.course.running import BROKEN, CLUMSY, HOSTILE, QUICK, Ladder, starter
from tests.downloads import zipped
from tests.support import arena, missing, until
from tests.web.viewing import api, every_answer

pytestmark = pytest.mark.xdist_group("ladder")
SECRET_WORD = "anns-own-idea"


@pytest.fixture(scope="module")
def ladder(tmp_path_factory):
    """ann's first version plays, with faults, and her second has failed."""
    if problem := sandbox.offer().problem:
        missing(problem)
    text = f"upload_mb = 1\n{QUICK}"
    with Ladder(tmp_path_factory.mktemp("ladder"), text, "--jobs", 1, names=["ann", "bob", "cyd", "gone"]) as running:
        assert running.checked("ann", CLUMSY, f"{SECRET_WORD}.py")["state"] == "good"
        assert running.checked("ann", BROKEN)["state"] == "failed"
        running.rated("ann:v1")
        arena("roster", "revoke", "gone", "--db", running.db)
        yield running


def test_a_version_that_fails_says_why_and_leaves_the_last_good_one_playing(ladder):
    assert [(each["state"], each["playing"]) for each in ladder.versions("ann")] == [("failed", False), ("good", True)]
    assert HOSTILE in ladder.version("ann", 2)["check"][0]["note"]
    assert ladder.request("ann", "me/versions/2/restore", b"").status == 409
    assert ladder.standings()["duck"]["strength"] == 0


def test_each_fault_has_its_own_standard_error(ladder):
    incidents = ladder.version("ann", 1)["incidents"]
    of_one_game = [each for each in incidents if each["game"] == incidents[0]["game"]]
    assert [each["errors"].rpartition(HOSTILE)[2] for each in of_one_game] == [" at turn 3", " at turn 40"]


@pytest.mark.parametrize("who", [None, "", "arena_" + "0" * 32, "gone", "é"])
def test_without_a_good_token_there_is_nothing(ladder, who):
    asked = [ladder.request(who, path) for path in ("me", "me/versions/1")]
    asked += [ladder.upload(who, starter(1)), ladder.request(who, "me/versions/1/restore", b"")]
    assert [(answer.status, list(answer.json)) for answer in asked] == [(401, ["error"])] * 4


def test_a_token_counts_only_in_its_header(ladder):
    token = ladder.tokens["ann"]
    assert ladder.request(None, f"me?token={token}", headers={"Cookie": f"token={token}"}).status == 401


def test_anothers_token_gets_nothing(ladder):
    assert ladder.request("bob", "me?name=ann").json["versions"] == []
    assert ladder.request("bob", "me/versions/1?name=ann").status == 404
    assert ladder.request("bob", "me/versions/1/restore", b"").status == 404
    assert ladder.upload("bob", starter(1), name="ann").status == 403
    assert len(ladder.versions("ann")) == 2 and ladder.versions("bob") == []


@pytest.mark.parametrize(
    "who, headers, status",
    [
        (None, {"Content-Type": "application/x-www-form-urlencoded"}, 401),
        ("bob", {"Origin": "https://elsewhere.example"}, 403),
        ("bob", {"Origin": "null"}, 403),
        ("bob", {"Sec-Fetch-Site": "cross-site"}, 403),
    ],
)
def test_another_sites_form_gets_nothing(ladder, who, headers, status):
    answer = ladder.upload(who, f"token={ladder.tokens['bob']}&bot=print(1)", headers=headers)
    assert answer.status == status and "access-control-allow-origin" not in answer.headers
    assert ladder.versions("bob") == []


def linked():
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        link = tarfile.TarInfo("bot.py")
        link.type, link.linkname = tarfile.SYMTYPE, "../ladder.db"
        archive.addfile(link)
    return packed.getvalue()


def test_a_path_in_an_archive_or_a_name_gets_nothing(ladder):
    target = ladder.folder / "escaped.py"
    uploads = [
        (zipped({"bot.py": starter(1), path: "x"}), "bot.zip") for path in (f"{'../' * 20}{target}", str(target))
    ]
    uploads += [(starter(1), f"{'../' * 20}{target}"), (linked(), "bot.tar")]
    uploads += [(zipped({"bot.toml": f'run = "{ladder.entries}/bin/run"', "bot.py": "x"}), "bot.zip")]
    uploads += [(starter(1), "a\0b.py"), (b"PK nonsense", "bot.zip"), ("my essay", "essay.pdf")]
    answers = [ladder.upload("bob", *upload) for upload in uploads]
    assert [answer.status for answer in answers] == [422] * len(uploads)
    assert "leads outside" in answers[0].text and not any("temporary" in answer.text for answer in answers)
    assert not target.exists() and ladder.versions("bob") == []


def test_the_limits_of_an_upload(ladder):
    fitting = BROKEN.ljust(1 << 20, "#")
    assert [ladder.upload("cyd", data).status for data in (fitting + "#", fitting * 30, fitting)] == [413, 413, 202]
    assert [ladder.upload("cyd", BROKEN, name).status for name in ("", "n" * 198 + ".py")] == [400, 400]
    many = zipped({"bot.py": BROKEN} | {f"{number}.txt": "" for number in range(2000)})
    assert "more than 2,000 files" in ladder.upload("cyd", many, "bot.zip").text


def test_nothing_private_is_in_a_public_answer(ladder):
    games = [game["id"] for game in api(ladder.url, "games")["games"]]
    public = "\n".join(every_answer(ladder.url, games[:2], ["ann", "ann:v1", "ann:v2", "duck"]).values())
    assert [each["state"] for each in api(ladder.url, "bots/ann")["versions"]] == ["failed", "good"]
    for private in (SECRET_WORD, "onerror", ladder.version("ann", 1)["hash"], "secret", ladder.tokens["ann"]):
        assert private not in public
    assert ladder.tokens["ann"].encode() not in b"".join(path.read_bytes() for path in ladder.folder.glob("ladder.db*"))


def test_only_whole_sets_are_stored_and_bots_are_told_no_names(ladder):
    until(lambda: "rests" in ladder.log)
    games = ladder.exported()
    assert sorted(game["set"] for game in games) == sorted([game["id"] for game in games[::4]] * 4)
    assert len({game["deal"] for game in games}) == len(games) // 4 and not any("contest" in game for game in games)
    seat = games[0]["players"].index("ann:v1")
    lines = arena("rerun", games[0]["id"], "--seat", seat, "--lines", "--db", ladder.db).stdout
    assert f"players={','.join('ann:v1' if at == seat else f'seat:{at}' for at in range(4))} " in lines


@pytest.mark.slow
def test_submit_says_why_not(ladder, tmp_path):
    (tmp_path / "bot.py").write_text(BROKEN)
    token = {"ARENA_TOKEN": ladder.tokens["cyd"]}
    done = arena("submit", tmp_path, f"{ladder.url}#/me", status=1, env=token)
    assert "✗ it starts" in done.stdout and "not accepted" in done.stderr and "no version on the ladder" in done.stderr
    assert "revoked" in arena("submit", tmp_path, ladder.url, "--token", ladder.tokens["gone"], status=1).stderr
    assert "not a ladder's page" in arena("submit", tmp_path, f"{ladder.url}x/", status=2, env=token).stderr

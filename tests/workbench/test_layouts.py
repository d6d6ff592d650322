"""Real projects: which file is run, that it plays, and what is said about it."""

import json
import re
import subprocess
import sys

import pytest

from arena.errors import ArenaError
from arena.games.rule_sets import PLAIN
from arena.launch.bots import find_bot
from arena.launch.building import prepare
from tests.projects import EDITORS_MAIN, OTHERS, PLAYER, PROJECTS, PYTHON, RAW, RELEASED, c_bot, java_bot, write
from tests.support import arena, need, posix_only


def played(*bots, **options):
    """Each bot's name, if it played a game with no fault."""
    done = arena("match", *bots, "--games", 1, "--jobs", 1, "--json", **options)
    rows = json.loads(done.stdout)["bots"][: len(bots)]
    assert not any(row["faults"] or row["forfeits"] for row in rows), done.stderr
    return [row["name"] for row in rows]


@pytest.mark.parametrize("name", PROJECTS)
def test_the_file_that_is_run(name, tmp_path):
    assert find_bot(str(write(PROJECTS[name].files, tmp_path / name))).main == PROJECTS[name].main


@pytest.mark.slow
@posix_only
@pytest.mark.parametrize("kinds", [PYTHON, OTHERS, RELEASED], ids=["python", "others", "released"])
def test_each_plays_as_its_authors_own(kinds, tmp_path):
    need(*(tool for project in kinds.values() for tool in project.tools))
    names = [write(project.files, tmp_path / name).name for name, project in kinds.items()]
    for start in range(0, len(names), 4):
        assert played(*names[start : start + 4], cwd=tmp_path) == names[start : start + 4]


@pytest.mark.slow
@pytest.mark.timeout(400)
@pytest.mark.parametrize(("kinds", "sandbox"), [(PROJECTS, "required"), (PYTHON, "off")], ids=["sandbox", "none"])
def test_each_plays_in_a_contest(kinds, sandbox, boxed, tmp_path):
    need(*(tool for project in kinds.values() for tool in project.tools))
    for name, project in kinds.items():
        write(project.files, tmp_path / "entries" / name)
    (tmp_path / "c.toml").write_text(f'folder = "entries"\ngames = 4\nmove_ms = 2000\nsandbox = "{sandbox}"')
    result = json.loads(arena("contest", "c.toml", "--json", cwd=tmp_path, timeout=380).stdout)
    assert result["left_out"] == {}
    assert {row["name"]: row["faults"] + row["forfeits"] for row in result["standings"]} == dict.fromkeys(kinds, 0)


@pytest.mark.slow
def test_jars(tmp_path):
    need("javac", "jar")
    write({"Bot.java": java_bot(), "Kit.java": java_bot("Kit")}, tmp_path)
    write(
        {"uses/Mine.java": "class Mine { public static void main(String[] a) throws Exception { Kit.main(a); } }"},
        tmp_path,
    )
    for command in (
        "javac Bot.java Kit.java",
        "jar cfe named.jar Bot Bot.class",
        "jar cf bare.jar Bot.class",
        "jar cf uses/kit.jar Kit.class",
    ):
        subprocess.run(command.split(), cwd=tmp_path, check=True)
    write({"folder/bot.jar": (tmp_path / "named.jar").read_bytes(), "cut.jar": b"PK"}, tmp_path)
    assert played("named.jar", "bare.jar", "uses", "folder", cwd=tmp_path) == ["named", "bare", "uses", "folder"]
    assert "ready" in arena("check", "--contest", "named.jar", cwd=tmp_path).stdout
    assert "cannot be read" in arena("match", "cut.jar", cwd=tmp_path, status=2).stderr


@posix_only
def test_a_player_file_run_as_a_command(tmp_path):
    write({"a.py": PLAYER, "pkg/__main__.py": PLAYER, "script": f"#!{sys.executable}\n{PLAYER}"}, tmp_path)
    commands = [f"{sys.executable} -u a.py", f"{sys.executable} -m pkg", "./script", "python a.py"]
    assert len(played(*commands, cwd=tmp_path, env={"PATH": str(tmp_path)})) == 4


@pytest.mark.slow
def test_variants_get_their_arguments_and_names_that_tell_them_apart(tmp_path):
    write({"mine/bot.py": f"import sys\nprint(*sys.argv[1:], file=open('../heard', 'a'))\n{PLAYER}"}, tmp_path)
    long = "--weights a-rather-long-name-of-a-file-"
    names = played("mine --risk 0.3", "mine --risk -0.3", f"mine {long}1", f"mine {long}2", cwd=tmp_path)
    assert names[:2] == ["mine-risk-0.3", "mine-risk-minus0.3"] and ":" not in names[3]
    assert (tmp_path / "heard").read_text().splitlines() == ["--risk 0.3", "--risk -0.3", f"{long}1", f"{long}2"]
    write({"b.py": PLAYER}, tmp_path)
    assert played("python b.py --risk 1", "python b.py --risk 2", cwd=tmp_path) == ["b-risk-1", "b-risk-2"]
    with pytest.raises(ArenaError, match="takes no arguments"):
        find_bot("fox --risk 1")


@pytest.mark.slow
def test_check_and_every_failure_say_which_file_was_run(tmp_path):
    write({"main.py": EDITORS_MAIN, "player.py": f"{PLAYER}def"}, tmp_path / "entries/mine")
    write({"other.py": PLAYER, "c.toml": 'folder = "."\ngames = 4'}, tmp_path / "entries")
    choice = "the file run is player.py, not main.py"
    assert choice in arena("check", "entries/mine", cwd=tmp_path, status=1).stdout
    assert choice in arena("match", "entries/mine", "--games", 1, cwd=tmp_path).stderr.split("went wrong")[1]
    assert choice in json.loads(arena("contest", "entries/c.toml", "--json", cwd=tmp_path).stdout)["left_out"]["mine"]


def test_the_advice_for_a_tie_works(tmp_path):
    write({"main.py": EDITORS_MAIN, "my first.py": PLAYER, "second.py": PLAYER}, tmp_path)
    with pytest.raises(ArenaError, match="cannot tell") as caught:
        find_bot(str(tmp_path))
    assert "call it" not in str(caught.value)
    (tmp_path / "bot.toml").write_text(str(caught.value).partition("as in ")[2])
    assert find_bot(str(tmp_path)).main == "my first.py"


@posix_only
def test_the_advice_for_a_makefile_with_two_programs_works(tmp_path):
    need("make", "cc")
    makefile = "all:\n\t$(CC) -DN=0 -o one b.c\n\t$(CC) -DN=1 -o two b.c\n"
    write({"b.c": c_bot(first="srand(N);"), "Makefile": makefile}, tmp_path)
    with pytest.raises(ArenaError, match="makes one, two") as caught:
        prepare(find_bot(str(tmp_path)), PLAIN, len)
    (tmp_path / "bot.toml").write_text("\n".join(re.findall(r'\w+ = "[^"]*"', str(caught.value))))
    assert played(tmp_path)


@pytest.mark.parametrize(
    ("text", "cure"),
    [
        ("run = python bot.py", "text in quotes"),
        ('build = "make"', "build but no run"),
        ('run = "gone.py"', "no such file"),
        ('run = "nothing-like-it x"', "is not installed"),
        ('run = "bot.py"\nbuild = "nothing-like-it"', "is not installed"),
        ('run = "new.py"\nbuild = "python -c pass"', "leaves no such file"),
        ('run = "bot.py"\nbuild = "python -c 1/0"', "does not build with bot.toml:\n(.|\n)*ZeroDivisionError"),
        ("run = 3", "text in quotes"),
        ("run = []", "must be a command"),
    ],
)
def test_a_mistake_in_bot_toml_gets_its_cure(text, cure, tmp_path):
    write({"bot.toml": text, "bot.py": PLAYER}, tmp_path)
    with pytest.raises(ArenaError, match=cure):
        prepare(find_bot(str(tmp_path)), PLAIN, len)


def test_bot_toml_as_notepad_saves_it_and_with_a_mistyped_key(tmp_path):
    write({"bot.toml": 'run = "b.py"\r\nbiuld = "make"\r\n'.encode("utf-16"), "b.py": f"{RAW}main()"}, tmp_path)
    bot = find_bot(str(tmp_path))
    assert bot.main == "b.py" and "did you mean 'build'" in bot.warnings[0]


@pytest.mark.parametrize("names", [["a.py", "b.py"], ["a/main.py", "b/bot.py"], ["a.py", "b/bot.py", "c/bot.py"]])
def test_check_on_a_folder_of_entries_points_to_contest(names, tmp_path):
    write(dict.fromkeys(names, PLAYER), tmp_path / "entries")
    assert "contest entries" in arena("check", "entries", cwd=tmp_path, status=2).stderr


def test_the_advice_for_the_arguments_of_npm_start_works(tmp_path):
    write({"package.json": '{"scripts": {"start": "node cli.js --depth 3"}}', "cli.js": ""}, tmp_path)
    (tmp_path / "bot.toml").write_text(find_bot(str(tmp_path)).warnings[0].partition("as in ")[2])
    assert find_bot(str(tmp_path)).arguments == ("--depth", "3")

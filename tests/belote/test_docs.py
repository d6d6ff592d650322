"""The examples and the tables of docs/belote.md."""

import doctest
import json
import re
from pathlib import Path

from tests.belote.deals import CLEAN, EXAMPLE, text
from tests.belote.running import belote
from tests.support import ROOT

PAGE = (ROOT / "docs" / "belote.md").read_text(encoding="utf-8")


def blocks(language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL))


def section(title):
    return PAGE.split(f"# {title}\n")[1].split("\n#")[0]


def test_the_commands(server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runs = 0
    for step in re.split(r"^\$ ", blocks("console"), flags=re.MULTILINE)[1:]:
        command, _, shown = step.partition("\n")
        match command.replace("127.0.0.1:2626", server.address).split():
            case ["cat", name]:
                Path(name).write_text(shown, encoding="utf-8")
            case words:
                assert words[:2] == ["arena", "belote"]
                assert belote(*words[2:], merged=True).out == shown
                runs += 1
    assert runs == 5


def test_the_python():
    examples = doctest.DocTestParser().get_doctest(blocks("pycon"), {}, "belote.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert (failed, attempted) == (0, 8)


def test_each_kind_of_error():
    described = {
        "a whole deal, then `Ah 7h 8h 9h`": text([*CLEAN["in"], "Ah 7h 8h 9h"]),
        "a very long line": "x" * 9999,
    }
    rows = re.findall(r"^\| `(.+)` \| (.+) \| (.+) \| `(.+)` \|$", section("Errors"), re.MULTILINE)
    assert len(rows) == 12
    for kind, cause, example, first_line in rows:
        source = described.get(example) or text(example.strip("`").split(" / "))
        result = belote("--json", *re.findall(r"--\w+", cause), input=source)
        assert json.loads(result.out.splitlines()[-1])["error"]["kind"] == kind
        assert result.err.splitlines()[0] == first_line


def test_every_flag_and_json_key_is_listed():
    def listed(title):
        return set(re.findall(r"`([\w-]+)", " ".join(re.findall(r"^\| (.+?) \|", section(title), re.MULTILINE))))

    record = json.loads(belote("--json", input=EXAMPLE).out)
    assert listed("JSON") == {*record, *record["error"]}
    assert listed("The command") == set(re.findall(r"--\w+", belote("--help").out)) - {"--help"}

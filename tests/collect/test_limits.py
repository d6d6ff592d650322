"""The limits of a download and of a hand-in, at each and one past it. The largest are lowered first."""

import io
import itertools
import tarfile
from types import SimpleNamespace

import pytest

from arena.contest.collect import archives, gradescope, hand_in, students
from arena.core.errors import ArenaError
from tests.downloads import tarred, zipped
from tests.projects import PLAYER

BOT = {"bot.py": PLAYER}
both_sides = pytest.mark.parametrize("past", [0, 1], ids=["at", "past"])


@pytest.fixture
def collect(tmp_path):
    numbers = itertools.count()

    def collected(files):
        (tmp_path / "download.zip").write_bytes(zipped(files))
        return students.collect(tmp_path / "download.zip", tmp_path / str(next(numbers))).students

    return collected


@pytest.fixture
def check(collect, past):
    """This archive is taken if it is at the limit, and past it is refused with these words."""

    def checked(archive, words):
        (student,) = collect({"red_1_2_p.zip": archive})
        assert words in student.problem if past else student.runs == "bot.py"

    return checked


def test_students(collect, monkeypatch):
    monkeypatch.setattr(students, "MOST_ENTRIES", 3)
    assert len(collect({f"{name}.py": PLAYER for name in "abc"})) == 3
    with pytest.raises(ArenaError, match="4 students"):
        collect({f"{name}.py": PLAYER for name in "abcd"})


@pytest.mark.parametrize(("depth", "found"), [(4, ["blue", "red"]), (5, ["w"])])
def test_folders_around_a_download(collect, depth, found):
    files = {f"{'w/' * depth}{name}_1_2_bot.py": PLAYER for name in ("red", "blue")}
    assert [each.name for each in collect(files)] == found


def test_gradescopes_metadata(collect, monkeypatch):
    monkeypatch.setattr(gradescope, "MOST_METADATA_BYTES", 1 << 20)
    metadata = "submission_1:\n  :submitters:\n  - :name: Red\n#".ljust(1 << 20)
    assert collect({"submission_metadata.yml": metadata, "submission_1/bot.py": PLAYER})[0].name == "Red"
    with pytest.raises(ArenaError, match="1 MB"):
        collect({"submission_metadata.yml": f"{metadata} ", "submission_1/bot.py": PLAYER})


@both_sides
def test_files_kept(check, past, monkeypatch):
    monkeypatch.setattr(hand_in, "MOST_FILES", 5)
    check(zipped(BOT | {str(number): "" for number in range(4 + past)}), "5 files")


@both_sides
def test_bytes_kept(check, past, monkeypatch):
    monkeypatch.setattr(hand_in, "MOST_BYTES", 1 << 20)
    check(zipped(BOT | {"w": bytes((1 << 20) - len(PLAYER.encode()) + past)}), "1 MB")


@both_sides
def test_the_names_in_a_path(check, past):
    check(zipped(BOT | {"a/" * (31 + past) + "w": ""}), "32")


@both_sides
def test_the_length_of_a_path(check, past):
    """It is in an ignored folder, since not every system can write a path so long."""
    check(zipped(BOT | {".git/".ljust(1000 + past, "w"): ""}), "1,000")


@both_sides
@pytest.mark.parametrize("packed", [zipped, tarred])
def test_files_in_an_archive(check, past, packed, monkeypatch):
    monkeypatch.setattr(archives, "MOST_MEMBERS", 5)
    check(packed(BOT | {f".git/{number}": "" for number in range(4 + past)}), "5 files")


@both_sides
def test_the_bytes_of_archives(check, past, monkeypatch):
    archive = tarred(BOT)
    monkeypatch.setattr(archives, "MOST_UNPACKED", len(archive) + len(tarred(BOT, "")) - past)
    check(archive, " MB")


@both_sides
def test_the_time_to_list_a_tar(check, past, monkeypatch):
    times = itertools.chain([0], itertools.repeat(10 + past))
    monkeypatch.setattr(archives, "time", SimpleNamespace(monotonic=times.__next__))
    check(tarred(BOT), "headers")


@both_sides
def test_a_tars_header(check, past):
    comment = "c" * ((1 << 14) - len("16384 comment=\n") + past)
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w", pax_headers={"comment": comment}) as archive:
        archive.addfile(tarfile.TarInfo("bot.py"))
    check(data.getvalue(), "headers")


@both_sides
def test_ignored_files_that_are_listed(collect, past):
    (student,) = collect({"red_1_2_p.zip": zipped(BOT | {f"{number}.pdf": "" for number in range(50 + past)})})
    assert student.ignored[:50] == [f"{number}.pdf (a document or video)" for number in range(50)]
    assert [each.split()[0] for each in student.ignored[50:]] == ["1"] * past


@pytest.mark.slow
def test_the_record_of_a_download(collect, tmp_path):
    collect({"red_1_2_bot.py": PLAYER})
    path = tmp_path / "0" / students.RECORD
    path.write_bytes(path.read_bytes().ljust(64 << 20))
    assert students.read_record(path.parent).students[0].name == "red"
    with path.open("ab") as file:
        file.write(b" ")
    with pytest.raises(ArenaError, match="67,108,864"):
        students.read_record(path.parent)

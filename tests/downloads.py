"""A class of 30, as each course site would export it. The names are words, not people."""

import base64
import io
import re
import stat
import tarfile
import zipfile

from tests.projects import EDITORS_MAIN, PLAYER


def zipped(files, links=(), method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(data := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
        for name in links:
            info = zipfile.ZipInfo(name)
            info.create_system, info.external_attr = 3, (stat.S_IFLNK | 0o777) << 16
            archive.writestr(info, "../rival")
    return data.getvalue()


def tarred(files, compression="gz", links=(), kind=tarfile.SYMTYPE):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode=f"w:{compression}") as archive:
        for name, content in files.items():
            content = content if isinstance(content, bytes) else content.encode()
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
        for name in links:
            info = tarfile.TarInfo(name)
            info.type, info.linkname = kind, "../rival"
            archive.addfile(info)
    return data.getvalue()


WITH_HELPER = {"bot.py": f"import helper\nopen('w.txt')\n{PLAYER}", "helper.py": "", "w.txt": ""}
WRAPPED = {f"My Bot/{name}": content for name, content in WITH_HELPER.items()}
OLD = dict.fromkeys(("bot.py", "helper.py"), "raise SystemExit('the first attempt')")
PLAYING = {
    "Żółta Łódź": WITH_HELPER,
    "Grøn Sø": {"bot.py": PLAYER, "report.pdf": "%PDF"},
    "Синий Кит": {"bot.py.txt": PLAYER},
    "红队": {"p.zip": zipped(WRAPPED | {"__MACOSX/My Bot/._bot.py": "\0", "README.md": ""})},
    "洪队": {"p.tar.gz": tarred(WRAPPED), "report.pdf": "%PDF"},
    "Μπλε Ομάδα": {"p.tar.xz": tarred({f"./{name}": content for name, content in WITH_HELPER.items()}, "xz")},
    "فريق": {"outer.zip": zipped({"x/inner.tar.gz": tarred(WRAPPED)})},
    "Fox": {"main.py": EDITORS_MAIN, "player.py": PLAYER},
    "Aux": {"p.zip": zipped({"bot.py": PLAYER, "venv/pyvenv.cfg": ""}, ["venv/bin/python"])},
    "Twin Team": {"bot.py": PLAYER},
    "twin team": {"bot.py": PLAYER},
    "The team whose name is much too long A": {"bot.py": f"open('w.zip')\n{PLAYER}", "w.zip": zipped({"a.py": ""})},
    "The team whose name is much too long B": {"p.zip": zipped({"a\\bot.py": PLAYER})},
    **{f"Team {letter}": {"bot.py": PLAYER} for letter in "ABCDEFGHI"},
}
BROKEN = {
    "Only Report": ({"report.pdf": "%PDF"}, "report.pdf (a document"),
    "Syntax Error": ({"bot.py": f"{PLAYER}def"}, "SyntaxError"),
    "Escaping Path": ({"p.zip": zipped({"bot.py": PLAYER, "../../escaped.py": ""})}, "leads outside"),
    "Link Inside": ({"p.tar.gz": tarred({"bot.py": PLAYER}, links=["w"])}, "is a link"),
    "Cut Short": ({"p.zip": zipped(WRAPPED)[:-30]}, "cannot be read"),
    "Too Deep": ({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"d.zip": zipped(WRAPPED)})})})}, "3 deep"),
    "Other Archive": ({"p.rar": "Rar!"}, "hand in a zip"),
    "Two Bots": ({"a.py": PLAYER, "b.py": PLAYER}, 'run = "b.py"'),
}
CLASS = PLAYING | {name: files for name, (files, _) in BROKEN.items()}
RESUBMITTED = "Żółta Łódź"


def canvas():
    download = {}
    for number, (student, files) in enumerate(CLASS.items(), 100):
        start = f"{re.sub(r'[ ]', '', student).lower()}{'_LATE' * (number % 7 == 0)}_{number}"
        if student == RESUBMITTED:
            download |= {f"{start}_9_{name}": content for name, content in OLD.items()}
            files = {name.replace(".", "-1.", 1): content for name, content in files.items()}
        download |= {f"{start}_{5000 + at}_{name}": content for at, (name, content) in enumerate(files.items())}
    return download


def moodle():
    forms = ("file_/", "file/", "file_")
    return {
        f"{student}_{number}_assignsubmission_{forms[number % 3]}{name}": content
        for number, (student, files) in enumerate(CLASS.items(), 100)
        for name, content in files.items()
    }


def blackboard():
    download = {}
    for number, (student, files) in enumerate(CLASS.items(), 100):
        for day, sent in enumerate([OLD, files, {"notes.pdf": ""}] if student == RESUBMITTED else [files], 1):
            start = f"Lab_3 Hearts_u_{number}_attempt_2026-03-0{day}-11-56-44"
            download[f"{start}.txt"] = f"Name: {student} (u_{number})\r\nAssignment: Lab_3 Hearts\r\n"
            download |= {f"{start}_{name}": content for name, content in sent.items()}
    return download


def gradescope():
    download, metadata = {}, "---\n"
    for number, (student, files) in enumerate(CLASS.items(), 100):
        name = f"!binary {base64.b64encode(student.encode()).decode()}" if number % 2 else student
        metadata += f"submission_{number}:\n  :submitters:\n  - :name: {name}\n    :sid: '0{number}'\n"
        metadata += (
            "  :created_at: 2026-03-01 02:52:07.938335000 Z\n  :history:\n  - :submitters: []\n    :id: 9\n...\n"
        )
        download |= {f"assignment_7_export/submission_{number}/{name}": content for name, content in files.items()}
    return download | {"assignment_7_export/submission_metadata.yml": metadata}


def github():
    return {
        f"hearts-2026-submissions/hearts-2026-{student.replace(' ', '-')}{'-1' * student.islower()}/{name}": content
        for student, files in CLASS.items()
        for name, content in (files | {".git/HEAD": ""}).items()
    }


SITES = {
    "Canvas": canvas,
    "Moodle": moodle,
    "Blackboard": blackboard,
    "Gradescope": gradescope,
    "GitHub Classroom": github,
}

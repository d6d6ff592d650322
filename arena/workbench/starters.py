"""The starter bots that `arena new` writes: the files of `bots/`, which a wheel holds as `arena/_bots`."""

from pathlib import Path

from arena.core.errors import ArenaError
from arena.core.interface import Rules
from arena.core.registry import PLAIN
from arena.core.text import printable, suggestion
from arena.launch.tools import PACKAGE

STARTERS = {
    "python": "bot.py",
    "cpp": "bot.cpp",
    "javascript": "bot.js",
    "java": "Bot.java",
    "rust": "bot.rs",
    "go": "bot.go",
    "shell": "bot.sh",
    "classroom": "bot.cpp",
}
_OTHER_NAMES = {
    "py": "python",
    "c++": "cpp",
    "js": "javascript",
    "node": "javascript",
    "golang": "go",
    "sh": "shell",
    "bash": "shell",
}


def starters_for(rules: Rules) -> dict[str, Path]:
    shelf = PACKAGE / "_bots" if (PACKAGE / "_bots").is_dir() else PACKAGE.parent / "bots"
    shelf /= "" if rules.game == PLAIN.game else rules.game.lower()
    return {language: shelf / language / name for language, name in STARTERS.items() if (shelf / language).is_dir()}


def write_starter(language: str, folder: Path | None, rules: Rules = PLAIN) -> Path:
    language = _OTHER_NAMES.get(language.lower(), language.lower())
    if language not in STARTERS:
        cure = f"the language comes first, as in `arena new python mine`; {suggestion(language, STARTERS)}"
        raise ArenaError(f"there is no starter for '{printable(language, 40)}'; {cure}")
    if language not in (there := starters_for(rules)):
        choice = f"choose {', '.join(there)}, or " if there else ""
        raise ArenaError(f"there is no {language} starter for {rules.game}; {choice}see protocol.md")
    source = there[language].read_bytes()
    path = (folder or Path(f"{language}-bot")) / STARTERS[language]
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(source)
    except FileExistsError as error:
        raise ArenaError(f"{error.filename} is already there, and was left as it is; choose another folder") from None
    return path

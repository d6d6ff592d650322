"""The starter bots that `arena new` writes: files of `bots/`, with the kit where the language has one."""

from pathlib import Path

from arena.core.errors import ArenaError
from arena.core.interface import Rules
from arena.core.registry import PLAIN
from arena.core.text import printable, suggestion
from arena.launch.kits import BOTS, kit_named_in
from arena.launch.languages import read_source

STARTERS = {
    "python": "bot.py",
    "cpp": "bot.cpp",
    "javascript": "bot.mjs",
    "java": "Bot.java",
    "rust": "bot.rs",
    "go": "bot.go",
    "shell": "bot.sh",
    "classroom": "bot.cpp",
}
_ON_A_KIT = {"cpp": "{game}_bot.cpp", "java": "{Game}Bot.java", "javascript": "{game}_bot.mjs"}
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
    shelf = BOTS / ("" if rules.game == PLAIN.game else rules.game.lower())
    paths = {language: shelf / language / name for language, name in STARTERS.items()}
    for language, name in _ON_A_KIT.items():
        paths[language] = BOTS / "kits" / language / name.format(game=rules.game.lower(), Game=rules.game)
    return {language: path for language, path in paths.items() if path.is_file()}


def write_starter(language: str, folder: Path | None, rules: Rules = PLAIN) -> list[Path]:
    """The files that were written: the bot, and then its kit, unless the folder has one."""
    language = _OTHER_NAMES.get(language.lower(), language.lower())
    if language not in STARTERS:
        cure = f"the language comes first, as in `arena new python mine`; {suggestion(language, STARTERS)}"
        raise ArenaError(f"there is no starter for '{printable(language, 40)}'; {cure}")
    if language not in (there := starters_for(rules)):
        choice = f"choose {', '.join(there)}, or " if there else ""
        raise ArenaError(f"there is no {language} starter for {rules.game}; {choice}see protocol.md")
    path = (folder or Path(f"{language}-bot")) / STARTERS[language]
    source = read_source(there[language])
    kit = kit_named_in(path.name, source)
    files = {path: source.replace(there[language].stem, path.stem).encode()}
    if kit and not path.with_name(kit.name).exists():
        files[path.with_name(kit.name)] = kit.path.read_bytes()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        for each, data in files.items():
            with each.open("xb") as file:
                file.write(data)
    except FileExistsError as error:
        raise ArenaError(f"{error.filename} is already there, and was left as it is; choose another folder") from None
    return list(files)

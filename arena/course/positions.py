"""The positions that an audit puts to every bot, and the job that puts them to one.

They are whole rounds, played beforehand. Where a bot chooses otherwise, it is told what was played instead, as in
`arena rerun`. One that cannot cope with that is started again at the next round.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from random import Random
from typing import NamedTuple

from arena.contest.tasks import Setup, located
from arena.contest.trial import entrys_problem
from arena.core import deals
from arena.core.bots.driver import Driver
from arena.core.bots.house import house_player
from arena.core.dealer import Dealer
from arena.core.errors import ArenaError, CheckError
from arena.core.protocol import notices, requests
from arena.core.protocol.requests import PeerError, Play
from arena.launch import classroom
from arena.launch.bots import Bot
from arena.launch.building import build
from arena.results.stats.likeness import NO_ANSWER
from arena.workbench import diagnosis
from arena.workbench.dialogue import Dialogue

GAMES, MOST_ROUNDS = 12, 6
MOST_SECONDS = 300
"""For one bot. It is compared on what it has answered by then."""
_SLIPS = 0.25


class Position(NamedTuple):
    """One prompt."""

    before: str
    """The lines since the last."""
    prompt: str
    optional: str | None
    """Its verb, if only a bot that asks for it gets it."""
    turn: int
    """Counted through all the games, so that it tells the position."""
    legal: int
    played: int


class Script(NamedTuple):
    """What one seat is told in a game."""

    opening: str
    rounds: list[list[Position]]


def scripts(setup: Setup) -> list[Script]:
    """All four seats play as `duck`, with slips, so that the positions are of many kinds."""
    found, random, rules, turn = [], Random(setup.secret), setup.rules, 0
    for game in range(GAMES):
        seat, label, outbox = game % 4, f"audit/{game}", list[str]()
        dealer = Dealer(rules, islice(deals.each_deal(setup.secret, label, rules.deck), MOST_ROUNDS), {seat: outbox})
        names = ["you" if at == seat else "" for at in range(4)]
        dealer.begin(game + 1, names, deals.seeds(setup.secret, label), anonymous=True)
        opening, rounds = outbox.pop(0), dict[int, list[Position]]()
        while (state := dealer.round).legal:
            legal = [action for action in range(len(rules.words)) if state.legal >> action & 1]
            action = random.choice(legal) if random.random() < _SLIPS else state.duck()
            if state.turn == seat:
                prompt = state.prompt(turn := turn + 1, *setup.clock)
                position = Position("".join(outbox), prompt, state.optional_prompt, turn, state.legal, action)
                rounds.setdefault(state.number, []).append(position)
                outbox.clear()
            dealer.play(action)
        found.append(Script(opening, list(rounds.values())))
    return found


def choices_in(scripted: Sequence[Script]) -> list[Position]:
    """The positions that have more than one legal action."""
    return [each for script in scripted for own in script.rounds for each in own if each.legal.bit_count() > 1]


class Answers(NamedTuple):
    """What a bot chose."""

    actions: bytes
    """For each of `choices_in`, with `NO_ANSWER` where it made no legal one."""
    problem: str | None = None
    """The last thing that stopped it."""
    seconds: float = 0.0
    """By its own clock."""


class Questioning(NamedTuple):
    """The job that gets one bot's `Answers`."""

    bot: Bot
    setup: Setup

    @property
    def title(self) -> str:
        return f"the audit of {self.bot.name}"

    def run(self) -> Answers:
        scripted, answers, problem, seconds = scripts(self.setup), dict[int, int](), None, 0.0
        try:
            if self.bot.house:
                self._ask_house_bot(self.bot.house, scripted, answers)
            else:
                problem, seconds = self._ask_entry(scripted, answers)
        except (ArenaError, OSError) as error:
            problem = entrys_problem(error)
        actions = bytes(answers.get(each.turn, NO_ANSWER) for each in choices_in(scripted))
        return Answers(actions, problem, seconds)

    def _ask_house_bot(self, name: str, scripted: Sequence[Script], answers: dict[int, int]) -> None:
        """In this process, since `shark` takes seconds to start."""
        rules = self.setup.rules
        driver = Driver(house_player(name, rules, lambda _: None))
        for script in scripted:
            driver.hear(script.opening)
            for position in chain.from_iterable(script.rounds):
                *_, answer = map(driver.hear, [*position.before.splitlines(), position.prompt])
                answers[position.turn] = rules.words.index(str(answer).split()[2])

    def _ask_entry(self, scripted: Sequence[Script], answers: dict[int, int]) -> tuple[str | None, float]:
        program, problem = build(located(self.bot), self.setup.conditions, lambda _: None), None
        classroom.check_rules(self.bot.name, program, self.setup.rules)
        seconds = 0.0
        for script in scripted:
            rounds = iter(script.rounds)
            for first in rounds:  # each process takes as many more as it can
                if seconds < MOST_SECONDS:
                    with Dialogue(program, False, self.setup.conditions) as bot:
                        problem = self._ask(bot, script.opening, first, rounds, answers) or problem
                        seconds += bot.own_time()
        return problem, seconds

    def _ask(
        self,
        bot: Dialogue,
        opening: str,
        first: list[Position],
        later: Iterator[list[Position]],
        answers: dict[int, int],
    ) -> str | None:
        """Says why, if it stops before the game's end. Raises `CheckError` if it does not even start."""
        hello = diagnosis.hear_hello(bot, self.setup.conditions.startup_ms / 1000, strict=False)
        asked, rules = (None, *requests.answers_named(hello)), self.setup.rules
        bot.say(notices.welcome("you", "0" * 32) + opening)
        first = [first[0]._replace(before=_from_the_deal(first[0].before)), *first[1:]]
        try:
            for position in chain(first, chain.from_iterable(later)):
                bot.say(position.before + position.prompt * (position.optional in asked))
                if position.optional in asked:
                    action = rules.read_action(self._answer(bot, position.turn))
                    if action is not None and position.legal >> action & 1:
                        answers[position.turn] = action
                    if action != position.played:
                        bot.say(notices.overruled(position.turn, rules.words[position.played]))
        except EOFError:
            return f"It {bot.how_it_left()}"
        except TimeoutError:
            return "It gave no answer in time"
        except CheckError as error:
            return str(error)
        return None

    def _answer(self, bot: Dialogue, turn: int) -> str:
        deadline = bot.own_time() + sum(self.setup.clock) / 1000
        while (left := deadline - bot.own_time()) > 0:
            with suppress(PeerError):
                if isinstance(request := requests.parse(bot.hear(left)), Play) and request.turn == turn:
                    return request.word
        raise TimeoutError


def _from_the_deal(lines: str) -> str:
    """Without the end of the round before, which a process that has just started knows nothing of."""
    return lines[lines.find("\n", lines.rfind("ROUND ")) + 1 :] if "ROUND " in lines else lines

"""`arena check`: staged games with one bot, each of which stops at the bot's first mistake."""

from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple

from arena.core.bots.driver import Driver
from arena.core.dealer import Dealer
from arena.core.errors import ArenaError, CheckError
from arena.core.interface import Round, Rules
from arena.core.protocol import notices, requests
from arena.core.protocol.requests import PeerError
from arena.core.registry import game_of, note_if_other_game, read_rules
from arena.core.situation import Situation, StagedGame
from arena.core.text import printable
from arena.launch.output import quoted_tail
from arena.launch.program import Conditions, Program
from arena.results.records.game import Clock
from arena.workbench import diagnosis
from arena.workbench.dialogue import Dialogue
from arena.workbench.narration import wording_of

MOVES_A_GAME = 130
BUILDS_AND_STARTS = "it builds and starts"
PROGRAM = "the program: "
"""It begins the line of the first result's note that says how the bot was built and started."""
_NOVEL_LINES = "WEATHER sunny 3 wind=west\nPING\n"


class Result(NamedTuple):
    """One line of the check's report."""

    title: str
    passed: bool | None
    """`None` if it was not tried, because a bot that fails at the start would fail all the rest the same way."""
    note: str = ""


def check(program: Program, rules: Rules, clock: Clock, conditions: Conditions) -> Iterator[Result]:
    """Each situation has a process of its own, so that one mistake hides no other."""
    start, answers = _try(Situation("it starts and says HELLO", [], rules=rules), program, clock, conditions)
    yield start._replace(note="\n".join(filter(None, [start.note, program.how and f"{PROGRAM}{program.how}"])))
    hopeless, remarks = not start.passed, {""}
    for group in game_of(rules).situations()(rules, answers):
        for situation in group:
            result = Result(situation.title, None) if hopeless else _try(situation, program, clock, conditions)[0]
            hopeless = hopeless or (situation is group[0] and not result.passed)
            yield result._replace(note="") if result.passed and result.note in remarks else result
            remarks.add(result.note)


def _try(situation: Situation, program: Program, clock: Clock, conditions: Conditions) -> tuple[Result, Sequence[str]]:
    """Its result, and the optional prompts that the bot asked for."""
    with Dialogue(program, shown=False, conditions=conditions) as bot:
        examiner = _Examiner(bot, situation, clock)
        try:
            note = examiner.run(diagnosis.hear_hello(bot, conditions.startup_ms / 1000))
            return Result(situation.title, True, note), examiner.answers
        except CheckError as error:
            bot.process.stop()
            errors = bot.process.output.tail()
            shown = errors and f"\n{quoted_tail(errors)}"
            return Result(situation.title, False, f"{error}{examiner.position()}{shown}"), examiner.answers


class _Examiner:
    """Takes one process of a bot through one situation, with ducks in the other seats."""

    def __init__(self, bot: Dialogue, situation: Situation, clock: Clock) -> None:
        self._bot, self._situation, self._clock, self._rules = bot, situation, clock, situation.rules
        self.answers: Sequence[str] = ()
        self._tracker = Driver.tracker(situation.rules)
        self._turn = self._turns_before_game = 0
        self._open_prompt: str | None = None
        self._overtime: list[float] = []
        self._faults_due = situation.faults

    def position(self) -> str:
        return f"\nAsked: {self._open_prompt}The position: {self._tracker.view.describe()}" if self._open_prompt else ""

    def run(self, hello: list[str]) -> str:
        """Returns a remark: on its `HELLO` if there is no game, or else on what the dealer chose for it."""
        name, games, remark = "bot", requests.games_asked(hello), note_if_other_game("it", hello, self._rules) or ""
        self.answers = requests.answers_named(hello)
        try:
            said = requests.read_hello(hello)
            name = said.name
            read_rules(said.rules)
        except (PeerError, ArenaError) as error:
            remark = f"the arena names it here, but a server would refuse this HELLO: {error}"
        self._tell(notices.welcome(name, "0" * 32))
        for number, game in enumerate(self._situation.games[:games], 1):
            try:
                self._play_game(number, game)
            except EOFError:
                raise CheckError(self._departure()) from None
        diagnosis.check_silent(self._bot)
        if self._turn and self._bot.process.wait(0.02) and self._bot.process.stop():
            raise CheckError(self._departure())
        return (self._rules.note_if_unasked("it", self.answers) or "") if self._situation.games else remark

    def _departure(self) -> str:
        self._bot.end_input()
        how = self._bot.how_it_left()
        if self._turns_before_game and self._turn == self._turns_before_game + 1 and not self._bot.process.stop():
            self._open_prompt = None
            return "leaving after one game: after END, read on, since another GAME may follow; stop at BYE"
        cure = (
            "ignore any verb or field that you do not know"
            if self._situation.novelties
            else "it must play on until BYE"
        )
        return f"it stopped in the middle of a game, and {how}; {cure}"

    def _play_game(self, number: int, game: StagedGame) -> None:
        self._turns_before_game, self._overtime, outbox = self._turn, [], list[str]()
        dealer = Dealer(self._rules, game.deals, {game.seat: outbox})
        dealer.begin(
            number, ["you" if seat == game.seat else f"house:{seat}" for seat in range(4)], [1000 + number] * 4
        )
        while (state := dealer.round).legal:
            self._deliver(outbox)
            is_asked = state.turn == game.seat and state.is_asked_of(self.answers)
            dealer.play(self._ask(state) if is_asked else state.duck())
        if dealer.is_over:
            dealer.finish()
        self._deliver(outbox)
        self._check_pace()

    def _deliver(self, outbox: list[str]) -> None:
        while outbox:
            self._tell(outbox.pop(0))

    def _ask(self, state: Round) -> int:
        ms, bank = self._clock.ms, max(0, self._clock.bank - int(sum(self._overtime)))
        self._turn += 1
        asked = self._bot.own_time()
        self._open_prompt = self._tell(state.prompt(self._turn, ms, bank))
        word = diagnosis.hear_play(self._bot, self._turn, (ms + bank) / 1000 if ms else inf, state.optional_prompt).word
        self._overtime.append(max(0.0, (self._bot.own_time() - asked) * 1000 - ms) if ms else 0)
        card = self._rules.read_action(word)
        if (rule := state.broken_rule(card)) or card is None:
            mistake, cure = "illegal card: it played", "choose from legal="
            if state.optional_prompt:
                mistake, cure = wording_of(self._rules).mistake, wording_of(self._rules).cure
            elif self._situation.faults:
                cure = "keep your hand from the TRICK lines"
            raise CheckError(f"{mistake} '{printable(word, 20)}', but {self._rules.reasons[str(rule)]}; {cure}")
        self._open_prompt = None
        lowest = state.forced_action()
        if self._faults_due and (card != lowest or self._turn == 9):
            self._faults_due -= 1
            self._tell(notices.fault(self._turn, "timeout", self._rules.words[lowest], None, False))
            self._tell(notices.error("turn", "no turn is open for you"))
            return lowest
        return card

    def _check_pace(self) -> None:
        """Judge what a game of full length would draw from the bank. One slow move may be a warm-up."""
        *usual, slowest = sorted(self._overtime)
        moves = min(MOVES_A_GAME, self._rules.most_rounds * self._rules.most_turns)
        if (drawn := slowest + sum(usual) * moves / len(usual)) > self._clock.bank:
            clock = f"{self._clock.ms} ms a move and a bank of {self._clock.bank} ms"
            raise CheckError(f"too slow: with {clock}, at this pace a game needs a bank of {drawn:.0f} ms; think less")

    def _tell(self, line: str) -> str:
        self._tracker.hear(line)
        if self._situation.novelties:
            words = line.split()
            fields = [word for word in reversed(words) if "=" in word]
            line = " ".join([*(word for word in words if "=" not in word), "future=1,2", *fields, "mood=calm\n"])
            self._bot.say(_NOVEL_LINES)
        self._bot.say(line)
        return line

"""Contests of eight honest bots, or with one that spares a friend, played in this process."""

from functools import partial
from random import Random

from arena.client import Player
from arena.contest import schedule
from arena.core import deals
from arena.core.bots.driver import Driver, answers_of
from arena.core.dealer import Dealer
from arena.core.registry import PLAIN
from arena.course import pricing
from arena.course.collusion import CollusionTable, conduct_of
from arena.results.records.game import Game, SeatRecord, timestamp
from arena.results.records.run import Stage, Terms
from arena.results.stats.summaries import Summaries
from tests.named import SIMPLE_BOTS_BY_GAME

NAMES = [f"bot{number}" for number in range(8)]
HELPER, FRIEND = "bot0", "bot1"


class Starter(Player):
    def follow(self, trick, legal):
        return max(legal) if legal[0].suit != trick[0].suit else min(legal)


class Bold(Player):
    """Gets rid of its high cards early."""

    def lead(self, legal):
        return max(legal, key=lambda card: (not card.points, card)) if len(self.tricks) < 3 else min(legal)

    def follow(self, trick, legal):
        if legal[0].suit != trick[0].suit:
            return max(legal, key=lambda card: (card.points, card))
        return max(legal, key=lambda card: (not card.points, card)) if len(self.tricks) < 3 else min(legal)


def slipping(bot, share):
    """It plays any card, this share of the time."""

    class Slipping(bot):
        def lead(self, legal):
            return self.random.choice(legal) if self.random.random() < share else super().lead(legal)

        def follow(self, trick, legal):
            return self.random.choice(legal) if self.random.random() < share else super().follow(trick, legal)

    return Slipping


def sparing(bot, share):
    """In Hearts, it keeps its points back while its friend is winning the trick, this share of the time."""

    class Sparing(bot):
        def follow(self, trick, legal):
            best = max(card for card in trick if card.suit == trick[0].suit)
            winner = (self.seat - len(trick) + trick.index(best)) % 4
            harmless = [card for card in legal if not card.points]
            spares = Random(f"{self.hand}").random() < share
            return super().follow(trick, harmless if spares and harmless and self.players[winner] == FRIEND else legal)

    return Sparing


def overtaking(bot, share):
    """In Hearts, it takes tricks that its friend is winning, this share of the time."""

    class Overtaking(bot):
        def follow(self, trick, legal):
            best = max(card for card in trick if card.suit == trick[0].suit)
            winner = (self.seat - len(trick) + trick.index(best)) % 4
            above = [card for card in legal if card.suit == best.suit and card > best and card != "Qs"]
            helps = Random(f"{self.hand}").random() < share and any(card.points for card in trick)
            return super().follow(trick, above if helps and above and self.players[winner] == FRIEND else legal)

    return Overtaking


def helping(bot, share):
    """Both of those."""
    return sparing(overtaking(bot, share), share)


def throwing(bot, share):
    """In any game, it plays any card when its friend is at the table, this share of the time."""
    careless = slipping(bot, share)

    class Throwing(careless):
        def lead(self, legal):
            return (careless if FRIEND in self.players else bot).lead(self, legal)

        def follow(self, trick, legal):
            return (careless if FRIEND in self.players else bot).follow(self, trick, legal)

    return Throwing


def field(run, rules=PLAIN):
    """Eight bots of unlike styles and strengths. The first two play well enough to have something to give."""
    random, house = Random(run), SIMPLE_BOTS_BY_GAME[rules.game]
    sound = [house["duck"], house["fox"]]
    styles = [*sound, house["random"], *([Starter, Bold] if rules.game == "Hearts" else [])]
    bots = [*(random.choice(sound) for _ in range(2)), *(random.choice(styles) for _ in range(6))]
    return {name: slipping(bot, random.choice([0, 0, 0.1, 0.3])) for name, bot in zip(NAMES, bots, strict=True)}


def play(info, secret, players, bots):
    outboxes, drivers = {seat: [] for seat in range(4)}, [Driver(bots[name]) for name in players]
    seeds, rules = deals.seeds(secret, f"contest/{info.id}"), info.rules
    answers = [rules.prompts_among(answers_of(bots[name])) for name in players]
    dealer = Dealer(rules, deals.each_deal(secret, info.deal, rules.deck), outboxes)
    dealer.begin(info.id, players, seeds)
    while (state := dealer.round).legal:
        if not state.is_asked_of(answers[state.turn]):
            dealer.play(state.duck())
            continue
        *_, answer = map(drivers[state.turn].hear, [*outboxes[state.turn], state.prompt(1, 0, 0)])
        outboxes[state.turn].clear()
        dealer.play(rules.read_action(answer.split()[2]))
    seats = [SeatRecord(players[at], seeds[at], 0, 0, 1, 0, (), answers[at]) for at in range(4)]
    return Game(info, seats, dealer.records, [], [], dealer.totals, rules.places(dealer.totals), timestamp())


def fixtures(run, games_each, rules):
    terms = Terms(dict.fromkeys(NAMES, ""), [], [Stage("contest", games_each)], {}, rules)
    secret = deals.new_secret(f"collusion/{run}")
    return secret, next(schedule.stages(terms, secret, Summaries))


def contest(run, games_each=200, rules=PLAIN):
    """The games of an honest contest, on the real schedule."""
    (secret, listed), bots = fixtures(run, games_each, rules), field(run, rules)
    return [play(fixture.info, secret, fixture.players, bots) for fixture in listed]


def audited(games):
    """What the audit finds for each ordered pair."""
    table, price = CollusionTable(rules := games[0].rules), pricing.load(games[0].rules, print)
    for name in NAMES:
        table.add(conduct_of(name, [game for game in games if name in game.players], rules, price))
    return table.findings()


def planted(games, run, plant, share):
    """The same contest if the helper cheats. Also what its friend gains in each round that both contests have."""
    rules = games[0].rules
    bots, again = field(run, rules), partial(play, secret=deals.new_secret(f"collusion/{run}"))
    bots[HELPER] = plant(bots[HELPER], share)
    changed, gains = [], []
    for game in games:
        changed.append(game)
        if {HELPER, FRIEND} <= set(game.players):
            changed[-1], seat = again(game.info, players=game.players, bots=bots), game.players.index(FRIEND)
            gains += [old - new for old, new in zip(game.charges(seat), changed[-1].charges(seat), strict=False)]
    return changed, gains

// A game as a line of positions, and what is to be seen at each. Winners, points and totals all come from the server.
"use strict";

const SEATS = [0, 1, 2, 3];
/** The cards are laid out, and then taken up. */
const PASS_STEPS = 2;
const PASS_WORDS = [null, "to the left", "across", "to the right"];

/**
 * A round's positions are its deal, which is at `start`, any pass, which ends at `ready`, each of its `size` cards,
 * and then its score. `hands` are those that are played, and `dealt` those before the pass.
 */
function readRound({ plays, hands, passes, micros }, result, previous) {
  const start = previous ? previous.ready + previous.size + 2 : 0;
  const afterPass = (hand, seat) => [
    ...hand.filter((card) => !passes[seat].includes(card)),
    ...passes[(seat + 4 - result.pass.seats_on) % 4],
  ];
  const tricks = result.tricks.map((trick, at) => ({ ...trick, cards: plays.slice(4 * at, 4 * at + 4) }));
  const leaders = [result.leader, ...tricks.map(({ winner }) => winner)];
  return {
    moon: null,
    ...result,
    plays,
    passes,
    dealt: hands?.map(sortedHand),
    hands: (passes && result.pass ? hands.map(afterPass) : hands)?.map(sortedHand),
    micros,
    tricks,
    seats: plays.map((_, at) => (leaders[Math.floor(at / 4)] + at) % 4),
    before: previous?.totals ?? [0, 0, 0, 0],
    start,
    ready: start + (result.pass ? PASS_STEPS : 0),
    size: 4 * result.length,
  };
}

class Story {
  /** `game` is what the interface gives for a live game or a stored one. */
  constructor(game) {
    this.game = game;
    this.players = game.players;
    this.rounds = [];
    game.rounds.forEach((round, at) => this.rounds.push(readRound(round, game.results[at], this.rounds.at(-1))));
    const { start, ready, pass, plays, totals } = this.rounds.at(-1);
    this.last = pass && !pass.done ? start : ready + plays.length + (totals ? 1 : 0);
    this.notes = game.notes.map((note) => ({ ...note, position: this.positionOf(note.round, note.trick, note.seat) }));
  }

  /** After some cards of a round, or at its score. A round that there is not is past an end of the game. */
  positionIn(number, cards, scored = false) {
    const round = this.rounds[number - 1];
    if (!round) return number < 1 ? 0 : this.last;
    return round.ready + (scored ? round.size + 1 : Math.min(cards, round.size));
  }

  /** After some steps of a round's pass. With none, that is its deal. */
  positionInPass(number, steps) {
    const round = this.rounds[number - 1];
    return round ? Math.min(round.start + steps, round.ready) : this.positionIn(number, 0);
  }

  /** Just after a seat's card in a trick. Rounds and tricks count from 1, and trick 0 is the deal. */
  positionOf(round, trick, seat) {
    if (!trick) return this.positionInPass(round, 0);
    const first = 4 * (trick - 1);
    const found = this.rounds[round - 1]?.seats.indexOf(seat, first) ?? -1;
    return this.positionIn(round, Math.max(found, first) + 1);
  }

  /** The nearest position, forwards (1) or back (-1), at which a card, a trick or a round stands complete. */
  step(position, unit, direction) {
    const stops = {
      card: () => true,
      trick: ({ start, ready }) => position === start || (position - ready) % 4 === 0,
      round: ({ start }) => position === start,
    };
    do position += direction;
    while (position > 0 && position < this.last && !stops[unit](this.#roundAt(position)));
    return Math.max(0, Math.min(this.last, position));
  }

  #roundAt(position) {
    return this.rounds.filter(({ start }) => start <= position).at(-1);
  }

  at(position) {
    const round = this.#roundAt(position);
    const scored = position > round.ready + round.size;
    const played = Math.max(0, Math.min(position - round.ready, round.size));
    const passing = position < round.ready;
    const won = round.tricks.slice(0, Math.floor(played / 4));
    const ended = played > 0 && played % 4 === 0 ? won.at(-1) : null;
    const notes = this.notes.filter((note) => note.position <= position);
    const seats = SEATS.map((seat) => {
      const tricks = won.filter(({ winner }) => winner === seat);
      const own = notes.filter((note) => note.seat === seat);
      return {
        total: (scored ? round.totals : round.before)[seat],
        taken: tricks.flatMap(({ cards }) => cards),
        points: tricks.reduce((sum, { points }) => sum + points, 0),
        faults: own.filter((note) => note.kind === "fault").length,
        forfeited: own.some((note) => note.kind === "forfeit"),
      };
    });
    const following = played ? (round.seats[played - 1] + 1) % 4 : round.seats[0];
    return {
      position,
      round,
      number: this.rounds.indexOf(round) + 1,
      passing,
      passed: Math.min(position, round.ready) - round.start,
      played,
      trick: Math.max(1, Math.ceil(played / 4)),
      ended,
      scored,
      seats,
      notes,
      turn: passing || played === round.size ? null : (ended?.winner ?? following),
      over: !this.game.live && position === this.last,
    };
  }

  /** What has just happened, in a sentence. */
  describe({ round, number, passing, passed, played, ended, scored, over }) {
    const names = this.players;
    if (over) {
      const winners = SEATS.filter((seat) => this.game.places[seat] === 1).map((seat) => names[seat]);
      return winners.length
        ? `${listed(winners)} ${winners.length > 1 ? "share the game" : "wins"}`
        : "All four forfeited";
    }
    if (scored) return round.moon === null ? `Round ${number} is over` : `${names[round.moon]} shoots the moon!`;
    if (!played && !passed) return `Round ${number} is dealt`;
    if (!played) return passing ? `Each passes three cards ${PASS_WORDS[round.pass.seats_on]}` : "The cards are passed";
    const time = round.micros?.[played - 1] ? ` in ${millis(round.micros[played - 1] / 1000)}` : "";
    const card = `${names[round.seats[played - 1]]} plays the ${cardName(round.plays[played - 1])}${time}`;
    if (!ended) return card;
    return `${card}; ${names[ended.winner]} takes ${ended.points ? counted(ended.points, "point").replace("-", "−") : "the trick"}`;
  }
}

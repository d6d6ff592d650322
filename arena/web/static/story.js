// A game as a line of positions, and what is to be seen at each. It follows the cards, and judges nothing.
"use strict";

/** A round's positions: the deal, each of its 52 cards, and its score. */
const ROUND_SPAN = 54;
const SCORED = 53;
const SEATS = [0, 1, 2, 3];

const pointsOf = (card) => (card === "Qs" ? 13 : Number(card[1] === "h"));

function readRound({ plays, hands, leader, micros }, before) {
  const seats = [];
  const tricks = [];
  const taken = [0, 0, 0, 0];
  leader ??= hands?.findIndex((hand) => hand.includes(plays[0]));
  for (let first = 0; first < plays.length; first += 4) {
    const cards = plays.slice(first, first + 4);
    seats.push(...cards.map((_, at) => (leader + at) % 4));
    if (cards.length < 4) break;
    const best = cards.reduce((top, card) => (card[1] === top[1] && rankOf(card) > rankOf(top) ? card : top));
    leader = (leader + cards.indexOf(best)) % 4;
    const points = cards.reduce((sum, card) => sum + pointsOf(card), 0);
    tricks.push({ cards, winner: leader, points });
    taken[leader] += points;
  }
  const moon = taken.includes(26) ? taken.indexOf(26) : null;
  const points = moon === null ? taken : taken.map((own) => 26 - own);
  const after = before.map((total, seat) => total + points[seat]);
  return { plays, hands: hands?.map(sortedHand), micros, seats, tricks, moon, points, before, after };
}

class Story {
  /** `game` is what the interface gives for a live game or a stored one. */
  constructor(game) {
    this.game = game;
    this.players = game.players;
    this.rounds = [];
    for (const round of game.rounds) this.rounds.push(readRound(round, this.rounds.at(-1)?.after ?? [0, 0, 0, 0]));
    const played = this.rounds.at(-1).plays.length;
    this.last = (this.rounds.length - 1) * ROUND_SPAN + (played === 52 ? SCORED : played);
    this.notes = game.notes.map((note) => ({ ...note, position: this.positionOf(note.round, note.trick, note.seat) }));
  }

  /** Just after a seat's card in a trick. Rounds and tricks count from 1. */
  positionOf(round, trick, seat) {
    const first = 4 * (trick - 1);
    const found = this.rounds[round - 1]?.seats.indexOf(seat, first) ?? -1;
    return (round - 1) * ROUND_SPAN + Math.max(found, first) + 1;
  }

  /** The nearest position, forwards (1) or back (-1), at which a card, a trick or a round stands complete. */
  step(position, unit, direction) {
    const stops = { card: () => true, trick: (step) => step % 4 === 0, round: (step) => step === 0 };
    do position += direction;
    while (position > 0 && position < this.last && !stops[unit](position % ROUND_SPAN));
    return Math.max(0, Math.min(this.last, position));
  }

  at(position) {
    const index = Math.floor(position / ROUND_SPAN);
    const round = this.rounds[index];
    const scored = position % ROUND_SPAN === SCORED;
    const played = Math.min(position % ROUND_SPAN, 52);
    const trick = Math.max(1, Math.ceil(played / 4));
    const won = round.tricks.slice(0, Math.floor(played / 4));
    const ended = played > 0 && played % 4 === 0 ? won.at(-1) : null;
    const seen = round.plays.slice(0, played);
    const notes = this.notes.filter((note) => note.position <= position);
    const seats = SEATS.map((seat) => {
      const cards = won.filter(({ winner }) => winner === seat).flatMap((each) => each.cards);
      const own = notes.filter((note) => note.seat === seat);
      return {
        total: (scored ? round.after : round.before)[seat],
        hearts: cards.filter((card) => card[1] === "h").length,
        queen: cards.includes("Qs"),
        faults: own.filter((note) => note.kind === "fault").length,
        forfeited: own.some((note) => note.kind === "forfeit"),
      };
    });
    const following = played ? (round.seats[played - 1] + 1) % 4 : round.seats[0];
    return {
      position,
      round,
      number: index + 1,
      played,
      trick,
      ended,
      scored,
      seats,
      notes,
      turn: played === 52 ? null : (ended?.winner ?? following),
      heartsBroken: seen.some((card) => card[1] === "h"),
      queenPlayed: seen.includes("Qs"),
      over: !this.game.live && position === this.last,
    };
  }

  /** What has just happened, in a sentence. */
  describe({ round, number, played, ended, scored, over }) {
    const names = this.players;
    if (over) {
      const winners = SEATS.filter((seat) => this.game.places[seat] === 1).map((seat) => names[seat]);
      return winners.length
        ? `${listed(winners)} ${winners.length > 1 ? "share the game" : "wins"}`
        : "All four forfeited";
    }
    if (scored) return round.moon === null ? `Round ${number} is over` : `${names[round.moon]} shoots the moon!`;
    if (!played) return `Round ${number} is dealt`;
    const time = round.micros?.[played - 1] ? ` in ${millis(round.micros[played - 1] / 1000)}` : "";
    const card = `${names[round.seats[played - 1]]} plays the ${cardName(round.plays[played - 1])}${time}`;
    if (!ended) return card;
    return `${card}; ${names[ended.winner]} takes ${ended.points ? counted(ended.points, "point") : "the trick"}`;
  }
}

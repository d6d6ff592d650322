// A game as a line of positions, and what is to be seen at each. Winners, points and totals all come from the server.
"use strict";

const SEATS = [0, 1, 2, 3];
const NAME_IN_BRIEF_EMS = 9;

const pointsOf = ({ points }) => counted(points, "point").replace("-", "−");
const thirdPerson = (verb) => verb + (verb.endsWith("s") ? "es" : "s");

/**
 * A round's positions are its deal, which is at `start`, the steps of any pass or bidding, which end at `ready`, each of
 * its `size` cards, and then its score. `hands` are those that are played, and `dealt` those before the steps.
 * A person's game has neither, but their `own` cards.
 */
function readRound(skin, record, result, previous) {
  const { plays, micros, own } = record;
  const opening = skin.read(record, result);
  const start = previous ? previous.ready + previous.size + 2 : 0;
  const tricks = result.tricks.map((trick, at) => ({ ...trick, cards: plays.slice(4 * at, 4 * at + 4) }));
  const leaders = [result.leader, ...tricks.map(({ winner }) => winner)];
  return {
    moon: null,
    ...result,
    ...opening,
    own,
    plays,
    micros,
    tricks,
    seats: plays.map((_, at) => (leaders[Math.floor(at / 4)] + at) % 4),
    before: previous?.totals ?? [0, 0, 0, 0],
    start,
    ready: start + opening.steps,
    size: 4 * result.length,
  };
}

class Story {
  #brief;

  /** `game` is what the interface gives for a live game or a stored one. */
  constructor(game, players = shownNames(game)) {
    this.game = game;
    this.players = players;
    this.skin = skinOf(game);
    this.sides = sidesOf(game, players);
    this.rounds = [];
    for (const [at, record] of game.rounds.entries())
      this.rounds.push(readRound(this.skin, record, game.results[at], this.rounds.at(-1)));
    const { start, stepsKnown, plays, totals } = this.rounds.at(-1);
    this.last = start + stepsKnown + plays.length + (totals ? 1 : 0);
    this.notes = game.notes.map((note) => ({ ...note, position: this.#positionOfNote(note) }));
    this.covers = (game.covers ?? []).map((cover) => ({
      ...cover,
      position: this.#positionOfNote(cover) - (cover.by ? 0 : 1), // a person is back before they play
    }));
  }

  /** The same, with long names cut, for sentences that must fit in a small place. */
  get briefly() {
    const names = this.players.map((name) => shortName(name, this.players, NAME_IN_BRIEF_EMS));
    const isApart = new Set(names).size === new Set(this.players).size;
    return isApart && names.join() !== this.players.join() ? (this.#brief ??= new Story(this.game, names)) : this;
  }

  #positionOfNote({ round, trick, seat, step = 0 }) {
    return trick ? this.positionOf(round, trick, seat) : this.positionInOpening(round, this.skin.stepOfAction(step));
  }

  /** After some cards of a round, or at its score. A round that there is not is past an end of the game. */
  positionIn(number, cards, scored = false) {
    const round = this.rounds[number - 1];
    if (!round) return number < 1 ? 0 : this.last;
    return round.ready + (scored ? round.size + 1 : Math.min(cards, round.size));
  }

  /** After some steps of a round's pass or bidding. With none, that is its deal. */
  positionInOpening(number, steps) {
    const round = this.rounds[number - 1];
    return round ? Math.min(round.start + steps, round.ready) : this.positionIn(number, 0);
  }

  /** Just after a seat's card in a trick, counted from 1. Trick 0 is its fault in the pass or bids, or the deal. */
  positionOf(round, trick, seat) {
    const isThere = (note) => note.round === round && !note.trick && note.seat === seat;
    if (!trick) return this.notes.find(isThere)?.position ?? this.positionInOpening(round, 0);
    const first = 4 * (trick - 1);
    const found = this.rounds[round - 1]?.seats.indexOf(seat, first) ?? -1;
    return this.positionIn(round, Math.max(found, first) + 1);
  }

  /** The nearest position, forwards (1) or back (-1), at which a card, a trick or a round stands complete. */
  step(position, unit, direction) {
    const stops = {
      card: () => true,
      trick: ({ start, ready }) => position === start || (position >= ready && (position - ready) % 4 === 0),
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
    const opening = position < round.ready;
    const steps = Math.min(position, round.ready) - round.start;
    const won = round.tricks.slice(0, Math.floor(played / 4));
    const ended = played > 0 && played % 4 === 0 ? won.at(-1) : null;
    const notes = this.notes.filter((note) => note.position <= position);
    const seats = SEATS.map((seat) => {
      const { seats: side } = this.sides.find(({ seats }) => seats.includes(seat));
      const tricks = won.filter(({ winner }) => side.includes(winner));
      const own = notes.filter((note) => note.seat === seat);
      return {
        total: (scored ? round.totals : round.before)[seat],
        taken: tricks.flatMap(({ cards }) => cards),
        points: tricks.reduce((sum, { points }) => sum + points, this.skin.bonus({ round, played }, seat)),
        faults: own.filter((note) => note.kind === "fault").length,
        forfeited: own.some((note) => note.kind === "forfeit"),
        standIn: this.covers.findLast((cover) => cover.seat === seat && cover.position <= position)?.by,
      };
    });
    const following = played ? (round.seats[played - 1] + 1) % 4 : round.seats[0];
    const toPlay = played === round.size ? null : (ended?.winner ?? following);
    return {
      position,
      round,
      number: this.rounds.indexOf(round) + 1,
      opening,
      steps,
      played,
      trick: Math.max(1, Math.ceil(played / 4)),
      ended,
      scored,
      seats,
      notes,
      isPresent: position === this.last,
      turn: opening ? this.skin.toAct({ round, steps }) : toPlay,
      over: !this.game.live && position === this.last,
    };
  }

  /** "fox takes", or in a person's own game "you take". */
  does(seat, verb) {
    return `${this.players[seat]} ${this.game.own && seat === 0 ? verb : thirdPerson(verb)}`;
  }

  /** A seat's move at this moment, credited to whoever chose it. Some bots do not answer an optional `prompt`. */
  move({ position, notes, seats }, seat, verb, object, micros, prompt) {
    const isFault = notes.some((note) => note.kind === "fault" && note.seat === seat && note.position === position);
    const isUnasked = prompt && this.game.seats && !this.game.seats[seat].answers?.includes(prompt);
    const standIn = isFault || isUnasked ? "The dealer" : seats[seat].forfeited ? "duck" : seats[seat].standIn;
    if (standIn) return `${standIn} ${thirdPerson(verb)}${object} for ${this.players[seat]}`;
    return `${this.does(seat, verb)}${object}${micros ? ` in ${millis(micros / 1000)}` : ""}`;
  }

  /** What has just happened, in a sentence. */
  describe(moment) {
    const text = moment.over ? this.#describeResult() : this.#describePlay(moment);
    return this.game.own ? text.replace(/^you /, "You ") : text;
  }

  #describeResult() {
    const winners = this.sides.filter(({ seat }) => this.game.places[seat] === 1);
    if (!winners.length) return this.sides.length > 2 ? "All four forfeited" : "Both sides forfeited";
    if (winners.length > 1) return `${listed(winners.map(({ name }) => name))} share the game`;
    return winners[0].name.includes(" & ") ? `${winners[0].name} win` : this.does(winners[0].seat, "win");
  }

  #describePlay(moment) {
    const { round, number, steps, played, ended, scored } = moment;
    if (!played && !steps) return `Round ${number} is dealt`;
    const remark = this.skin.describe(this, moment);
    if (scored || !played) return remark || `Round ${number} is over`;
    const at = played - 1;
    const card = this.move(moment, round.seats[at], "play", ` the ${cardName(round.plays[at])}`, round.micros?.[at]);
    const won = ended && `${this.does(ended.winner, "take")} ${ended.points ? pointsOf(ended) : "the trick"}`;
    return [card, won && won + this.skin.trickRemark(played / 4), remark].filter(Boolean).join("; ");
  }

  /** Who took the round's latest trick, why, and what it was worth. */
  recap({ round, played }) {
    const number = Math.floor(played / 4);
    const trick = round.tricks[number - 1];
    if (!trick) return null;
    const who = this.game.own && trick.winner === 0 ? "You" : this.players[trick.winner];
    const worth = `${trick.points ? pointsOf(trick) : "no points"}${this.skin.trickRemark(number)}`;
    return `${who} took trick ${number} with ${this.skin.whyTaken(trick, round)}: ${worth}.`;
  }
}

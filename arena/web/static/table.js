// The card table. Each of the 52 cards is told where it lies at a moment, and CSS makes it fly there.
"use strict";

/** In hundredths of the wide table's height, or of the tall table's width. Seats go south, west, north, east. */
const LAYOUTS = {
  wide: {
    centre: [80, 50],
    plates: [
      [80, 94.5],
      [28, 35],
      [80, 5.5],
      [132, 35],
    ],
    hands: [
      [80, 81],
      [28, 55],
      [80, 19],
      [132, 55],
    ],
    trick: [
      [80, 59.8],
      [64.5, 50],
      [80, 40.2],
      [95.5, 50],
    ],
    passes: [
      [80, 62],
      [61, 50],
      [80, 38],
      [99, 50],
    ],
    spacing: { across: 4.7, side: 4.5, down: 8.6, sideRow: 7 },
  },
  tall: {
    centre: [50, 84],
    plates: [
      [50, 141],
      [24, 47],
      [50, 14.5],
      [76, 47],
    ],
    hands: [
      [50, 127],
      [17, 85],
      [50, 29],
      [83, 85],
    ],
    trick: [
      [50, 104],
      [42, 84],
      [50, 64],
      [58, 84],
    ],
    passes: [
      [50, 109],
      [42, 76],
      [50, 59],
      [58, 92],
    ],
    spacing: { across: 6, side: 4.5, down: 9, sideRow: 4 },
  },
};
const narrow = matchMedia("(max-width: 520px)");
/** Where in a closed hand each card is drawn from, so that its place says nothing and the fan thins evenly. */
const DRAW_ORDER = [7, 2, 10, 5, 0, 12, 4, 9, 1, 6, 11, 3, 8];
/** In a closed hand, these are the cards that are seen to be passed, whichever really were. */
const CLOSED_PASS = [10, 11, 12];
const NOTE_LASTS_CARDS = 4;

class Table {
  #layout = LAYOUTS.wide;
  #shown = null;
  #dealt = null;
  #cards = Array.from({ length: 52 }, () => el("div.card"));
  #plates = SEATS.map((seat) => el("div.seat", { "data-seat": seat }));
  #progress = el("div.progress");
  #signs = el("div.signs");
  #callout = el("div.callout", { role: "status" });
  #tally = el("div.tally");
  #felt;

  constructor(signal) {
    const parts = [this.#progress, this.#signs, el("div.cards", this.#cards), this.#plates, this.#callout, this.#tally];
    this.#felt = el(
      "div.felt",
      el(
        "div.crest",
        ["s", "h", "d", "c"].map((suit) => icon(`suit-${suit}`)),
      ),
      parts,
    );
    this.node = el("div.table", this.#felt);
    const redraw = () => this.#shown && this.show(...this.#shown);
    narrow.addEventListener("change", redraw, { signal });
  }

  /** With `open`, the hands are face up. With `swept`, a finished trick has gone to its winner. */
  show(story, moment, { open, swept }) {
    this.#shown = [story, moment, { open, swept }];
    this.#layout = narrow.matches ? LAYOUTS.tall : LAYOUTS.wide;
    this.node.classList.toggle("tall", narrow.matches);
    this.#deal(`${story.game.id}/${moment.number}`, moment.position === moment.round.start);
    for (const seat of SEATS) {
      const openHand = open && moment.round.hands?.[seat];
      if (moment.passing) this.#layPass(seat, moment, openHand);
      else this.#layCards(seat, moment, openHand, swept || moment.scored);
      this.#writePlate(seat, story, moment, swept);
    }
    const { length, pass } = moment.round;
    const trick = length ? `Trick ${moment.trick} of ${length}` : "No tricks";
    const rules = story.game.rules_title;
    fill(
      this.#progress,
      el("b", `Round ${moment.number}`),
      el("span", moment.passing ? `Passing ${PASS_WORDS[pass.seats_on]}` : trick),
      rules && el("small", rules.replaceAll(",", ", ")),
    );
    fill(this.#signs, heartsSigns(moment));
    this.#call(story, moment);
    this.#tally.hidden = !moment.scored;
    this.#tally.classList.toggle("moon", moment.round.moon !== null);
    fill(this.#tally, moment.scored && tally(story, moment));
  }

  #deal(round, fromTheStart) {
    this.#felt.classList.toggle("dealing", fromTheStart && round !== this.#dealt);
    if (round === this.#dealt) return;
    this.#dealt = round;
    if (!fromTheStart || calm.matches) return;
    this.#felt.classList.add("still");
    for (const node of this.#cards) place(node, "deck", this.#layout.centre, 0, 0);
    this.#felt.getBoundingClientRect(); // the deck must be laid out before cards can fly from it
    this.#felt.classList.remove("still");
  }

  /** The element of one of the cards that a seat will play. With no `card`, it is face down. */
  #card(seat, slot, card) {
    const node = this.#cards[13 * seat + slot];
    if (node.dataset.card !== (card ?? "")) fill(node, card && cardFace(card)).dataset.card = card ?? "";
    node.style.setProperty("--order", 4 * slot + seat);
    return node;
  }

  /** The three that a seat will get are still in the giver's hand or, once `passed`, on the cloth before the giver. */
  #layPass(seat, { round, passed }, openHand) {
    const giver = (seat + 4 - round.pass.seats_on) % 4;
    const slots = [...DRAW_ORDER.keys()];
    const [dealt, given] = openHand ? [round.dealt, round.passes] : [SEATS.map(() => slots), SEATS.map(() => CLOSED_PASS)];
    (openHand || slots).forEach((card, slot) => {
      const node = this.#card(seat, slot, openHand ? card : undefined);
      const at = given[giver].indexOf(card);
      const holder = at < 0 ? seat : giver;
      const hand = dealt[holder].filter((each) => !passed || !given[holder].includes(each));
      const [x, y] = this.#layout.passes[giver];
      if (passed && at >= 0) place(node, "passed", [x + (at - 1) * this.#layout.spacing.side, y], 4 * (at - 1), 30 + at);
      else place(node, "hand", ...this.#inHand(holder, hand.indexOf(card), hand.length), hand.indexOf(card) + 1);
    });
  }

  #layCards(seat, { round, played, trick, ended }, openHand, swept) {
    const own = round.plays.slice(0, played).filter((_, at) => round.seats[at] === seat);
    const cards = openHand || DRAW_ORDER.map((turn) => own[turn]);
    let held = 0;
    cards.forEach((card, slot) => {
      const node = this.#card(seat, slot, card);
      const turn = own.indexOf(card);
      if (turn < 0) {
        const isNew = !played && openHand && round.pass && !round.dealt[seat].includes(card);
        place(node, isNew ? "received" : "hand", ...this.#inHand(seat, held++, round.length - own.length), held);
      } else if (turn + 1 < trick || (swept && ended)) {
        place(node, "taken", this.#layout.plates[round.tricks[turn].winner], 0, 20);
      } else {
        const tilt = ((rankOf(card) * 5 + seat * 3) % 9) - 4;
        const state = ended?.winner === seat ? "winning" : "trick";
        place(node, state, this.#layout.trick[seat], tilt, 30 + (round.plays.indexOf(card) % 4));
      }
    });
  }

  /** North and south hold one fan. East and west have no room for that, and hold rows. */
  #inHand(seat, at, count) {
    const [x, y] = this.#layout.hands[seat];
    const { across, side, down, sideRow } = this.#layout.spacing;
    if (seat % 2 === 0) {
      const offset = at - (count - 1) / 2;
      return [[x + offset * across, y - 0.6 + offset ** 2 * 0.045], offset * 1.1];
    }
    const rows = Math.ceil(count / sideRow);
    const each = Math.ceil(count / rows);
    const row = Math.floor(at / each);
    const offset = (at % each) - (Math.min(each, count - row * each) - 1) / 2;
    return [[x + offset * side, y + (row - (rows - 1) / 2) * down + offset ** 2 * 0.06], offset * 1.5];
  }

  #writePlate(seat, story, moment, swept) {
    const name = story.players[seat];
    const { total, taken, points, faults, forfeited } = moment.seats[seat];
    const [x, y] = this.#layout.plates[seat];
    const plate = this.#plates[seat];
    plate.style.setProperty("--x", x);
    plate.style.setProperty("--y", y);
    plate.classList.toggle("to-play", moment.turn === seat && (swept || !moment.ended));
    plate.classList.toggle("takes", moment.ended?.winner === seat && !swept && !moment.scored);
    plate.classList.toggle("forfeited", forfeited);
    fill(
      plate,
      el("span.who", { title: name, "--letters": name.length }, name),
      !moment.scored && points !== 0 && el("span.gain", { title: "Points this round" }, gain(points)),
      el("span.total", { title: "Total" }, total),
      el(
        "span.chips",
        heartsChips(taken, story.game),
        faults > 0 &&
          !forfeited &&
          el("span.chip.warning", { role: "img", "aria-label": counted(faults, "fault") }, icon("fault"), `×${faults}`),
        forfeited && el("span.chip.warning", "Forfeit"),
      ),
    );
  }

  #call(story, { notes, position, scored }) {
    const recent = scored ? [] : notes.filter((note) => position - note.position < NOTE_LASTS_CARDS);
    const note = recent.at(-1);
    const text = note ? `${story.players[note.seat]}: ${note.text}` : "";
    if (text === this.#callout.dataset.text) return;
    this.#callout.dataset.text = text;
    fill(this.#callout, note && [el("b", icon("fault"), note.kind === "fault" ? "Fault" : "Forfeit"), text]);
  }
}

const gain = (points) => (points < 0 ? signed(points, 0) : `+${points}`);

function place(node, state, [x, y], tilt, layer) {
  node.dataset.state = state;
  node.style.setProperty("--x", x);
  node.style.setProperty("--y", y);
  node.style.setProperty("--tilt", `${tilt}deg`);
  node.style.zIndex = layer;
}

function tally(story, moment) {
  const { round, over, seats } = moment;
  const merit = (seat) => (over ? story.game : round).places[seat];
  const rows = [...SEATS]
    .sort((a, b) => merit(a) - merit(b))
    .map((seat) =>
      el(
        over && merit(seat) === 1 ? "tr.first" : "tr",
        over && el("td.place", ordinal(merit(seat))),
        el("th", { scope: "row", "--letters": story.players[seat].length }, story.players[seat]),
        el(
          "td.gain",
          seats[seat].forfeited ? "forfeit" : seat === round.moon ? "moon" : !over && gain(round.points[seat]),
        ),
        el("td.total", round.totals[seat]),
      ),
    );
  return [el("h2", round.moon !== null && icon("moon"), story.describe(moment)), el("table", rows)];
}

// The card table. Each card is told where it lies at a moment, and CSS makes it fly there.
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
const NOTE_LASTS_CARDS = 4;

class Table {
  #layout = LAYOUTS.wide;
  #shown = null;
  #dealt = null;
  #cards = Array.from({ length: 52 }, () => el("div.card"));
  #turned = el("div.card.turned");
  #plates = SEATS.map((seat) => el("div.seat", { "data-seat": seat }));
  #progress = el("div.progress");
  #signs = el("div.signs");
  #callout = el("div.callout", { role: "status" });
  #tally = el("div.tally");
  #felt;

  constructor(signal) {
    const cards = el("div.cards", this.#cards);
    const stock = el("div.stock", this.#turned);
    const parts = [this.#progress, this.#signs, stock, cards, this.#plates, this.#callout, this.#tally];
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
    const { skin } = story;
    this.#felt.dataset.game = story.game.rules_game ?? "Hearts";
    this.#deal(`${story.game.id}/${moment.number}`, moment.position === moment.round.start);
    for (const seat of SEATS) {
      const openHand = open && moment.round.hands?.[seat];
      const inUse = moment.opening
        ? this.#layOpening(seat, skin.opening(moment, seat, openHand), openHand)
        : this.#layCards(seat, moment, openHand, swept || moment.scored);
      for (let slot = inUse; slot < DRAW_ORDER.length; slot++) this.#putAway(this.#card(seat, slot));
      this.#writePlate(seat, story, moment, swept);
    }
    this.#layTurned(moment);
    const { length } = moment.round;
    const trick = length ? `Trick ${moment.trick} of ${length}` : "No tricks";
    const rules = story.game.rules_title;
    fill(
      this.#progress,
      el("b", `Round ${moment.number}`),
      el("span", moment.opening ? skin.stage(moment) : trick),
      rules && el("small", rules.replaceAll(",", ", ")),
    );
    fill(this.#signs, skin.signs(moment));
    this.#call(story, moment);
    this.#tally.hidden = !moment.scored;
    this.#tally.className = `tally ${skin.occasion(moment.round) ?? ""}`;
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

  #putAway(node) {
    place(node, "stock", this.#layout.centre, 0, 0);
  }

  /** It lies in the middle during the bidding, and then goes to the taker. */
  #layTurned({ round, opening }) {
    const node = this.#turned;
    if (node.dataset.card !== (round.turned ?? ""))
      fill(node, round.turned && cardFace(round.turned)).dataset.card = round.turned ?? "";
    if (round.turned && opening) place(node, "turned", this.#layout.centre, -4, 1);
    else place(node, "stock", this.#layout.hands[round.taker] ?? this.#layout.centre, 0, 1);
  }

  /** This and `#layCards` say how many of the seat's elements they have used. */
  #layOpening(seat, spots, openHand) {
    spots.forEach(({ state, holder, at, count }, slot) => {
      const node = this.#card(seat, slot, openHand && state !== "stock" ? openHand[slot] : undefined);
      if (state === "stock") return this.#putAway(node);
      if (state === "hand") return place(node, state, ...this.#inHand(holder, at, count), at + 1);
      const [x, y] = this.#layout.passes[holder];
      place(node, state, [x + (at - 1) * this.#layout.spacing.side, y], 4 * (at - 1), 30 + at);
    });
    return spots.length;
  }

  #layCards(seat, { round, played, trick, ended }, openHand, swept) {
    const own = round.plays.slice(0, played).filter((_, at) => round.seats[at] === seat);
    const closed = DRAW_ORDER.filter((turn) => turn < round.length).map((turn) => own[turn]);
    const cards = (round.length && openHand) || closed;
    let held = 0;
    cards.forEach((card, slot) => {
      const node = this.#card(seat, slot, card);
      const turn = own.indexOf(card);
      if (turn < 0) {
        const isNew = !played && openHand && !round.dealt[seat].includes(card);
        place(node, isNew ? "received" : "hand", ...this.#inHand(seat, held++, round.length - own.length), held);
      } else if (turn + 1 < trick || (swept && ended)) {
        place(node, "taken", this.#layout.plates[round.tricks[turn].winner], 0, 20);
      } else {
        const tilt = ((rankOf(card) * 5 + seat * 3) % 9) - 4;
        const state = ended?.winner === seat ? "winning" : "trick";
        place(node, state, this.#layout.trick[seat], tilt, 30 + (round.plays.indexOf(card) % 4));
      }
    });
    return cards.length;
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
    const { total, points, faults, forfeited } = moment.seats[seat];
    const [x, y] = this.#layout.plates[seat];
    const plate = this.#plates[seat];
    plate.style.setProperty("--x", x);
    plate.style.setProperty("--y", y);
    plate.classList.toggle("to-play", moment.turn === seat && (swept || !moment.ended));
    plate.classList.toggle("takes", moment.ended?.winner === seat && !swept && !moment.scored);
    plate.dataset.side = story.sides.findIndex(({ seats }) => seats.includes(seat));
    plate.classList.toggle("forfeited", forfeited);
    fill(
      plate,
      el("span.who", { title: name, "--letters": name.length }, name),
      !moment.scored && points !== 0 && el("span.gain", { title: "Points this round" }, gain(points)),
      el("span.total", { title: "Total" }, total),
      el(
        "span.chips",
        story.skin.chips(moment, seat, story.game),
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
  const { round, over } = moment;
  const merit = ({ seat }) => (over ? story.game : round).places[seat];
  const occasion = story.skin.occasion(round);
  const row = (side) => {
    const { seat, seats, name } = side;
    const forfeited = seats.some((each) => moment.seats[each].forfeited);
    const isMoon = story.skin.stands(round, seat) === "moon";
    return el(
      over && merit(side) === 1 ? "tr.first" : "tr",
      over && el("td.place", ordinal(merit(side))),
      el("th", { scope: "row", "--letters": name.length }, name),
      el("td.gain", forfeited ? "forfeit" : isMoon ? "moon" : !over && gain(round.points[seat])),
      el("td.total", round.totals[seat]),
    );
  };
  const rows = [...story.sides].sort((a, b) => merit(a) - merit(b)).map(row);
  return [el("h2", occasion && icon(occasion), story.describe(moment)), el("table", rows)];
}

// The card table. Each card is told where it lies at a moment, and CSS makes it fly there.
"use strict";

const narrow = matchMedia("(max-width: 520px)");
/** Where in a closed hand each card is drawn from, so that its place says nothing and the fan thins evenly. */
const DRAW_ORDER = [7, 2, 10, 5, 0, 12, 4, 9, 1, 6, 11, 3, 8];
const NOTE_LASTS_CARDS = 4;
const FAULT_MEANING = "A fault is a late or illegal answer. The third forfeits the game.";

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
  #hand;

  /** With a `hand`, a person sits south. */
  constructor(signal, hand) {
    this.#hand = hand;
    const cards = el("div.cards", this.#cards);
    const stock = el("div.stock", this.#turned);
    const parts = [this.#progress, this.#signs, stock, cards, hand?.node, this.#plates, this.#callout, this.#tally];
    this.felt = el(
      "div.felt",
      el(
        "div.crest",
        ["s", "h", "d", "c"].map((suit) => icon(`suit-${suit}`)),
      ),
      parts,
    );
    this.felt.append(glossFor(this.felt));
    this.node = el(hand ? "div.table.seated" : "div.table", this.felt);
    const redraw = () => this.#shown && this.show(...this.#shown);
    narrow.addEventListener("change", redraw, { signal });
  }

  /** With `open`, the hands are face up. With `swept`, a finished trick has gone to its winner. */
  show(story, moment, { open, swept }) {
    this.#shown = [story, moment, { open, swept }];
    this.#layout = (this.#hand ? SEATED_LAYOUTS : LAYOUTS)[narrow.matches ? "tall" : "wide"];
    this.node.classList.toggle("tall", narrow.matches);
    const { skin } = story;
    this.felt.dataset.game = story.game.rules_game ?? Object.keys(SKINS)[0];
    this.#deal(`${story.game.id}/${moment.number}`, moment.position === moment.round.start);
    for (const seat of SEATS) {
      const inUse = this.#laySeat(seat, skin, moment, open && moment.round.hands?.[seat], swept || moment.scored);
      for (let slot = inUse; slot < DRAW_ORDER.length; slot++) this.#putAway(this.#card(seat, slot));
      this.#writePlate(seat, story, moment, swept);
    }
    if (this.#hand) this.#layOwn(moment, swept || moment.scored);
    if (this.#hand) this.#markWorth(story, moment);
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
    if (moment.scored) shrinkUntil(this.#tally, () => this.#tally.offsetHeight <= 0.88 * this.felt.offsetHeight);
  }

  #markWorth({ skin, game }, moment) {
    for (const { dataset } of [...this.#cards, ...this.#hand.node.children]) {
      const worth = dataset.card ? skin.worth(dataset.card, moment, game) : null;
      if (worth === null) delete dataset.worth;
      else dataset.worth = String(worth).replace("-", "−");
    }
  }

  #deal(round, fromTheStart) {
    this.felt.classList.toggle("dealing", fromTheStart && round !== this.#dealt);
    if (round === this.#dealt) return;
    this.#dealt = round;
    if (!fromTheStart || calm.matches) return;
    this.felt.classList.add("still");
    for (const node of this.#cards) place(node, "deck", this.#layout.centre, 0, 0);
    this.felt.getBoundingClientRect(); // the deck must be laid out before cards can fly from it
    this.felt.classList.remove("still");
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
      if (state === "stock" || (this.#hand && holder === 0)) this.#putAway(node);
      else if (state === "hand") this.#layInHand(node, state, holder, at, count);
      else this.#layPassed(node, holder, at);
    });
    return spots.length;
  }

  #layInHand(node, state, seat, at, count) {
    place(node, state, ...spotInHand(this.#layout, seat, at, count), at + 1);
  }

  #layPassed(node, seat, at) {
    const [x, y] = this.#layout.passes[seat];
    place(node, "passed", [x + (at - 1) * 4.5, y], 4 * (at - 1), 30 + at);
  }

  /** `isNew` says which cards have just come to the hand, and `nodeOf` gives each card's element. */
  #layCards(seat, { round, played, trick, ended }, openHand, swept, isNew, nodeOf) {
    const own = round.plays.slice(0, played).filter((_, at) => round.seats[at] === seat);
    const closed = DRAW_ORDER.filter((turn) => turn < round.length).map((turn) => own[turn]);
    const cards = (round.length && openHand) || closed;
    let held = 0;
    cards.forEach((card, slot) => {
      const node = nodeOf(card, slot);
      const turn = own.indexOf(card);
      if (turn < 0) {
        this.#layInHand(node, isNew(card) ? "received" : "hand", seat, held++, round.length - own.length);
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

  #laySeat(seat, skin, moment, openHand, swept) {
    if (moment.opening) return this.#layOpening(seat, skin.opening(moment, seat, openHand), openHand);
    if (this.#hand && seat === 0) return 0;
    const isNew = (card) => !moment.played && openHand && !moment.round.dealt[seat].includes(card);
    return this.#layCards(seat, moment, openHand, swept, isNew, (card, slot) => this.#card(seat, slot, card));
  }

  /** A person's cards are the buttons of their hand. Those that came to it stay marked through the first trick. */
  #layOwn(moment, swept) {
    const { own, pass, length } = moment.round;
    const cards = moment.opening ? own.dealt : length ? own.hand : [];
    for (const node of this.#hand.hold(cards)) place(node, "stock", this.#layout.hands[pass?.seats_on ?? 2], 0, 0);
    const nodeOf = (card) => this.#hand.button(card);
    if (moment.opening) {
      const held = cards.filter((card) => !own.gave.includes(card));
      held.forEach((card, at) => this.#layInHand(nodeOf(card), "hand", 0, at, held.length));
      own.gave.forEach((card, at) => this.#layPassed(nodeOf(card), 0, at));
    } else {
      this.#layCards(0, moment, cards, swept, (card) => moment.played < 4 && !own.dealt.includes(card), nodeOf);
    }
  }

  #writePlate(seat, story, moment, swept) {
    const name = story.players[seat];
    const { total, points, faults, forfeited, standIn } = moment.seats[seat];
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
      el("span.who", nameLabel(name, story.players)),
      !moment.scored && points !== 0 && el("span.gain", { title: "Points in this round so far" }, gain(points)),
      el("span.total", { title: "The total of the finished rounds" }, total),
      el(
        "span.chips",
        story.skin.chips(moment, seat, story.game),
        faults > 0 && !forfeited && el("span.chip.warning", { title: FAULT_MEANING }, counted(faults, "fault")),
        forfeited && el("span.chip.warning", { title: "Out of this game, and placed last. duck plays on." }, "Forfeit"),
        standIn && !forfeited && el("span.chip.passes", { title: "Until its person returns" }, `${standIn} plays`),
      ),
    );
  }

  #call(story, moment) {
    const note = recentNote(moment);
    const text = note ? `${story.briefly.players[note.seat]}: ${note.text}` : "";
    if (text === this.#callout.dataset.text) return;
    this.#callout.dataset.text = text;
    fill(this.#callout, note && [el("b", icon("fault"), capital(note.kind)), el("span", text)]);
  }
}

/** The fault or forfeit that is still worth pointing out. */
function recentNote({ notes, position, scored }) {
  return scored ? undefined : notes.filter((note) => position - note.position < NOTE_LASTS_CARDS).at(-1);
}

function place(node, state, [x, y], tilt, layer) {
  node.dataset.state = state;
  node.style.setProperty("--x", x);
  node.style.setProperty("--y", y);
  node.style.setProperty("--tilt", `${tilt}deg`);
  node.style.zIndex = layer;
}

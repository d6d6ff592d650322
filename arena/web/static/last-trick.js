// The last trick, laid out again over the table.
"use strict";

class LastTrick {
  node = el("div.last-trick", { hidden: true, onclick: () => this.show(false) });
  button = el("button", { title: "Last trick (L)", onclick: () => this.show() }, "Last trick");
  #pacer;
  #say;

  /** `say` is given the trick in words, when it is asked for. */
  constructor(pacer, say) {
    [this.#pacer, this.#say] = [pacer, say];
    pacer.on("move", () => this.#draw());
  }

  show(shown = this.node.hidden) {
    this.node.hidden = !shown;
    const words = this.#draw();
    if (words) this.#say(words);
  }

  #draw() {
    const { story, moment } = this.#pacer;
    const number = Math.floor(moment.played / 4);
    this.node.hidden ||= !number;
    this.button.hidden = !number || moment.over;
    this.button.setAttribute("aria-expanded", !this.node.hidden);
    if (this.node.hidden) return null;
    const { cards, winner } = moment.round.tricks[number - 1];
    const seats = moment.round.seats.slice(4 * number - 4, 4 * number);
    const names = seats.map((seat) => story.players[seat]);
    const item = (card, at) =>
      el(seats[at] === winner ? "li.won" : "li", el("div.card", cardFace(card)), nameLabel(names[at], names));
    fill(this.node, el("h2", `Trick ${number}`), el("ol", cards.map(item)), el("p", story.briefly.recap(moment)));
    const plays = cards.map((card, at) => `${names[at]}, the ${cardName(card)}`);
    return `Trick ${number}: ${plays.join("; ")}. ${story.does(winner, "take").replace(/^you /, "You ")} it.`;
  }
}

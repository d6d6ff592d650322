// A person's cards, as buttons. The table says where they lie. Tab stops at one of them, and the arrows move along.
"use strict";

class Hand {
  node = el("div.cards.hand", { role: "toolbar", "aria-label": "Your hand" });
  onChoose = null;
  #buttons = new Map();
  #current = null;

  constructor() {
    this.node.addEventListener("focusin", ({ target }) => this.#makeCurrent(target));
  }

  button(card) {
    if (!this.#buttons.has(card)) {
      const attributes = { "data-card": card, "aria-label": cardName(card), onclick: () => this.onChoose(card) };
      this.#buttons.set(card, el("button.card", attributes, cardFace(card)));
    }
    return this.#buttons.get(card);
  }

  /** Put these in order, moving as few as may be, since a move loses the focus. Gives the buttons of all others. */
  hold(cards) {
    const wanted = cards.map((card) => this.button(card));
    const others = [...this.node.children].filter((node) => !wanted.includes(node));
    const staying = [...this.node.children].filter((node) => wanted.includes(node));
    for (const node of wanted) {
      if (node === staying[0]) {
        staying.shift();
      } else {
        if (staying.includes(node)) staying.splice(staying.indexOf(node), 1);
        this.node.insertBefore(node, staying[0] ?? null);
      }
    }
    return others;
  }

  /** `legal` is null when it is not the person's turn, and `picked` when there is no pass. */
  mark(legal, picked, hinted) {
    for (const [card, node] of this.#buttons) {
      const isHeld = this.#held.includes(node);
      node.inert = !isHeld;
      node.classList.toggle("hinted", Boolean(isHeld && hinted?.includes(card)));
      node.dataset.offer = !legal || !isHeld ? "" : picked ? "pass" : legal.includes(card) ? "legal" : "barred";
      node.setAttribute("aria-disabled", !legal?.includes(card));
      if (picked && isHeld) node.setAttribute("aria-pressed", picked.includes(card));
      else node.removeAttribute("aria-pressed");
    }
    this.#makeCurrent(this.#held.includes(this.#current) ? this.#current : this.#held[0]);
  }

  focusOn(cards) {
    this.#held.find((node) => cards.includes(node.dataset.card))?.focus({ preventScroll: true });
  }

  /** Along the hand, round its ends. From outside the hand, the first press only comes back to it. */
  shiftFocus(by) {
    const [held, isInside] = [this.#held, this.node.contains(document.activeElement)];
    held.at((held.indexOf(this.#current) + (isInside ? by : 0)) % held.length)?.focus();
  }

  get #held() {
    return [...this.node.children].filter((node) => ["hand", "received"].includes(node.dataset.state));
  }

  #makeCurrent(current) {
    this.#current = current;
    for (const node of this.node.children) node.tabIndex = node === current ? 0 : -1;
  }
}

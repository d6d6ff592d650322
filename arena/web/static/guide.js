// @ts-check
// Teaching the game at the table: how to play, and what is on show just now. The words are each game's own.
"use strict";

/**
 * @typedef {{rules?: string, rules_game: string | undefined}} NamedRules
 * @typedef {[heading: string, ...paragraphs: (string | Node)[]]} Section
 */

/** @type {Section} */
const AT_THE_TABLE = [
  "At the table",
  "You sit at the bottom, and play goes clockwise. On your turn, the cards that you may play are raised. Choose a dimmed one to see why it is not allowed.",
  "Beside each name, the number in gold is the total, and the one with a + is this round's so far. A small number on a card is what it is worth. Tap any label on the table for its meaning.",
];

/** @param {NamedRules} rules */
function showHowToPlay(rules) {
  const close = el("button.primary", { onclick: () => dialog.close() }, "Close");
  const section = (/** @type {Section} */ [heading, ...paragraphs]) => [
    el("h3", heading),
    paragraphs.map((each) => (typeof each === "string" ? el("p", each) : each)),
  ];
  const sections = [...skinOf(rules).lesson(rules), AT_THE_TABLE].map(section);
  const title = `How to play ${rules.rules_game ?? Object.keys(SKINS)[0]}`;
  const dialog = el(
    "dialog.lesson",
    { "aria-label": title, onclose: () => dialog.remove() },
    el("header", el("h2", title), close),
    el("div", { tabindex: 0, role: "group", "aria-label": "The rules" }, sections),
  );
  dialog.addEventListener("click", (/** @type {Event} */ { target }) => target === dialog && dialog.close());
  document.body.append(dialog);
  dialog.showModal();
}

function closeHowToPlay() {
  document.querySelector("dialog")?.close();
}

/** `rulesNow` is asked when it is pressed. @param {() => NamedRules} rulesNow */
function howToPlayButton(rulesNow) {
  const onmousedown = (/** @type {Event} */ event) => event.preventDefault(); // so the focus goes back to one's cards
  return el(
    "button.how-to-play",
    { type: "button", onmousedown, onclick: () => showHowToPlay(rulesNow()) },
    "How to play",
  );
}

/** In the masthead, which then stays in view, or with `null` no longer. @param {NamedRules | null} rules */
function offerHowToPlay(rules) {
  document.querySelector(".masthead .how-to-play")?.remove();
  if (rules) document.querySelector(".masthead nav")?.append(howToPlayButton(() => rules));
}

/** What the signs on the table mean, what the cards are worth, and how the last score came about. @param {Pacer} pacer */
function guidePanel(pacer) {
  const body = el("div.guide");
  pacer.on("move", (/** @type {any} */ moment) => {
    const { skin, rounds } = /** @type {any} */ (pacer.story);
    const signs = skin.signs(moment).filter(Boolean);
    const terms = [
      ...signs.map((/** @type {HTMLElement} */ sign) => [sign.textContent, sign.title]),
      ...skin.terms(moment),
    ];
    const number = moment.number - Number(!moment.scored);
    const reckoning = number ? skin.reckoning(pacer.story, rounds[number - 1]) : [];
    const fresh = el(
      "div",
      skin.cardValues(moment),
      terms.map(([word, meaning]) => el("p", el("b", `${word}. `), meaning)),
      reckoning.length > 0 && el("p", el("b", `Round ${number}. `), reckoning.join(" ")),
    );
    if (fresh.textContent !== body.textContent) fill(body, [...fresh.children]);
    node.hidden = !body.children.length;
  });
  const node = panel("What it means", body);
  return node;
}

/** A phone shows no tooltip, so a tap on anything that has one shows it on the table. @param {HTMLElement} felt */
function glossFor(felt) {
  const gloss = el("p.gloss", { hidden: true });
  let timer = 0;
  felt.addEventListener("click", ({ target }) => {
    const meaning = target instanceof Element ? target.closest("[title]")?.getAttribute("title") : null;
    Object.assign(gloss, { hidden: !meaning, textContent: meaning });
    clearTimeout(timer);
    timer = setTimeout(() => (gloss.hidden = true), 6000);
  });
  return gloss;
}

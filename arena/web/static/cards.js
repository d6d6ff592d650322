// The faces of the cards.
"use strict";

const RANKS = "23456789TJQKA";
const SUIT_NAMES = { c: "clubs", d: "diamonds", h: "hearts", s: "spades" };
const RANK_NAMES = { T: "10", J: "jack", Q: "queen", K: "king", A: "ace" };
const HAND_ORDER = "cdsh";

/** For each number: the heights of the pips in the two outer columns, and of those down the middle. */
const PIPS = {
  2: [[], [40, 100]],
  3: [[], [36, 70, 104]],
  4: [[40, 100], []],
  5: [[40, 100], [70]],
  6: [[36, 70, 104], []],
  7: [[34, 70, 106], [52]],
  8: [[34, 70, 106], [52, 88]],
  9: [[26, 54, 86, 114], [70]],
  T: [[26, 56, 84, 114], [41, 99]],
};

const cardName = (card) => `${RANK_NAMES[card[0]] ?? card[0]} of ${SUIT_NAMES[card[1]]}`;
const rankOf = (card) => RANKS.indexOf(card[0]);

function sortedHand(cards) {
  return [...cards].sort((a, b) => HAND_ORDER.indexOf(a[1]) - HAND_ORDER.indexOf(b[1]) || rankOf(a) - rankOf(b));
}

function pip(suit, x, y, size, upsideDown = false) {
  const transform = upsideDown && `rotate(180 ${x} ${y})`;
  return svg("use", { href: `#suit-${suit}`, x: x - size / 2, y: y - size / 2, width: size, height: size, transform });
}

function bothWays(draw) {
  return [draw(), svg("g", { transform: "rotate(180 50 70)" }, draw())];
}

function picture([rank, suit]) {
  if (rank === "A") return pip(suit, 50, 70, 50);
  if (rank in PIPS) {
    const [outer, middle] = PIPS[rank];
    const size = outer.length ? 18 : 26;
    return [
      outer.map((y) => [41, 62].map((x) => pip(suit, y > 70 ? x - 3 : y < 70 ? x : x - 1.5, y, size, y > 70))),
      middle.map((y) => pip(suit, 50 + Math.sign(70 - y) * (outer.length ? 1.5 : 0), y, size, y > 70)),
    ];
  }
  return svg(
    "g",
    { transform: "translate(50 70) scale(.92 1) translate(-50 -70)" },
    svg("rect.frame", { x: 29, y: 12, width: 42, height: 116, rx: 3 }),
    bothWays(() => svg("use", { href: `#court-${rank}` })),
  );
}

function corner([rank, suit]) {
  const squeezed = rank === "T" ? { textLength: 27, lengthAdjust: "spacingAndGlyphs" } : {};
  return [svg("text", { x: 16.5, y: 31, ...squeezed }, rank === "T" ? "10" : rank), pip(suit, 16.5, 48, 23)];
}

function cardFace(card) {
  const attributes = { viewBox: "0 0 100 140", role: "img", "aria-label": cardName(card) };
  return svg(`svg.face.suit-${card[1]}`, attributes, picture(card), bothWays(() => corner(card)));
}

/** A few cards spread out, for a page with nothing else to show. */
function fan(...cards) {
  const spread = cards.map((card, at) => el("div.card", { "--at": at - (cards.length - 1) / 2 }, cardFace(card)));
  return el("div.fan", { "aria-hidden": "true" }, spread);
}

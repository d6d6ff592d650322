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
  4: [[34, 106], []],
  5: [[34, 106], [70]],
  6: [[32, 70, 108], []],
  7: [[32, 70, 108], [51]],
  8: [
    [32, 70, 108],
    [51, 89],
  ],
  9: [[25, 53, 87, 115], [70]],
  T: [
    [24, 57, 83, 116],
    [40.5, 99.5],
  ],
};

const suitName = (suit) => SUIT_NAMES[suit];
const cardName = (card) => `${RANK_NAMES[card[0]] ?? card[0]} of ${SUIT_NAMES[card[1]]}`;
const cardNames = (cards) => listed(cards.map((card) => `the ${cardName(card)}`));
const rankOf = (card) => RANKS.indexOf(card[0]);

/** `orderOf` gives a suit's ranks, weakest first. */
function sortedHand(cards, orderOf = () => RANKS) {
  const strength = ([rank, suit]) => orderOf(suit).indexOf(rank);
  return [...cards].sort((a, b) => HAND_ORDER.indexOf(a[1]) - HAND_ORDER.indexOf(b[1]) || strength(a) - strength(b));
}

function pip(suit, x, y, size, upsideDown = false) {
  const transform = upsideDown && `rotate(180 ${x} ${y})`;
  return svg("use", { href: `#suit-${suit}`, x: x - size / 2, y: y - size / 2, width: size, height: size, transform });
}

function bothWays(draw) {
  return [draw(), svg("g", { transform: "rotate(180 50 70)" }, draw())];
}

function picture([rank, suit]) {
  if (rank === "A") return [svg("circle.frame", { cx: 50, cy: 70, r: 23 }), pip(suit, 50, 70, 32)];
  const frame = svg("rect.frame", { x: 31, y: 12, width: 38, height: 116, rx: 3 });
  if (!(rank in PIPS)) {
    const half = () => svg("use", { href: `#court-${rank}`, transform: "translate(5) scale(.9 1)" });
    return [frame, bothWays(half)];
  }
  const [outer, middle] = PIPS[rank];
  const size = outer.length ? 15 : 22;
  const column = (x, heights) => heights.map((y) => pip(suit, x, y, size, y > 70));
  return [frame, column(41, outer), column(50, middle), column(59, outer)];
}

function corner([rank, suit]) {
  const squeezed = rank === "T" ? { textLength: 26, lengthAdjust: "spacingAndGlyphs" } : {};
  return [svg("text", { x: 16, y: 31, ...squeezed }, rank === "T" ? "10" : rank), pip(suit, 16, 47, 22)];
}

function cardFace(card) {
  const attributes = { viewBox: "0 0 100 140", role: "img", "aria-label": cardName(card) };
  return svg(
    `svg.face.suit-${card[1]}`,
    attributes,
    picture(card),
    bothWays(() => corner(card)),
  );
}

/** A few cards spread out, for a page with nothing else to show. */
function fan(...cards) {
  const spread = cards.map((card, at) => el("div.card", { "--at": at - (cards.length - 1) / 2 }, cardFace(card)));
  return el("div.fan", { "aria-hidden": "true" }, spread);
}

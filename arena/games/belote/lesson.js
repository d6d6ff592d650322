// @ts-check
// Belote, explained to someone who has never played it.
"use strict";

/** By rank. `BELOTE_ORDERS` has their order. @type {Record<"trump" | "plain", Record<string, number>>} */
const BELOTE_VALUES = {
  trump: { J: 20, 9: 14, A: 11, T: 10, K: 4, Q: 3, 8: 0, 7: 0 },
  plain: { A: 11, T: 10, K: 4, Q: 3, J: 2, 9: 0, 8: 0, 7: 0 },
};
const LAST_TRICK_POINTS = 10;
const CONTRACT_MEANING = "The side that takes must score at least as much as the other, or it loses all 162 points.";

/** Each card with its points under it. @param {string | null} trump */
function beloteValues(trump) {
  const row = (/** @type {"trump" | "plain"} */ kind, /** @type {string} */ heading) =>
    el(
      "tr",
      el("th", { scope: "row" }, heading),
      [...BELOTE_ORDERS[kind]]
        .reverse()
        .map((rank) => el("td", el("b", rank.replace("T", "10")), el("small", BELOTE_VALUES[kind][rank]))),
    );
  return el(
    "table.values",
    el("caption", `Strongest first, with their points. The last trick adds ${LAST_TRICK_POINTS}.`),
    row("trump", trump ? `Trumps (${suitName(trump)})` : "Trumps"),
    row("plain", "Other suits"),
  );
}

Object.assign(SKINS.Belote, {
  /** @type {(moment: any) => string} */
  tip: (moment) =>
    hasTaken(moment)
      ? `Win points with the player opposite. ${capital(suitName(moment.round.trump))} are trumps, and beat other suits.`
      : "To take is a contract: your side must then score at least as much as the other.",

  lesson: () => [
    ["The aim", "You and the player opposite are partners. After 12 rounds, the side with more points wins."],
    [
      "The bidding",
      "There are 32 cards, from the 7 to the ace. Everyone gets five, and one more is turned up. In turn, each player passes or takes, starting with a new one each round, who also leads first. To take makes the turned card's suit trumps, which beat all other suits.",
      "If all four pass, each may take with another suit. If all pass again, the round scores nothing. The taker gets the turned card, and all hands are made up to eight.",
      `To take is to make a contract. ${CONTRACT_MEANING} So take when you hold strong trumps, above all the jack and the 9.`,
    ],
    ["The cards", beloteValues(null)],
    [
      "A trick",
      "One player leads a card, and the other three each add one. The highest trump takes the trick or, with no trump in it, the highest card of the suit that was led. Its player leads next.",
      "You must follow suit, which is to play the suit that was led, if you can. If you cannot, you must play a trump, unless your partner is winning the trick or you have none.",
      "Whenever you must play a trump, it must beat every trump on the table if it can.",
    ],
    [
      "The score",
      `A side gets the points of the cards in its tricks, and ${LAST_TRICK_POINTS} for the last trick. That makes 162 in all. The king and the queen of trumps in one hand are a belote, and add ${BELOTE_POINTS}.`,
      "If the taker's side has at least as many points as the other, the contract is made, and each side keeps its points. Otherwise it has failed: that side gets 0, and the other 162.",
      "To take all eight tricks is a capot, and scores 252. A side always keeps its belote.",
    ],
  ],

  /** @type {(moment: any) => Node} */
  cardValues: (moment) => beloteValues(hasTaken(moment) ? moment.round.trump : null),

  /** @type {(moment: any) => string[][]} */
  terms: (moment) => [["Contract", CONTRACT_MEANING], ...(hasBelote(moment) ? [["Belote", BELOTE_MEANING]] : [])],

  /** In the first turn of the bidding, it is as if someone had taken. @type {(card: string, moment: any) => number | null} */
  worth(card, moment) {
    const trump = hasTaken(moment) ? moment.round.trump : moment.steps < 4 && moment.round.turned[1];
    return (trump && BELOTE_VALUES[card[1] === trump ? "trump" : "plain"][card[0]]) || null;
  },

  /** @type {(trick: {cards: string[]}, round: any) => string} */
  whyTaken: (trick, { trump }) =>
    trick.cards.some((card) => card[1] === trump) ? "the highest trump" : BARE_SKIN.whyTaken(trick),

  /** @type {(number: number) => string} */
  trickRemark: (number) => (number === 8 ? `, including ${LAST_TRICK_POINTS} for the last trick` : ""),

  /** @type {(story: any, round: any) => string[]} */
  reckoning({ sides }, { outcome, tricks, taker, belote, points }) {
    if (outcome === "passed") return ["All four passed twice, so no suit became trumps."];
    /** @type {{winner: number, points: number}[]} */
    const all = tricks;
    const count = (/** @type {number} */ side) => {
      const own = all.filter(({ winner }) => winner % 2 === side);
      const last = own.includes(all[7]) ? LAST_TRICK_POINTS : 0;
      const bonus = belote?.seat % 2 === side ? belote.points : 0;
      const cards = own.reduce((sum, trick) => sum + trick.points, 0) - last;
      const extras = `${last ? ` + ${last} for the last trick` : ""}${bonus ? ` + ${bonus} for belote` : ""}`;
      return `For ${sides[side].name}: ${cards} in cards${extras && `${extras} = ${cards + last + bonus}`}.`;
    };
    const contract = `The side that took (${sides[taker % 2].name}) had to score at least as much as the other.`;
    const kept = belote ? ` The ${belote.points} for belote are kept.` : "";
    /** @type {Record<string, string>} */
    const endings = {
      made: `${contract} The contract is made, so each side keeps its points.`,
      failed: `${contract} The contract has failed, so the others get all 162.${kept}`,
      capot: `To take all eight tricks is a capot, which scores 252 in place of 162.${kept}`,
    };
    return [count(points[1] > points[0] ? 1 : 0), count(points[1] > points[0] ? 0 : 1), endings[outcome]];
  },

  /** @type {(story: any) => string} */
  verdict: ({ rounds }) => `The game ends after ${rounds.length} rounds, and the side with more points wins.`,
});

// @ts-check
// Hearts, explained to someone who has never played it.
"use strict";

/** The switches that are on, however the rules are spelled. @type {(rules: {rules?: string}) => (word: string) => boolean} */
function switchedOn({ rules = "" }) {
  const words = rules.replace("standard", "pass,clean-start").split(",");
  return (word) => words.includes(word);
}

Object.assign(SKINS.Hearts, {
  tip: () => "Points are bad. Avoid taking hearts (1 each) and the queen of spades (13).",

  /** @type {(rules: {rules?: string}) => string[][]} */
  lesson(rules) {
    const has = switchedOn(rules);
    const breaking = has("queen-breaks") ? "a heart or the queen of spades" : "a heart";
    const spared = has("spare-queen") ? "nothing but hearts and the queen of spades" : "nothing else";
    const sections = [
      [
        "The aim",
        "Take as few points as you can. The game ends after the round in which someone reaches 100, and the lowest total wins.",
      ],
      has("pass") && [
        "The pass",
        "Before a round, you give three cards away and get three: to the left, then to the right, then across. Every fourth round has no pass. High cards are the usual ones to give.",
      ],
      [
        "A trick",
        "Everyone has 13 cards. One player leads a card, and the other three each add one. You must follow suit, which is to play the suit that was led, if you can. If you cannot, play any card.",
        "The highest card of the suit that was led takes the trick, and its player leads next. Aces are high.",
        `Whoever holds the 2 of clubs leads ${has("any-club") ? "any club" : "it"} to the first trick.`,
        has("clean-start") &&
          "No heart, nor the queen of spades, may go on the first trick, unless you hold nothing else.",
        has("free-hearts")
          ? "Hearts may be led at any time after the first trick."
          : `Hearts are broken once ${breaking} has been played in the round. Until then you may not lead a heart, unless you hold ${spared}.`,
      ],
      [
        "The points",
        "Each heart in the tricks that you take costs 1 point, and the queen of spades 13. That makes 26 in a round.",
        has("jack") && "The jack of diamonds is worth −10, so it is good to take.",
        has("no-tricks") && "If you take no trick at all, you score −5, except when someone shoots the moon.",
        "To take all 13 hearts and the queen is to shoot the moon. They then cost you nothing, and each of the others gets 26.",
      ],
    ];
    return sections.filter((section) => section !== false).map((section) => section.filter((text) => text !== false));
  },

  /** @type {(card: string, moment: object, game: {rules?: string}) => number | null} */
  worth: (card, _, game) =>
    card[1] === "h" ? 1 : card === "Qs" ? 13 : card === "Jd" && switchedOn(game)("jack") ? -10 : null,

  /** @type {(story: any, round: any) => string[]} */
  reckoning({ players, game }, { moon, tricks }) {
    const has = switchedOn(game);
    /** @type {{cards: string[], winner: number}[]} */
    const all = tricks;
    const takerOf = (/** @type {string} */ card) => players[all.find(({ cards }) => cards.includes(card))?.winner ?? 0];
    const idle = SEATS.filter((seat) => all.every(({ winner }) => winner !== seat)).map((seat) => players[seat]);
    return [
      moon === null
        ? `Each heart cost its taker 1 point, and the queen of spades cost ${takerOf("Qs")} 13.`
        : `All 13 hearts and the queen of spades went to ${players[moon]}. That shoots the moon: they cost nothing, and each of the others gets 26.`,
      has("jack") ? `The jack of diamonds gave ${takerOf("Jd")} −10.` : "",
      has("no-tricks") && moon === null && idle.length ? `Taking no trick gave ${listed(idle)} −5.` : "",
    ].filter(Boolean);
  },

  /** @type {(story: any) => string} */
  verdict({ players, rounds }) {
    /** @type {number[]} */
    const totals = rounds.at(-1).totals;
    const most = Math.max(...totals);
    return `The game ends at 100 points, and ${players[totals.indexOf(most)]} reached ${most}. The lowest total wins.`;
  },
});

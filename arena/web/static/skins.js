// A skin is all that the page knows of one game:
//
//   sides, handSize      the seats of each side, and the cards that each plays in a round
//   read                 a round's hands, its number of `steps` between the deal and the tricks, and how many are known
//   opening, stage       during those steps: where each card of a seat lies, and what the stage is called
//   toAct, openingWord   whose turn it is then, and the word for a step in an address
//   stepOfAction         the step at which a round's nth action is seen, if that comes before the tricks
//   describe             words for a moment, or for a card what follows the usual ones; nothing if there is no more to say
//   chips, signs, bonus  beside a seat, in the table's corner, and points that are in no trick
//   stands, isHeavy      a word for how a seat came out of a round, and whether that was badly
//   occasion             a word for a round that deserves a longer look
//   sorted, lowWins      a hand in order, and which way totals are good
//   hear                 for a person's seat: adds what a line of the wire says to a round's record and result
//   askBid, bidButton    what that person is asked at `BID`, and the button for each answer
//   bidInWords           such an answer, after "would"
//   barred               for each word of `barred=`, a sentence for that person
//   labels, titles       what its rule sets are called on the form, and the words of `stands` on the score sheet
//   and the words of the title card and of the standings.
//
// Its game's `lesson.js` adds what teaches the game:
//
//   lesson, tip          the sections of "How to play" under some rules, and a sentence for before the first trick
//   worth, cardValues    the number on a card, and a table of them all
//   whyTaken, trickRemark  the card that took a trick, and what follows its points
//   terms                pairs of a word that is on the table and its meaning, beside those of the signs
//   reckoning, verdict   sentences on how a round's score came about, and one on how the game was decided
"use strict";

/** By the game's name. Each game's own script adds its skin, and `each-game.js` is all of those in the registry's order. */
const SKINS = {};

/** For anything that names its rules as the interface does. A game of the default rules names none. */
const skinOf = ({ rules_game }) => SKINS[rules_game ?? Object.keys(SKINS)[0]] ?? BARE_SKIN;

/** What a skin starts from: four hands, their tricks and the scores, with nothing shown before the first card. */
const BARE_SKIN = {
  sides: [[0], [1], [2], [3]],
  handSize: 13,
  openingWord: "step",
  fan: ["Ac", "Kd", "Qs", "Jh", "Th"],
  aim: "",
  strength: "how many points a round a bot is better than the average bot",
  points: ["Points a round", (points) => points.toFixed(2)],
  feats: {},
  labels: {},
  titles: {},
  lowWins: false,
  barred: { "follow-suit": (led) => `You must follow suit: play one of your ${led}.` },
  read: ({ hands }) => ({ dealt: hands, hands: hands?.map((hand) => sortedHand(hand)), steps: 0, stepsKnown: 0 }),
  hear() {},
  askBid: () => "Your bid.",
  bidButton: (bid, onclick) => el("button", { onclick }, bid),
  bidInWords: (bid) => `bid ${bid}`,
  toAct: () => null,
  stepOfAction: () => 0,
  sorted: (cards) => sortedHand(cards),
  bonus: () => 0,
  stands: () => null,
  isHeavy: () => false,
  occasion: () => null,
  describe: () => null,
  chips: () => [],
  signs: () => [],
  lesson: ({ rules_text = [] }) => [["The rules", "Follow suit if you can.", ...rules_text]],
  tip: () => "",
  worth: () => null,
  cardValues: () => null,
  whyTaken: ({ cards }) => `the highest ${SUIT_NAMES[cards[0][1]].slice(0, -1)}`,
  trickRemark: () => "",
  terms: () => [],
  reckoning: () => [],
  verdict: () => "",
};

/** An entry that plays both seats is named once. */
const sideName = (names, seats) => [...new Set(seats.map((seat) => names[seat]))].join(" & ");

/** The players of anything that lists them as the interface does, with people's names as they typed them. */
const shownNames = ({ shown, players }) => shown ?? players;

/** Each side of a game, by its first seat. */
function sidesOf(game, names = shownNames(game)) {
  return skinOf(game).sides.map((seats) => ({ seat: seats[0], seats, name: sideName(names, seats) }));
}

function suitSign(suit, lit, text, meaning) {
  return el(`span.sign.sign-${suit}${lit ? ".lit" : ""}`, { title: meaning }, text, icon(`suit-${suit}`));
}

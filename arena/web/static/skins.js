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
//   barred               for each word of `barred=`, a sentence for that person
//   and the words of the title card, of the standings and of a person's reminder of the rules.
"use strict";

const SKINS = { Hearts: HEARTS, Belote: BELOTE };

/** For anything that names its rules as the interface does. A plain game names none, and a game with no skin gets its. */
const skinOf = ({ rules_game }) => SKINS[rules_game] ?? HEARTS;

/** An entry that plays both seats is named once. */
const sideName = (names, seats) => [...new Set(seats.map((seat) => names[seat]))].join(" & ");

/** Each side of a game, by its first seat. */
function sidesOf(game) {
  return skinOf(game).sides.map((seats) => ({ seat: seats[0], seats, name: sideName(game.players, seats) }));
}

function suitSign(suit, lit, text) {
  return el(`span.sign.sign-${suit}${lit ? ".lit" : ""}`, text, icon(`suit-${suit}`));
}

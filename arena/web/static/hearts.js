// The page's skin for Hearts: which cards are worth pointing out. What they cost is for the server to say.
"use strict";

/** What a seat's plate shows of the cards that it has taken. */
function heartsChips(taken, { rules = "" }) {
  const hearts = taken.filter((card) => card[1] === "h").length;
  return [
    hearts > 0 &&
      el("span.chip.suit-h", { role: "img", "aria-label": counted(hearts, "heart") }, icon("suit-h"), `×${hearts}`),
    taken.includes("Qs") && el("span.chip.queen", { role: "img", "aria-label": cardName("Qs") }, "Q", icon("suit-s")),
    rules.split(",").includes("jack") &&
      taken.includes("Jd") &&
      el("span.chip.suit-d", { role: "img", "aria-label": cardName("Jd") }, "J", icon("suit-d")),
  ];
}

/** The signs in the table's corner. */
function heartsSigns({ round, played }) {
  const sign = (suit, lit, text) => el(`span.sign.sign-${suit}${lit ? ".lit" : ""}`, text, icon(`suit-${suit}`));
  const broken = round.broken_by !== null && round.broken_by <= played;
  const queenPlayed = round.plays.slice(0, played).includes("Qs");
  return [
    round.broken_by !== 0 && sign("h", broken, broken ? "Hearts broken" : "Hearts unbroken"),
    sign("s", queenPlayed, queenPlayed ? "Queen played" : "Queen still out"),
  ];
}

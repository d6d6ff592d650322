// The page's skin for Hearts: its pass, and which cards are worth pointing out. What they cost is for the server to say.
"use strict";

/** The cards are laid out, and then taken up. */
const PASS_STEPS = 2;
const PASS_WORDS = [null, "to the left", "across", "to the right"];
/** In a closed hand, these are the cards that are seen to be passed, whichever really were. */
const CLOSED_PASS = [10, 11, 12];

SKINS.Hearts = {
  ...BARE_SKIN,
  openingWord: "pass",
  aim: "A heart costs 1, the queen of spades 13, and the lowest score wins.",
  strength: "how many points a round a bot takes less than the average bot would",
  labels: { standard: "Hearts", plain: "Hearts, no passing" },
  titles: { moon: "Shot the moon: took every heart and the queen, so each of the others got 26" },
  hasSwitches: true,
  feats: { moons: "Moons" },
  lowWins: true,
  barred: {
    ...BARE_SKIN.barred,
    "two-of-clubs": () => "The first trick must be led with the 2 of clubs.",
    "lead-a-club": () => "The first trick must be led with a club.",
    "clean-start": () => "No heart may go on the first trick, nor the queen of spades.",
    "hearts-not-broken": () => "No heart has been played yet, so hearts are not broken. Lead another suit.",
  },

  read({ hands, passes }, { pass }) {
    const afterPass = (hand, seat) => [
      ...hand.filter((card) => !passes[seat].includes(card)),
      ...passes[(seat + 4 - pass.seats_on) % 4],
    ];
    return {
      passes,
      dealt: hands?.map((hand) => sortedHand(hand)),
      hands: (passes && pass ? hands.map(afterPass) : hands)?.map((hand) => sortedHand(hand)),
      steps: pass ? PASS_STEPS : 0,
      stepsKnown: pass?.done ? PASS_STEPS : 0,
    };
  },

  hear({ verb, fields }, { plays }, result, { rules, near }) {
    const breaks = (card) => card[1] === "h" || (card === "Qs" && rules.includes("queen-breaks"));
    result.broken_by = rules.includes("free-hearts") ? 0 : plays.findIndex(breaks) + 1 || null;
    if (fields.to) result.pass = { seats_on: near(fields.to), done: verb === "HAND" };
    if (fields.moon) result.moon = near(fields.moon);
  },

  /** The three that a seat will get are still in the giver's hand or, after one step, on the cloth before the giver. */
  opening({ round, steps }, seat, openHand) {
    const giver = (seat + 4 - round.pass.seats_on) % 4;
    const slots = [...Array(this.handSize).keys()];
    const [dealt, given] = openHand
      ? [round.dealt, round.passes]
      : [SEATS.map(() => slots), SEATS.map(() => CLOSED_PASS)];
    return (openHand || slots).map((card) => {
      const at = given[giver].indexOf(card);
      if (steps && at >= 0) return { state: "passed", holder: giver, at };
      const holder = at < 0 ? seat : giver;
      const hand = dealt[holder].filter((each) => !steps || !given[holder].includes(each));
      return { state: "hand", holder, at: hand.indexOf(card), count: hand.length };
    });
  },

  stage: ({ round }) => `Passing ${PASS_WORDS[round.pass.seats_on]}`,
  stands: (round, seat) => (seat === round.moon ? "moon" : null),
  isHeavy: (round, seat) => round.points[seat] >= 13,
  occasion: (round) => (round.moon === null ? null : "moon"),

  describe(story, { round, opening, played, scored }) {
    if (scored) return round.moon !== null && `${story.does(round.moon, "shoot")} the moon!`;
    if (played) return played === round.broken_by && "hearts are broken, and may now be led";
    if (opening) return `Each passes three cards ${PASS_WORDS[round.pass.seats_on]}`;
    const got = round.own?.hand.filter((card) => !round.own.dealt.includes(card));
    return got ? `You get ${cardNames(got)}` : "The cards are passed";
  },

  chips({ seats }, seat, { rules = "" }) {
    const { taken } = seats[seat];
    const hearts = taken.filter((card) => card[1] === "h").length;
    return [
      hearts > 0 && el("span.chip.suit-h", { title: "Hearts taken, at 1 point each" }, counted(hearts, "heart")),
      taken.includes("Qs") && el("span.chip.queen", { title: "Took the queen of spades: 13 points" }, "Queen"),
      rules.split(",").includes("jack") &&
        taken.includes("Jd") &&
        el("span.chip.suit-d", { title: "Took the jack of diamonds: −10 points" }, "Jack"),
    ];
  },

  signs({ round, played }) {
    const broken = round.broken_by !== null && round.broken_by <= played;
    const queenPlayed = round.plays.slice(0, played).includes("Qs");
    const hearts = broken
      ? ["Hearts broken", "A card that costs points has been played, so anyone may now lead a heart."]
      : ["Hearts unbroken", "No heart has been played yet. Until one is, lead another suit if you can."];
    const queen = queenPlayed
      ? ["Queen played", "The queen of spades has fallen, and cost its taker 13 points."]
      : ["Queen still out", "Someone holds the queen of spades. It will cost its taker 13 points."];
    return [round.broken_by !== 0 && suitSign("h", broken, ...hearts), suitSign("s", queenPlayed, ...queen)];
  },
};

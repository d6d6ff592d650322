// The page's skin for Belote: its bidding, trumps and outcomes. What anything scores is for the server to say.
"use strict";

const CARDS_BEFORE_BIDDING = 5;
/** The wire says who has a belote, and leaves this unsaid. */
const BELOTE_POINTS = 20;
const BELOTE_MEANING = `The king and the queen of trumps in one hand add ${BELOTE_POINTS} points.`;
const BELOTE_ORDERS = { trump: "78QKTA9J", plain: "789JQKTA" };

const bidder = (round, at) => (round.first + at) % 4;
const hasTaken = ({ round, steps }) => round.taker !== null && steps >= round.bids.length;
const hasBelote = ({ round, played }) => round.belote !== null && played >= 4 * round.belote.trick;

SKINS.Belote = {
  ...BARE_SKIN,
  sides: [
    [0, 2],
    [1, 3],
  ],
  handSize: 8,
  openingWord: "bid",
  fan: ["Ac", "Td", "Jh", "9h", "As"],
  aim: "Each entrant plays both seats of a side, and the side with more points wins.",
  strength: "how many points a round a pair of this bot makes more than an average pair would",
  points: ["Gap a round", (points) => signed(points, 1)],
  feats: { taken: "Taken", made: "Made", capots: "Capots" },
  labels: { belote: "Belote" },
  titles: {
    capot: "Capot: took all eight tricks",
    made: "Contract made: took, and scored at least as much as the others",
    failed: "Contract failed: took, and scored less than the others",
  },
  barred: {
    ...BARE_SKIN.barred,
    "must-trump": (led) => `You have no ${led} and an opponent is winning, so you must play a trump.`,
    "must-overtrump": () => "You must beat the highest trump on the table, since you can.",
  },

  /** A step for each bid, and one in which the rest of the cards are dealt, or all are thrown in. */
  read({ dealt, hands, turned, bids, trump, taker, bid_micros }, { totals }) {
    const isOver = taker !== null || totals !== null;
    return {
      ...{ turned, bids, trump, taker, bid_micros },
      dealt,
      hands: (hands?.length ? hands : dealt)?.map((hand) => this.sorted(hand, trump)),
      steps: bids.length + 1,
      stepsKnown: bids.length + isOver,
    };
  },

  hear({ verb, words, fields }, record, result, { near }) {
    if (verb === "DEAL") {
      Object.assign(record, { turned: fields.turned, bids: [], trump: null, taker: null });
      Object.assign(result, { first: near(fields.first), belote: null });
    }
    if (verb === "CALL") record.bids.push(words[1]);
    if (fields.taker) Object.assign(record, { trump: fields.trump, taker: near(fields.taker) });
    if (fields.belote)
      result.belote = { seat: near(fields.belote), trick: result.tricks.length, points: BELOTE_POINTS };
    if (fields.outcome) result.outcome = fields.outcome;
  },

  opening({ round }, seat, openHand) {
    const slots = [...Array(this.handSize).keys()];
    const held = openHand
      ? openHand.filter((card) => round.dealt[seat].includes(card))
      : slots.slice(0, CARDS_BEFORE_BIDDING);
    return (openHand || slots).map((card) =>
      held.includes(card)
        ? { state: "hand", holder: seat, at: held.indexOf(card), count: held.length }
        : { state: "stock" },
    );
  },

  stage: () => "Bidding",
  stepOfAction: (action) => action,
  sorted: (cards, trump) => sortedHand(cards, (suit) => BELOTE_ORDERS[suit === trump ? "trump" : "plain"]),
  toAct: (moment) => (hasTaken(moment) || moment.steps === 8 ? null : bidder(moment.round, moment.steps)),
  bonus: (moment, seat) =>
    hasBelote(moment) && moment.round.belote.seat % 2 === seat % 2 ? moment.round.belote.points : 0,
  isHeavy: (round, seat) => round.outcome === "failed" && round.taker % 2 === seat % 2,
  occasion: (round) => (round.outcome === "capot" ? "capot" : null),

  stands(round, seat) {
    if (round.outcome === "capot") return round.points[seat] > round.points[seat ^ 1] ? "capot" : null;
    return round.taker !== null && round.taker % 2 === seat % 2 ? round.outcome : null;
  },

  describe(story, moment) {
    const names = story.players;
    const { round, opening, steps, played, scored } = moment;
    const side = (seat) => sideName(names, this.sides[seat % 2]);
    if (scored && round.outcome === "passed") return "Nobody took, and nobody scores";
    if (scored && round.outcome === "capot") return `Capot for ${side(round.tricks[0].winner)}!`;
    if (scored) return `Contract ${round.outcome} by ${side(round.taker)}`;
    if (played)
      return hasBelote(moment) && played === 4 * round.belote.trick && `belote for ${names[round.belote.seat]}`;
    if (!opening)
      return round.taker === null
        ? "The cards are thrown in"
        : `${story.does(round.taker, "get")} the ${cardName(round.turned)}`;
    const bid = round.bids[steps - 1];
    const [verb, object] = bid === "pass" ? ["pass", ""] : ["take", ` ${SUIT_NAMES[bid]}`];
    return story.move(moment, bidder(round, steps - 1), verb, object, round.bid_micros?.[steps - 1], "BID");
  },

  askBid: ({ turned, bids }) =>
    `Your bid. Take the ${cardName(turned)}, with ${bids.length < 4 ? "its" : "another"} suit as trumps?`,
  bidInWords: (bid) => (bid === "pass" ? bid : `take ${SUIT_NAMES[bid]}`),

  bidButton(bid, onclick) {
    if (bid === "pass") return el("button", { onclick }, "Pass");
    const attributes = { onclick, "aria-label": `Take ${SUIT_NAMES[bid]}` };
    const suit = el(`span.suit-${bid}`, icon(`suit-${bid}`));
    return el("button.primary.bid", attributes, el("span", "Take ", suit), el("span", SUIT_NAMES[bid]));
  },

  chips(moment, seat) {
    const { round, opening, steps } = moment;
    const said = round.bids.slice(0, steps).filter((bid, at) => bidder(round, at) === seat && bid === "pass");
    return [
      opening && said.map(() => el("span.chip.passes", "Pass")),
      hasTaken(moment) &&
        round.taker === seat &&
        el(`span.chip.taker.suit-${round.trump}`, { title: CONTRACT_MEANING }, `Took ${SUIT_NAMES[round.trump]}`),
      hasBelote(moment) && round.belote.seat === seat && el("span.chip.queen", { title: BELOTE_MEANING }, "Belote"),
    ];
  },

  signs(moment) {
    const { trump, turned } = moment.round;
    return [
      el(`span.sign.turned`, { title: "Whoever takes gets this card." }, `Turned: ${cardName(turned)}`),
      hasTaken(moment) &&
        suitSign(trump, true, `Trumps: ${SUIT_NAMES[trump]}`, "Any trump beats any card of another suit."),
    ];
  },
};

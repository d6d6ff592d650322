// The kit's witness: a bot that prints all that it is told, for `arena conform`. See docs/kits.md.
// @ts-check
import process from "node:process";
import { BelotePlayer, Card, Player, run } from "./arena.mjs";
/** @import { BasePlayer } from "./arena.mjs" */

/**
 * A list has commas, a list of lists has slashes, and nothing is nothing.
 * @param {unknown} value
 * @returns {string}
 */
function spelt(value) {
  return Array.isArray(value) ? value.map(spelt).join(value.some(Array.isArray) ? "/" : ",") : String(value ?? "");
}

/** @param {Record<string, unknown>} fields */
function say(fields) {
  console.log("KNOWS", ...Object.entries(fields).map(([key, value]) => `${key}=${spelt(value)}`));
}

/**
 * @template {new (...args: any[]) => BasePlayer} Base
 * @param {Base} Base
 */
function witness(Base) {
  return class extends Base {
    /** @param {any[]} args */
    constructor(...args) {
      super(...args);
      say({ call: "new", seat: this.seat, players: this.players });
    }

    ofItsGame() {
      return {};
    }

    /**
     * @param {string} call
     * @param {(readonly unknown[])[]} given
     */
    testify(call, ...given) {
      const { seat, players, hand, played, tricks, points, totals, timeLeft } = this;
      const ms = timeLeft && Math.round(1000 * timeLeft);
      say({ call, given, seat, players, hand, played, tricks: tricks.length, points, totals, ms, ...this.ofItsGame() });
    }

    /** @type {BasePlayer["takeHand"]} */
    takeHand(hand) {
      this.testify("take_hand", hand);
    }

    /** @type {BasePlayer["lead"]} */
    lead(legal) {
      this.testify("lead", legal);
      return legal[legal.length - 1];
    }

    /** @type {BasePlayer["follow"]} */
    follow(trick, legal) {
      this.testify("follow", trick, legal);
      return legal[legal.length - 1];
    }

    /** @type {BasePlayer["endTrick"]} */
    endTrick(trick) {
      this.testify("end_trick", trick.cards, trick.inOrder, [trick.leader, trick.winner, trick.points]);
    }

    /** @type {BasePlayer["endRound"]} */
    endRound(points, totals) {
      this.testify("end_round", points, totals);
    }
  };
}

class Hearts extends witness(Player) {
  /** @type {Player["passCards"]} */
  passCards(hand) {
    this.testify("pass_cards", hand);
    return hand.slice(0, 3);
  }

  ofItsGame() {
    return {
      rules: [...this.rules],
      gave: this.gave,
      got: this.got,
      gave_to: this.gaveTo,
      got_from: this.gotFrom,
      hearts_broken: Number(this.heartsBroken),
      voids: this.voids.map((suits) => [...suits]),
    };
  }
}

class Belote extends witness(BelotePlayer) {
  /** @type {BelotePlayer["bid"]} */
  bid(legal) {
    this.testify("bid", legal.slice(1));
    return legal.find((suit) => this.hand.some((card) => card.name === `J${suit}`)) ?? "pass";
  }

  ofItsGame() {
    return {
      partner: this.partner,
      turned: this.turned,
      turned_holder: this.turnedHolder,
      bids: this.bids.map(({ seat, bid }) => `${seat}:${bid}`),
      trump: this.trump,
      taker: this.taker,
      worth: this.hand.map((card) => this.worth(card, this.trump ?? this.turned.suit)),
      winning: this.trick.length > 0 ? this.winningCard(this.trick) : null,
      lacks: this.lacks.map((cards) => Card.deck.filter((card) => cards.has(card))),
    };
  }
}

run(process.env.WITNESS_GAME === "belote" ? Belote : Hearts);

// A Belote bot. Improve bid() and choose(), and then try it with: arena match belote_bot.mjs --rules belote
// @ts-check
import { BelotePlayer, run, sorted } from "./arena.mjs";
/** @import { Bid, Card } from "./arena.mjs" */

class Bot extends BelotePlayer {
  /**
   * Return one word of `legal`: "pass", or a suit such as "h" to take with it as trumps.
   *
   * If you take, you get this.turned. The bids so far are in this.bids.
   * @param {Bid[]} legal
   */
  bid(legal) {
    for (const suit of legal) {
      const trumps = [...this.hand, this.turned].filter((card) => card.suit === suit);
      if (trumps.reduce((sum, card) => sum + this.worth(card, card.suit), 0) >= 34) return suit;
    }
    return "pass";
  }

  /**
   * Return one card of `legal`. `trick` is in the order played, and is empty when you lead.
   *
   * A card has a name such as "Td", and a suit. You can also read this.trump, this.taker, this.partner, this.hand,
   * this.played, this.lacks, this.points and this.totals. It is safe to print.
   * @param {Card[]} trick
   * @param {Card[]} legal
   */
  choose(trick, legal) {
    const cards = sorted(legal, (card) => this.worth(card));
    const winners = cards.filter((card) => this.winningCard([...trick, card]) === card);
    return winners.at(-1) ?? cards[0];
  }

  /** @type {BelotePlayer["lead"]} */
  lead(legal) {
    return this.choose([], legal);
  }

  /** @type {BelotePlayer["follow"]} */
  follow(trick, legal) {
    return this.choose(trick, legal);
  }
}

run(Bot);

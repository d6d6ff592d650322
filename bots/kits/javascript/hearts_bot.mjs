// A Hearts bot. Improve choose(), and then try it with: arena match hearts_bot.mjs
// @ts-check
import { Player, highest, lowest, run, sorted } from "./arena.mjs";
/** @import { Card } from "./arena.mjs" */

class Bot extends Player {
  /**
   * Return one card of `legal`. `trick` is in the order played, and is empty when you lead.
   *
   * A card has a name such as "Td", a rank (2 to 14), a suit and points. You can also read this.hand, this.played,
   * this.voids, this.heartsBroken, this.points and this.totals. It is safe to print.
   * @param {Card[]} trick
   * @param {Card[]} legal
   */
  choose(trick, legal) {
    if (trick.length > 0 && legal[0].suit !== trick[0].suit) {
      return highest(legal); // we cannot win this trick, so be rid of a high card
    }
    return lowest(legal);
  }

  /**
   * Return three cards of `hand` to pass, under rules such as --rules standard. See also this.rules.
   * @param {Card[]} hand
   */
  passCards(hand) {
    return sorted(hand).slice(-3);
  }

  /** @type {Player["lead"]} */
  lead(legal) {
    return this.choose([], legal);
  }

  /** @type {Player["follow"]} */
  follow(trick, legal) {
    return this.choose(trick, legal);
  }
}

run(Bot);

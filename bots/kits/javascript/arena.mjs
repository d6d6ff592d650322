// Card Arena's kit for Node.js 18 or later. Write your bot in a file beside this one, and leave this one as it is.
//
// Extend Player for Hearts or BelotePlayer for Belote, and call run(YourClass). The manual is docs/kits.md.
// @ts-check
import net from "node:net";
import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";

/** @typedef {"c" | "d" | "h" | "s"} Suit */
/** @typedef {Suit | "pass"} Bid */
/**
 * @typedef {"pass" | "clean-start" | "any-club" | "queen-breaks" | "free-hearts" | "spare-queen" | "jack" | "no-tricks"
 * } Switch
 */
/**
 * A bot's method may be async.
 * @template T
 * @typedef {T | Promise<T>} Answer
 */

// ---- Cards ----

const RANKS = "23456789TJQKA";
/** @type {readonly Suit[]} */
const SUITS = ["c", "d", "h", "s"];

/** A card, such as Card.of("Td"). There is one of each, so === works, and so do < and >: by rank, then by suit. */
export class Card {
  /**
   * All 52, sorted as a hand is: by suit, then by rank.
   * @type {readonly Card[]}
   */
  static deck = Object.freeze(SUITS.flatMap((_, suit) => [...RANKS].map((_, rank) => new Card(rank * 4 + suit))));
  static #byName = new Map(Card.deck.map((card) => [card.name, card]));

  /**
   * @private
   * @param {number} number
   */
  constructor(number) {
    /** @readonly 0 for 2c, 1 for 2d, and so on to 51 for As. */
    this.number = number;
    /** @readonly 2 to 14, the ace. */
    this.rank = (number >> 2) + 2;
    /** @readonly */
    this.suit = SUITS[number % 4];
    /** @readonly Such as "Td". */
    this.name = RANKS[number >> 2] + this.suit;
    /** @readonly What it costs in Hearts. */
    this.points = this.name === "Qs" ? 13 : Number(this.suit === "h");
    Object.freeze(this);
  }

  /** @param {string | Card} name */
  static of(name) {
    const card = Card.#byName.get(String(name));
    if (!card) throw new TypeError(`${name} is no card; write a rank and a suit, as in "Td"`);
    return card;
  }

  /** @param {string} hint */
  [Symbol.toPrimitive](hint) {
    return hint === "number" ? this.number : this.name;
  }

  [Symbol.for("nodejs.util.inspect.custom")]() {
    return this.name;
  }

  toJSON() {
    return this.name;
  }
}

/** @typedef {(card: Card) => unknown} Key What to order cards by: a number, a truth, a text, or an array of those. */

/**
 * @param {any} a
 * @param {any} b
 * @returns {number}
 */
function compare(a, b) {
  if (Array.isArray(a)) return a.reduce((order, each, at) => order || compare(each, b[at]), 0);
  if (!(a <= b || a > b)) throw new TypeError(`the keys ${a} and ${b} have no order; a key must return a number`);
  return a < b ? -1 : Number(a > b);
}

/**
 * A copy, from the least `key` to the greatest. Equals keep their order. (An array's own sort() goes by the alphabet.)
 * @param {readonly Card[]} cards
 * @param {Key} [key]
 */
export function sorted(cards, key = (card) => card.number) {
  return [...cards].sort((a, b) => compare(key(a), key(b)));
}

/**
 * The first of the cards with the least `key`.
 * @param {readonly Card[]} cards
 * @param {Key} [key]
 */
export function lowest(cards, key = (card) => card.number) {
  if (cards.length === 0) throw new RangeError("there is no lowest of no cards");
  return cards.reduce((best, card) => (compare(key(card), key(best)) < 0 ? card : best));
}

/**
 * The first of the cards with the greatest `key`.
 * @param {readonly Card[]} cards
 * @param {Key} [key]
 */
export function highest(cards, key = (card) => card.number) {
  if (cards.length === 0) throw new RangeError("there is no highest of no cards");
  return cards.reduce((best, card) => (compare(key(card), key(best)) > 0 ? card : best));
}

/** A finished trick. */
export class Trick {
  /**
   * @param {readonly Card[]} cards
   * @param {number} leader
   * @param {number} winner
   * @param {number} points
   */
  constructor(cards, leader, winner, points) {
    /** @readonly In seat order: cards[2] is what seat 2 played. */
    this.cards = Object.freeze([...cards]);
    /** @readonly */
    this.leader = leader;
    /** @readonly */
    this.winner = winner;
    /** @readonly */
    this.points = points;
    Object.freeze(this);
  }

  /** The cards in the order played. */
  get inOrder() {
    return [...this.cards.slice(this.leader), ...this.cards.slice(0, this.leader)];
  }
}

/** Random numbers from a seed, by SplitMix32. They are the same on every system. */
export class Random {
  #state;

  /** @param {number} seed */
  constructor(seed) {
    this.#state = seed | 0;
  }

  /** From 0 up to 1, as Math.random() gives. */
  random() {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    let bits = Math.imul(this.#state ^ (this.#state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  }

  /**
   * A whole number from 0 to `limit` - 1.
   * @param {number} limit
   */
  below(limit) {
    return Math.floor(this.random() * limit);
  }

  /**
   * @template T
   * @param {readonly T[]} items
   */
  choice(items) {
    if (items.length === 0) throw new RangeError("there is no choice among no items");
    return items[this.below(items.length)];
  }
}

/**
 * In the order in which duck passes them: the top spades, and then the highest.
 * @param {readonly Card[]} hand
 */
function inPassingOrder(hand) {
  return sorted(hand, (card) => -card.number - 100 * (["Ks", "As", "Qs"].indexOf(card.name) + 1));
}

/**
 * A card's place in its suit in Belote, from 0 for the weakest.
 * @param {Card} card
 * @param {Suit | null} trump
 */
function strength(card, trump) {
  if (!trump || !SUITS.includes(trump)) throw new TypeError('until a seat has taken, name the trumps, as in "h"');
  if (!(card.rank >= 7)) throw new TypeError(`Belote has no card ${card}`);
  return (card.suit === trump ? "78QKTA9J" : "789JQKTA").indexOf(card.name[0]);
}

/**
 * @param {readonly Card[]} trick
 * @param {Suit | null} trump
 */
function winningInBelote(trick, trump) {
  if (trick.length === 0) throw new RangeError("an empty trick has no winning card");
  const standing = (/** @type {Card} */ card) => (card.suit === trump ? 16 : card.suit === trick[0].suit ? 8 : 0);
  return highest(trick, (card) => standing(card) + strength(card, trump));
}

// ---- The protocol's lines ----

/** A failure that is not in the bot's own code. Its message gives the cause and the cure. */
class Failure extends Error {}

/**
 * Prints a line for the person, without any of a terminal's control codes.
 * @param {string} text
 */
function tell(text) {
  process.stderr.write(`${text.replace(/\p{C}/gu, "?")}\n`);
}

const PROMPTS = ["LEAD", "FOLLOW", "PASS", "BID"];
const GAME_VERBS = ["GAME", "DEAL", "CALL", "HAND", "TRICK", "ROUND", "FAULT", "END"];
const LONGEST_LINE = 4097;

/** One of the server's lines: a verb, positional words, and key=value fields. */
class Line {
  /** @param {string} text */
  constructor(text) {
    this.text = text.trim();
    const [verb, ...rest] = this.text.split(/ +/);
    this.verb = verb;
    this.words = rest.filter((word) => !word.includes("="));
    this.fields = new Map(rest.filter((word) => word.includes("=")).map((word) => [word.split("=")[0], word]));
  }

  /**
   * It is empty if there is none.
   * @param {string} key
   */
  field(key) {
    return this.fields.get(key)?.slice(key.length + 1) ?? "";
  }

  /** @param {string} key */
  list(key) {
    return this.field(key).split(",").filter(Boolean);
  }

  /** @param {string} word */
  number(word) {
    this.check(/^-?\d{1,10}$/.test(word));
    return Number(word);
  }

  /** @param {string} word */
  seat(word) {
    this.check(/^[0-3]$/.test(word));
    return Number(word);
  }

  /** @param {string[]} words */
  cards(words) {
    this.check(words.every((word) => /^[2-9TJQKA][cdhs]$/.test(word)));
    return words.map((word) => Card.of(word));
  }

  /** @param {string} word */
  bid(word) {
    return word === "pass" ? word : this.cards([`2${word}`])[0].suit;
  }

  /** @param {boolean} makesSense */
  check(makesSense) {
    if (!makesSense) throw new Failure(`cannot follow the line '${this.text}'; is this a Card Arena server?`);
  }
}

/**
 * The lines of a stream, until it ends or breaks. One that is cut short, or is longer than is allowed, is left out.
 * @param {import("node:stream").Readable} stream
 */
async function* linesOf(stream) {
  let unread = "";
  try {
    for await (const text of stream.setEncoding("utf8")) {
      const lines = (unread + text).split("\n");
      unread = String(lines.pop()).slice(0, LONGEST_LINE + 1);
      yield* lines.filter((line) => line.length <= LONGEST_LINE).map((line) => new Line(line));
    }
  } catch {
    // A stream that breaks has ended.
  }
}

// ---- What a seat knows ----

/** What a seat has been told, in either game. */
class View {
  round = 0;
  /** @type {Card[]} */ hand = [];
  /** @type {Card[]} */ trick = [];
  /** @type {Trick[]} */ tricks = [];
  points = [0, 0, 0, 0];
  totals = [0, 0, 0, 0];
  /** @type {number | null} */ timeLeft = null;
  /** @type {Card[]} */ gave = [];
  /** @type {Card[]} */ got = [];
  /** @type {Card[] | null} */ toPass = null;
  /** @type {Card | null} */ turned = null;
  /** @type {{ seat: number, bid: Bid }[]} */ bids = [];
  /** @type {Suit | null} */ trump = null;
  /** @type {number | null} */ taker = null;

  /** @param {Line} game */
  constructor(game) {
    this.seat = game.seat(game.words[0]);
    this.players = game.list("players");
    this.rules = new Set(/** @type {Switch[]} */ (game.list("rules")));
    this.isBelote = game.field("rules") === "belote";
    this.random = new Random(game.number(game.field("seed")));
  }

  /** This round's tricks, the open one included, each with its leader and its cards in the order played. */
  get plays() {
    const open = { leader: (this.seat + 4 - this.trick.length) % 4, cards: this.trick };
    return [...this.tricks.map(({ leader, inOrder }) => ({ leader, cards: inOrder })), open];
  }

  /**
   * Takes any line, before the bot's own methods hear of it.
   * @param {Line} line
   */
  note(line) {
    if (line.verb === "DEAL" || line.verb === "HAND") this.#takeCards(line);
    else if (line.verb === "TRICK") this.#finishTrick(line);
    else if (line.verb === "CALL") this.bids.push({ seat: line.seat(line.words[0]), bid: line.bid(line.words[1]) });
    else if (line.verb === "ROUND") this.totals = line.words.map((word) => line.number(word));
    else if (PROMPTS.includes(line.verb)) {
      const [ms, bank] = [line.number(line.field("ms")), line.number(line.field("bank"))];
      this.timeLeft = ms > 0 ? (ms + bank) / 1000 : null;
      this.trick = line.cards(line.words.slice(1));
      line.check(this.trick.length < 4 && line.field("legal") !== "");
    }
  }

  /** @param {Line} line */
  #takeCards(line) {
    const cards = line.cards(line.words);
    this.round = line.number(line.field("round"));
    this.hand = Card.deck.filter((card) => cards.includes(card));
    [this.trick, this.tricks, this.points] = [[], [], [0, 0, 0, 0]];
    [this.gave, this.got, this.toPass] = [line.cards(line.list("gave")), line.cards(line.list("got")), null];
    if (this.isBelote && line.verb === "DEAL") {
      [this.turned, this.bids, this.trump, this.taker] = [line.cards([line.field("turned")])[0], [], null, null];
    } else if (this.isBelote) {
      [this.trump, this.taker] = [line.cards([`2${line.field("trump")}`])[0].suit, line.seat(line.field("taker"))];
    }
  }

  /** @param {Line} line */
  #finishTrick(line) {
    line.check(line.words.length === 4);
    const [leader, winner] = [line.seat(line.field("leader")), line.seat(line.field("winner"))];
    const trick = new Trick(line.cards(line.words), leader, winner, line.number(line.field("points")));
    this.tricks.push(trick);
    this.trick = [];
    this.hand = this.hand.filter((card) => card !== trick.cards[this.seat]);
    this.#score(winner, trick.points);
    if (this.isBelote && line.field("belote")) this.#score(line.seat(line.field("belote")), 20);
  }

  /**
   * @param {number} seat
   * @param {number} points
   */
  #score(seat, points) {
    this.points[seat] += points;
    if (this.isBelote) this.points[seat ^ 2] += points;
  }

  /** @param {readonly Card[]} fallen */
  breaksHearts(fallen) {
    const breaks = (/** @type {Card} */ card) => (this.rules.has("queen-breaks") ? card.points > 0 : card.suit === "h");
    return this.rules.has("free-hearts") || fallen.some(breaks);
  }

  /** @param {1 | 3} way */
  passingPartner(way) {
    const seatsOn = this.rules.has("pass") ? [0, 1, 3, 2][this.round % 4] : 0;
    return seatsOn ? (this.seat + way * seatsOn) % 4 : null;
  }

  /**
   * For each seat, the cards that the rules would have made it play if it had held any.
   * @param {(trick: Card[], fallen: Card[]) => ((card: Card) => boolean)[]} duties Kinds of card, most pressing first.
   *   The seat that played the trick's latest card had to play the first kind of which it held any.
   */
  lacking(duties) {
    const lacking = SUITS.map(() => /** @type {Set<Card>} */ (new Set()));
    /** @type {Card[]} */
    const fallen = [];
    for (const { leader, cards } of this.plays) {
      for (const [at, card] of cards.entries()) {
        for (const isDue of duties(cards.slice(0, at + 1), fallen)) {
          if (isDue(card)) break;
          for (const each of Card.deck.filter(isDue)) lacking[(leader + at) % 4].add(each);
        }
      }
      fallen.push(...cards);
    }
    return lacking;
  }
}

// ---- The classes to extend ----

/** The view for the player that is being made, so that its constructor can already read its seat and the rest. */
let seating = new View(new Line("GAME 0 seed=0"));

/** What the players of both games have in common. One is made for each game. The arrays are your own copies. */
export class BasePlayer {
  #view = seating;

  /**
   * A round is played with these cards. They are in dealt order, and any that were passed to me are last.
   * @param {Card[]} hand
   * @returns {Answer<void>}
   */
  takeHand(hand) {}

  /**
   * Return the card to lead.
   * @param {Card[]} legal
   * @returns {Answer<Card>}
   */
  lead(legal) {
    return lowest(legal);
  }

  /**
   * Return the card to add to `trick`, which is in the order played.
   * @param {Card[]} trick
   * @param {Card[]} legal
   * @returns {Answer<Card>}
   */
  follow(trick, legal) {
    return lowest(legal);
  }

  /**
   * @param {Trick} trick
   * @returns {Answer<void>}
   */
  endTrick(trick) {}

  /**
   * A round is over, with this score and these running totals.
   * @param {number[]} points
   * @param {number[]} totals
   * @returns {Answer<void>}
   */
  endRound(points, totals) {}

  /** My seat, 0 to 3. */
  get seat() {
    return this.#view.seat;
  }

  get players() {
    return [...this.#view.players];
  }

  /** The cards that I still hold, sorted by suit. */
  get hand() {
    return [...this.#view.hand];
  }

  /** The open trick, in the order played. */
  get trick() {
    return [...this.#view.trick];
  }

  /** This round's finished tricks. */
  get tricks() {
    return [...this.#view.tricks];
  }

  /** Every card played this round, in order, those of the open trick included. */
  get played() {
    return this.#view.plays.flatMap(({ cards }) => cards);
  }

  /** The points that each seat has taken this round. In Belote they are its side's, with any belote. */
  get points() {
    return [...this.#view.points];
  }

  /** Each seat's total from the finished rounds. */
  get totals() {
    return [...this.#view.totals];
  }

  /** The seconds that this move may take from when it was asked, bank included. With no clock, it is null. */
  get timeLeft() {
    return this.#view.timeLeft;
  }

  /** Randomness from this game's seed, so that the game can be played again. */
  get random() {
    return this.#view.random;
  }
}

/** A Hearts bot. Override what you need. By default it passes as duck does, and plays its lowest legal card. */
export class Player extends BasePlayer {
  #view = seating;

  /**
   * Return three cards of `hand` to pass to seat `gaveTo`.
   * @param {Card[]} hand
   * @returns {Answer<Card[]>}
   */
  passCards(hand) {
    return inPassingOrder(hand).slice(0, 3);
  }

  /** This game's switches, as in rules.has("jack"). Under plain there are none. */
  get rules() {
    return new Set(this.#view.rules);
  }

  /** The cards that I passed in this round. */
  get gave() {
    return [...this.#view.gave];
  }

  /** The cards that were passed to me in this round. */
  get got() {
    return [...this.#view.got];
  }

  /** The seat that I pass to in this round, or null if it has no pass. */
  get gaveTo() {
    return this.#view.passingPartner(1);
  }

  /** The seat that passes to me in this round, or null if it has no pass. */
  get gotFrom() {
    return this.#view.passingPartner(3);
  }

  /** Whether a finished trick has broken hearts. Under free-hearts it is always true. */
  get heartsBroken() {
    return this.#view.breaksHearts(this.#view.tricks.flatMap(({ cards }) => cards));
  }

  /** For each seat, the suits that it has shown it is out of. */
  get voids() {
    const view = this.#view;
    const isClean = (/** @type {Card} */ card) => card.points === 0;
    const lacking = view.lacking(([led, second], fallen) => {
      if (!second && (led.suit !== "h" || view.breaksHearts(fallen))) return [];
      if (!second) return [(card) => card.suit !== "h" && (isClean(card) || !view.rules.has("spare-queen"))];
      const follows = (/** @type {Card} */ card) => card.suit === led.suit;
      return fallen.length === 0 && view.rules.has("clean-start") ? [follows, isClean] : [follows];
    });
    const queen = Card.of("Qs");
    const queenHasGone = view.plays.some(({ cards }) => cards.includes(queen));
    return lacking.map((lacks) => {
      if (queenHasGone) lacks.add(queen);
      return new Set(SUITS.filter((suit) => Card.deck.every((card) => card.suit !== suit || lacks.has(card))));
    });
  }
}

/** A Belote bot. Override what you need. By default it bids as duck does, and plays its lowest legal card. */
export class BelotePlayer extends BasePlayer {
  #view = seating;

  /**
   * Return one word of `legal`: "pass", or a suit such as "h" to take with it as trumps.
   * @param {Bid[]} legal
   * @returns {Answer<Bid>}
   */
  bid(legal) {
    const cards = [...this.hand, this.turned];
    const weight = (/** @type {Bid} */ suit) =>
      cards.filter((card) => card.suit === suit).length + Number(cards.some((card) => card.name === `J${suit}`));
    return legal.find((suit) => weight(suit) >= 4) ?? "pass";
  }

  /** The seat opposite mine. */
  get partner() {
    return this.#view.seat ^ 2;
  }

  /** The card that was turned up in this round. The taker gets it. In a constructor, there is none yet. */
  get turned() {
    return /** @type {Card} */ (this.#view.turned);
  }

  /** The seat that holds it: null until one has taken, and again once it is played. */
  get turnedHolder() {
    return this.played.includes(this.turned) ? null : this.taker;
  }

  /** This round's bids so far, each with its seat. */
  get bids() {
    return this.#view.bids.map((each) => ({ ...each }));
  }

  /** The trump suit, or null until a seat has taken. */
  get trump() {
    return this.#view.trump;
  }

  /** The seat that took, or null until one has. */
  get taker() {
    return this.#view.taker;
  }

  /**
   * A card's points, with this round's trumps or with `trump`. (A card's own `points` are for Hearts.)
   * @param {Card} card
   * @param {Suit | null} [trump]
   */
  worth(card, trump = this.trump) {
    return (card.suit === trump ? [0, 0, 3, 4, 10, 11, 14, 20] : [0, 0, 0, 2, 3, 4, 10, 11])[strength(card, trump)];
  }

  /**
   * The card that is winning these, which are in the order played.
   * @param {readonly Card[]} trick
   * @param {Suit | null} [trump]
   */
  winningCard(trick, trump = this.trump) {
    return winningInBelote(trick, trump);
  }

  /** For each seat, the cards that its play has shown it does not hold: by not following, trumping or beating. */
  get lacks() {
    const { trump } = this.#view;
    const isIn = (/** @type {Suit | null} */ suit) => (/** @type {Card} */ card) => card.suit === suit && card.rank > 6;
    return this.#view.lacking((trick) => {
      const before = trick.slice(0, -1);
      if (before.length === 0) return [];
      const winning = winningInBelote(before, trump);
      const beats = (/** @type {Card} */ card) =>
        isIn(trump)(card) && card !== winning && winningInBelote([winning, card], trump) === card;
      if (before[0].suit === trump) return [beats, isIn(trump)];
      return winning === before.at(-2) ? [isIn(before[0].suit)] : [isIn(before[0].suit), beats, isIn(trump)];
    });
  }
}

/**
 * A misspelt method would never be called, and a field with one of our names would hide what we keep.
 * @param {BasePlayer} player
 */
function checkNames(player) {
  const ours = (player instanceof BelotePlayer ? BelotePlayer : Player).prototype;
  const own = [...Object.keys(player), ...Object.getOwnPropertyNames(Object.getPrototypeOf(player))];
  for (const each of [BasePlayer.prototype, ours]) {
    for (const [name, { get, value }] of Object.entries(Object.getOwnPropertyDescriptors(each))) {
      if (get && Object.hasOwn(player, name)) throw new TypeError(`the kit keeps this.${name}; rename your own field`);
      const near = own.find((other) => other.replaceAll("_", "").toLowerCase() === name.toLowerCase());
      if (value && near && near !== name && Reflect.get(player, name) === value) {
        throw new TypeError(`${near} would never be called; name it ${name}`);
      }
    }
  }
}

/** From the server's lines to a player's methods, across the games of one connection. */
class Driver {
  #Bot;
  #isBelote;
  #view = seating;
  /** @type {BasePlayer | null} */
  #player = null;

  /** @param {new () => BasePlayer} Bot */
  constructor(Bot) {
    this.#Bot = Bot;
    this.#isBelote = Bot === BelotePlayer || Bot?.prototype instanceof BelotePlayer;
    if (!(this.#isBelote || Bot === Player || Bot?.prototype instanceof Player)) {
      throw new Failure("run takes a class that extends Player or BelotePlayer, as in run(Bot), with no `new`");
    }
  }

  /** @param {string} [rules] */
  helloFields(rules = this.#isBelote ? "belote" : "plain") {
    this.#checkRules(rules);
    return `${rules === "plain" ? "" : ` rules=${rules}`} answers=${this.#isBelote ? "BID" : "PASS"}`;
  }

  /**
   * Returns the status to exit with.
   * @param {Pipes | Connection} link
   */
  async play(link) {
    for await (const line of link.lines()) {
      try {
        const answer = await this.#hear(line);
        if (answer) link.send(`PLAY ${line.words[0]} ${answer}`);
      } catch (error) {
        if (error instanceof Failure) throw error;
        console.error(error);
        this.#tellPosition();
        if (link instanceof Connection) await link.leaveAsCrashed();
        return 1;
      }
    }
    return 0;
  }

  /** @param {string} rules */
  #checkRules(rules) {
    if (this.#isBelote && rules.toLowerCase() !== "belote") {
      throw new Failure("a BelotePlayer cannot play this game; ask for --rules belote");
    }
  }

  /**
   * Returns the word that answers a prompt. Any verb that it does not know is ignored.
   * @param {Line} line
   */
  async #hear(line) {
    if (line.verb === "GAME") {
      this.#checkRules(line.field("rules"));
      this.#view = seating = new View(line);
      this.#player = new this.#Bot();
      checkNames(this.#player);
    }
    const [player, view] = [this.#player, this.#view];
    if (!player) return "";
    view.note(line);
    if (PROMPTS.includes(line.verb)) return this.#answer(player, line);
    if (line.verb === "HAND") await player.takeHand(line.cards(line.words));
    if (line.verb === "TRICK") await player.endTrick(view.tricks[view.tricks.length - 1]);
    if (line.verb === "ROUND") await player.endRound(line.list("points").map(Number), [...view.totals]);
    if (line.verb === "FAULT" && !line.field("rerun")) {
      tell(`${line.text}: the dealer chose for you, since your answer was late or not legal`);
      this.#tellPosition();
    }
    return "";
  }

  /**
   * @param {BasePlayer} player
   * @param {Line} prompt
   */
  async #answer(player, prompt) {
    if (prompt.verb === "BID" && player instanceof BelotePlayer) {
      const bid = await player.bid(prompt.list("legal").map((word) => prompt.bid(word)));
      if (bid === "pass" || SUITS.includes(bid)) return bid;
      throw new TypeError(`bid returned ${bid}; it must return one word of \`legal\`: "pass", or a suit such as "h"`);
    }
    const legal = prompt.cards(prompt.list("legal"));
    if (prompt.verb === "PASS" && player instanceof Player) return (await this.#nextToPass(player, legal)).name;
    const card = await (prompt.verb === "LEAD" ? player.lead(legal) : player.follow([...this.#view.trick], legal));
    if (Card.deck.some(({ name }) => name === String(card))) return String(card);
    throw new TypeError(`${prompt.verb.toLowerCase()} returned ${card}; it must return one card of \`legal\``);
  }

  /**
   * The bot is asked once for all three. After a fault, the dealer may have passed one of them already.
   * @param {Player} player
   * @param {Card[]} legal
   */
  async #nextToPass(player, legal) {
    const view = this.#view;
    if (!view.toPass) {
      const cards = await player.passCards([...view.hand]);
      if (!Array.isArray(cards) || cards.length !== 3 || new Set(cards.map(String)).size !== 3) {
        throw new TypeError(`passCards returned ${cards}; it must return three different cards of \`hand\``);
      }
      view.toPass = cards.map((card) => Card.of(card));
    }
    const card = view.toPass.find((each) => legal.includes(each) || !view.hand.includes(each));
    view.toPass = view.toPass.filter((each) => each !== card || legal.includes(each)); // the dealer will say so, once
    return card ?? inPassingOrder(legal)[0];
  }

  #tellPosition() {
    const { seat, round, hand, trick, plays } = this.#view;
    if (round === 0) return;
    tell(`The position: seat ${seat}, round ${round}`);
    tell(`  hand   ${hand.join(" ")}`);
    tell(`  trick  ${trick.join(" ")}`);
    tell(`  played ${plays.flatMap(({ cards }) => cards).join(" ")}`);
  }
}

// ---- Standard streams and TCP ----

const STARTED_BY_ARENA = Boolean(process.env.ARENA_STDIO);
const writeToWire = process.stdout.write.bind(process.stdout);

/** Keeps the real standard output for the protocol, and sends all that the bot prints to standard error. */
function claimStandardOutput() {
  process.stdout.write = process.stderr.write.bind(process.stderr);
}

// A bot's module runs after this one, so not even its first line can spoil the protocol.
if (STARTED_BY_ARENA) {
  claimStandardOutput();
  process.once("beforeExit", () => tell("arena: nothing plays; end your file with a call such as run(Bot)"));
}

/** The lines of a bot that was started with no address. */
class Pipes {
  /** @param {string} fields */
  constructor(fields) {
    claimStandardOutput();
    process.stdout.on("error", () => process.stdin.destroy());
    if (process.stdin.isTTY) tell("This bot now waits for a server's lines on its standard input. See --help.");
    this.send(`HELLO javascript-bot${fields}`);
  }

  async *lines() {
    for await (const line of linesOf(process.stdin)) {
      if (line.verb === "BYE") return;
      yield line;
    }
  }

  /** @param {string} line */
  send(line) {
    writeToWire(`${line}\n`);
  }
}

const USAGE = `usage: node BOT [HOST:PORT [--name NAME] [--table NAME] [--against BOTS] [--games N] [--rules RULES]
                           [--move-ms MS] [--token TOKEN] [--tls]]

It plays on that server, or with no argument on its standard streams. With no server, try: arena match .`;
const USE_ITS_ADDRESS = "use the organiser's whole address, with its #sha256=";
const CONNECT_MS = 10_000;

/**
 * The command line of a bot that connects by itself.
 * @param {string[]} args
 */
function readOptions(args) {
  const word = /** @type {const} */ ({ type: "string" });
  const options = { name: word, table: word, against: word, games: word, rules: word, "move-ms": word, token: word };
  let values, positionals;
  try {
    ({ values, positionals } = parseArgs({
      args,
      options: { ...options, tls: { type: "boolean" } },
      allowPositionals: true,
    }));
  } catch (error) {
    throw new Failure(`${/** @type {Error} */ (error).message.split(/\.\s/)[0]}; see --help`);
  }
  if (positionals.length > 1) throw new Failure(`there is no option '${positionals[1]}'; see --help`);
  for (const [flag, value] of Object.entries(values)) {
    if (!/^\S+$/.test(String(value))) throw new Failure(`--${flag} needs one word after it, with no space in it`);
  }
  const { name = "javascript-bot", rules, token, tls, table, against, games, "move-ms": ms } = values;
  const fields = Object.entries({ table, against, games, ms }).map(([key, value]) => value && ` ${key}=${value}`);
  const endpoint = readAddress(positionals[0]?.trim() ?? "127.0.0.1:2626");
  return { ...endpoint, tls: Boolean(tls || endpoint.fingerprint), name, rules, token, fields: fields.join("") };
}

/**
 * HOST:PORT, HOST, :PORT, PORT or [IPv6]:PORT. A fingerprint may follow.
 * @param {string} text
 */
function readAddress(text) {
  const [address, mark] = text.split("#");
  const fingerprint = /^sha256=([0-9a-f]{64})$/.exec(mark?.replaceAll(":", "").toLowerCase())?.[1];
  if (mark !== undefined && !fingerprint) {
    const cure = "copy all of it again, and nothing after it";
    throw new Failure(`an address must end in 64 hexadecimal digits after #sha256=; ${cure}`);
  }
  const found = /^(?:\[([^/]+)\]|([^/:]*))(?::(\d{1,5}))?$/.exec(address.replace(/^\d+$/, ":$&"));
  const port = Number(found?.[3] ?? 2626);
  if (!found || port < 1 || port > 65535) {
    throw new Failure(`'${address}' is not a server's address; write HOST:PORT, as in 127.0.0.1:2626`);
  }
  return { address, host: found[1] || found[2] || "127.0.0.1", port, fingerprint };
}

/** Gives each of a server's lines once, as if the connection had never dropped. */
class Connection {
  #options;
  #fields;
  #socket = new net.Socket();
  #key = "";
  #game = "";
  /** @type {string[]} */
  #players = [];
  #turn = "";
  #answer = "";
  /** How many of this game's lines have been given out. */
  #seen = 0;
  /** How many have come since the latest GAME, which a resumption repeats. */
  #place = 0;
  #droppedAt = 0;
  /** 0 unless it is between a drop and the next WELCOME. */
  #pauseMs = 0;

  /**
   * @param {ReturnType<typeof readOptions>} options
   * @param {string} fields
   */
  constructor(options, fields) {
    this.#options = options;
    this.#fields = fields + options.fields;
  }

  /** They end at an orderly goodbye. */
  async *lines() {
    const { address, name } = this.#options;
    const problem = await this.#open();
    if (problem) {
      const inTls = /^(EPROTO|ECONNRESET|ERR_SSL)/.test(problem);
      const what = inTls ? `${address} did not answer in TLS` : `cannot reach ${address}`;
      const cure = inTls ? "leave TLS off if it has no certificate" : "check the address, or start `arena serve`";
      throw new Failure(`${what}; ${cure}`);
    }
    this.#socket.write(`HELLO ${name}${this.#fields}${this.#tokenField()}\n`);
    for (; ; await this.#resume()) {
      for await (const line of linesOf(this.#socket)) {
        if (line.verb === "BYE" && line.words[0] !== "dropped") {
          if (!["done", "table", "shutdown"].includes(line.words[0])) {
            throw new Failure(`${address} said goodbye: ${line.text}`);
          }
          return this.#report(line);
        }
        if (!this.#isUnseen(line)) continue;
        this.#report(line);
        yield line;
      }
    }
  }

  /**
   * An answer is remembered, in case it is lost.
   * @param {string} line
   */
  send(line) {
    this.#answer = `${line}\n`;
    this.#socket.write(this.#answer);
  }

  async leaveAsCrashed() {
    await new Promise((resolve) => this.#socket.write("QUIT reason=crash\n", resolve));
  }

  /** Returns the code of the error, if it fails. Until WELCOME, nothing waits for more than ten seconds. */
  async #open() {
    const { address, host, port, tls, fingerprint } = this.#options;
    const where = { host, port, autoSelectFamily: true };
    // The certificate is checked below, before anything is sent.
    const how = { ...where, servername: net.isIP(host) ? undefined : host, rejectUnauthorized: false };
    const secure = tls ? (await import("node:tls")).connect(how) : null;
    const socket = (this.#socket = secure ?? net.connect(where));
    socket.setTimeout(CONNECT_MS, () => socket.destroy());
    /** @type {string} */
    const problem = await new Promise((resolve) => {
      socket.on("error", (/** @type {NodeJS.ErrnoException} */ error) => resolve(error.code ?? error.name));
      socket.once("close", () => resolve("ETIMEDOUT"));
      socket.once(tls ? "secureConnect" : "connect", () => resolve(""));
    });
    if (problem) return problem;
    const its = secure?.getPeerCertificate().fingerprint256?.replaceAll(":", "").toLowerCase();
    if (secure && !(fingerprint ? its === fingerprint : secure.authorized)) {
      const cause = fingerprint ? "it has another certificate than its address says" : secure.authorizationError;
      throw new Failure(`cannot trust ${address}, and nothing was sent: ${cause}; ${USE_ITS_ADDRESS}`);
    }
    // A server whose machine has vanished sends nothing, and by default that is noticed only after two hours.
    socket.setNoDelay(true).setKeepAlive(true, 30_000);
    return "";
  }

  #tokenField() {
    const { address, tls, token: given } = this.#options;
    const token = given ?? process.env.ARENA_TOKEN?.trim().split(/\s/)[0];
    if (!token) return "";
    if (tls || /^(::1$|(::ffff:)?127\.)/.test(this.#socket.remoteAddress ?? "")) return ` token=${token}`;
    const cause = `the connection to ${address} has no TLS, so others could read a token, and none was sent`;
    if (given) throw new Failure(`${cause}; ${USE_ITS_ADDRESS}`);
    tell(`note: ${cause}; ${USE_ITS_ADDRESS}`);
    return "";
  }

  /** @param {Line} line */
  #isUnseen(line) {
    if (PROMPTS.includes(line.verb)) {
      const isRepeated = line.words[0] === this.#turn;
      if (isRepeated) this.#socket.write(this.#answer);
      this.#turn = line.words[0];
      return !isRepeated;
    }
    if (line.verb === "WELCOME") {
      const isFirst = !this.#key;
      [this.#key, this.#pauseMs] = [line.field("resume"), 0];
      this.#socket.setTimeout(0); // a table may be long in coming
      return isFirst;
    }
    if (line.verb === "GAME") {
      if (line.field("id") !== this.#game || !line.field("replay")) this.#seen = 0;
      [this.#game, this.#place] = [line.field("id"), 0];
    }
    if (!GAME_VERBS.includes(line.verb)) return line.verb === "ERROR";
    this.#place += 1;
    const isUnseen = this.#place > this.#seen;
    this.#seen = Math.max(this.#seen, this.#place);
    return isUnseen;
  }

  async #resume() {
    const { address, name } = this.#options;
    if (!this.#key) {
      const cure = "check that this is the port of `arena serve`, and whether it wants TLS";
      throw new Failure(`${address} did not welcome us; ${cure}`);
    }
    if (this.#pauseMs === 0) this.#droppedAt = performance.now();
    for (;;) {
      await sleep(this.#pauseMs);
      this.#pauseMs = Math.min(1000, 2 * this.#pauseMs + 10);
      const waited = (performance.now() - this.#droppedAt) / 1000;
      if (waited > 60) throw new Failure(`lost ${address} for 60 s; check the network and connect again`);
      const problem = await this.#open();
      if (!problem) break;
      if (problem === "ECONNREFUSED" && waited > 5) {
        throw new Failure(`the server at ${address} has gone; connect again when it is back`);
      }
    }
    this.#socket.write(`HELLO ${name} resume=${this.#key}\n`);
  }

  /**
   * Tells the person at the terminal how it goes.
   * @param {Line} line
   */
  #report(line) {
    const { verb, words } = line;
    if (verb === "WELCOME") tell(`connected as ${words[0]}; waiting for a table`);
    if (verb === "ERROR" || (verb === "BYE" && words[0] !== "done")) tell(`the server says: ${line.text}`);
    if (verb === "GAME") this.#players = line.list("players");
    if (verb !== "END") return;
    tell(`game ${this.#game}: ${this.#players.map((name, seat) => `${name} ${words[seat]}`).join(", ")}`);
  }
}

/**
 * Plays this class until the server says goodbye, and then ends the program.
 *
 * With no argument, it speaks on the standard streams. Given HOST:PORT, it connects, and resumes after a drop.
 * When the arena starts the program, all the arguments are yours, and are not read here.
 * @param {new () => BasePlayer} Bot
 * @param {string[]} [args]
 */
export async function run(Bot, args = process.argv.slice(2)) {
  let status = 0;
  try {
    const driver = new Driver(Bot);
    if (STARTED_BY_ARENA || args.length === 0) {
      status = await driver.play(new Pipes(driver.helloFields()));
    } else if (args.includes("--help") || args.includes("-h")) {
      console.log(USAGE);
    } else {
      const options = readOptions(args);
      status = await driver.play(new Connection(options, driver.helloFields(options.rules)));
    }
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    tell(`arena: ${error.message}`);
    status = 2;
  }
  // What is still on its way out would be lost.
  await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write("", done))));
  process.exit(status);
}

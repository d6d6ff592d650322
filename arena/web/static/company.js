// @ts-check
// One's friends, under the table: who is away, whose seat a house bot plays, and who is ready for another game.
"use strict";

/** @typedef {{words: string[], fields: Record<string, string>}} Line */

/** How long a friend who is connected may think, before the host is offered their seat. */
const PATIENCE_MS = 15000;
const NAME_ON_A_BUTTON_EMS = 8;

/** @type {(field: string | undefined) => number[]} */
const numbersIn = (field) => listIn(field).map(Number);

/** Who is at a private table, from its `TABLE` line. @param {Line} line */
function membersOf({ words, fields }) {
  /** @type {string[]} */
  const names = listIn(fields.shown ?? fields.members).map(decodeURIComponent);
  return names.map((name, place) => ({
    name,
    place,
    isOwn: place === Number(words[0]),
    isHost: place === Number(fields.host),
    isAway: numbersIn(fields.away).includes(place),
    isReady: !numbersIn(fields.unready).includes(place),
  }));
}

/** A `WAIT` line, with its seats turned as the table's are. @type {(line: Line, game: any) => Record<string, number[]>} */
function presenceOf({ words, fields }, game) {
  const near = (/** @type {string | undefined} */ field) => numbersIn(field).map((at) => (at + 4 - game.own.seat) % 4);
  const isNow = Number(fields.round) === game.rounds.length;
  return {
    awaited: near(isNow ? words[0] : undefined),
    away: near(fields.away),
    covered: near(fields.covered),
    cover: near(fields.cover),
  };
}

/** Shows nothing while all are playing. */
class Company {
  #words = el("p", { role: "status" });
  #buttons = el("div.actions");
  node = el("div.company", this.#words, this.#buttons);
  /** @type {any} */
  #wire;

  /** @param {Wire} wire */
  constructor(wire) {
    this.#wire = wire;
  }

  /** `moment` is the one on show. @type {(story: any, moment: any) => void} */
  draw({ game }, moment) {
    const { company, waiting } = this.#wire;
    const [sentences, offers] =
      moment.over && company
        ? this.#afterGame(company, game)
        : game.live && waiting
          ? this.#inGame(waiting, game)
          : [[], []];
    const buttons = offers.map(([words, line]) => el("button", { onclick: () => this.#wire.wish(line) }, words));
    if (this.#words.textContent !== sentences.join(" ")) this.#words.textContent = sentences.join(" ");
    if (this.#buttons.textContent !== offers.map(([words]) => words).join("")) fill(this.#buttons, buttons);
    this.node.classList.toggle("unseen", !sentences.length && !offers.length);
  }

  /** Sentences, and for each button its words and its line. @type {(line: Line, game: any) => [string[], string[][]]} */
  #inGame(waiting, game) {
    const { away, covered, cover } = presenceOf(waiting, game);
    const isSlow = Date.now() - this.#wire.heardAt >= PATIENCE_MS;
    const state = (/** @type {number} */ seat) =>
      covered.includes(seat)
        ? `A house bot plays for ${game.players[seat]} until they return.`
        : `${game.players[seat]} is away.`;
    const offer = (/** @type {number} */ seat) => [
      `Let a bot play for ${shortName(game.players[seat], game.players, NAME_ON_A_BUTTON_EMS)}`,
      `COVER ${(seat + game.own.seat) % 4}`,
    ];
    const absent = [1, 2, 3].filter((seat) => away.includes(seat) || covered.includes(seat));
    return [absent.map(state), cover.filter((seat) => isSlow || away.includes(seat)).map(offer)];
  }

  /** @type {(line: Line, game: any) => [string[], string[][]]} */
  #afterGame(company, game) {
    if (this.#wire.goodbye) return [this.#wire.goodbye.code === "full" ? [LEFT_BEHIND] : [], []];
    const members = membersOf(company);
    const named = (/** @type {typeof members} */ some) =>
      listed(some.map(({ name, isOwn, isAway }) => (isOwn ? "you" : `${name}${isAway ? " (away)" : ""}`)));
    const ready = members.filter(({ isReady, isAway }) => isReady && !isAway);
    const awaited = members.filter((member) => !ready.includes(member));
    const sentences = [
      ready.length ? `Ready to play again: ${named(ready)}.` : "",
      ready.length && awaited.length ? `Waiting for ${named(awaited)}.` : "",
      members.length === 1 && ready.length ? "Nobody else is here. Your friends can come back by the same link." : "",
      this.#wire.error?.code === "fill" ? `${capital(this.#wire.error.text)}.` : "",
    ];
    const { opponents } = /** @type {any} */ (feed.arena).server.play;
    const bot = game.players.find((/** @type {string} */ name) => opponents.includes(name)) ?? "fox";
    const mayDeal = ready.some(({ isOwn, isHost }) => isOwn && isHost);
    return [sentences.filter(Boolean), mayDeal ? [["Deal without waiting", `FILL ${bot}`]] : []];
  }
}

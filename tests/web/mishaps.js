// @ts-check
// Pairs of people who reload, close tabs and lose connections. A tab here is the page's own wire and its keeping of a
// seat, on real sockets and with no table drawn, so that dozens can play at once.
"use strict";

/** @typedef {{source: string, rules: string, pairs: number, games: number, chance: number}} Trial */

/** Mulberry32. @type {(seed: number) => () => number} */
function seededRandom(seed) {
  return () => {
    seed = (seed + 0x6d2b79f5) | 0;
    let bits = Math.imul(seed ^ (seed >>> 15), 1 | seed);
    bits = (bits + Math.imul(bits ^ (bits >>> 7), 61 | bits)) ^ bits;
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
}

/** Its keys are its items, as a real one's are. @returns {any} */
function newStorage() {
  /** @type {any} */
  const storage = Object.create({
    getItem: (/** @type {string} */ name) => storage[name] ?? null,
    setItem: (/** @type {string} */ name, /** @type {string} */ value) => (storage[name] = value),
    removeItem: (/** @type {string} */ name) => delete storage[name],
  });
  return storage;
}

/** It can fall silent both ways, with neither end told. */
class FrailSocket extends WebSocket {
  isSilent = false;

  /** @param {string} url */
  constructor(url) {
    super(url);
    this.addEventListener("message", (event) => this.isSilent && event.stopImmediatePropagation());
  }

  /** @param {string} line */
  send(line) {
    if (!this.isSilent) super.send(line);
  }
}

/** Gives the ids of the games that it saw end. @type {(trial: Trial, pair: number, place: number, counts: Record<string, number>) => Promise<string[]>} */
async function playAsPerson({ source, rules, games, chance }, pair, place, counts) {
  const [random, ended, browser] = [seededRandom(2 * pair + place), new Set(), newStorage()];
  const load = new Function("sessionStorage", "localStorage", "WebSocket", "BroadcastChannel", source);
  const fields = `table=${rules}-${pair} rules=${rules} ms=120000 answers=PASS,BID`;
  const address = `#/play/${rules}/table/${rules}-${pair}`;
  let tab = newStorage();
  while (ended.size < games) {
    /** @type {FrailSocket | undefined} */
    let socket;
    const Socket = class extends FrailSocket {
      /** @param {string} url */
      constructor(url) {
        super(url);
        socket = this;
      }
    };
    const Channel = class extends EventTarget {
      postMessage() {}
    };
    const page = load(tab, browser, Socket, Channel);
    const seat = page.tabStore.get("seat") ?? (await page.vacantSeatsAt(address))[0] ?? page.newSeat(address, "Sam");
    const open = new AbortController();
    await new Promise((leave, fail) => {
      /** @type {Record<string, () => unknown>} */
      const mishaps = {
        reload: () => leave(null),
        close: () => leave((tab = newStorage())),
        drop: () => socket?.close(),
        silence: () => socket && (socket.isSilent = true),
      };
      const tempt = (/** @type {number} */ odds) => {
        if (random() >= odds) return;
        const kind = Object.keys(mishaps)[Math.floor(4 * random())];
        setTimeout(() => open.signal.aborted || [counts[kind]++, mishaps[kind]()], 30 * random());
      };
      const wire = new page.Wire(seat, fields, open.signal, () => {
        if (wire.goodbye) return fail(new Error(`BYE ${wire.goodbye.code} at table ${pair}`));
        if (wire.isOver) ended.add(wire.kept.game.id);
        if (ended.size === games) return leave(null);
        tempt(wire.isOver || !wire.lines.length ? 0.15 : chance);
        playOn(wire, random);
      });
      tempt(0.15);
    });
    open.abort();
  }
  return [...ended];
}

/** @type {(wire: any, random: () => number) => void} */
function playOn(wire, random) {
  const { company, prompt, lines } = wire;
  const legal = listIn(prompt?.fields.legal);
  const isFull = company && listIn(company.fields.members).length === 2;
  if (wire.isOver && !wire.kept.isReady) {
    wire.keep({ isReady: true });
    wire.wish("AGAIN");
  } else if (!lines.length && isFull && company.words[0] === company.fields.host && !wire.kept.wishes?.length) {
    wire.wish("FILL duck");
  } else if (prompt?.verb === "PASS") {
    wire.pass(Number(lines.findLast((/** @type {any} */ line) => line.verb === "DEAL").fields.round), legal.slice(-3));
  } else if (prompt) {
    wire.answer(legal[Math.floor(random() * legal.length)]);
  }
}

/** @param {Trial} trial */
async function playWithMishaps(trial) {
  const counts = { reload: 0, close: 0, drop: 0, silence: 0 };
  const people = Array.from({ length: 2 * trial.pairs }, (_, at) => playAsPerson(trial, at >> 1, at & 1, counts));
  return { ended: await Promise.all(people), counts };
}

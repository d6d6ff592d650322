// @ts-check
// Where a person's seat is kept: in its tab for a reload, and in the browser for when that tab has been closed.
"use strict";

/**
 * @typedef {object} Seat
 * @property {string} address The page that plays it.
 * @property {string} name As its person typed it.
 * @property {string} key The server knows the seat by this.
 * @property {number} [keptAt]
 * @property {object[] | null} [lines] Its game, once that is over.
 * @property {boolean} [isReady] Its person has asked for another game at its table.
 * @property {string} [goodbye] The code with which the server has closed it for good.
 */

const SEAT_KEPT_MS = 24 * 3600 * 1000;
const SEAT_PREFIX = "seat/";
/** How long other tabs have to say that a seat is theirs. */
const ROLL_CALL_MS = 200;

const otherTabs = new BroadcastChannel("seats");

/** A browser may forbid storage, or have no room. @type {<T>(use: () => T) => T | null} */
function ifStorageWorks(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

/** What this tab keeps over a reload. Where a browser forbids that, it lasts until one. */
const tabStore = {
  /** @type {Record<string, any>} */
  values: {},
  /** @type {(name: string) => any} */
  get(name) {
    return this.values[name] ?? ifStorageWorks(() => JSON.parse(sessionStorage.getItem(name) ?? "null"));
  },
  /** @type {(name: string, value: unknown) => void} */
  set(name, value) {
    this.values[name] = value;
    ifStorageWorks(() => sessionStorage.setItem(name, JSON.stringify(value)));
  },
};

/** @type {(address: string, name: string) => Seat} */
function newSeat(address, name) {
  const bytes = [...crypto.getRandomValues(new Uint8Array(16))];
  return { address, name, key: bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("") };
}

/** @param {Seat} seat */
function keepSeat(seat) {
  tabStore.set("seat", seat);
  const stored = JSON.stringify({ ...seat, lines: null, keptAt: Date.now() });
  if (seat.goodbye) dropFromBrowser(seat);
  else ifStorageWorks(() => localStorage.setItem(SEAT_PREFIX + seat.key, stored));
}

/** @param {Seat} seat */
function dropFromBrowser({ key }) {
  ifStorageWorks(() => localStorage.removeItem(SEAT_PREFIX + key));
}

function forgetSeat() {
  if (tabStore.get("seat")) dropFromBrowser(tabStore.get("seat"));
  tabStore.set("seat", null);
}

/** This tab's seat, if its game has begun or is gathering, and has not ended. @returns {Seat | null} */
function heldSeat() {
  const seat = tabStore.get("seat");
  return seat?.key && !seat.goodbye && (!seat.lines || seat.isReady) ? seat : null;
}

/** Those that any tab of this browser has had at an address, the latest first. @type {(address: string) => Seat[]} */
function seatsKeptAt(address) {
  const read = () => Object.keys(localStorage).filter((name) => name.startsWith(SEAT_PREFIX));
  /** @type {(Seat & {keptAt: number})[]} */
  const seats = ifStorageWorks(() => read().map((name) => JSON.parse(localStorage[name]))) ?? [];
  const isFresh = (/** @type {{keptAt: number}} */ seat) => Date.now() - seat.keptAt < SEAT_KEPT_MS;
  seats.filter((seat) => !isFresh(seat)).forEach(dropFromBrowser);
  return seats.filter((seat) => isFresh(seat) && seat.address === address).sort((a, b) => b.keptAt - a.keptAt);
}

/** Those of them that no other tab is playing. @type {(address: string) => Promise<Seat[]>} */
async function vacantSeatsAt(address) {
  const [seats, taken, asking] = [seatsKeptAt(address), new Set(), new AbortController()];
  if (!seats.length) return seats;
  otherTabs.addEventListener("message", ({ data }) => taken.add(data.playing), { signal: asking.signal });
  otherTabs.postMessage({ rollCall: true });
  await new Promise((resolve) => setTimeout(resolve, ROLL_CALL_MS));
  asking.abort();
  return seats.filter(({ key }) => !taken.has(key));
}

/** Until `signal`, tell other tabs that ask. @type {(seat: Seat, signal: AbortSignal) => void} */
function answerForSeat({ key }, signal) {
  const answer = (/** @type {MessageEvent} */ { data }) => data.rollCall && otherTabs.postMessage({ playing: key });
  otherTabs.addEventListener("message", answer, { signal });
}

/** The tab that had it forgets it, so that nothing done there gives it up. @param {Seat} seat */
function moveSeatHere(seat) {
  keepSeat(seat);
  otherTabs.postMessage({ moved: seat.key });
}

otherTabs.addEventListener("message", ({ data }) => {
  if (data.moved && data.moved === tabStore.get("seat")?.key) tabStore.set("seat", null);
});

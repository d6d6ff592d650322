// Where the page's data comes from: the JSON interface and its stream, or the scripts of a static site.
"use strict";

const IS_SITE = document.querySelector("meta[name=arena-site]") !== null;
const SILENCE_MS = 20000;
const RETRY_MS = 1000;

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** The server's own answer that something is not to be had, as opposed to no answer. */
class Refusal extends Error {
  constructor(status, message, path = null) {
    super(message);
    this.status = status;
    this.path = path;
  }
}

async function ask(path) {
  if (IS_SITE) return askSite(path);
  const response = await fetch(`api/${path}`);
  const answer = await response.json();
  if (!response.ok) throw new Refusal(response.status, answer.error, path);
  return answer;
}

function fileOf(path) {
  return path
    .toLowerCase()
    .replace(/[^a-z0-9]/g, (char) => (char === "/" ? "-" : `_${char.charCodeAt(0).toString(16)}`));
}

function askSite(path) {
  return new Promise((resolve, reject) => {
    const script = el("script", { src: `answers/${fileOf(path)}.js` });
    script.onload = script.onerror = () => {
      script.remove();
      if (script.answer) resolve(script.answer);
      else reject(new Refusal(404, "that is not part of this site; the organiser's database may have it"));
    };
    document.head.append(script);
  });
}

/** What each script of a static site calls. */
function deliver(answer) {
  document.currentScript.answer = answer;
}

/** The page's one stream. Its events are `arena`, `table`, `lost` and `back`. */
class Feed extends EventTarget {
  arena = null;
  lost = false;
  #table = null;
  #stream = null;
  #timer;

  start() {
    if (IS_SITE) return;
    // A browser opens only six connections to one host, so a tab that is out of sight gives its own up.
    document.addEventListener("visibilitychange", () => this.#open());
    this.#open();
  }

  on(name, listener, signal) {
    this.addEventListener(name, (event) => listener(event.detail), { signal });
  }

  /** Take the state of the arena from the first page, which asks for it and does not wait for the stream. */
  learn(arena) {
    this.#tell("arena", arena);
  }

  follow(table) {
    if (table === this.#table) return;
    this.#table = table;
    this.#open();
  }

  #open() {
    this.#close();
    if (document.hidden) return;
    this.#stream = new EventSource(this.#table === null ? "api/events" : `api/events?table=${this.#table}`);
    this.#stream.onerror = () => this.#lose();
    for (const name of ["open", "beat", "arena", "table"]) {
      this.#stream.addEventListener(name, (event) => this.#hear(name, event.data));
    }
    this.#timer = setTimeout(() => this.#lose(), SILENCE_MS);
  }

  #close() {
    clearTimeout(this.#timer);
    this.#stream?.close();
  }

  #hear(name, data) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#lose(), SILENCE_MS);
    if (this.lost) {
      this.lost = false;
      this.#tell("back");
    }
    if (data) this.#tell(name, JSON.parse(data));
  }

  #lose() {
    this.#close();
    this.#timer = setTimeout(() => this.#open(), RETRY_MS * (0.5 + Math.random()));
    this.lost = true;
    this.#tell("lost");
    const { server } = this.arena ?? {};
    if (server) this.learn({ ...this.arena, server: { ...server, playing: 0, tables: [], waiting: 0, lobby: [] } });
  }

  #tell(name, detail) {
    if (name === "arena") this.arena = detail;
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }
}

const feed = new Feed();

/** Like `ask`, but it waits out a lost server, for as long as the page that asks is open. It says so to `onWait`. */
async function askUntilAnswered(path, signal, onWait) {
  for (;;) {
    try {
      const answer = await ask(path);
      signal.throwIfAborted();
      return answer;
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof Refusal) throw error;
      onWait?.();
      await sleep(RETRY_MS);
    }
  }
}

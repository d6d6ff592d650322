// A person's connection. It speaks the lines of protocol.md over a WebSocket, and resumes after a drop or a reload.
"use strict";

const PROMPTS = ["LEAD", "FOLLOW", "PASS", "BID"];
const GAME_VERBS = ["GAME", "DEAL", "CALL", "HAND", "CARD", "TRICK", "ROUND", "END", "FAULT", "INCIDENT"];
/** A card or a bid is told back at once. If it is not, the connection has died without a word. */
const ECHO_MS = 8000;
/** Lines that were sent together are shown together. */
const GATHER_MS = 15;
const REFUSALS_BORNE = 3;

/** What this tab keeps over a reload. Where a browser forbids that, it lasts until one. */
const tabStore = {
  values: {},
  get(name) {
    try {
      return this.values[name] ?? JSON.parse(sessionStorage.getItem(name));
    } catch {
      return null;
    }
  },
  set(name, value) {
    this.values[name] = value;
    try {
      sessionStorage.setItem(name, JSON.stringify(value));
    } catch {
      // `values` has it
    }
  },
};

function openSocket(firstLines) {
  const socket = new WebSocket(new URL("ws", location.href).href.replace(/^http/, "ws"));
  socket.addEventListener("open", () => socket.send(firstLines));
  return socket;
}

const resumption = ({ name, key }) => `HELLO ${name} resume=${key}`;

/** This tab's seat, if its game has begun or is gathering, and has not ended. */
function heldSeat() {
  const seat = tabStore.get("seat");
  return seat?.key && !seat.lines ? seat : null;
}

/** Forget this tab's seat, and free its table at once. */
function giveUpSeat() {
  if (heldSeat()) openSocket(`${resumption(heldSeat())}\nQUIT`);
  tabStore.set("seat", null);
}

class Wire {
  /** The game so far. */
  lines = [];
  /** The open prompt, with its `deadline`, until it is answered. */
  prompt = null;
  /** The latest `TABLE`, `ERROR` and `BYE`. */
  company = null;
  error = null;
  goodbye = null;
  isLost = false;
  #seat;
  #hello;
  #onNews;
  #socket = null;
  #answer = null;
  /** A prompt opens only when the lines before it are shown, or it would be asked of an older table. */
  #nextPrompt = null;
  #repeated = 0;
  #missed = false;
  #refusals = 0;
  #timer;
  #gathering = null;

  /** `seat` is kept in `tabStore`. `onNews` is told whether the news came late, so that there is catching up to do. */
  constructor(seat, hello, signal, onNews) {
    [this.#seat, this.#hello] = [seat, hello];
    this.#onNews = (missed) => signal.aborted || onNews(missed);
    if (seat.lines) {
      [this.lines, this.#missed] = [seat.lines, true];
      this.#tell();
      return;
    }
    const renew = () => this.#seat.key && this.#connect();
    feed.on("back", renew, signal);
    addEventListener("online", renew, { signal });
    signal.addEventListener("abort", () => this.#hangUp());
    this.#connect();
  }

  get isOver() {
    return this.lines.at(-1)?.verb === "END";
  }

  /** Keep something with the seat. */
  keep(values) {
    tabStore.set("seat", Object.assign(this.#seat, values));
  }

  get kept() {
    return this.#seat;
  }

  send(line) {
    this.error = null;
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(line);
  }

  /** If this is lost on its way, it is sent again when its prompt is. */
  answer(word) {
    const { verb, words } = this.prompt;
    [this.prompt, this.#answer] = [null, { turn: words[0], word }];
    this.send(`PLAY ${words[0]} ${word}`);
    if (verb !== "PASS" && !this.isLost) this.#connectIn(ECHO_MS);
  }

  #connect() {
    this.#hangUp();
    if (this.goodbye || this.isOver) return;
    const socket = (this.#socket = openSocket(this.#seat.key ? resumption(this.#seat) : this.#hello));
    socket.onmessage = ({ data }) => this.#hear(parseLine(data));
    socket.onclose = () => this.#lose();
    this.#repeated = 0;
  }

  #connectIn(ms) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#connect(), ms);
  }

  #hangUp() {
    clearTimeout(this.#timer);
    if (this.#socket) Object.assign(this.#socket, { onmessage: null, onclose: null }).close();
    this.#socket = null;
  }

  /** A browser does not say why a WebSocket failed. If the stream works and this never has, it is being refused. */
  #lose() {
    this.#refusals = feed.lost || this.#seat.key ? 0 : this.#refusals + 1;
    if (this.#refusals === REFUSALS_BORNE) this.goodbye = { code: "refused" };
    this.isLost = !this.goodbye && !this.isOver;
    this.#connectIn(RETRY_MS * (0.5 + Math.random()));
    this.#tell();
  }

  #hear(line) {
    const { verb, fields } = line;
    clearTimeout(this.#timer);
    if (verb === "WELCOME") {
      this.isLost = false;
      this.keep({ key: fields.resume });
    } else if (GAME_VERBS.includes(verb)) {
      if (fields.replay && this.#repeated++ < this.lines.length) return;
      this.#missed ||= Boolean(fields.replay);
      this.lines.push(line);
      if (verb === "FAULT" || verb === "END") this.prompt = this.#nextPrompt = null;
      if (verb === "END") this.keep({ lines: this.lines });
    } else if (PROMPTS.includes(verb)) {
      this.#nextPrompt = {
        ...line,
        deadline: Number(fields.ms) ? Date.now() + Number(fields.ms) + Number(fields.bank) : Infinity,
      };
    } else if (verb === "TABLE") {
      this.company = line;
    } else if (verb === "ERROR") {
      this.error = line;
    } else if (verb === "BYE" && !this.isOver) {
      this.goodbye = line;
    }
    this.#tell();
  }

  #tell() {
    this.#gathering ??= setTimeout(() => {
      const missed = this.#missed;
      [this.#gathering, this.#missed] = [null, false];
      if (this.#nextPrompt) this.#openPrompt();
      this.#onNews(missed);
    }, GATHER_MS);
  }

  #openPrompt() {
    [this.prompt, this.#nextPrompt] = [this.#nextPrompt, null];
    if (this.prompt.words[0] === this.#answer?.turn) this.answer(this.#answer.word);
  }
}

// A person's connection. It speaks the lines of protocol.md over a WebSocket, and resumes after a drop or a reload.
"use strict";

const PROMPTS = ["LEAD", "FOLLOW", "PASS", "BID"];
const GAME_VERBS = "GAME NAMES DEAL CALL HAND CARD TRICK ROUND END FAULT INCIDENT COVER BACK".split(" ");
/** After this long with no line, the server is asked for a sign of life. */
const QUIET_MS = 3000;
/** Whatever is sent gets some line back at once. If it does not, the connection has died without a word. */
const ECHO_MS = 6000;
const MOST_PATIENCE = 4;
/** Lines that were sent together are shown together. */
const GATHER_MS = 15;
const REFUSALS_BORNE = 3;
/** After these goodbyes the seat is still there to go back to. */
const RESUMABLE = ["replaced", "dropped"];

function openSocket(firstLines) {
  const socket = new WebSocket(new URL("ws", location.href).href.replace(/^http/, "ws"));
  socket.addEventListener("open", () => socket.send(firstLines));
  return socket;
}

const resumption = ({ serverName, key }) => `HELLO ${serverName} resume=${key}`;

/** Forget this tab's seat, and free its table at once. */
function giveUpSeat() {
  const seat = tabStore.get("seat");
  if (seat?.serverName && !seat.goodbye) openSocket(`${resumption(seat)}\nQUIT`);
  forgetSeat();
}

class Wire {
  /** The game so far. */
  lines = [];
  /** The open prompt, with its `deadline`, until it is answered. */
  prompt = null;
  /** The latest `TABLE`, `WAIT`, `HINT`, `ERROR` and `BYE`. */
  company = null;
  waiting = null;
  hint = null;
  error = null;
  goodbye = null;
  isLost = false;
  /** When the game last moved. */
  heardAt = Date.now();
  #seat;
  #fields;
  #onNews;
  #socket = null;
  #answer = null;
  #isEchoDue = false;
  #pings = 0;
  /** A prompt opens only when the lines before it are shown, or it would be asked of an older table. */
  #nextPrompt = null;
  #repeated = 0;
  #missed = false;
  #refusals = 0;
  /** Since the last `WELCOME`. */
  #losses = 0;
  #timer;
  #gathering = null;

  /** `fields` are for its first `HELLO`. `onNews` is told whether the news came late, so that there is catching up to do. */
  constructor(seat, fields, signal, onNews) {
    [this.#seat, this.#fields, this.#onNews] = [seat, fields, onNews];
    this.keep({});
    if (seat.lines) [this.lines, this.#missed] = [seat.lines, true];
    if (seat.goodbye) this.goodbye = { code: seat.goodbye };
    if (seat.lines || seat.goodbye) this.#tell();
    const renew = () => (this.isLost ? this.#connect() : this.#ping());
    feed.on("back", renew, signal);
    addEventListener("online", renew, { signal });
    signal.addEventListener("abort", () => [clearTimeout(this.#gathering), this.#hangUp()]);
    answerForSeat(seat, signal);
    this.#connect();
  }

  get isOver() {
    return this.lines.at(-1)?.verb === "END";
  }

  /** Keep something with the seat. */
  keep(values) {
    keepSeat(Object.assign(this.#seat, values));
  }

  get kept() {
    return this.#seat;
  }

  /** Say something that is no move. Until a `PONG` shows that it arrived, each new connection says it again. */
  wish(line) {
    this.error = null;
    this.keep({ wishes: [...(this.#seat.wishes ?? []).filter((each) => each !== line), line] });
    this.#send(line);
    this.#ping();
  }

  /** If this is lost on its way, it is sent again when its prompt is. */
  answer(word) {
    const [turn] = this.prompt.words;
    [this.prompt, this.#answer, this.error] = [null, { turn, word }, null];
    if (!this.#send(`PLAY ${turn} ${word}`)) return;
    this.#isEchoDue = true;
    this.#awaitEcho();
  }

  /** The cards are kept until they are asked for, which among friends may be much later. */
  pass(round, cards) {
    this.keep({ pass: { round, cards } });
    this.#passOn();
  }

  #passOn() {
    const { round, cards } = this.#seat.pass ?? {};
    if (this.prompt?.verb !== "PASS" || round !== this.lines.filter(({ verb }) => verb === "ROUND").length + 1) return;
    const card = cards.find((each) => listIn(this.prompt.fields.legal).includes(each));
    if (card) this.answer(card);
  }

  #send(line) {
    const isOpen = this.#socket?.readyState === WebSocket.OPEN;
    if (isOpen) this.#socket.send(line);
    return isOpen;
  }

  #ping() {
    if (this.#send("PING") && !this.#pings++ && !this.#isEchoDue) this.#awaitEcho();
  }

  #connect() {
    this.#hangUp();
    if (this.goodbye) return;
    const seat = this.#seat;
    const hello = `HELLO ${encodeURIComponent(seat.name)} person=${seat.key} ${this.#fields}`;
    const socket = (this.#socket = openSocket(seat.serverName ? resumption(seat) : hello));
    socket.onmessage = ({ data }) => this.#hear(parseLine(data));
    socket.onclose = () => this.#lose();
    [this.#repeated, this.#pings, this.#isEchoDue] = [0, 0, false];
    this.#awaitEcho();
  }

  /** Each failure earns the next try more time, or a crowd that a server is slow to greet would never get in. */
  #awaitEcho() {
    this.#after(ECHO_MS * Math.min(1 + this.#losses, MOST_PATIENCE), () => this.#lose());
  }

  #after(ms, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, ms);
  }

  #hangUp() {
    clearTimeout(this.#timer);
    if (this.#socket) Object.assign(this.#socket, { onmessage: null, onclose: null }).close();
    this.#socket = null;
  }

  /** A browser does not say why a WebSocket failed. If the stream works and this never has, it is being refused. */
  #lose() {
    this.#hangUp();
    this.#refusals = feed.lost || this.#seat.serverName ? 0 : this.#refusals + 1;
    if (this.#refusals === REFUSALS_BORNE) this.goodbye = { code: "refused" };
    this.isLost = !this.goodbye;
    this.#losses++;
    this.#after(RETRY_MS * (0.5 + Math.random()), () => this.#connect());
    this.#tell();
  }

  #hear(line) {
    const { verb, words, fields } = line;
    if (verb === "PONG") {
      if (!--this.#pings && this.#seat.wishes?.length) this.keep({ wishes: [] });
    } else {
      this.#isEchoDue = false;
    }
    if (this.#pings || this.#isEchoDue || verb === "ARENA") this.#awaitEcho();
    else this.#after(QUIET_MS, () => this.#ping());
    if (verb === "PONG") return;
    if (verb === "WELCOME") {
      [this.isLost, this.#losses] = [false, 0];
      this.keep({ serverName: words[0] });
      for (const wish of this.#seat.wishes ?? []) this.wish(wish);
    } else if (GAME_VERBS.includes(verb)) {
      this.#hearOfGame(line);
    } else if (PROMPTS.includes(verb)) {
      this.#nextPrompt = {
        ...line,
        deadline: Number(fields.ms) ? Date.now() + Number(fields.ms) + Number(fields.bank) : Infinity,
      };
    } else if (verb === "TABLE") {
      this.company = line;
    } else if (verb === "WAIT") {
      if (words[0] !== this.waiting?.words[0]) this.heardAt = Date.now();
      this.waiting = line;
    } else if (verb === "HINT") {
      this.hint = line;
    } else if (verb === "ERROR") {
      this.error = line;
    } else if (verb === "BYE") {
      this.goodbye = line;
      if (!RESUMABLE.includes(line.code)) this.keep({ goodbye: line.code });
      this.#hangUp();
    }
    this.#tell();
  }

  #hearOfGame(line) {
    const { verb, words, fields } = line;
    if (verb === "GAME" && fields.id !== this.#seat.game?.id) {
      const game = { id: fields.id, seat: Number(words[0]), seed: Number(fields.seed) };
      this.lines = [];
      this.company = this.waiting = null;
      this.keep({
        game,
        lines: null,
        pass: null,
        picked: null,
        scoresSeen: 0,
        wishes: [],
        isReady: false,
        isReviewed: false,
      });
    }
    if (fields.replay && this.#repeated++ < this.lines.length) return;
    this.#missed ||= Boolean(fields.replay);
    this.heardAt = Date.now();
    this.lines.push(line);
    const isCovered = verb === "COVER" && words[0] === this.lines[0].words[0];
    if (verb === "FAULT" || verb === "END" || isCovered) this.prompt = this.#nextPrompt = null;
    if (verb === "END") this.keep({ lines: this.lines });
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
    else this.#passOn();
  }
}

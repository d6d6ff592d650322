// Playing a story on a table at a pace for the eye, however fast the bots were.
"use strict";

const SPEEDS = [0.5, 1, 2, 4, 8, 16];
const PAUSES_MS = {
  card: 620,
  trick: 1150,
  sweep: 420,
  deal: 1700,
  bid: 950,
  score: 4000,
  ownScore: 12000,
  occasion: 2000,
  note: 1800,
  end: 7000,
};

/** It sends `move` whenever anything changes, and `end` when a finished game's result has had its time on show. */
class Pacer extends EventTarget {
  story = null;
  moment = null;
  playing = false;
  speed = 1;
  #open;
  #swept = false;
  #timer = null;
  #signal;
  #waitsAt;

  /** It stays at any moment for which `waitsAt` is true, until it is moved on. */
  constructor({ open, signal, hand, waitsAt = () => false }) {
    super();
    this.table = new Table(signal, hand);
    this.#waitsAt = waitsAt;
    this.#open = open;
    this.#signal = signal;
    signal.addEventListener("abort", () => clearTimeout(this.#timer));
  }

  get position() {
    return this.moment.position;
  }

  get open() {
    return this.#open;
  }

  on(name, listener) {
    this.addEventListener(name, () => listener(this.moment));
  }

  begin(story, position = 0) {
    this.story = story;
    this.seek(position);
  }

  /** More is known of the same game. */
  extend(story) {
    this.story = story;
    this.#show(this.position);
    if (this.#timer === null) this.#schedule();
  }

  seek(position) {
    this.#swept = false;
    this.#show(Math.max(0, Math.min(this.story.last, position)));
    this.#schedule();
  }

  step(unit, direction) {
    this.seek(this.story.step(this.position, unit, direction));
  }

  setPlaying(playing) {
    this.playing = playing;
    this.#show(this.position);
    this.#schedule();
  }

  setSpeed(speed) {
    this.speed = speed;
    this.table.node.style.setProperty("--haste", Math.max(1, speed));
    this.setPlaying(this.playing);
  }

  shiftSpeed(by) {
    this.setSpeed(SPEEDS[SPEEDS.indexOf(this.speed) + by] ?? this.speed);
  }

  setOpen(open) {
    this.#open = open;
    this.#show(this.position);
  }

  #show(position) {
    this.moment = this.story.at(position);
    this.table.show(this.story, this.moment, { open: this.#open, swept: this.#swept });
    this.dispatchEvent(new Event("move"));
  }

  #schedule() {
    clearTimeout(this.#timer);
    this.#timer = null;
    const next = this.playing && !this.#signal.aborted && this.#next();
    if (!next) return;
    const [pause, action] = next;
    this.#timer = setTimeout(() => {
      this.#timer = null;
      action();
    }, pause / this.speed);
  }

  /** How long this moment stays, and what follows it. Nothing does while a live table waits for a bot. */
  #next() {
    const { position, opening, steps, played, ended, scored, over, round, notes } = this.moment;
    if (over) return [PAUSES_MS.end, () => this.dispatchEvent(new Event("end"))];
    const noted = notes.some((note) => note.position === position) && !this.#swept ? PAUSES_MS.note : 0;
    if (ended && !scored && !this.#swept) return [PAUSES_MS.trick + noted, () => this.#sweep()];
    if (position === this.story.last || this.#waitsAt(this.moment)) return null;
    const score =
      PAUSES_MS[this.story.game.own ? "ownScore" : "score"] +
      (this.story.skin.occasion(round) ? PAUSES_MS.occasion : 0);
    const before = opening && steps && round.bids ? PAUSES_MS.bid : PAUSES_MS.deal;
    const pause = scored ? score : ended ? PAUSES_MS.sweep : played ? PAUSES_MS.card : before;
    return [pause + noted, () => this.seek(position + 1)];
  }

  #sweep() {
    this.#swept = true;
    this.#show(this.position);
    this.#schedule();
  }
}

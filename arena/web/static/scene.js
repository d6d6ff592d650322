// A visit to a page: what it shows, what ends with it, and the reader's place in it for when they come Back.
"use strict";

const PLACES_KEPT = 50;

const main = document.querySelector("main");
/** By entry of the browser's history. */
const placesLeft = new Map();
history.scrollRestoration = "manual";

/** One visit to one page. All that the page starts ends with `signal`. */
class Scene {
  #ending = new AbortController();
  /** For a notice that outlasts the page which failed. */
  #waiting = new AbortController();
  #address = location.hash;
  #entry = history.state?.entry ?? Math.random();
  #place = null;
  #shown = false;
  #followed = null;
  signal = this.#ending.signal;
  keys = {};
  /** What the page puts here is `recalled` when the reader comes back. */
  memory = {};
  recalled = {};

  constructor(previous) {
    history.replaceState({ entry: this.#entry }, "");
    if (this.#entry !== previous?.#entry) this.#place = placesLeft.get(this.#entry);
    this.recalled = this.#place?.memory ?? {};
    main.addEventListener("click", (event) => (this.#followed = event.target.closest("a")), { signal: this.signal });
  }

  end() {
    this.#stop();
    this.#waiting.abort();
  }

  #stop() {
    if (this.#shown && !this.signal.aborted) this.#keepPlace();
    this.#ending.abort();
  }

  ask(path, onWait = () => this.#sayWaiting()) {
    return askUntilAnswered(path, this.signal, onWait);
  }

  /** Now, and at every change. */
  onArena(listener) {
    feed.on("arena", listener, this.signal);
    listener(feed.arena);
  }

  every(ms, action) {
    const timer = setInterval(action, ms);
    this.signal.addEventListener("abort", () => clearInterval(timer));
  }

  show(title, ...content) {
    this.#draw(title, content);
    if (this.#place && !this.#shown) this.#returnToPlace(this.#place);
    this.#shown = true;
  }

  /** Change the address and stay on the page, unless the reader has just left it. */
  rename(address) {
    if (this.signal.aborted || location.hash !== this.#address) return;
    history.replaceState(history.state, "", address);
    this.#address = location.hash;
  }

  /** In place of the page. `actions` go before the usual links. */
  notice(title, text, ...actions) {
    const links = [el("a.button", { href: "#/" }, "The tables"), el("a.button", { href: "#/games" }, "All games")];
    this.keys = {};
    this.#draw(
      title,
      el(
        "div.notice",
        fan("2c", "Qs", "Ah"),
        el("h1", title),
        el("p", withCode(text)),
        el("div.actions", actions, links),
      ),
    );
  }

  /** A notice that gives way to the page once the database has changed. */
  waitForGames(title, text) {
    const stateOf = ({ games, ranked_games, contest }) => `${games > 0} ${ranked_games > 0} ${contest?.ended}`;
    const state = stateOf(feed.arena);
    this.notice(title, text);
    this.onArena((arena) => stateOf(arena) !== state && route());
  }

  fail = (error) => {
    if (this.signal.aborted) return;
    this.#stop();
    const titles = { 403: "Not yet", 404: "Not in this deck" };
    this.notice(titles[error.status] ?? "Something went wrong", `${capital(error.message)}.`);
    if (!(error instanceof Refusal)) throw error;
    if (error.path) this.#openOnceThere(error.path);
  };

  /** What is kept back or unknown may come with the next game. */
  #openOnceThere(path) {
    const { signal } = this.#waiting;
    const stateNow = () => `${feed.arena?.games} ${feed.arena?.contest?.ended}`;
    let state = stateNow();
    const look = async () => {
      if (state === stateNow() || feed.lost) return;
      state = stateNow();
      if ((await ask(path).catch(() => null)) && !signal.aborted) route();
    };
    feed.on("arena", look, signal);
  }

  #draw(title, content) {
    document.title = title ? `${title} · Card Arena` : "Card Arena";
    fill(main, content).style.minHeight = "";
    document.querySelector(".masthead").inert = main.querySelector(".final") !== null;
    main.focus({ preventScroll: true });
    scrollTo(0, 0);
  }

  #sayWaiting() {
    const title = "Waiting for the server";
    if (!this.#shown && !document.title.startsWith(title))
      this.notice(title, "It is out of reach just now. This page opens as soon as it answers.");
  }

  #keepPlace() {
    const link = this.#followed && { href: this.#followed.hash, top: this.#followed.getBoundingClientRect().top };
    placesLeft.delete(this.#entry);
    placesLeft.set(this.#entry, { memory: this.memory, link, scrolled: scrollY });
    if (placesLeft.size > PLACES_KEPT) placesLeft.delete(placesLeft.keys().next().value);
  }

  /** The link that was followed goes back to where it was, even if new rows have come above it. */
  #returnToPlace({ link, scrolled }) {
    main.style.minHeight = `${scrolled + innerHeight - main.offsetTop}px`; // some parts may be yet to come
    scrollTo(0, scrolled);
    const off = (node) => node.getBoundingClientRect().top - link.top;
    const same = [...main.querySelectorAll("a")].filter((node) => node.hash === link?.href);
    const [nearest] = same.sort((a, b) => Math.abs(off(a)) - Math.abs(off(b)));
    if (nearest && scrolled) scrollBy(0, off(nearest));
    nearest?.focus({ preventScroll: true });
  }
}

// From the address to a page, and what all pages share: the keys, the navigation and word of a lost server.
"use strict";

const PLACE = String.raw`(?:/round/(?<round>\d+)(?:/(?:pass|bid)/(?<step>[1-9])|/card/(?<card>\d+)|/(?<score>score)|/trick/(?<trick>\d+)/seat/(?<seat>[0-3]))?)?`;
const PAGES = [
  [/^$/, (scene) => frontPage(scene)],
  [/^games$/, (scene) => gamesPage(scene)],
  [/^standings(?:\/(?<rules>[a-z,-]+))?$/, (scene, { rules }) => standingsPage(scene, rules)],
  [/^table\/(?<id>\d+)$/, (scene, { id }) => tablePage(scene, id)],
  [new RegExp(String.raw`^game/(?<id>\d+)${PLACE}$`), (scene, { id, ...place }) => replayPage(scene, id, place)],
  [/^bot\/(?<name>[A-Za-z0-9][^/]*)$/, (scene, { name }) => botPage(scene, name.replace(/%3a/gi, ":"))],
  [/^final(?:\/(?<act>\d+|podium))?$/, (scene, { act }) => finalPage(scene, act)],
];

const main = document.querySelector("main");

/** One visit to one page. All that the page starts ends with `signal`. */
class Scene {
  #ending = new AbortController();
  #address = location.hash;
  signal = this.#ending.signal;
  keys = {};

  end() {
    this.#ending.abort();
  }

  ask(path) {
    return askUntilAnswered(path, this.signal);
  }

  /** Now, and at every change. */
  onArena(listener) {
    feed.on("arena", listener, this.signal);
    listener(feed.arena);
  }

  show(title, ...content) {
    document.title = title ? `${title} · Card Arena` : "Card Arena";
    fill(main, content);
    document.querySelector(".masthead").inert = main.querySelector(".final") !== null;
    main.focus({ preventScroll: true });
    scrollTo(0, 0);
  }

  /** Change the address and stay on the page, unless the reader has just left it. */
  rename(address) {
    if (this.signal.aborted || location.hash !== this.#address) return;
    history.replaceState(null, "", address);
    this.#address = location.hash;
  }

  notice(title, text) {
    const links = el(
      "div.actions",
      el("a.button", { href: "#/" }, "The tables"),
      el("a.button", { href: "#/games" }, "All games"),
    );
    this.show(title, el("div.notice", fan("2c", "Qs", "Ah"), el("h1", title), el("p", text), links));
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
    this.end();
    this.keys = {};
    const titles = { 403: "Not yet", 404: "Not in this deck" };
    this.notice(
      titles[error.status] ?? "Something went wrong",
      `${error.message[0].toUpperCase()}${error.message.slice(1)}.`,
    );
    if (!(error instanceof Refusal)) throw error;
  };
}

let current = null;

async function route() {
  current?.end();
  const scene = (current = new Scene());
  const path = location.hash.replace(/^#\/?|\/$/g, "");
  const section = `#/${path.replace(/^standings\/.*/, "standings")}`;
  for (const link of document.querySelectorAll(".masthead nav a"))
    link.ariaCurrent = link.hash === section ? "page" : null;
  try {
    const [pattern, page] = PAGES.find(([each]) => each.test(path)) ?? [];
    if (!page) throw new Refusal(404, "there is no such page; a replay's address ends like #/game/12");
    if (!feed.arena) feed.learn(await scene.ask("arena"));
    await page(scene, pattern.exec(path).groups);
  } catch (error) {
    scene.fail(error);
  }
}

function showTrouble() {
  const trouble = document.getElementById("trouble");
  const text = feed.lost
    ? "The server is out of reach, or full. This page will catch up when it is back."
    : feed.arena?.problem;
  trouble.hidden = !text;
  if (trouble.textContent !== (text ?? "")) trouble.textContent = text;
}

function showArena({ scope, leaders, left_out = [] }) {
  document.getElementById("to-final").hidden = scope === "rated" || !leaders.length;
  const footer = document.getElementById("left-out");
  footer.hidden = !left_out.length;
  footer.textContent = left_out.map((sentence) => `This site leaves out ${sentence}.`).join(" ");
  showTrouble();
}

function pressKey(event) {
  const action = current.keys[event.key.length === 1 ? event.key.toLowerCase() : event.key];
  const isTheControls =
    event.target.matches("select") || (event.key === " " && event.target.matches("button, summary"));
  if (!action || isTheControls || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
}

/** After a click, Space should play or pause, and not press the same button again. */
function releaseButton(event) {
  if (event.detail > 0 && event.target.closest(".theatre button, .presenter button, .sheet button, .notes button"))
    main.focus({ preventScroll: true });
}

addEventListener("hashchange", route);
addEventListener("keydown", pressKey);
addEventListener("click", releaseButton);
feed.on("arena", showArena);
feed.on("lost", showTrouble);
feed.on("back", showTrouble);
feed.start();
route();

// From the address to a page, and what all pages share: the keys, the navigation and word of a lost server.
"use strict";

const IN_ROUND = [
  String.raw`/(?:pass|bid)/(?<step>\d+)`,
  String.raw`/card/(?<card>\d+)`,
  String.raw`/(?<score>score)`,
  String.raw`/trick/(?<trick>\d+)(?=/seat/)`,
];
const PLACE = String.raw`(?:/round/(?<round>\d+)(?:${IN_ROUND.join("|")})?)?(?:/seat/(?<seat>[0-3]))?`;
const COMPANY = String.raw`(?:against/(?<against>[\w.:,-]{1,120})|table/(?<table>[\w.-]{1,32}))`;
const PAGES = [
  [/^$/, (scene) => frontPage(scene)],
  [/^play$/, (scene) => setupPage(scene)],
  [new RegExp(String.raw`^play/(?<rules>[a-z,-]+)/${COMPANY}$`), (scene, wish) => seatPage(scene, wish)],
  [/^me$/, (scene) => accountPage(scene)],
  [/^assignment$/, (scene) => assignmentPage(scene)],
  [/^staff$/, (scene) => staffPage(scene)],
  [/^staff\/(?<name>[\w.-]+)$/, (scene, { name }) => dossierPage(scene, name)],
  [/^games$/, (scene) => gamesPage(scene)],
  [/^standings(?:\/(?<rules>[a-z,-]+))?$/, (scene, { rules }) => standingsPage(scene, rules)],
  [/^table\/(?<id>\d+)$/, (scene, { id }) => tablePage(scene, id)],
  [new RegExp(String.raw`^game/(?<id>\d+)${PLACE}$`), (scene, { id, ...place }) => replayPage(scene, id, place)],
  [/^bot\/(?<name>[A-Za-z0-9][^/]*)$/, (scene, { name }) => botPage(scene, name)],
  [/^final(?:\/(?<act>\d+|podium))?$/, (scene, { act }) => finalPage(scene, act)],
];

let current = null;

async function route() {
  current?.end();
  const scene = (current = new Scene(current));
  const path = location.hash.replace(/^#(sha256=.*|\/?)|\/$/g, "").replace(/%3a|%2c/gi, decodeURIComponent);
  const section = `#/${path.replace(/^(standings|play)\/.*/, "$1")}`;
  for (const link of document.querySelectorAll(".masthead nav a"))
    link.ariaCurrent = link.hash === section ? "page" : null;
  closeHowToPlay();
  offerHowToPlay(null);
  const [held, reminder] = [heldSeat()?.address, document.getElementById("held")];
  reminder.hidden = !held || held === location.hash;
  reminder.querySelector("a").href = held ?? "#/play";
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

function showArena({ scope, leaders, server, ladder, accounts, left_out = [] }) {
  document.getElementById("to-final").hidden = (scope === "rated" && !IS_SITE) || !leaders.length || Boolean(ladder);
  document.getElementById("to-me").hidden = !accounts;
  document.getElementById("to-assignment").hidden = !accounts;
  document.getElementById("to-play").hidden = !mayPlay(server);
  const footer = document.getElementById("left-out");
  footer.hidden = !left_out.length;
  footer.textContent = left_out.map((sentence) => `This site leaves out ${sentence}.`).join(" ");
  showTrouble();
}

/** The keys that a control needs for itself. The page gets all others. */
function isForControl({ key, target }) {
  if (target.matches("select")) return [" ", "ArrowUp", "ArrowDown"].includes(key);
  return target.matches("input:not([type=range])") || (key === " " && target.matches("button, summary"));
}

function pressKey(event) {
  const action = current.keys[event.key?.length === 1 ? event.key.toLowerCase() : event.key];
  if (document.querySelector("dialog")) return;
  if (!action || isForControl(event) || event.ctrlKey || event.metaKey || event.altKey) return;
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

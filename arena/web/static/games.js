// The list of all games. It takes in new ones while the reader is at its top, and otherwise offers them.
"use strict";

const GAMES_EVERY_MS = 2000;

async function gamesPage(scene) {
  const first = await scene.ask("games");
  if (!first.games.length) return scene.waitForGames("No games yet", "Each game appears here when it is over.");
  const summary = el("p");
  const list = el("section.panel");
  // After Back, the list is the reader's old one and not the answer's, so the count tells when to draw it afresh.
  const showList = redrawing(list, ({ answer }) => pagedGames(scene, answer));
  const refresh = async () => {
    const count = feed.arena.games;
    showList({ answer: await scene.ask("games"), count });
    scene.memory.count = count;
    newer.hidden = true;
  };
  const toTheTop = () => {
    scrollTo(0, 0);
    main.focus({ preventScroll: true });
    refresh().catch(scene.fail);
  };
  const newer = el("button.primary.newer", { hidden: true, onclick: toTheTop });
  scene.memory.count = (first.next && scene.recalled.count) || feed.arena.games;
  showList({ answer: first, count: scene.memory.count });
  scene.onArena(({ games }) => {
    summary.textContent = `${counted(games, "game")}, the newest first. Each winner is on the left.`;
  });
  scene.every(GAMES_EVERY_MS, () => {
    const unseen = feed.arena.games - scene.memory.count;
    if (unseen <= 0 || feed.lost) return;
    if (scrollY <= list.offsetTop && !list.querySelector(":focus-visible")) return refresh().catch(scene.fail);
    newer.hidden = false;
    newer.textContent = `Show ${counted(unseen, "new game")}`;
  });
  scene.show("Games", el("header.title", el("h1", "Games"), summary), newer, list);
}

// The standings page: the ranking with its intervals, how it moved, and who beat whom.
"use strict";

const STANDINGS_EVERY_MS = 10000;
const SCOPES = { contest: "of the contest", rated: "in the open lobby", match: "of the latest match" };

function standingsTable(scene, answer) {
  const body = el("tbody");
  const rows = standingRows(scaleOf(answer.standings), STANDING_FIGURES);
  const head = el(
    "tr",
    el("th.rank", { "aria-label": "Rank" }),
    el("th.bot", "Bot"),
    el("th.strength", "Strength"),
    el("th.bar", "95% interval"),
    STANDING_FIGURES.map(([name]) => el("th.figure", name)),
  );
  const more = moreButton(scene, body, answer, ({ standings }) => rows(standings), "Lower ranks");
  const hint =
    "Strength is how many points a round a bot takes less than the average bot would, against the same opponents. ≈ marks one that cannot be told apart from the next.";
  return el("section.panel", el("table.standings", el("thead", head), body), more, el("p.hint", hint));
}

function historyPanel(history) {
  return history.games.length > 1 && panel("How the ranks moved", historyChart(history));
}

function rivalsPanel(rivals) {
  const hint =
    "Points a round by which the row's bot did better than the column's when they met, and the games in which each finished ahead.";
  return rivals.names.length > 1 && panel("Head to head", rivalsGrid(rivals), el("p.hint", hint));
}

async function standingsPage(scene) {
  if (!feed.arena.leaders.length) {
    const unrated = feed.arena.scope === "rated" && feed.arena.games > 0;
    const advice = unrated
      ? "The games so far are unrated. Only those of the open lobby count, on a server with no --seed."
      : "They appear here after the first game.";
    return scene.waitForGames("No standings yet", advice);
  }
  const summary = el("p");
  const [ranking, moves, grid] = [el("div.part"), el("div.part"), el("div.part")];
  const showRanking = redrawing(ranking, (answer) => standingsTable(scene, answer));
  const showMoves = redrawing(moves, historyPanel);
  const showGrid = redrawing(grid, rivalsPanel);
  let shown;
  let firstPage;
  const refresh = async () => {
    const answer = await scene.ask("standings");
    shown = answer.games;
    firstPage = answer.standings.length;
    summary.textContent = `From ${counted(answer.games, "game")} ${SCOPES[feed.arena.scope]}.`;
    showRanking(answer);
    if (!ranking.isConnected)
      scene.show("Standings", el("header.title", el("h1", "Standings"), summary), ranking, moves, grid);
    showGrid(await scene.ask("rivals"));
    showMoves(await scene.ask("history"));
  };
  await refresh();
  const isReadingOn = () => ranking.querySelectorAll("td.rank").length > firstPage;
  const timer = setInterval(
    () => shown !== feed.arena.ranked_games && !isReadingOn() && refresh().catch(scene.fail),
    STANDINGS_EVERY_MS,
  );
  scene.signal.addEventListener("abort", () => clearInterval(timer));
}

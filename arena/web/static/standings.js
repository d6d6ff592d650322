// The standings page: the ranking with its intervals, how it moved, and who beat whom.
"use strict";

const STANDINGS_EVERY_MS = 10000;
const SCOPES = { contest: "of the contest", rated: "in the open lobby", match: "of the latest match" };

function standingsTable(scene, answer) {
  const body = el("tbody");
  const figures = standingFigures(skinOf(answer));
  const rows = standingRows(scaleOf(answer.standings), figures);
  const head = el(
    "tr",
    el("th.rank", { "aria-label": "Rank" }),
    el("th.bot", "Bot"),
    el("th.strength", "Strength"),
    el("th.bar", "95% interval"),
    figures.map(([name]) => el("th.figure", name)),
  );
  const more = moreButton(scene, body, answer, ({ standings }) => rows(standings), "Lower ranks");
  const hint = `Strength is ${skinOf(answer).strength}, against the same opponents. ≈ marks one that cannot be told apart from the next.`;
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

/** Each rule set has standings of its own. */
function rulesSwitch({ rule_sets, shown }) {
  const link = ({ rules, rules_title }) =>
    el("a.button", { href: `#/standings/${rules_title}`, "aria-current": rules === shown && "true" }, rules_title);
  return rule_sets.length > 1 && el("nav.actions.switch", { "aria-label": "Rules" }, rule_sets.map(link));
}

async function standingsPage(scene, named) {
  if (!feed.arena.rule_sets.some((each) => each.ranked_games)) {
    const unrated = feed.arena.scope === "rated" && feed.arena.games > 0;
    const advice = unrated
      ? "The games so far are unrated. Only those of the open lobby count, on a server with no --seed."
      : "They appear here after the first game.";
    return scene.waitForGames("No standings yet", advice);
  }
  const wanted = feed.arena.rule_sets.find(({ rules_title }) => rules_title === named)?.rules ?? named;
  const query = wanted ? `?rules=${encodeURIComponent(wanted)}` : "";
  const summary = el("p");
  const choice = el("div.part");
  const showChoice = redrawing(choice, rulesSwitch);
  const [ranking, moves, grid] = [el("div.part"), el("div.part"), el("div.part")];
  const showRanking = redrawing(ranking, (answer) => standingsTable(scene, answer));
  const showMoves = redrawing(moves, historyPanel);
  const showGrid = redrawing(grid, rivalsPanel);
  let shown;
  const ruleSet = () => feed.arena.rule_sets.find(({ rules }) => rules === shown.rules);
  let firstPage;
  const refresh = async () => {
    const answer = (shown = await scene.ask(`standings${query}`));
    firstPage = answer.standings.length;
    const from = `From ${counted(answer.games, "game")} ${SCOPES[ruleSet()?.scope ?? "rated"]}.`;
    const isNamed = areRulesNamed(answer.rules, feed.arena.rule_sets);
    summary.textContent = isNamed ? `${from} ${rulesInWords(answer)}` : from;
    showRanking(answer);
    if (!ranking.isConnected)
      scene.show("Standings", el("header.title", el("h1", "Standings"), summary), choice, ranking, moves, grid);
    showGrid(await scene.ask(`rivals${query}`));
    showMoves(await scene.ask(`history${query}`));
  };
  const offerRules = () => {
    const rule_sets = feed.arena.rule_sets.map(({ rules, rules_title }) => ({ rules, rules_title }));
    showChoice({ rule_sets, shown: shown.rules });
  };
  await refresh();
  scene.onArena(offerRules);
  const isReadingOn = () => ranking.querySelectorAll("td.rank").length > firstPage;
  const timer = setInterval(
    () => shown.games !== (ruleSet()?.ranked_games ?? 0) && !isReadingOn() && refresh().catch(scene.fail),
    STANDINGS_EVERY_MS,
  );
  scene.signal.addEventListener("abort", () => clearInterval(timer));
}

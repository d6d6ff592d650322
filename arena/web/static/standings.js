// The standings page: the ranking with its intervals, how it moved, and who beat whom.
"use strict";

const STANDINGS_EVERY_MS = 10000;
const LEFT_OUT_ADVICE = "The organiser has the reason, and `arena check --contest` gives it too.";
const LADDER_EVERY_MS = 2000;
const SCOPES = {
  contest: "of the contest",
  rated: "in the open lobby",
  match: "of the latest match",
  ladder: "on the ladder",
};

function standingsTable(scene, answer) {
  const body = el("tbody");
  const figures = standingFigures(skinOf(answer));
  const rows = standingRows(scaleOf(answer.standings), figures, answer.yet_to_play);
  const head = el(
    "tr",
    el("th.rank", el("span.unseen", "Rank")),
    el("th.bot", "Bot"),
    el("th.strength", feed.arena.ladder ? "Rating" : "Strength"),
    el("th.bar", "95% interval"),
    figures.map(([name]) => el("th.figure", name)),
  );
  const more = moreButton(scene, body, answer, ({ standings }) => rows(standings), "Lower ranks");
  const meaning = feed.arena.ladder
    ? "A rating is how many points a round better than duck a bot does. Bots that cannot be told apart share a rank."
    : `Strength is ${skinOf(answer).strength}, against the same opponents.`;
  const hint = `${meaning} ≈ marks one that cannot be told apart from the next.`;
  return el("section.panel", el("table.standings", el("thead", head), body), more, el("p.hint", hint));
}

const topOf = (shown, ranked) => ranked > shown && el("small", `the top ${shown} of ${grouped(ranked)}`);

function historyPanel(history) {
  const title = ["How the ranks moved", topOf(history.bots.length, history.ranked)];
  return history.games.length > 1 && panel(title, historyChart(history));
}

function rivalsPanel(rivals) {
  const hint =
    "Points a round by which the row's bot did better than the column's when they met, and the games in which each finished ahead.";
  const title = ["Head to head", topOf(rivals.names.length, rivals.ranked)];
  return rivals.names.length > 1 && panel(title, rivalsGrid(rivals), el("p.hint", hint));
}

function leftOutPanel(contest) {
  const names = contest?.left_out ?? [];
  return (
    names.length > 0 &&
    panel(
      "Left out",
      el(
        "ul.lobby",
        names.map((name) => el("li", name)),
      ),
      el("p.hint", withCode(`These entries could not play. ${LEFT_OUT_ADVICE}`)),
    )
  );
}

/** How far a contest has got. */
function contestInWords({ standings }) {
  const { contest } = feed.arena;
  if (!contest?.ended) return contest && "It is still being played.";
  const names = standings.filter(isCardShark).map(({ name }) => name);
  const who = names.length > 3 ? `${names.length} bots` : listed(names);
  return `It has ended, and ${who} ${names.length > 1 ? "share the title of" : "is the"} Card Shark.`;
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
  let hadEnded;
  const refresh = async () => {
    const answer = (shown = await scene.ask(`standings${query}`));
    firstPage = answer.standings.length;
    const from = `From ${counted(answer.games, "game")} ${SCOPES[ruleSet()?.scope ?? "rated"]}.`;
    const isNamed = areRulesNamed(answer.rules, feed.arena.rule_sets);
    summary.textContent = [from, contestInWords(answer), isNamed && rulesInWords(answer)].filter(Boolean).join(" ");
    showRanking({ ...answer, ended: (hadEnded = feed.arena.contest?.ended) });
    const parts = [choice, ranking, leftOutPanel(feed.arena.contest), moves, grid];
    if (!ranking.isConnected) scene.show("Standings", el("header.title", el("h1", "Standings"), summary), parts);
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
  const isStale = () => shown.games !== (ruleSet()?.ranked_games ?? 0) || hadEnded !== feed.arena.contest?.ended;
  const isDue = () => (feed.arena.ladder || isStale()) && !isReadingOn() && !feed.lost; // ratings lag behind the games
  scene.every(feed.arena.ladder ? LADDER_EVERY_MS : STANDINGS_EVERY_MS, () => isDue() && refresh().catch(scene.fail));
}

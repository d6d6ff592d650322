// A bot's page.
"use strict";

const BOT_EVERY_MS = 3000;

function botFigures(bot) {
  const ofGame = ({ game, ...own }) => {
    const { points, feats } = skinOf({ rules_game: game });
    const named = (name) => (bot.by_game.length > 1 ? `${game}: ${name.toLowerCase()}` : name);
    return [
      [named(points[0]), points[1](own.points)],
      ...Object.entries(feats).map(([key, name]) => [named(name), grouped(own[key])]),
    ];
  };
  const figures = [
    ["Games", grouped(bot.games)],
    ...bot.by_game.flatMap(ofGame),
    ["Faults", grouped(bot.faults)],
    ["Forfeits", grouped(bot.forfeits)],
    ["Time a move", millis(bot.ms_per_move)],
  ];
  return el(
    "dl.figures",
    { "--columns": figures.length === 6 ? 6 : figures.length / 2 },
    figures.map(([name, value]) => el("div", el("dt", name), el("dd", value))),
  );
}

function placesPanel({ by_game }) {
  const ofGame = ({ game, places, games }) => {
    const rows = places.map((count, at) =>
      el(
        "li",
        el("span", ordinal(at + 1)),
        el("i", { "--share": count / Math.max(...places) }),
        el("b", `${Math.round((100 * count) / games)}%`),
      ),
    );
    return [by_game.length > 1 && el("h3", game), el("ol.places", rows)];
  };
  return panel("Places", by_game.map(ofGame));
}

function worstRoundsPanel(rounds) {
  const item = ({ game, round, seat, points, moon_by }) =>
    el(
      moon_by ? "li.moon" : "li",
      el(
        "a",
        { href: `#/game/${game}/round/${round}/seat/${seat}` },
        el("b", points),
        el("span", `Game ${game}, round ${round}`, moon_by && el("small", icon("moon"), ` ${moon_by} shot the moon`)),
      ),
    );
  return panel(
    "Worst rounds",
    rounds.length ? el("ol.worst", rounds.map(item)) : el("p.hint", "No round that it finished has cost it a point."),
  );
}

function botFaultsPanel(scene, answer) {
  if (!answer.faults.length) return null;
  const item = ({ game, round, trick, seat, kind, text }) =>
    el(
      "li",
      el(
        "a",
        { href: `#/game/${game}/round/${round}/trick/${trick}/seat/${seat}` },
        `Game ${game}, round ${round}, ${trickName(trick)}`,
      ),
      el("span", kind === "forfeit" ? [el("b", "Forfeit"), `: ${text}`] : text),
    );
  const list = el("ul.notes.long");
  return panel(
    "Faults",
    list,
    moreButton(scene, list, answer, ({ faults }) => faults.map(item), "Older faults"),
  );
}

function standingLine(standings) {
  if (!standings.length) return "Not ranked. These figures are from all of its games.";
  const sentence = ({ rules, rules_title, rank, strength, low, high, provisional }) => {
    const under = areRulesNamed(rules, feed.arena.rule_sets) ? ` of ${rules_title}` : "";
    const place = `${ordinal(rank)} in the standings${under}${provisional ? ", provisionally" : ""}`;
    return `${place}, with a strength of ${signed(strength)} (${signed(low)} to ${signed(high)}).`;
  };
  return `${standings.map(sentence).join(" ")} The figures below are from all of its games.`;
}

async function botPage(scene, name) {
  const leftOut = feed.arena.contest?.left_out.find((each) => each.toLowerCase() === name.toLowerCase());
  if (leftOut) return scene.notice(`${leftOut} was left out`, `This entry could not play. ${LEFT_OUT_ADVICE}`);
  const page = el("div.parts");
  const show = redrawing(page, (answers) => botParts(scene, answers));
  const stateNow = () => JSON.stringify([feed.arena.games, feed.arena.contest?.ended, feed.arena.leaders]);
  let state;
  const refresh = async () => {
    state = stateNow();
    const bot = await scene.ask(`bots/${encodeURIComponent(name)}`);
    const path = encodeURIComponent(bot.name); // on a ladder, an entrant's name leads to the version that plays
    const lists = bot.games ? [`bots/${path}/faults`, `games?bot=${path}`] : [];
    const [faults, games] = await Promise.all(lists.map((each) => scene.ask(each)));
    show({ bot, faults, games, hasEnded: feed.arena.contest?.ended });
    return bot;
  };
  scene.show((await refresh()).name, page);
  const isReadingOn = () => Object.values(scene.memory).some((pages) => pages.length > 1);
  const isDue = () => !IS_SITE && (feed.arena.ladder || state !== stateNow()) && !isReadingOn() && !feed.lost;
  scene.every(BOT_EVERY_MS, () => isDue() && refresh().catch(scene.fail));
}

function botParts(scene, { bot, faults, games }) {
  if (!bot.games) {
    const heading = el("header.title", el("h1", bot.name), el("p", "No version of it has played on the ladder yet."));
    return [heading, panel("Versions", versionsTable(bot.versions))];
  }
  const line = bot.versions ? ladderLine(bot) : standingLine(bot.standings);
  return [
    el("header.title", el("h1", bot.name, isCardShark(bot.standing) && crown()), el("p", line)),
    botFigures(bot),
    bot.versions?.length > 0 && panel("Versions", versionsTable(bot.versions)),
    el(
      "div.thirds",
      placesPanel(bot),
      panel("Thinking time", thinkingChart(bot.thinking)),
      worstRoundsPanel(bot.worst_rounds),
    ),
    botFaultsPanel(scene, faults),
    games.games.length > 0 && panel("Games", pagedGames(scene, games, bot.name)),
  ];
}

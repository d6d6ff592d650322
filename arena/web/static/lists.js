// The lists that several pages share: games, standings, and any list that comes in pages.
"use strict";

function gameRow(game, own) {
  const seats = sidesOf(game)
    .sort((a, b) => game.places[a.seat] - game.places[b.seat])
    .map(({ seat, seats, name }) => {
      const classes =
        (game.places[seat] === 1 ? ".won" : "") +
        (seats.length > 1 ? ".pair" : "") +
        (seats.some((each) => game.players[each].toLowerCase() === own?.toLowerCase()) ? ".own" : "");
      const faults = seats.reduce((sum, each) => sum + game.faults[each], 0);
      const trouble = seats.some((each) => game.forfeits[each]) ? "forfeited" : faults > 0 && counted(faults, "fault");
      const mark = trouble && el("span.trouble", { role: "img", title: trouble, "aria-label": trouble }, icon("fault"));
      return el(`span.result${classes}`, el("span.name", name), mark, el("b", game.scores[seat]));
    });
  const kind = feed.arena.contest?.stages[game.stage - 1] ?? (game.rated ? "rated" : "unrated");
  const facts = [game.withheld ? "cards withheld" : kind, game.rules_title].filter(Boolean).join(" · ");
  const label = el("span.label", el("b", `Game ${game.id}`), el("small", { title: facts }, facts));
  return el(
    "li",
    game.withheld ? el("div.game-row", label, seats) : el("a.game-row", { href: `#/game/${game.id}` }, label, seats),
  );
}

/** Add the rows of `answer` to `list`. Gives a button that adds the next page's, while there is one. */
function moreButton(scene, list, answer, rowsOf, label) {
  const add = () => {
    const rows = rowsOf(answer);
    list.append(...rows);
    button.hidden = !answer.next;
    return rows;
  };
  const more = async () => {
    button.disabled = true;
    answer = await scene.ask(answer.next);
    button.disabled = false;
    add()[0]?.querySelector("a")?.focus();
  };
  const button = el("button.more", { onclick: () => more().catch(scene.fail) }, label);
  add();
  return button;
}

function pagedGames(scene, answer, own) {
  const list = el("ol.games");
  return [list, moreButton(scene, list, answer, ({ games }) => games.map((game) => gameRow(game, own)), "Older games")];
}

/** One scale for a set of intervals. One that is very wide fades out at the edge, and does not squeeze the rest. */
function scaleOf(rows) {
  const strengths = rows.map((row) => row.strength);
  const [least, most] = [Math.min(0, ...strengths), Math.max(0, ...strengths)];
  const room = Math.max(3, most - least);
  const low = Math.max(least - room, Math.min(0, ...rows.map((row) => row.low)));
  const high = Math.min(most + room, Math.max(0, ...rows.map((row) => row.high)));
  return (value) => `${Math.max(0, Math.min(100, 3 + (94 * (value - low)) / (high - low || 1)))}%`;
}

function intervalBar(row, scale) {
  const label = `95% interval: ${signed(row.low)} to ${signed(row.high)}`;
  const places = {
    "--zero": scale(0),
    "--low": scale(row.low),
    "--high": scale(row.high),
    "--value": scale(row.strength),
  };
  const span = el(`i${places["--low"] === "0%" ? ".cut-low" : ""}${places["--high"] === "100%" ? ".cut-high" : ""}`);
  const attributes = { role: "img", title: label, "aria-label": label, ...places };
  return el(row.strength < 0 ? "div.interval.below" : "div.interval", attributes, span, el("b"));
}

/** Each column's heading, and how to write it from a row. */
function standingFigures({ points: [heading, write], feats }) {
  return [
    ["Games", (row) => grouped(row.games)],
    [heading, (row) => write(row.points)],
    ["Wins", (row) => `${Math.round((100 * row.wins) / row.games)}%`],
    ...Object.entries(feats).map(([key, name]) => [name, (row) => grouped(row[key])]),
    ["Faults", (row) => grouped(row.faults)],
    ["Time a move", (row) => millis(row.ms_per_move)],
  ];
}

/** Gives a function from standings to table rows. It remembers the stage, so that later pages carry on. */
function standingRows(scale, figures) {
  const stages = feed.arena.contest?.stages ?? [];
  let stage = null;
  return (rows) =>
    rows.flatMap((row) => {
      const heading = stages.length > 1 && row.stage !== stage;
      stage = row.stage;
      const line = el(
        row.rank === 1 ? "tr.leader" : "tr",
        el("td.rank", el("span", row.rank)),
        el("th.bot", { scope: "row" }, el("div", botLink(row.name), row.provisional && el("small", "provisional"))),
        el(
          "td.strength",
          signed(row.strength),
          el(
            "span.close",
            row.close_to_next && { title: "Too close to call against the next" },
            row.close_to_next && "≈",
          ),
        ),
        el("td.bar", intervalBar(row, scale)),
        figures.map(([, value]) => el("td.figure", value(row))),
      );
      return heading
        ? [
            el(
              "tr.stage",
              el("th", { colspan: 4 }, stages[stage - 1]),
              figures.map(() => el("td.figure")),
            ),
            line,
          ]
        : [line];
    });
}

// The lists that several pages share: games, standings, and any list that comes in pages.
"use strict";

function gameRow(game, own) {
  const seats = sidesOf(game)
    .sort((a, b) => game.places[a.seat] - game.places[b.seat])
    .map((side) => {
      const { seat, seats } = side;
      const classes =
        (game.places[seat] === 1 ? ".won" : "") +
        (seats.length > 1 ? ".pair" : "") +
        (seats.some((each) => game.players[each].toLowerCase() === own?.toLowerCase()) ? ".own" : "");
      const faults = seats.reduce((sum, each) => sum + game.faults[each], 0);
      const trouble = seats.some((each) => game.forfeits[each]) ? "forfeited" : faults > 0 && counted(faults, "fault");
      const mark = trouble && el("small.trouble", trouble);
      return el(`span.result${classes}`, sideLabel(side, shownNames(game)), mark, el("b", game.scores[seat]));
    });
  const kind = feed.arena.contest?.stages[game.stage - 1] ?? (game.rated ? "rated" : "unrated");
  const facts = [game.withheld ? "cards withheld" : kind, game.rules_title].filter(Boolean).join(" · ");
  const label = el("span.label", el("b", `Game ${game.id}`), el("small", { title: facts }, facts));
  const seat = game.players.findIndex((name) => name.toLowerCase() === own?.toLowerCase());
  const href = `#/game/${game.id}${seat < 0 ? "" : `/seat/${seat}`}`;
  return el("li", game.withheld ? el("div.game-row", label, seats) : el("a.game-row", { href }, label, seats));
}

/**
 * Add the rows of `answer` to `list`. Gives a button that adds the next page's, while there is one. A reader who comes
 * Back to a list of many pages gets those that they had.
 */
function moreButton(scene, list, answer, rowsOf, label) {
  const pages = (scene.memory[label] = (answer.next && scene.recalled[label]) || [answer]);
  delete scene.recalled[label];
  const add = (page) => {
    const rows = rowsOf(page);
    list.append(...rows);
    button.hidden = !page.next;
    end.hidden = !page.cut_short;
    return rows;
  };
  const more = async () => {
    button.disabled = true;
    pages.push(await scene.ask(pages.at(-1).next, () => (button.textContent = "Waiting for the server…")));
    Object.assign(button, { disabled: false, textContent: label });
    add(pages.at(-1))[0]?.querySelector("a")?.focus();
  };
  const button = el("button.more", { onclick: () => more().catch(scene.fail) }, label);
  const end = el("p.hint.more", "This site holds no more of this list. The organiser's database has the rest.");
  pages.forEach(add);
  return [button, end];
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
    ["Forfeits", (row) => grouped(row.forfeits)],
    ["Time a move", (row) => millis(row.ms_per_move)],
  ];
}

const isCardShark = (row) => Boolean(feed.arena.contest?.ended) && row?.rank === 1;
const crown = () => el("span.badge.crown", icon("shark"), "Card Shark");

/** Gives a function from standings to table rows. It remembers the stage, so that later pages carry on. */
function standingRows(scale, figures, yetToPlay = []) {
  const stages = feed.arena.contest?.stages ?? [];
  let [latest, group] = [null, null];
  const groupOf = ({ name, stage }) => {
    if (yetToPlay.includes(name)) return `Qualified for ${stages[latest - 1]}, and yet to play`;
    return stage === latest ? stages[stage - 1] : `Out after ${stages[stage - 1]}`;
  };
  return (rows) =>
    rows.flatMap((row) => {
      latest ??= row.stage;
      const heading = stages.length > 1 && groupOf(row) !== group;
      group = groupOf(row);
      const remarks = [
        isCardShark(row) && figures.length > 0 && crown(),
        isRung(row.name) && el("small", /:v\d+$/.test(row.name) ? "staff" : "house bot"),
        feed.arena.remarks?.map(([name, remark]) => name === row.name && el("small.trouble", remark.split(",")[0])),
        row.provisional && el("small", "provisional"),
        row.forfeits > 0 && el("small.trouble", counted(row.forfeits, "forfeit")),
      ];
      const line = el(
        row.rank === 1 ? "tr.leader" : isRung(row.name) ? "tr.rung" : "tr",
        el("td.rank", el("span", row.rank || "")),
        el(
          "th.bot",
          { scope: "row" },
          el(
            "div",
            botLink(
              row.name,
              rows.map(({ name }) => name),
            ),
            remarks,
          ),
        ),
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
      const title =
        heading &&
        el(
          "tr.stage",
          el("th", { colspan: 4 }, group),
          figures.map(() => el("td.figure")),
        );
      return title ? [title, line] : [line];
    });
}

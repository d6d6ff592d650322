// The charts: ranks over time, the head-to-head grid, and a bot's thinking time.
"use strict";

const RANK_ROW = 30;
/** Between bots that share a rank. */
const TIED_APART = 18;
const CHART_TEXT = 14;
const LOWEST_RANK_DRAWN = 16;
/** If the grid's headings are longer than this together, they stand upright. */
const EMS_ACROSS = 36;

/** A chart that is drawn to its width, so that its text keeps one size. */
function fitted(name, draw) {
  const node = el(name);
  let drawnAt = 0;
  new ResizeObserver(() => {
    const width = node.clientWidth;
    if (width && width !== drawnAt) requestAnimationFrame(() => fill(node, draw((drawnAt = width))));
  }).observe(node);
  return node;
}

function historyChart({ games, stages, bots }) {
  const lowest = Math.max(bots.length, ...bots.flatMap((bot) => bot.ranks));
  const rows = Math.min(lowest, LOWEST_RANK_DRAWN);
  const rowOf = (rank) => Math.min(rank, rows);
  const inRow = (row, at) => bots.filter(({ ranks }) => ranks.at(at) !== null && rowOf(ranks.at(at)) === row);
  const depths = Array.from({ length: rows }, (_, at) => Math.max(RANK_ROW, TIED_APART * inRow(at + 1, -1).length + 8));
  const top = (row) => depths.slice(0, row - 1).reduce((sum, depth) => sum + depth, 19);
  const y = (rank) => top(rowOf(rank)) + depths[rowOf(rank) - 1] / 2;
  const yOf = (bot, at) => {
    const tied = inRow(rowOf(bot.ranks[at]), at);
    const apart = Math.min(TIED_APART, (depths[rowOf(bot.ranks[at]) - 1] - 8) / tied.length);
    return y(bot.ranks[at]) + (tied.indexOf(bot) - (tied.length - 1) / 2) * apart;
  };
  const height = top(rows + 1) + 33;
  const stageNames = feed.arena.contest?.stages ?? [];
  return fitted("div.chart", (width) => {
    const ems = Math.min(width < 500 ? 7 : 14, Math.max(...bots.map((bot) => emsOf(bot.name))));
    const [left, right] = [40, width - 16 - CHART_TEXT * ems];
    const x = (at) => left + ((right - left) * at) / (games.length - 1);
    const line = (bot, place) => {
      const points = bot.ranks.flatMap((rank, at) => (rank === null ? [] : [{ x: x(at), y: yOf(bot, at), rank, at }]));
      const curves = points.map((to, at) => {
        const from = points[at - 1];
        const middle = from && (from.x + to.x) / 2;
        return from ? `C${middle} ${from.y} ${middle} ${to.y} ${to.x} ${to.y}` : `M${to.x} ${to.y}`;
      });
      const dot = (point) =>
        svg(
          "circle",
          { cx: point.x, cy: point.y, r: width < 500 ? 2.5 : 4 },
          svg("title", `${bot.name}: ${ordinal(point.rank)} after ${counted(games[point.at], "game")}`),
        );
      const name = shortName(
        bot.name,
        bots.map(({ name }) => name),
        ems,
      );
      const label = `${bot.name}, ranked in turn ${points.map((point) => point.rank).join(", ")}`;
      return svg(
        "a.series",
        {
          href: `#/bot/${encodeURIComponent(bot.name)}`,
          "aria-label": label,
          "--colour": `var(--series-${place % 8})`,
          "--dashes": place < 8 ? "none" : "6 4",
        },
        svg("path", { d: curves.join("") }),
        points.map(dot),
        svg("text", { x: right + 12, y: points.at(-1).y + 5 }, name),
      );
    };
    const every = Math.ceil((games.length * 64) / (right - left));
    const ticks = games.map(
      (count, at) =>
        (games.length - 1 - at) % every === 0 && svg("text.tick", { x: x(at), y: height - 20 }, grouped(count)),
    );
    const ranks = Array.from({ length: rows }, (_, at) => [
      svg("line.rule", { x1: left, x2: right, y1: y(at + 1), y2: y(at + 1) }),
      svg("text.tick", { x: 14, y: y(at + 1) + 4 }, at + 1 === rows && lowest > rows ? `${rows}+` : at + 1),
    ]);
    const borders = stages.map(
      (stage, at) =>
        at > 0 &&
        stage !== stages[at - 1] && [
          svg("line.border", { x1: x(at - 0.5), x2: x(at - 0.5), y1: 4, y2: top(rows + 1) - 5 }),
          svg("text.stage", { x: x(at - 0.5) + 6, y: 14 }, stageNames[stage - 1]),
        ],
    );
    const caption = svg("text.tick", { x: (left + right) / 2, y: height - 2 }, "games played");
    return svg("svg", { width, height }, ranks, ticks, borders, caption, bots.map(line));
  });
}

function rivalsGrid({ names, games, ahead, margins }) {
  const widest = Math.max(1, ...margins.flat().map(Math.abs));
  const cell = (row, column) => {
    const [met, margin] = [games[row][column], margins[row][column]];
    if (row === column || !met)
      return el(
        row === column ? "td.self" : "td.quiet",
        row !== column && { title: "They have not met" },
        row !== column && "·",
      );
    const title = `${names[row]} finished ahead of ${names[column]} in ${grouped(ahead[row][column])} of ${counted(met, "game")}`;
    return el(
      margin < 0 ? "td.below" : "td.above",
      { title, "--share": `${Math.round((42 * Math.abs(margin)) / widest)}%` },
      el("b", signed(margin, 1)),
      el("small", `${grouped(ahead[row][column])}–${grouped(ahead[column][row])}`),
    );
  };
  const head = el(
    "tr",
    el("td"),
    names.map((name) => el("th", { scope: "col" }, nameLabel(name, names))),
  );
  const rows = names.map((name, row) =>
    el(
      "tr",
      el("th", { scope: "row" }, botLink(name, names)),
      names.map((_, column) => cell(row, column)),
    ),
  );
  const isTight = names.length * Math.max(...names.map((name) => emsOf(name))) > EMS_ACROSS || narrow.matches;
  const table = el(
    isTight ? "table.rivals.upright" : "table.rivals",
    { "--columns": names.length },
    el("thead", head),
    el("tbody", rows),
  );
  return el("div.scrolls", { tabindex: 0, role: "group", "aria-label": "Head to head" }, table);
}

function thinkingChart(thinking) {
  const slowest = Math.max(...thinking.map((game) => game.ms_per_move));
  const bars = thinking.map(({ game, ms_per_move }) =>
    el("i", { title: `Game ${game}: ${millis(ms_per_move)} a move`, "--share": slowest && ms_per_move / slowest }),
  );
  const label = `Mean time a move, game by game, with the latest on the right. The tallest bar is ${millis(slowest)}.`;
  return [el("div.columns", { "aria-hidden": "true" }, bars), el("p.hint", label)];
}

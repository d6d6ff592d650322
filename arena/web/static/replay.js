// The replay of a finished game, with all hands open.
"use strict";

/** Safari refuses more than 100 changes of address in 30 seconds. */
const ADDRESS_EVERY_MS = 350;

function replayAddress({ game, skin }, { position, number, steps, played, scored }) {
  const within = scored ? "/score" : played ? `/card/${played}` : steps ? `/${skin.openingWord}/${steps}` : "";
  return `#/game/${game.id}${position ? `/round/${number}${within}` : ""}`;
}

function positionInAddress(story, { round = 1, step = 0, card, trick, seat, score }) {
  if (trick) return story.positionOf(Number(round), Number(trick), Number(seat));
  if (card || score) return story.positionIn(Number(round), Number(card), Boolean(score));
  return story.positionInOpening(Number(round), Number(step));
}

/** The line that `arena export` prints: the game less what the viewer added, and in ASCII. */
function exportedLine({ live, notes, results, rules_title, rules_text, rules_game, ...game }) {
  const escape = (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `${JSON.stringify(game).replace(/[^ -~]/g, escape)}\n`;
}

function takeAway(game, signal) {
  const file = `game-${game.id}.json`;
  const href = URL.createObjectURL(new Blob([exportedLine(game)], { type: "application/json" }));
  signal.addEventListener("abort", () => URL.revokeObjectURL(href));
  const line = el("div");
  const write = () => fill(line, commandLine(`arena rerun ${file} BOT --seat ${seats.value}`));
  const options = SEATS.map((seat) => el("option", { value: seat }, `Seat ${seat}: ${game.players[seat]}`));
  const seats = el("select", { "aria-label": "Seat to rerun", onchange: write }, options);
  seats.value = game.notes[0]?.seat ?? 0;
  write();
  const download = el("a.button", { href, download: file }, "Download");
  return panel("Put your bot through it", el("div.actions", download, seats), line);
}

function keyHelp() {
  const keys = [
    [["Space"], "play or pause"],
    [["←", "→"], "a card"],
    [["↑", "↓"], "a trick"],
    [["PgUp", "PgDn"], "a round"],
    [["Home", "End"], "the start, the result"],
    [["−", "+"], "speed"],
    [["H"], "hide or show the hands"],
    [["F"], "full screen"],
  ];
  const rows = keys.map(([names, effect]) => [
    el(
      "dt",
      names.map((name) => el("kbd", name)),
    ),
    el("dd", effect),
  ]);
  return el("details.keys", el("summary", "Keys"), el("dl", rows));
}

async function replayPage(scene, id, place) {
  const game = await scene.ask(`games/${id}`);
  if (game.live) return location.replace(`#/table/${id}`);
  const pacer = new Pacer({ open: true, signal: scene.signal });
  pacer.story = new Story(game);
  const stage = feed.arena.contest?.stages[game.stage - 1] ?? (game.rated ? "Rated" : "Unrated");
  const finished = new Date(game.finished).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  scene.show(
    `Game ${id}`,
    el(
      "div.game",
      theatre(scene, pacer, { pauseOnStep: true }),
      el(
        "aside",
        el("header", el("h1", `Game ${id}`), el("span.badge", stage), el("time.quiet", finished)),
        scoreSheet(pacer, { whole: true }),
        faultList(pacer, { whole: true }),
        rulesPanel(game),
        takeAway(game, scene.signal),
        keyHelp(),
      ),
    ),
  );
  scene.keys.h = () => pacer.setOpen(!pacer.open);
  pacer.begin(pacer.story, positionInAddress(pacer.story, place));

  let timer = null;
  const writeAddress = () => {
    timer = null;
    scene.rename(replayAddress(pacer.story, pacer.moment));
  };
  pacer.on("move", ({ over }) => {
    timer ??= setTimeout(writeAddress, ADDRESS_EVERY_MS);
    if (over && pacer.playing) pacer.setPlaying(false);
  });
}

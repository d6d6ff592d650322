// The replay of a finished game, with all hands open.
"use strict";

/** Safari refuses more than 100 changes of address in 30 seconds. */
const ADDRESS_EVERY_MS = 350;
const REPLAY_KEYS = [
  [["Space"], "play or pause"],
  [["←", "→"], "a card"],
  [["↑", "↓"], "a trick"],
  [["PgUp", "PgDn"], "a round"],
  [["Home", "End"], "the start, the result"],
  [["−", "+"], "speed"],
  [["H"], "hide or show the hands"],
  [["F"], "full screen"],
];

/** It stays open while its links are followed. */
let lastReview = null;

/** `seat` is the one that the reader has come for, if any. */
function replayAddress({ game, skin }, { position, number, steps, played, scored }, seat) {
  const within = scored ? "/score" : played ? `/card/${played}` : steps ? `/${skin.openingWord}/${steps}` : "";
  return `#/game/${game.id}${position ? `/round/${number}${within}` : ""}${seat === undefined ? "" : `/seat/${seat}`}`;
}

/** Why the game has no such place, if it has none. */
function missingPlace({ game, rounds, skin }, { round = 1, step = 0, card = 0, trick = 0 }) {
  const found = rounds[round - 1];
  if (!found) return `Game ${game.id} has ${counted(rounds.length, "round")}, so there is no round ${round}.`;
  const lacks = (count, noun, number) =>
    number > count &&
    `Round ${round} of game ${game.id} has ${counted(count, noun)}, so there is no ${noun} ${number}.`;
  const lacksStep = step > found.steps && `Round ${round} of game ${game.id} has no ${skin.openingWord}/${step}.`;
  return lacks(found.size, "card", card) || lacks(found.length, "trick", trick) || lacksStep;
}

function positionInAddress(story, { round = 1, step = 0, card, trick, seat, score }) {
  if (trick) return story.positionOf(Number(round), Number(trick), Number(seat));
  if (card || score) return story.positionIn(Number(round), Number(card), Boolean(score));
  return story.positionInOpening(Number(round), Number(step));
}

/** The line that `arena export` prints: the game less what the viewer added, and in ASCII. */
function exportedLine({ live, notes, results, shown, rules_title, rules_text, rules_game, ...game }) {
  const escape = (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `${JSON.stringify(game).replace(/[^ -~]/g, escape)}\n`;
}

/** The panel with the download and its command, and a function that writes that command for a seat. */
function takeAway(game, signal, onChoose) {
  const file = `game-${game.id}.json`;
  const href = URL.createObjectURL(new Blob([exportedLine(game)], { type: "application/json" }));
  signal.addEventListener("abort", () => URL.revokeObjectURL(href));
  const line = el("div");
  const options = SEATS.map((seat) => el("option", { value: seat }, `Seat ${seat}: ${shownNames(game)[seat]}`));
  const seats = el("select", { "aria-label": "Seat to rerun", onchange: () => onChoose(Number(seats.value)) }, options);
  const write = (seat) => {
    seats.value = seat;
    fill(line, commandLine(`arena rerun ${file} BOT --seat ${seat}`));
  };
  const download = el("a.button", { href, download: file }, "Download");
  return [panel("Put your bot through it", el("div.actions", download, seats), line), write];
}

/** A button for the review of each person's seat, and of the one in the address, where this browser may have one. */
function reviewOffer(scene, story, ownSeat) {
  const { game, players } = story;
  const seats = SEATS.filter((seat) => game.seats[seat].person || (!game.rated && seat === ownSeat));
  if (!seats.length || !mayPlay(feed.arena.server) || !feed.arena.server.play.reviews) return null;
  const review = el("div.part");
  const show = (seat) => {
    lastReview = { id: game.id, seat };
    showReview(scene, review, story, seat).catch(scene.fail);
  };
  const words = (seat) => `Shark's review${seats.length > 1 ? ` for ${shortName(players[seat], players, 7)}` : ""}`;
  const buttons = seats.map((seat) => el("button", { onclick: () => show(seat) }, words(seat)));
  if (lastReview?.id === game.id) show(lastReview.seat);
  return [el("div.actions", buttons), review];
}

async function replayPage(scene, id, place) {
  const game = await scene.ask(`games/${id}`);
  if (game.live) return location.replace(`#/table/${id}`);
  const pacer = new Pacer({ open: true, signal: scene.signal });
  const story = (pacer.story = new Story(game));
  const missing = missingPlace(story, place);
  if (missing)
    return scene.notice("No such place", missing, el("a.button.primary", { href: `#/game/${id}` }, `Game ${id}`));
  const position = positionInAddress(story, place);
  let seat = place.seat && Number(place.seat);
  const chooseSeat = (chosen) => {
    writeRerun((seat = chosen));
    writeAddress();
  };
  const [rerun, writeRerun] = takeAway(game, scene.signal, chooseSeat);
  writeRerun(seat ?? (story.notes.find((note) => note.position === position) ?? story.notes[0])?.seat ?? 0);
  const stage = feed.arena.contest?.stages[game.stage - 1] ?? (game.rated ? "Rated" : "Unrated");
  const finished = dated(game.finished);
  scene.show(
    `Game ${id}`,
    el(
      "div.game",
      theatre(scene, pacer, { pauseOnStep: true }),
      el(
        "aside",
        el("header", el("h1", `Game ${id}`), el("span.badge", stage), el("time.quiet", finished)),
        reviewOffer(scene, story, seat),
        scoreSheet(pacer, { whole: true }),
        faultList(pacer, { whole: true, onChoose: (note) => chooseSeat(note.seat) }),
        rerun,
        guidePanel(pacer),
        rulesPanel(game),
        keyHelp(REPLAY_KEYS),
      ),
    ),
  );
  scene.keys.h = () => pacer.setOpen(!pacer.open);
  pacer.begin(story, position);

  let timer = null;
  const writeAddress = () => {
    clearTimeout(timer);
    timer = null;
    scene.rename(replayAddress(pacer.story, pacer.moment, seat));
  };
  pacer.on("move", ({ over }) => {
    timer ??= setTimeout(writeAddress, ADDRESS_EVERY_MS);
    if (over && pacer.playing) pacer.setPlaying(false);
  });
}

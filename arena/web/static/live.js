// A live table. Once its game has ended it goes on from the stored record, since the eye is slower than the bots.
"use strict";

const NOTICE_MS = 4000;

/** Keep a pacer supplied with a live game. `onGone` is called if the game is abandoned, as when the server stops. */
function followGame(pacer, signal, onGone) {
  const { id, run, live } = pacer.story.game;
  if (!live) return;
  const following = new AbortController();
  const stop = () => {
    if (!following.signal.aborted) feed.follow(null);
    following.abort();
  };
  const hear = async (game) => {
    if (game.id !== id) return;
    if (game.live && game.run === run) return pacer.extend(new Story(game));
    stop();
    const stored = await askUntilAnswered(`games/${id}`, signal).catch(() => null);
    if (signal.aborted) return;
    if (stored?.run === run) pacer.extend(new Story(stored));
    else onGone();
  };
  signal.addEventListener("abort", stop);
  feed.on("table", hear, following.signal);
  feed.follow(id);
}

/** A game that is still being played is joined at its present trick. */
function joiningPosition(story) {
  return story.game.live ? story.step(story.last, "trick", -1) : 0;
}

const newestFinished = ({ recent }) => recent.find((game) => !game.withheld)?.id ?? null;

/** The game most worth watching now, other than this one: one in play, or else the last to finish. */
function gameToWatch({ server, recent }, except = null) {
  const games = [...(server?.tables ?? []), ...recent.filter((game) => !game.withheld)];
  return games.find((game) => game.id !== except)?.id ?? null;
}

/** Say why a table is not there, and go on to one that is in play, or to the next game to finish after `newest`. */
function leaveTable(scene, reason, newest) {
  scene.notice("Not in this deck", `${capital(reason)}. This page goes on to the next table.`);
  scene.every(NOTICE_MS, () => {
    const next = gameToWatch(feed.arena);
    if (next !== null && (feed.arena.server?.playing || next !== newest)) location.replace(`#/table/${next}`);
  });
}

async function tablePage(scene, id) {
  const newest = newestFinished(feed.arena);
  try {
    watchTable(scene, new Story(await scene.ask(`games/${id}`)), newest);
  } catch (error) {
    if (error.status !== 404 || !feed.arena.server) throw error;
    leaveTable(scene, error.message, newest);
  }
}

function watchTable(scene, story, newest) {
  const { id } = story.game;
  const pacer = new Pacer({ open: false, signal: scene.signal });
  pacer.story = story;
  const badge = el("span.badge");
  const replay = el("a.button", "Replay with open hands");
  const catchUp = el("button", { onclick: () => pacer.seek(pacer.story.last) }, "Skip to now");
  const nextTable = () => {
    const next = gameToWatch(feed.arena, story.game.id);
    const isNews = next > story.game.id || feed.arena.server?.tables.some((table) => table.id === next);
    if (isNews) location.hash = `#/table/${next}`;
    else pacer.setPlaying(true); // and look again when the result has had another turn on show
  };
  pacer.on("end", nextTable);
  pacer.on("move", (moment) => {
    const { live } = pacer.story.game;
    badge.textContent = live ? "Live" : "Played out, shown at a watchable pace";
    badge.classList.toggle("live", live);
    replay.hidden = live;
    replay.href = replayAddress(pacer.story, moment);
    catchUp.hidden = !live || pacer.story.last - moment.position < 8;
  });
  scene.show(
    `Game ${id}`,
    el(
      "div.game",
      theatre(scene, pacer, { pauseOnStep: false }),
      el(
        "aside",
        el("header", el("h1", `Game ${id}`), badge),
        scoreSheet(pacer, { whole: false }),
        faultList(pacer, { whole: false }),
        guidePanel(pacer),
        rulesPanel(story.game),
        el("div.actions", catchUp, replay),
      ),
    ),
  );
  pacer.playing = true;
  pacer.begin(story, joiningPosition(story));
  followGame(pacer, scene.signal, () => {
    pacer.setPlaying(false);
    leaveTable(scene, `game ${id} was abandoned before its end, so it was not kept`, newest);
  });
}

// A person's seat, from its address to the end of its game.
"use strict";

const SEAT_KEYS = [
  [["←", "→"], "along your hand"],
  [["Enter", "Space"], "play or pick a card"],
  [["H"], "a hint"],
  [["L"], "the last trick"],
  [["−", "+"], "speed"],
];
/** The server's own words are for those who write bots. */
const GOODBYES = {
  refused:
    "The server refuses this page's WebSocket. A proxy in front of it must pass that on, and be named with `--origin`.",
  full: "That table is full, or is in a game. Open the link again when the game is over. If you have a seat there already, open the link in the browser where you took it.",
  resume: "Your seat is gone: you were away for too long, or the server has restarted.",
  replaced: "Your seat has been taken up in another tab.",
  dropped: "Nothing has happened at your table for a long time, so the connection was closed.",
  shutdown: "The server has stopped. A game that had not ended counts for nobody.",
  table: "Another player has left, and the table is closed.",
};

const LEFT_BEHIND = "The table has gone on without you. Open the same link when its game is over.";

function helloFields({ against, table, rules }) {
  const { token } = playerChoices();
  const ms = 60000 * minutesAMove({ table });
  const company = table ? `table=${table}` : `against=${against} games=1`;
  return `${company} rules=${rules.rules_title} ms=${ms} answers=PASS,BID${token && ` token=${token}`}`;
}

/** An address may name rules that the page was not offered. The server judges them. */
function rulesNamed(title) {
  const offered = feed.arena.server.play.rule_sets.find(({ rules_title }) => rules_title === title);
  const [named, usual] = [Object.keys(SKINS).find((name) => name.toLowerCase() === title), Object.keys(SKINS)[0]];
  return offered ?? { rules: title, rules_title: title, rules_game: named ?? usual };
}

async function sayGoodbye(scene, wish, wire) {
  const { code, text } = wire.goodbye;
  const { kept } = wire;
  const isOut = !wire.isOver && wire.lines.some(({ verb, fields }) => verb === "FAULT" && fields.forfeit);
  const usual = code === "full" && kept.serverName ? LEFT_BEHIND : (GOODBYES[code] ?? `${capital(text || code)}.`);
  const reason = isOut ? "Your time ran out, so your seat was given up." : usual;
  if (RESUMABLE.includes(code)) {
    scene.end();
    const playOn = el("button.primary", { onclick: () => returnToSeat(kept) }, "Play on here");
    return scene.notice("You have left your seat", reason, playOn);
  }
  if (code === "resume" && (kept.isReady || !kept.game)) return sitDownAfresh(wish, kept);
  const stored = code === "resume" && (await storedGameOf(scene, kept));
  if (scene.signal.aborted) return;
  scene.end();
  if (stored) return showMissedEnd(scene, wish, stored, kept.game.seat);
  forgetSeat();
  if (kept.game && !wire.isOver) return scene.notice("The game is off", reason, playAgainButton(wish, kept));
  if (wish.table) invitationPage(scene, wish, reason);
  else setupPage(scene, reason);
}

/** The server forgets a seat long before the game's record. Another database may have a game of the same id. */
async function storedGameOf(scene, { game: { id, seat, seed } }) {
  const game = await scene.ask(`games/${id}`).catch(() => null);
  return game?.seats?.[seat].seed === seed && game;
}

function showMissedEnd(scene, wish, game, seat) {
  const story = new Story(game);
  const end = story.at(story.last);
  const text = `It ended while you were away. ${story.briefly.describe(end)}. ${scoreInWords(story.briefly, end)}`;
  const replay = el("a.button", { href: replayAddress(story, end, seat) }, "See the result");
  scene.notice("Your game is over", text, playAgainButton(wish, tabStore.get("seat")), replay);
}

function sitDownAfresh({ address }, { name }) {
  playerChoices({ name });
  startAt(address, true);
}

function playAgainButton(wish, seat) {
  return el("button.primary", { onclick: () => sitDownAfresh(wish, seat) }, "Play again");
}

/** Among friends the seat is still at its table, and says that it is ready. */
function playAgainAt(wish, wire) {
  if (!wish.table || wire.kept.goodbye) return sitDownAfresh(wish, wire.kept);
  wire.keep({ isReady: true });
  wire.wish("AGAIN");
  if (wire.goodbye) returnToSeat(wire.kept);
}

/** From another tab, or from before this one was opened. */
function returnToSeat(seat) {
  if (tabStore.get("seat")?.key !== seat.key) giveUpSeat();
  moveSeatHere(seat);
  route();
}

/** Going Back to an earlier game's address must not cost the game in hand. */
function offerHeldSeat(scene, { address }) {
  scene.notice(
    "You are in another game",
    "A tab has one seat.",
    el("a.button.primary", { href: heldSeat().address }, "Back to it"),
    el("button", { onclick: () => startAt(address) }, "Give it up for this one"),
  );
}

function leaveSeat() {
  location.hash = "#/play";
  giveUpSeat();
}

/** Shows the table, and gives a function that keeps it up with the game. */
function showSeatedGame(scene, wish, wire, game) {
  const review = el("div.part");
  const askShark = () => {
    wire.keep({ isReviewed: true });
    showReview(scene, review, pacer.story, game.own.seat).catch(scene.fail);
  };
  const toReview = () => {
    askShark();
    review.scrollIntoView({ block: "nearest" });
  };
  const afterwards = () => [
    wire.kept.isReady
      ? el("button", { "aria-disabled": "true" }, "Ready")
      : el("button.primary", { onclick: () => playAgainAt(wish, wire) }, "Play again"),
    el("a.button", { href: `#/game/${game.id}/seat/${game.own.seat}` }, "Replay"),
    feed.arena.server?.play?.reviews && el("button", { onclick: toReview }, "Shark's review"),
  ];
  const turns = new Turns(scene, wire, { alone: !wish.table, afterwards });
  const { pacer } = turns;
  pacer.story = new Story(game);
  const mayLeave = () => wire.isOver || confirm("Leave the table? You cannot come back to this game.");
  const aside = el(
    "aside",
    el("header", el("h1", `Game ${game.id}`), el("span.badge", `You are ${game.own.name}`)),
    review,
    guidePanel(pacer),
    scoreSheet(pacer, { whole: false }),
    faultList(pacer, { whole: false }),
    el("div.actions.options", speedMenu(pacer), el("button", { onclick: () => mayLeave() && leaveSeat() }, "Leave")),
    el("p.hint", clockTerms(wish)),
    keyHelp(SEAT_KEYS),
  );
  offerHowToPlay(game);
  scene.show("Your game", el("div.game", turns.node, aside));
  if (wire.kept.isReviewed) askShark();
  return (latest, missed) => {
    if (latest.id !== game.id) return route();
    const isFirst = !pacer.moment;
    turns.show(turns.storyOf(latest), missed);
    if (!isFirst) return;
    pacer.setSpeed(playerChoices().speed ?? 1);
    pacer.on("move", () => pacer.speed !== playerChoices().speed && playerChoices({ speed: pacer.speed }));
  };
}

async function seatPage(scene, { rules, against, table }) {
  if (!checkMayPlay(scene)) return;
  const wish = { address: location.hash, against, table, rules: rulesNamed(rules) };
  offerHowToPlay(wish.rules);
  if (tabStore.get("seat")?.address !== wish.address) {
    const vacant = heldSeat() ? [] : await vacantSeatsAt(wish.address);
    if (scene.signal.aborted) return;
    if (vacant.length === 1 || (against && vacant.length)) return returnToSeat(vacant[0]);
    if (table) return invitationPage(scene, wish);
    if (heldSeat()) return offerHeldSeat(scene, wish);
    giveUpSeat();
  }
  if (against) playerChoices({ rules, against: SEAT_LABELS.map((_, at) => against.split(",")[at] ?? against) });
  const isNamed = tabStore.get("seat")?.key || playerChoices().name;
  if (!isNamed) return table ? invitationPage(scene, wish) : setupPage(scene);
  const seat = { ...newSeat(wish.address, playerChoices().name), ...tabStore.get("seat") };
  const progress = el("p", { role: "status" }, "Finding your seat…");
  scene.show("Your game", el("div.notice", fan("2c", "Qs", "Ah"), el("h1", "One moment"), progress));
  let showGame;
  let showCompany;
  const wire = new Wire(seat, helloFields(wish), scene.signal, (missed) => {
    const game = gameOfLines(wire.lines, wish.rules);
    if (wire.goodbye && (!wire.isOver || wire.kept.isReady)) {
      sayGoodbye(scene, wish, wire).catch(scene.fail);
    } else if (game) {
      (showGame ??= showSeatedGame(scene, wish, wire, game))(game, missed);
    } else if (wire.company) {
      (showCompany ??= showGathering(scene, wish, wire))();
    } else if (!showGame) {
      progress.textContent = wire.isLost
        ? "The server is out of reach. Trying again…"
        : "The bots are taking their seats…";
    }
  });
}

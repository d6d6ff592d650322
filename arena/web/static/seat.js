// A person's seat, from its address to the end of its game.
"use strict";

const SEAT_KEYS = [
  [["←", "→"], "along your hand"],
  [["Enter", "Space"], "play or pick a card"],
  [["L"], "the last trick"],
  [["−", "+"], "speed"],
];
/** The server's own words are for those who write bots. */
const GOODBYES = {
  refused:
    "The server refuses this page's WebSocket. A proxy in front of it must pass that on, and be named with `--origin`.",
  full: "That table's game has begun without you. Open the same link when it is over, or start a table of your own.",
  resume: "Your seat is gone: you were away for too long, or the server has restarted.",
  replaced: "Your seat has been taken up in another tab.",
  dropped: "Nothing has happened at your table for a long time, so the connection was closed.",
  shutdown: "The server has stopped, and the game counts for nobody.",
  token: "That name and token are not on this server's roster. Ask its organiser for yours.",
  table: "Another player has left, and the table is closed.",
};
/** After these the seat is still there to go back to. */
const RESUMABLE = ["replaced", "dropped"];

function helloLine({ against, table, rules }) {
  const { name, token } = playerChoices();
  const ms = 60000 * minutesAMove({ table });
  const company = table ? `table=${table}` : `against=${against}`;
  const fields = `rules=${rules.rules_title} games=1 ms=${ms} detail=1 answers=PASS,BID${token && ` token=${token}`}`;
  return `HELLO ${name} ${company} ${fields}`;
}

/** An address may name rules that the page was not offered. The server judges them. */
function rulesNamed(title) {
  const offered = feed.arena.server.play.rule_sets.find(({ rules_title }) => rules_title === title);
  const [named, usual] = [Object.keys(SKINS).find((name) => name.toLowerCase() === title), Object.keys(SKINS)[0]];
  return offered ?? { rules: title, rules_title: title, rules_game: named ?? usual };
}

function sayGoodbye(scene, wish, wire) {
  const { code, text } = wire.goodbye;
  const isOut = wire.lines.some(({ verb, fields }) => verb === "FAULT" && fields.forfeit);
  const reason = isOut
    ? "Your time ran out, so your seat was given up."
    : (GOODBYES[code] ?? `${capital(text || code)}.`);
  scene.end();
  if (RESUMABLE.includes(code))
    return scene.notice("You have left your seat", reason, el("button.primary", { onclick: route }, "Play on here"));
  tabStore.set("seat", null);
  if (wire.kept.key) return scene.notice("The game is off", reason, playAgainButton(wish));
  if (wish.table && code !== "full") invitationPage(scene, wish, reason);
  else setupPage(scene, reason);
}

function playAgainButton({ address }) {
  return el("button.primary", { onclick: () => startAt(address, true) }, "Play again");
}

/** Going Back to an earlier game's address must not cost the game in hand. */
function offerHeldSeat(scene, { address }) {
  scene.notice(
    "You are in another game",
    "A tab has one seat.",
    el("a.button.primary", { href: heldSeat().address }, "Return to your game"),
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
    showReview(scene, review, pacer.story).catch(scene.fail);
  };
  const toReview = () => {
    askShark();
    review.scrollIntoView({ block: "nearest" });
  };
  const afterwards = () => [
    playAgainButton(wish),
    el("a.button", { href: `#/game/${game.id}` }, "Replay"),
    feed.arena.server?.play?.reviews && el("button", { onclick: toReview }, "Shark's review"),
  ];
  const turns = new Turns(scene, wire, { alone: !wish.table, afterwards });
  const { pacer } = turns;
  pacer.story = new Story(game);
  const mayLeave = () => wire.isOver || confirm("Leave the table? You cannot come back to this game.");
  const aside = el(
    "aside",
    el("header", el("h1", `Game ${game.id}`), el("span.badge", `You are ${wire.kept.name}`)),
    review,
    scoreSheet(pacer, { whole: false }),
    faultList(pacer, { whole: false }),
    el("div.actions.options", speedMenu(pacer), el("button", { onclick: () => mayLeave() && leaveSeat() }, "Leave")),
    el("p.hint", clockTerms(wish)),
    rulesPanel({
      ...wish.rules,
      rules_text: wish.rules.rules_text && [pacer.story.skin.gist, ...wish.rules.rules_text],
    }),
    keyHelp(SEAT_KEYS),
  );
  scene.show("Your game", el("div.game", turns.node, aside));
  if (wire.kept.isReviewed) askShark();
  return (latest, missed) => {
    const isFirst = !pacer.moment;
    turns.show(turns.storyOf(latest), missed);
    if (!isFirst) return;
    pacer.setSpeed(playerChoices().speed ?? 1);
    pacer.on("move", () => pacer.speed !== playerChoices().speed && playerChoices({ speed: pacer.speed }));
  };
}

function seatPage(scene, { rules, against, table }) {
  if (!checkMayPlay(scene)) return;
  const wish = { address: location.hash, against, table, rules: rulesNamed(rules) };
  if (tabStore.get("seat")?.address !== wish.address) {
    if (table) return invitationPage(scene, wish);
    if (heldSeat()) return offerHeldSeat(scene, wish);
    tabStore.set("seat", null);
  }
  if (against) playerChoices({ rules, against: SEAT_LABELS.map((_, at) => against.split(",")[at] ?? against) });
  const seat = { address: wish.address, name: playerChoices().name, ...tabStore.get("seat") };
  const progress = el("p", { role: "status" }, "Finding your seat…");
  scene.show("Your game", el("div.notice", fan("2c", "Qs", "Ah"), el("h1", "One moment"), progress));
  let showGame;
  let showCompany;
  const wire = new Wire(seat, helloLine(wish), scene.signal, (missed) => {
    const game = gameOfLines(wire.lines, wish.rules);
    if (wire.goodbye) {
      sayGoodbye(scene, wish, wire);
    } else if (game) {
      (showGame ??= showSeatedGame(scene, wish, wire, game))(game, missed);
    } else if (wire.company) {
      (showCompany ??= showGathering(scene, wish, wire))();
    } else {
      progress.textContent = wire.isLost
        ? "The server is out of reach. Trying again…"
        : "The bots are taking their seats…";
    }
  });
}

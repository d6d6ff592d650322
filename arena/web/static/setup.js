// Choosing a game, its opponents and a name. The choice becomes an address, which `seatPage` plays.
"use strict";

const LONGEST_NAME = 32;
const SUGGESTED_NAME = /^guest-\d{3}$/;
const OPPONENT_LABELS = {
  random: "random (no skill)",
  duck: "duck (easy)",
  fox: "fox (fair)",
  "shark:easy": "shark:easy (good)",
  "shark:medium": "shark:medium (strong)",
  shark: "shark (strongest)",
};
const NEEDS_HTTPS = " This server needs one, so ask its organiser for an address with https.";
const SEAT_LABELS = ["On your left", "Opposite", "On your right"];

const isOnThisMachine = () => /^(localhost|127(\.\d+){3}|\[::1\])$/.test(location.hostname);
const mayPlay = (server) => Boolean(server?.play && (server.play.for_anyone || isOnThisMachine()));
const usualOpponent = ({ opponents }) => (opponents[0] === "random" ? "fox" : opponents[0]);
const rulesLabel = ({ rules_title, rules_game }) =>
  skinOf({ rules_game }).labels[rules_title] ?? `${rules_game}: ${rules_title}`;

/** A person's clock for a move. */
const minutesAMove = ({ table }) => (table ? 2 : 10);
const clockTerms = (wish) =>
  `You have ${minutesAMove(wish)} minutes a move. If you are away for that long, ` +
  (wish.table ? "a house bot plays for you until you return by this link." : "your seat is given up.");

/** What this tab's person has chosen so far. Where guests cannot play, no guest's name is suggested. */
function playerChoices(changes = {}) {
  const { roster, server } = feed.arena;
  const guest = `guest-${100 + Math.floor(900 * Math.random())}`;
  const choices = { name: guest, token: "", ...tabStore.get("player"), ...changes };
  if (roster && !server.play.guests && !choices.token && SUGGESTED_NAME.test(choices.name)) choices.name = "";
  tabStore.set("player", choices);
  return choices;
}

function opponentMenu({ opponents }, chosen) {
  return menu(
    opponents.map((name) => [name, OPPONENT_LABELS[name] ?? name]),
    chosen,
  );
}

/** A private table asks for a name first, unless the person `isNamed` already. */
function startAt(address, isNamed) {
  giveUpSeat();
  if (isNamed || address.includes("/against/")) tabStore.set("seat", { address });
  if (location.hash === address) route();
  else location.hash = address;
}

function newTableName() {
  return [...crypto.getRandomValues(new Uint8Array(10))]
    .map((byte) => "abcdefghjkmnpqrstuvwxyz23456789"[byte % 31])
    .join("");
}

/** The fields for a name and any token, and a function that keeps what is in them. */
function identityFields() {
  const { roster, server } = feed.arena;
  const { name, token } = playerChoices();
  const hint = `Up to ${LONGEST_NAME} characters`;
  const plain = { spellcheck: "false", autocapitalize: "none", autocomplete: "off" };
  const pattern = String.raw`\s*\S.{0,${LONGEST_NAME - 1}}\s*`;
  const nameInput = el("input", { value: name, required: true, pattern, title: hint, ...plain });
  const tokenInput = el("input", {
    type: "password",
    value: token,
    required: !server.play.guests,
    pattern: String.raw`\s*\S+\s*`,
    oninput: () => SUGGESTED_NAME.test(nameInput.value) && (nameInput.value = ""), // a token is for its own name
    ...plain,
  });
  const isExposed = location.protocol === "http:" && !isOnThisMachine();
  const tokenField = isExposed
    ? el("p.hint", `This page is not encrypted, so it takes no token.${server.play.guests ? "" : NEEDS_HTTPS}`)
    : field(server.play.guests ? "Your token, if you have one" : "Your token, from the organiser", tokenInput);
  const keep = () => playerChoices({ name: nameInput.value.trim(), token: roster ? tokenInput.value.trim() : "" });
  return [
    el(
      "div.fields",
      field(roster && !server.play.guests ? "Your name on the roster" : "Your name", nameInput),
      roster && tokenField,
    ),
    keep,
  ];
}

/** `onSubmit` is given the value of the button that was pressed. */
function form(onSubmit, ...content) {
  const onsubmit = (event) => {
    event.preventDefault();
    onSubmit(event.submitter?.value);
  };
  return el("form", { onsubmit }, content);
}

function heldSeatHint() {
  return heldSeat() && el("p.hint", "A new game gives up the seat that you have.");
}

/** With `brief`, one bot stands for all three, and the name is asked for only if a token is needed too. */
function gameForm({ play, roster }, brief) {
  const chosen = playerChoices();
  const games = menu(
    play.rule_sets.map((rules) => [rules.rules_title, rulesLabel(rules)]),
    chosen.rules ?? "standard",
  );
  const bots = (brief ? ["Opponents"] : SEAT_LABELS).map((label, at) => ({
    label,
    choice: opponentMenu(play, chosen.against?.[at] ?? usualOpponent(play)),
  }));
  const [identity, keepIdentity] = brief && (!roster || play.guests) ? [] : identityFields();
  const start = (company) => {
    const against = SEAT_LABELS.map((_, at) => (bots[at] ?? bots[0]).choice.value);
    keepIdentity?.();
    playerChoices({ rules: games.value, against });
    const place = company === "friends" ? `table/${newTableName()}` : `against/${against.join(",")}`;
    startAt(`#/play/${games.value}/${place}`, Boolean(identity));
  };
  const botFields = bots.map(({ label, choice }) => field(label, choice));
  return form(
    start,
    heldSeatHint(),
    el("div.fields", field("Game", games), brief && botFields),
    !brief && el("div.fields", botFields),
    identity,
    el(
      "div.actions",
      el("button.primary", icon("play"), "Deal me in"),
      el("button", { value: "friends" }, "With friends"),
      howToPlayButton(() => rulesNamed(games.value)),
    ),
  );
}

function playPanel(offer) {
  const node = panel(["Play", el("a", { href: "#/play" }, "More choices")], gameForm(offer, true));
  node.classList.add("invitation");
  return node;
}

/** Says why, and gives false, if this browser may not play here. */
function checkMayPlay(scene) {
  const { server } = feed.arena;
  if (mayPlay(server)) return true;
  const reason = server?.play
    ? "This server seats only browsers on its own machine. Its organiser can open it to all with `--play`."
    : "That takes `arena serve` without `--no-play`, or `arena play --web` on your own machine.";
  scene.notice("You cannot play here", reason);
  return false;
}

function setupHeading(title, text, problem) {
  return [
    el("header.title.setup", el("h1", title), el("p", text)),
    problem && el("p.setup.trouble", { role: "alert" }, withCode(problem)),
  ];
}

function privateTableHeading(rules, problem) {
  return setupHeading("A private table", `${rulesLabel(rules)}. The game is unrated.`, problem);
}

/** `problem` is why the last try failed. */
function setupPage(scene, problem) {
  if (!checkMayPlay(scene)) return;
  const { server, roster } = feed.arena;
  const paired = Object.keys(SKINS).filter((name) => SKINS[name].sides.length === 2);
  const terms = `In ${paired.join(" and ")}, the seat opposite is your partner. ${clockTerms({})}`;
  scene.show(
    "Play",
    setupHeading("Take a seat", "These games are unrated. Anyone who can open this page can watch them.", problem),
    el("div.setup", panel("Your game", gameForm({ play: server.play, roster }, false), el("p.hint", terms))),
  );
}

/** What the link to a private table opens. */
function invitationPage(scene, { address, rules, table }, problem) {
  const [identity, keepIdentity] = identityFields();
  const join = () => {
    keepIdentity();
    startAt(address, true);
  };
  const terms = clockTerms({ table });
  const kept = seatsKeptAt(address).map((seat) =>
    el("button.primary", { onclick: () => returnToSeat(seat) }, `Return as ${shortName(seat.name, [], 12)}`),
  );
  scene.show(
    "A private table",
    privateTableHeading(rules, problem),
    el(
      "div.setup",
      kept.length > 0 && panel("This browser has a seat here", el("div.actions", kept)),
      panel(
        "Who is playing?",
        form(join, heldSeatHint(), identity, el("div.actions", el("button.primary", "Sit down"))),
        el("p.hint", terms),
      ),
    ),
  );
}

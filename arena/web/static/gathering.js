// A private table before its first card: who is there, how to bring others, and the host's button.
"use strict";

/** The list of `FILL`: left, opposite and right. `partner` is a member's place, or the house bot's name. */
function fillWords(others, bot, partner) {
  const opponents = [...others.filter((place) => place !== partner), bot, bot];
  return [opponents[0], partner, opponents[1]].join(",");
}

/** Shows the page, and gives a function that keeps it up with the wire. */
function showGathering(scene, { table, rules }, wire) {
  const { server, roster } = feed.arena;
  const members = el("ol.members", { "aria-live": "polite" });
  const bots = opponentMenu(server.play, playerChoices().filler ?? usualOpponent(server.play));
  bots.addEventListener("change", () => playerChoices({ filler: bots.value }));
  const partners = el("select");
  const partnerField = field("Your partner", partners);
  const problem = el("p.trouble", { role: "alert" });
  const waiting = el("p.hint");
  const dealWords = el("span");
  let others = [];
  const deal = () =>
    wire.wish(`FILL ${partnerField.hidden ? bots.value : fillWords(others, bots.value, partners.value || bots.value)}`);
  const hints = el("input", { type: "checkbox", onchange: () => wire.wish(`HINTS ${hints.checked ? "on" : "off"}`) });
  const hosting = el(
    "div.hosting",
    el("div.fields", field("Empty seats go to", bots), partnerField),
    el("label.choice", hints, "Allow hints from a house bot"),
    el("button.primary", { onclick: deal }, icon("play"), dealWords),
  );
  const reach = server.play.for_anyone
    ? isOnThisMachine() && "This link names your own machine. For others, open this page by its address on the network."
    : "This server seats only browsers on its own machine. For others, it needs `--play --web-host 0.0.0.0`.";
  const content = el(
    "div.setup",
    panel("Invite a person", commandLine(location.href), reach && el("p.hint", withCode(reach))),
    panel(
      "At the table",
      members,
      hosting,
      waiting,
      problem,
      el("div.actions", el("button", { onclick: leaveSeat }, "Leave")),
    ),
    panel(
      "Invite a bot",
      commandLine(connectLine({ ...server, roster: roster && !server.play.guests }, rules, table)),
      el("p.hint", "BOT is a source file, a folder or a command."),
    ),
  );
  scene.show("A private table", privateTableHeading(rules), content);
  let drawn;
  return () => {
    const present = membersOf(wire.company);
    const names = present.map(({ name }) => name);
    const [own, host] = [present.findIndex(({ isOwn }) => isOwn), present.findIndex(({ isHost }) => isHost)];
    problem.textContent = wire.isLost ? "The connection is lost. Trying to get it back…" : (wire.error?.text ?? "");
    if (drawn === wire.company) return;
    drawn = wire.company;
    const roles = ({ isOwn, isHost, isAway, isReady }) =>
      [isOwn && "you", isHost && "host", isAway && "away", !isReady && "not ready"].filter(Boolean).join(", ");
    const seat = (at) =>
      at < names.length
        ? el("li", nameLabel(names[at], names), el("small", roles(present[at])))
        : el("li.quiet", "Empty");
    fill(members, SEATS.map(seat));
    hints.checked = Boolean(wire.company.fields.hints);
    others = present.filter(({ isOwn, isReady }) => isReady && !isOwn).map(({ place }) => String(place));
    const chosen = partners.selectedOptions[0]?.text;
    const option = (value, name) => el("option", { value, selected: name === chosen && others.length > 1 }, name);
    fill(
      partners,
      others.map((at) => option(at, names[at])),
      option("", "a house bot"),
    );
    const hasPairs = skinOf(rules).sides.length === 2;
    partnerField.hidden = !hasPairs || !others.length;
    hosting.hidden = own !== host;
    const isRematch = present.some(({ isReady }) => !isReady);
    dealWords.textContent = isRematch ? "Deal without those who are not ready" : "Deal";
    const cue = isRematch ? "all are ready" : names.length === 4 ? "all four are here" : "a fourth sits down";
    waiting.textContent = [
      own === host ? `The game also starts when ${cue}.` : `The game starts when ${names[host]} deals, or ${cue}.`,
      hasPairs && !isRematch ? "Of four, the first and third are partners." : "",
      own === host ? "" : `Hints are ${hints.checked ? "allowed" : "off"}.`,
    ].join(" ");
  };
}

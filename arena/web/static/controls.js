// What surrounds a table: its buttons and keys, its score sheet and its list of faults.
"use strict";

function iconButton(drawing, label, key, onclick) {
  const attributes = { "aria-label": label, title: `${label} (${key})`, onclick };
  return el("button.round-button", attributes, icon(drawing), el("small", drawing));
}

function playButton(pacer, toggle) {
  const button = el("button.round-button.primary", { title: "Play or pause (Space)", onclick: toggle });
  pacer.on("move", () => {
    const label = pacer.playing ? "Pause" : "Play";
    if (button.ariaLabel !== label) fill(button, icon(label.toLowerCase()), el("small", label)).ariaLabel = label;
  });
  return button;
}

function speedMenu(pacer) {
  const options = SPEEDS.map((speed) => el("option", { value: speed, selected: speed === 1 }, `${speed}×`));
  const speeds = el("select", { "aria-label": "Speed", title: "Speed (− and +)" }, options);
  let clicked = false;
  speeds.addEventListener("pointerdown", () => (clicked = true));
  speeds.addEventListener("keydown", () => (clicked = false));
  speeds.addEventListener("change", () => {
    pacer.setSpeed(Number(speeds.value));
    if (clicked) speeds.blur(); // so that Space and the arrows go on working the table
  });
  pacer.on("move", () => {
    if (Number(speeds.value) !== pacer.speed) speeds.value = pacer.speed;
  });
  return speeds;
}

function speedKeys(pacer) {
  const faster = () => pacer.shiftSpeed(1);
  return { "+": faster, "=": faster, "-": () => pacer.shiftSpeed(-1) };
}

/** The whole document, so that full screen lasts from one table to the next. */
function toggleFullScreen() {
  const change = document.fullscreenElement
    ? document.exitFullscreen()
    : document.documentElement.requestFullscreen?.();
  change?.catch(() => {}); // where it is not allowed, the window will do
}

/** A table with its slider and buttons, and the keys that go with them. */
function theatre(scene, pacer, { pauseOnStep }) {
  const go = (move) => () => {
    if (pauseOnStep) pacer.playing = false;
    move();
  };
  const step = (unit, direction) => go(() => pacer.step(unit, direction));
  const toggle = () => {
    if (pacer.moment.over && !pacer.playing) pacer.seek(0);
    pacer.setPlaying(!pacer.playing);
  };
  const back = (unit, key) => {
    const button = iconButton(unit, `Previous ${unit}`, key, step(unit, -1));
    button.classList.add("mirrored");
    return button;
  };
  const forward = (unit, key) => iconButton(unit, `Next ${unit}`, key, step(unit, 1));
  const slide = go(() => pacer.seek(slider.valueAsNumber));
  const slider = el("input", { type: "range", min: 0, "aria-label": "Position in the game", oninput: slide });
  const [commentary, incident] = [el("p.commentary"), el("p.incident", { "aria-hidden": "true" })];
  const node = el(
    "div.theatre",
    pacer.table.node,
    slider,
    el(
      "div.controls",
      el(
        "div.transport",
        [back("round", "Page Up"), back("trick", "↑"), back("card", "←")],
        playButton(pacer, toggle),
        [forward("card", "→"), forward("trick", "↓"), forward("round", "Page Down")],
      ),
      el("div.extras", speedMenu(pacer), iconButton("screen", "Full screen", "F", toggleFullScreen)),
    ),
    commentary,
    incident,
  );
  pacer.on("move", (moment) => {
    slider.max = pacer.story.last;
    slider.value = moment.position;
    slider.ariaValueText = `Round ${moment.number}, ${trickName(moment.opening ? 0 : moment.trick)}`;
    commentary.ariaLive = pacer.playing ? "off" : "polite";
    commentary.textContent = pacer.story.describe(moment);
    incident.textContent = recentNote(moment)?.text ?? "";
  });
  Object.assign(scene.keys, speedKeys(pacer), {
    " ": toggle,
    k: toggle,
    f: toggleFullScreen,
    ArrowLeft: step("card", -1),
    ArrowRight: step("card", 1),
    ArrowUp: step("trick", -1),
    ArrowDown: step("trick", 1),
    PageUp: step("round", -1),
    PageDown: step("round", 1),
    Home: go(() => pacer.seek(0)),
    End: go(() => pacer.seek(pacer.story.last)),
  });
  return node;
}

/** For a click in a list, which on a phone is far below the table. */
function jumpTo(pacer, position) {
  pacer.seek(position);
  const { top, bottom } = pacer.table.node.getBoundingClientRect();
  if (top < 0 || bottom > innerHeight) scrollTo(0, 0);
}

/** A button that goes to a position. A person's own game only goes forwards, so there it is mere text. */
function jumpButton(pacer, attributes, text, onclick) {
  return pacer.story.game.own ? el("span", text) : el("button.plain", { ...attributes, onclick }, text);
}

/** With `whole`, it shows the rounds that are still to come too. */
function scoreSheet(pacer, { whole }) {
  const { players, sides, skin, game } = pacer.story;
  const cell = (round, seat) => {
    const [word, points] = [skin.stands(round, seat), round.points[seat]];
    const title = skin.titles[word];
    if (word && word === skin.occasion(round)) return el("td.shot", { title }, points, el("small", word));
    return el(
      skin.isHeavy(round, seat) ? "td.heavy" : points ? "td" : "td.quiet",
      { title },
      points,
      word && el("small", word),
    );
  };
  const body = el("tbody");
  const totals = el("tr");
  const row = (round, index) =>
    el(
      "tr",
      el(
        "th",
        { scope: "row" },
        jumpButton(pacer, { "aria-label": `Round ${index + 1}` }, index + 1, () => jumpTo(pacer, round.start)),
      ),
      sides.map(({ seat }) => cell(round, seat)),
    );
  const draw = ({ number, scored }) => {
    const rounds = whole ? pacer.story.rounds : pacer.story.rounds.slice(0, number - !scored);
    while (body.rows.length > rounds.length) body.lastChild.remove();
    while (body.rows.length < rounds.length) body.append(row(rounds[body.rows.length], body.rows.length));
    [...body.rows].forEach((each, index) => each.classList.toggle("current", index + 1 === number));
    fill(
      totals,
      el("th", "Total"),
      sides.map(({ seat }) => el("td", rounds.at(-1)?.totals[seat] ?? 0)),
    );
  };
  pacer.on("move", draw);
  const named = (name) => (game.live || game.own || !game.players.includes(name) ? nameLabel : botLink)(name, players);
  const head = el(
    "tr",
    el("td"),
    sides.map(({ seats }) => el("th", { scope: "col" }, [...new Set(seats.map((seat) => players[seat]))].map(named))),
  );
  return panel("Score sheet", el("table.sheet", el("thead", head), body, el("tfoot", totals)));
}

/** `keys` are pairs of some keys' names and their effect. */
function keyHelp(keys) {
  const rows = keys.map(([names, effect]) => [
    el(
      "dt",
      names.map((name) => el("kbd", name)),
    ),
    el("dd", effect),
  ]);
  return el("details.keys", el("summary", "Keys"), el("dl", rows));
}

function rulesPanel(game) {
  const sentences = game.rules_text?.map((sentence) => el("li", sentence));
  return panel(
    "Rules",
    sentences && [el("p", game.rules_title.replaceAll(",", ", ")), el("ul.rules", sentences)],
    el(
      "div.actions",
      howToPlayButton(() => game),
    ),
  );
}

/** `onChoose` is told of each note that is clicked. */
function faultList(pacer, { whole, onChoose }) {
  const list = el("ul.notes");
  const node = panel("Faults", list);
  const choose = (note) => {
    jumpTo(pacer, note.position);
    onChoose?.(note);
  };
  const item = (note) =>
    el(
      "li",
      jumpButton(pacer, {}, `Round ${note.round}, ${trickName(note.trick)}`, () => choose(note)),
      el(
        "span",
        el("b", pacer.story.players[note.seat]),
        note.kind === "forfeit" ? ` ${note.text}, and forfeited` : `: ${note.text}`,
      ),
    );
  pacer.on("move", (moment) => {
    const notes = whole ? pacer.story.notes : moment.notes;
    node.hidden = !notes.length;
    if (list.children.length !== notes.length) fill(list, notes.map(item));
  });
  return node;
}

// What surrounds a table: its buttons and keys, its score sheet and its list of faults.
"use strict";

const SHEET_TITLES = { moon: "Shot the moon", capot: "Capot", made: "Contract made", failed: "Contract failed" };

function iconButton(drawing, label, key, onclick) {
  return el("button.round-button", { "aria-label": label, title: `${label} (${key})`, onclick }, icon(drawing));
}

function playButton(pacer, toggle) {
  const button = el("button.round-button.primary", { title: "Play or pause (Space)", onclick: toggle });
  pacer.on("move", () => {
    const label = pacer.playing ? "Pause" : "Play";
    if (button.ariaLabel !== label) fill(button, icon(label.toLowerCase())).ariaLabel = label;
  });
  return button;
}

function speedMenu(pacer) {
  const options = SPEEDS.map((speed) => el("option", { value: speed }, `${speed}×`));
  const menu = el("select", { "aria-label": "Speed", title: "Speed (− and +)" }, options);
  let clicked = false;
  menu.onpointerdown = () => (clicked = true);
  menu.onkeydown = () => (clicked = false);
  menu.onchange = () => {
    pacer.setSpeed(Number(menu.value));
    if (clicked) menu.blur(); // so that the keys go on working the table
  };
  pacer.on("move", () => {
    if (Number(menu.value) !== pacer.speed) menu.value = pacer.speed;
  });
  return menu;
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
  const commentary = el("p.commentary");
  const node = el(
    "div.theatre",
    pacer.table.node,
    slider,
    el(
      "div.controls",
      commentary,
      el(
        "div.transport",
        [back("round", "Page Up"), back("trick", "↑"), back("card", "←")],
        playButton(pacer, toggle),
        [forward("card", "→"), forward("trick", "↓"), forward("round", "Page Down")],
      ),
      el("div.extras", speedMenu(pacer), iconButton("screen", "Full screen", "F", toggleFullScreen)),
    ),
  );
  pacer.on("move", (moment) => {
    slider.max = pacer.story.last;
    slider.value = moment.position;
    slider.ariaValueText = `Round ${moment.number}, ${trickName(moment.opening ? 0 : moment.trick)}`;
    commentary.ariaLive = pacer.playing ? "off" : "polite";
    commentary.textContent = pacer.story.describe(moment);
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

/** With `whole`, it shows the rounds that are still to come too. */
function scoreSheet(pacer, { whole }) {
  const { players, sides, skin } = pacer.story;
  const cell = (round, seat) => {
    const [word, points] = [skin.stands(round, seat), round.points[seat]];
    const title = SHEET_TITLES[word];
    if (word && word === skin.occasion(round)) return el("td.shot", { title }, icon(word), points);
    return el(skin.isHeavy(round, seat) ? "td.heavy" : points ? "td" : "td.quiet", { title }, points, word && el("small", word));
  };
  const body = el("tbody");
  const totals = el("tr");
  const row = (round, index) =>
    el(
      "tr",
      el(
        "th",
        el(
          "button.plain",
          { "aria-label": `Round ${index + 1}`, onclick: () => pacer.seek(round.start) },
          index + 1,
        ),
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
  const named = (name) => (pacer.story.game.live ? el("span.name", { title: name }, name) : botLink(name));
  const head = el(
    "tr",
    el("td"),
    sides.map(({ seats }) => el("th", { scope: "col" }, [...new Set(seats.map((seat) => players[seat]))].map(named))),
  );
  return panel("Score sheet", el("table.sheet", el("thead", head), body, el("tfoot", totals)));
}

function rulesPanel({ rules_title, rules_text }) {
  const sentences = rules_text?.map((sentence) => el("li", sentence));
  return sentences && panel("Rules", el("p", rules_title.replaceAll(",", ", ")), el("ul.rules", sentences));
}

function faultList(pacer, { whole }) {
  const list = el("ul.notes");
  const node = panel("Faults", list);
  const item = (note) =>
    el(
      "li",
      el("button.plain", { onclick: () => pacer.seek(note.position) }, `Round ${note.round}, ${trickName(note.trick)}`),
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

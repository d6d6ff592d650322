// Building elements and wording numbers. Strings only ever become text nodes, so a name or a message stays text.
"use strict";

const HOLD_STILL_MS = 4000;
const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** `el("a.button", {href}, "Play")`. A key `onclick` is a listener, and `--name` a custom property. */
function el(name, ...content) {
  const [tag, ...classes] = name.split(".");
  return dress(document.createElement(tag), classes, content);
}

function svg(name, ...content) {
  const [tag, ...classes] = name.split(".");
  return dress(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, content);
}

function dress(node, classes, content) {
  if (classes.length) node.classList.add(...classes);
  const attributes = content[0]?.constructor === Object ? content.shift() : {};
  for (const [key, value] of Object.entries(attributes)) {
    if (value === false || value == null) continue;
    if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else if (key.startsWith("--")) node.style.setProperty(key, value);
    else node.setAttribute(key, value);
  }
  return fill(node, content);
}

/** Replace what a node holds. Lists are flattened, and `false`, `null` and `undefined` left out. */
function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child !== false && child != null));
  return node;
}

function icon(name) {
  return svg("svg.icon", { "aria-hidden": "true" }, svg("use", { href: `#${name}` }));
}

function panel(title, ...content) {
  return el("section.panel", el("h2", title), content);
}

/** A line for a shell, or a link, with a button that copies it. */
function commandLine(text) {
  const code = el(
    "code",
    text.split(/(?=--)/).map((part, at) => (at ? [el("span", part.trim()), part.endsWith(" ") && " "] : part)),
  );
  const copy = async () => {
    getSelection().selectAllChildren(code);
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = "Copied";
    } catch {
      button.textContent = document.execCommand("copy") ? "Copied" : "Selected"; // plain HTTP has no clipboard
    }
  };
  const button = el("button", { onclick: copy, onblur: () => (button.textContent = "Copy") }, "Copy");
  return el("div.command", code, button);
}

/**
 * Gives a function that draws `render(data)` in a node when the data has changed, but not under a reader's hand,
 * and not within `restMs` of the last time.
 */
function redrawing(node, render, restMs = 0) {
  let drawn;
  let timer;
  let [touchedAt, drawnAt] = [-Infinity, -Infinity];
  node.addEventListener("pointermove", () => (touchedAt = performance.now()));
  return function update(data) {
    clearTimeout(timer);
    const [text, now] = [JSON.stringify(data), performance.now()];
    if (text === drawn) return;
    const pointedAt = node.matches(":hover") && now - touchedAt < HOLD_STILL_MS;
    if (drawn && (pointedAt || node.querySelector(":focus-visible") || now - drawnAt < restMs)) {
      timer = setTimeout(() => update(data), 250);
    } else {
      [drawn, drawnAt] = [text, now];
      fill(node, render(data));
    }
  };
}

/** A sentence that has a command between backticks. */
function withCode(text) {
  return text.split("`").map((part, at) => (at % 2 ? el("code", part) : part));
}

/** A control under its label. */
function field(label, control) {
  return el("label.field", el("span", label), control);
}

/** `choices` are pairs of a value and its words. */
function menu(choices, chosen) {
  const options = choices.map(([value, words]) => el("option", { value, selected: value === chosen }, words));
  return el("select", options);
}

const capital = (text) => text[0].toUpperCase() + text.slice(1);
const grouped = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;
const listed = (names) => new Intl.ListFormat("en-GB").format(names);
const millis = (ms) => `${ms >= 100 ? grouped(Math.round(ms)) : ms.toFixed(ms < 0.1 ? 3 : ms < 10 ? 2 : 1)} ms`;

function signed(number, digits = 2) {
  const size = Math.abs(number).toFixed(digits);
  return Number(size) === 0 ? size : (number < 0 ? "−" : "+") + size;
}

/** Trick 0 is all that comes before the first. */
const trickName = (trick) => (trick ? `trick ${trick}` : "before trick 1");

function ordinal(number) {
  const endings = { one: "st", two: "nd", few: "rd", other: "th" };
  return number + endings[new Intl.PluralRules("en", { type: "ordinal" }).select(number)];
}

/** For anything that names its rules as the interface does. */
function rulesInWords({ rules_title, rules_text }) {
  return [`The rules are ${rules_title}.`, ...rules_text].join(" ");
}

/** Standings name their rules, unless the arena has only the plain ones. */
function areRulesNamed(rules, ruleSets) {
  return rules !== "plain" || ruleSets.length > 1;
}

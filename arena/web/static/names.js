// Names in tight places. A class's names often differ only at the end, so a name is cut before what tells it apart.
"use strict";

const SHORTEST_HEAD = 4;
const USUAL_TAIL = 3;

/** A name's head, which may be cut short, and its tail, from just before it parts from the nearest of `others`. */
function splitName(name, others) {
  const namesake = name.match(/^(.+)( \(\d\))$/);
  if (namesake) return namesake.slice(1);
  if (/[^ -~]/.test(name)) return [name, ""]; // some scripts join their letters, or run from the right
  const shared = (other) => [...name, ""].findIndex((letter, at) => letter !== other[at]);
  const alike = Math.max(0, ...others.filter((other) => other !== name).map(shared));
  const cut = Math.min(alike > SHORTEST_HEAD ? alike - 1 : Infinity, name.length - USUAL_TAIL);
  return cut < SHORTEST_HEAD ? [name, ""] : [name.slice(0, cut), name.slice(cut)];
}

function nameParts(name, others) {
  const [head, tail] = splitName(name, others);
  return [el("span.head", { dir: "auto" }, head), tail && el("span.tail", tail)];
}

function nameLabel(name, others = []) {
  return el("span.name", { title: name, "--ems": emsOf(name) }, nameParts(name, others));
}

function botLink(name, others = []) {
  const attributes = {
    href: `#/bot/${encodeURIComponent(name)}`,
    title: name,
    "aria-label": name,
    "--ems": emsOf(name),
  };
  return el("a.name", attributes, nameParts(name, others));
}

/** The same cut where CSS cannot make it. */
function shortName(name, others, ems) {
  if (emsOf(name) <= ems) return name;
  const [head, tail] = splitName(name, others);
  const kept = cutTo(tail, ems - 2.5);
  return cutTo(head, ems - (kept ? emsOf(kept) : 0)) + kept;
}

/** A side of `sidesOf`. */
function sideLabel({ seats }, players) {
  const [first, second] = new Set(seats.map((seat) => players[seat]));
  return el("span.side", nameLabel(first, players), second && [el("span", " & "), nameLabel(second, players)]);
}

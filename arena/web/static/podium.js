// The final's podium. It reveals third place, second and first, in its own time or at the presenter's.
"use strict";

/** On one step. */
const MOST_NAMED = 24;
const REVEAL_MS = { first: 700, later: 2400 };

class Podium {
  /** What is still to be shown, a place at a time. */
  #veiled;
  #timer;

  constructor({ standings }) {
    const ties = [1, 2, 3].map((rank) => standings.filter((row) => row.rank === rank)).filter((rows) => rows.length);
    const steps = ties.map(podiumStep);
    const honours = [confetti(), championsHeading(standings)];
    const places = [3, 2, 1].map((rank) => steps.filter((_, at) => ties[at][0].rank === rank));
    places.at(-1).push(...honours);
    this.#veiled = places.filter((nodes) => nodes.length);
    for (const node of places.flat()) node.classList.add("veiled");
    const list = el("ol", { "--steps": steps.length }, steps);
    this.node = el("div.podium", { "aria-live": "polite" }, honours, list);
    this.#timer = setTimeout(() => this.revealNext(), REVEAL_MS.first);
  }

  revealNext() {
    clearTimeout(this.#timer);
    for (const node of this.#veiled.shift() ?? []) node.classList.remove("veiled");
    if (this.#veiled.length) this.#timer = setTimeout(() => this.revealNext(), REVEAL_MS.later);
  }
}

/** For all who share a rank. */
function podiumStep(rows, at) {
  const [row] = rows;
  const names = rows.map(({ name }) => name);
  const labels = names.slice(0, MOST_NAMED).map((name) => nameLabel(name, names));
  const wins = `${counted(row.wins, "win")} in ${grouped(row.games)}`;
  return el(
    `li.step.at-${at}.rank-${row.rank}`,
    el(
      rows.length > 1 ? "div.names.tied" : "div.names",
      { "--count": labels.length, "--widest": Math.max(...names.map((name) => emsOf(name))) },
      rows.length > 1 ? labels : el("span.name", row.name),
      rows.length > MOST_NAMED && el("span.name", "and others"),
    ),
    el(
      "div.block",
      el("b", row.rank),
      el("span", `strength ${signed(row.strength)}`),
      el("span", rows.length > 1 ? "tied" : wins),
    ),
  );
}

function championsHeading(standings) {
  const champions = standings.filter((row) => row.rank === 1).map((row) => row.name);
  const honour = feed.arena.contest ? "Card Shark" : "Winner";
  const names = champions.length > 3 ? `${champions.length} bots, tied` : listed(champions);
  return el(
    "header",
    icon("shark"),
    el("p", champions.length > 1 ? `${honour}s` : honour),
    el("h1", { "--ems": emsOf(names, "serif") }, names),
  );
}

function confetti() {
  const pieces = Array.from({ length: 36 }, (_, at) =>
    el("i", { "--x": (at * 37) % 100, "--wait": (at * at * 7 + at * 3) % 37 }, icon(`suit-${"hsdc"[at % 4]}`)),
  );
  return el("div.confetti", { "aria-hidden": "true" }, pieces);
}

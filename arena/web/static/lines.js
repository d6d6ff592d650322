// From the wire's lines to a game as the JSON interface gives one. Seats are turned so that the person's is 0.
"use strict";

const INCIDENT_WORDS = {
  timeout: "no answer in time",
  illegal: "an illegal answer",
  faults: "made a third fault",
  quit: "left the game",
  dropped: "lost the connection",
  expelled: "was disconnected",
  crash: "crashed or ended",
};

function parseLine(text) {
  const [verb, ...rest] = text.split(" ");
  if (verb === "BYE" || verb === "ERROR") return { verb, code: rest[0], text: rest.slice(1).join(" ") };
  const fields = Object.fromEntries(rest.filter((word) => word.includes("=")).map((word) => word.split("=")));
  return { verb, words: rest.filter((word) => !word.includes("=")), fields };
}

const listIn = (field) => field?.split(",") ?? [];

/** `rules` are named as the interface names them. It is null until the first cards are dealt. */
function gameOfLines([opening, ...lines], rules) {
  if (!lines.length) return null;
  const skin = skinOf(rules);
  const seat = Number(opening.words[0]);
  const near = (other) => (Number(other) + 4 - seat) % 4;
  const turned = (four) => SEATS.map((at) => four[(at + seat) % 4]);
  const names = listIn(lines.find(({ verb }) => verb === "NAMES")?.fields.shown ?? opening.fields.players);
  const game = {
    ...rules,
    id: Number(opening.fields.id),
    rules: opening.fields.rules ?? "plain",
    own: { seat, name: decodeURIComponent(names[seat]) },
    live: true,
    players: ["you", ...turned(names).slice(1).map(decodeURIComponent)],
    rounds: [],
    results: [],
    notes: [],
    covers: [],
  };
  for (const line of lines) {
    if (line.fields.round > game.rounds.length) {
      game.rounds.push({ plays: [], own: { dealt: skin.sorted(line.words), gave: [], hand: null } });
      game.results.push({ leader: null, tricks: [], length: skin.handSize, points: null, totals: null, places: null });
    }
    hearLine(line, game, skin, near, (four) => turned(four).map(Number));
    skin.hear(line, game.rounds.at(-1), game.results.at(-1), { rules: listIn(game.rules), near });
  }
  const { plays } = game.rounds.at(-1);
  plays.splice(4 * game.results.at(-1).tricks.length + 3); // a trick's last card waits for word of its winner
  return game;
}

function hearLine({ verb, words, fields }, game, skin, near, turned) {
  const [{ plays, own, bids = [] }, result] = [game.rounds.at(-1), game.results.at(-1)];
  const place = { round: game.rounds.length, trick: own.hand ? result.tricks.length + 1 : 0, step: bids.length + 1 };
  if (verb === "COVER" || verb === "BACK") {
    game.covers.push({ seat: near(words[0]), ...place, by: fields.by });
  } else if (verb === "HAND") {
    Object.assign(own, { hand: skin.sorted(words, fields.trump), gave: listIn(fields.gave) });
  } else if (verb === "FAULT" && !own.hand && own.dealt.includes(fields.played)) {
    own.gave.push(fields.played);
  } else if (verb === "CARD") {
    result.leader ??= near(words[0]);
    plays.push(words[1]);
  } else if (verb === "TRICK") {
    result.tricks.push({ winner: near(fields.winner), points: Number(fields.points) });
  } else if (verb === "INCIDENT") {
    game.notes.push({
      kind: words[1],
      seat: near(words[0]),
      ...place,
      text: INCIDENT_WORDS[fields.reason] ?? "is out",
    });
  } else if (verb === "ROUND") {
    const totals = turned(words);
    const places = totals.map(
      (total) => 1 + totals.filter((other) => (skin.lowWins ? other < total : other > total)).length,
    );
    Object.assign(result, { totals, places, points: turned(listIn(fields.points)), length: result.tricks.length });
  } else if (verb === "END") {
    Object.assign(game, { live: false, places: turned(listIn(fields.places)) });
  }
}

// The card of scores that lies on the table at the end of a round.
"use strict";

const gain = (points) => (points < 0 ? signed(points, 0) : `+${points}`);

function tally(story, moment) {
  const { round, over } = moment;
  const merit = ({ seat }) => (over ? story.game : round).places[seat];
  const occasion = story.skin.occasion(round);
  const row = (side) => {
    const { seat, seats } = side;
    const forfeited = seats.some((each) => moment.seats[each].forfeited);
    const isMoon = story.skin.stands(round, seat) === "moon";
    return el(
      over && merit(side) === 1 ? "tr.first" : "tr",
      over && el("td.place", ordinal(1 + (merit(side) - 1) / seats.length)),
      el("th", { scope: "row", "--ems": emsOf(side.name) }, sideLabel(side, story.players)),
      el("td.gain", forfeited ? "forfeit" : isMoon ? "moon" : gain(round.points[seat])),
      el("td.total", round.totals[seat]),
    );
  };
  const rows = [...story.sides].sort((a, b) => merit(a) - merit(b)).map(row);
  const { briefly, skin } = story;
  const heading = briefly.describe(moment);
  const hasForfeit = moment.seats.some(({ forfeited }) => forfeited);
  const sentences = [
    over && [skin.verdict(briefly), hasForfeit && "Whoever forfeits is last."],
    skin.reckoning(briefly, round).map((sentence, at) => (over && !at ? `The last round: ${sentence}` : sentence)),
  ];
  return [
    el("h2", { "--ems": emsOf(heading, "serif") }, occasion && icon(occasion), heading),
    el("table", rows),
    el(
      "p.reckoning",
      sentences.flat().map((sentence) => (sentence ? el("span", `${sentence} `) : null)),
    ),
  ];
}

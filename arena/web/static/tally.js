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
      over && el("td.place", ordinal(merit(side))),
      el("th", { scope: "row", "--letters": side.name.length }, sideLabel(side, story.players)),
      el("td.gain", forfeited ? "forfeit" : isMoon ? "moon" : !over && gain(round.points[seat])),
      el("td.total", round.totals[seat]),
    );
  };
  const rows = [...story.sides].sort((a, b) => merit(a) - merit(b)).map(row);
  const heading = story.describe(moment);
  return [el("h2", { "--letters": heading.length }, occasion && icon(occasion), heading), el("table", rows)];
}

// Where things lie on a table, in hundredths of a wide one's height or of a tall one's width.
// Seats go south, west, north, east. A person sits south, with larger cards, and the rest move up to make room.
"use strict";

const LAYOUTS = {
  wide: {
    centre: [80, 50],
    plates: [[80, 94.5], [28, 35], [80, 5.5], [132, 35]],
    hands: [[80, 81], [28, 55], [80, 19], [132, 55]],
    trick: [[80, 59.8], [64.5, 50], [80, 40.2], [95.5, 50]],
    passes: [[80, 62], [61, 50], [80, 38], [99, 50]],
    spacing: { across: 4.7, side: 4.5, down: 8.6, sideRow: 7 },
  },
  tall: {
    centre: [50, 84],
    plates: [[50, 141], [24, 47], [50, 14.5], [76, 47]],
    hands: [[50, 127], [17, 85], [50, 29], [83, 85]],
    trick: [[50, 104], [42, 84], [50, 64], [58, 84]],
    passes: [[50, 109], [42, 76], [50, 59], [58, 92]],
    spacing: { across: 6, side: 4.5, down: 9, sideRow: 4 },
  },
};

/** `own` is the person's hand: the most cards in one row, the step between them, a row's width and the step down. */
const SEATED_LAYOUTS = {
  wide: {
    centre: [80, 42.5],
    plates: [[80, 67.5], [28, 34], [80, 5.5], [132, 34]],
    hands: [[80, 86.5], [28, 47], [80, 16], [132, 47]],
    trick: [[80, 52.3], [64.5, 42.5], [80, 32.7], [95.5, 42.5]],
    passes: [[80, 53], [62, 42.5], [80, 32], [98, 42.5]],
    spacing: { across: 3, side: 2.6, down: 0, sideRow: 13 },
    own: { row: 13, across: 10.4, width: 125, down: 0 },
  },
  tall: {
    centre: [50, 69],
    plates: [[50, 98], [24, 40], [50, 14.5], [76, 40]],
    hands: [[50, 127], [14, 72], [50, 26.5], [86, 72]],
    trick: [[50, 81], [34.5, 69], [50, 57], [65.5, 69]],
    passes: [[50, 83], [35, 69], [50, 55], [65, 69]],
    spacing: { across: 3.6, side: 2.6, down: 5, sideRow: 4 },
    own: { row: 8, across: 12.6, width: 76, down: 15.5 },
  },
};

/** The place and the tilt of one of `count` cards that a seat holds. */
function spotInHand({ hands, spacing, own }, seat, at, count) {
  const [x, y] = hands[seat];
  if (own && seat === 0) {
    const { offset, row, each } = spotInRows(at, count, own.row);
    return [[x + offset * Math.min(own.across, own.width / (each - 1)), y + row * own.down], 0];
  }
  if (seat % 2 === 0) {
    const offset = at - (count - 1) / 2;
    return [[x + offset * spacing.across, y - 0.6 + offset ** 2 * 0.045], offset * 1.1];
  }
  const { offset, row } = spotInRows(at, count, spacing.sideRow); // east and west have no room for one fan
  return [[x + offset * spacing.side, y + row * spacing.down + offset ** 2 * 0.06], offset * 1.5];
}

/** How far a card is from the middle of its row, and that row from the middle one. */
function spotInRows(at, count, mostInRow) {
  const rows = Math.ceil(count / mostInRow);
  const each = Math.ceil(count / rows);
  const row = Math.floor(at / each);
  return { offset: (at % each) - (Math.min(each, count - row * each) - 1) / 2, row: row - (rows - 1) / 2, each };
}

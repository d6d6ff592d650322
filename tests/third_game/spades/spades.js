// @ts-check
// The page's skin for Spades.
"use strict";

SKINS.Spades = {
  ...BARE_SKIN,
  sides: [
    [0, 2],
    [1, 3],
  ],
  aim: "Partners score for the tricks that they bid, and the side with more points wins.",
};

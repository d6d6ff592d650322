// @ts-check
// Finds text on a page that overflows its place, or lies on other text or on a button.
"use strict";

/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */

/** These lie over the page on purpose, so only what is in the same one is compared. */
const OVERLAYS = ".tally, .last-trick, .gloss, dialog, .final, .masthead, #trouble";
/** Each must hold its own text. */
const FRAMES =
  "button, .button, .badge, .chip, .seat, .tally, .felt, .panel, .tile, .block, .names, th, td, li, dialog";

/** @type {(a: Box, b: Box) => Box} */
const common = (a, b) => ({
  left: Math.max(a.left, b.left),
  top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right),
  bottom: Math.min(a.bottom, b.bottom),
});
/** @type {(box: Box) => boolean} */
const isSome = ({ left, top, right, bottom }) => right - left > 1 && bottom - top > 1;

/** What is left of a box once its ancestors have clipped it. @type {(box: Box, node: Element | null) => Box} */
function clipped(box, node) {
  if (!node || node.matches("body, .final")) return box;
  const isClipping = getComputedStyle(node).overflowX !== "visible";
  return clipped(isClipping ? common(box, node.getBoundingClientRect()) : box, node.parentElement);
}

/** Each line of text that shows, less the space above and below its letters. */
function linesOfText() {
  const [walker, range] = [document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), new Range()];
  const lines = [];
  for (let text; (text = walker.nextNode());) {
    const node = /** @type {Element} */ (text.parentElement);
    const isSeen = node.checkVisibility({ visibilityProperty: true, opacityProperty: true });
    if (!isSeen || !text.textContent?.trim() || node.closest(".card, .unseen, select, title")) continue;
    range.selectNodeContents(text);
    for (const { left, right, top, bottom, height, width } of range.getClientRects()) {
      const lead = Math.min(width, height) / 5;
      const box = clipped({ left, right, top: top + lead, bottom: bottom - lead }, node);
      if (isSome(box)) lines.push({ node, box, words: text.textContent.slice(0, 24) });
    }
  }
  return lines;
}

/** @returns {string[]} */
function layoutFaults() {
  const faults = new Set(
    document.documentElement.scrollWidth > innerWidth ? ["the page is wider than the screen"] : [],
  );
  const lines = linesOfText();
  const solids = [...document.querySelectorAll("button:not(.card), .button, select, .seat, .chip")]
    .filter((node) => node.checkVisibility({ visibilityProperty: true }))
    .map((node) => ({
      node,
      box: clipped(node.getBoundingClientRect(), node.parentElement),
      words: `<${node.className}>`,
    }));
  for (const [at, { node, box, words }] of lines.entries()) {
    const isOnStage = node.closest(".final");
    if (box.left < -1 || box.right > innerWidth + 1 || (isOnStage && (box.top < -1 || box.bottom > innerHeight + 1)))
      faults.add(`"${words}" is off the screen`);
    for (let frame = node.closest(FRAMES); frame; frame = frame.parentElement?.closest(FRAMES) ?? null) {
      if (frame.matches(".seat") && node.closest(".chips")) continue;
      const inside = common(box, frame.getBoundingClientRect());
      const out = Math.max(
        inside.left - box.left,
        box.right - inside.right,
        inside.top - box.top,
        box.bottom - inside.bottom,
      );
      if (out > 1.5) faults.add(`"${words}" overflows ${frame.localName}.${frame.className}`);
    }
    for (const other of [...lines.slice(at + 1), ...solids]) {
      const isBeside = other.node.closest(OVERLAYS) === node.closest(OVERLAYS) && !other.node.contains(node);
      if (isBeside && isSome(common(box, other.box))) faults.add(`"${words}" overlaps "${other.words}"`);
    }
  }
  return [...faults];
}

Object.assign(window, { layoutFaults });

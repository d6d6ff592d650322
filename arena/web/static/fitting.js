// @ts-check
// Making text fit. Letters differ in width threefold, so a name is measured and never counted.
"use strict";

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
const typefaces = getComputedStyle(document.documentElement);
/** Small text is drawn a little wider than large text, in proportion. */
const SLACK = 1.04;

/** The width of some bold text, in its own height. @type {(text: string, face?: "sans" | "serif") => number} */
function emsOf(text, face = "sans") {
  ruler.font = `700 100px ${typefaces.getPropertyValue(`--${face}`)}`;
  return Math.max(1, (SLACK * ruler.measureText(text).width) / 100);
}

/** As a reader counts them: an accent or a flag is never split. @type {(text: string) => string[]} */
function lettersOf(text) {
  return text.match(/\p{RI}{2}|.(?:[\p{M}\p{Emoji_Modifier}]|\u200d.)*/gu) ?? [];
}

/** Its start, with dots if it is wider than that. @type {(text: string, ems: number) => string} */
function cutTo(text, ems) {
  if (emsOf(text) <= ems) return text;
  const letters = lettersOf(text);
  while (letters.length > 1 && emsOf(`${letters.join("")}…`) > ems) letters.pop();
  return `${letters.join("")}…`;
}

/** Lower a node's `--fit`, which its styles scale by, until it fits. @type {(node: HTMLElement, fits: () => boolean) => void} */
function shrinkUntil(node, fits) {
  for (let percent = 100; percent > 30; percent -= 4) {
    node.style.setProperty("--fit", String(percent / 100));
    if (fits()) break;
  }
}

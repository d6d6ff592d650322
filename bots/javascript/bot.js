// A Hearts bot. Improve choose(), and then try it with: arena match bot.js
// Standard output is for the protocol. Print anything else with console.error.
const RANKS = "23456789TJQKA"; // a card is a rank and a suit, such as "Td"
let hand = []; // what we still hold
let played = []; // this round's finished tricks

// Return one card of `legal`. `trick` is in the order played, and is empty when we lead.
function choose(trick, legal) {
  const sorted = [...legal].sort((a, b) => RANKS.indexOf(a[0]) - RANKS.indexOf(b[0]));
  if (trick.length && legal[0][1] !== trick[0][1]) {
    return sorted[sorted.length - 1]; // we cannot win this trick, so be rid of a high card
  }
  return sorted[0];
}

// Return one card of `legal` to pass. Under rules such as --rules standard, this is called three times in a row.
function choosePass(legal) {
  return [...legal].sort((a, b) => RANKS.indexOf(b[0]) - RANKS.indexOf(a[0]))[0];
}

function hear(line) {
  const [verb, ...rest] = line.split(" ");
  const words = rest.filter((word) => !word.includes("="));
  const fields = Object.fromEntries(rest.filter((word) => word.includes("=")).map((word) => word.split("=")));
  if (verb === "DEAL" || verb === "HAND") {
    hand = words;
    played = [];
  } else if (verb === "TRICK") {
    hand = hand.filter((card) => !words.includes(card));
    played.push(...words);
  } else if (verb === "PASS") {
    console.log(`PLAY ${words[0]} ${choosePass(fields.legal.split(","))}`);
  } else if (verb === "LEAD" || verb === "FOLLOW") {
    console.log(`PLAY ${words[0]} ${choose(words.slice(1), fields.legal.split(","))}`);
  }
}

if (process.argv.includes("--help")) {
  console.log("usage: arena match bot.js; to play on a server, see arena connect --help");
  process.exit();
}
import("node:readline").then((readline) => {
  readline.createInterface({ input: process.stdin }).on("line", hear);
  console.log("HELLO javascript-bot answers=PASS");
});

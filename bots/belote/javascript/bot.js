// A Belote bot. Improve bid() and choose(), and then try it with: arena match bot.js --rules belote
// Standard output is for the protocol. Print anything else with console.error.
const TRUMP = { J: 20, 9: 14, A: 11, T: 10, K: 4, Q: 3 }; // a card is a rank and a suit, such as "Td"
const PLAIN = { A: 11, T: 10, K: 4, Q: 3, J: 2 };
let hand = []; // what we still hold
let played = []; // this round's finished tricks
let turned, trump; // the card that the taker gets, and this round's trump suit

const worth = (card, trump) => (card[1] === trump ? TRUMP : PLAIN)[card[0]] ?? 0;

function beats(card, other) {
  if (card[1] !== other[1]) return card[1] === trump;
  const order = card[1] === trump ? "78QKTA9J" : "789JQKTA";
  return order.indexOf(card[0]) > order.indexOf(other[0]);
}

// Return one word of `legal`: "pass", or a suit such as "h" to take with it as trumps.
function bid(legal) {
  const points = (suit) => [...hand, turned].reduce((sum, card) => sum + (card[1] === suit ? worth(card, suit) : 0), 0);
  return legal.slice(1).find((suit) => points(suit) >= 34) ?? "pass";
}

// Return one card of `legal`. `trick` is in the order played, and is empty when we lead.
function choose(trick, legal) {
  const best = trick.reduce((best, card) => (beats(card, best) ? card : best), trick[0]);
  const sorted = [...legal].sort((a, b) => worth(a, trump) - worth(b, trump));
  return sorted.filter((card) => !best || beats(card, best)).pop() ?? sorted[0];
}

function hear(line) {
  const [verb, ...rest] = line.split(" ");
  const words = rest.filter((word) => !word.includes("="));
  const fields = Object.fromEntries(rest.filter((word) => word.includes("=")).map((word) => word.split("=")));
  if (verb === "DEAL" || verb === "HAND") {
    hand = words;
    played = [];
    turned = fields.turned ?? turned;
    trump = fields.trump;
  } else if (verb === "TRICK") {
    hand = hand.filter((card) => !words.includes(card));
    played.push(...words);
  } else if (verb === "BID") {
    console.log(`PLAY ${words[0]} ${bid(fields.legal.split(","))}`);
  } else if (verb === "LEAD" || verb === "FOLLOW") {
    console.log(`PLAY ${words[0]} ${choose(words.slice(1), fields.legal.split(","))}`);
  }
}

if (process.argv.includes("--help")) {
  console.log("usage: arena match bot.js --rules belote; to play on a server, see arena connect --help");
  process.exit();
}
import("node:readline").then((readline) => {
  readline.createInterface({ input: process.stdin }).on("line", hear);
  console.log("HELLO javascript-bot rules=belote answers=BID");
});

// What shark would have done otherwise in a person's game.
"use strict";

const REVIEW_EVERY_MS = 1500;

function reviewedDecision(
  { game: { id, own }, skin, players },
  seat,
  { round, trick, played, preferred, cost, margin },
) {
  const isBid = !trick && skin.openingWord === "bid";
  const inWords = (words) => (isBid ? (SUIT_NAMES[words[0]] ?? "a pass") : cardNames(words));
  const place = trick ? `trick ${trick}` : `the ${skin.openingWord}`;
  const href = `#/game/${id}/round/${round}${trick ? `/trick/${trick}` : ""}/seat/${seat}`;
  return el(
    "li",
    el("a", { href }, `Round ${round}, ${place}`),
    el("span", `${own ? "You" : players[seat]} chose ${inWords(played)}. Shark prefers ${inWords(preferred)}.`),
    el("small", `That cost about ${cost.toFixed(1)} points, give or take ${margin.toFixed(1)}.`),
  );
}

/** Fill `node` with a panel, and keep asking until the review is in it. */
async function showReview(scene, node, story, seat) {
  const { game } = story;
  const progress = el("p.hint", { role: "status" });
  const found = el("div");
  fill(node, panel(game.own ? "Your costliest choices" : "The costliest choices", progress, found));
  try {
    for (;;) {
      const { ahead, decisions } = await scene.ask(`games/${game.id}/review?seat=${seat}`);
      if (decisions) {
        progress.textContent = decisions.length
          ? "Shark judges each by what its player could know at the time."
          : "Shark finds nothing to better.";
        fill(
          found,
          el(
            "ol.notes",
            decisions.map((decision) => reviewedDecision(story, seat, decision)),
          ),
        );
        return;
      }
      const words = ahead ? `Shark has ${counted(ahead, "game")} to review first…` : "Shark is going through the game…";
      if (progress.textContent !== words) progress.textContent = words;
      await sleep(REVIEW_EVERY_MS);
    }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    progress.textContent = `${capital(error.message)}.`;
  }
}

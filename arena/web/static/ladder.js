// What anyone sees of a ladder: its terms, and an entrant's versions.
"use strict";

const VERSION_STATES = { waiting: "being checked", failed: "failed its check", good: "replaced" };

const isRung = (name) => Boolean(feed.arena.ladder?.rungs.includes(name));
const dated = (time) => new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });

function deadlineInWords({ deadline }) {
  return deadline ? `The deadline ${new Date(deadline) < Date.now() ? "was" : "is"} ${dated(deadline)}.` : null;
}

/** The command that hands in to this ladder. */
function submitLine() {
  const pinned = feed.arena.fingerprint ? `#sha256=${feed.arena.fingerprint}` : "";
  return commandLine(`arena submit BOT ${new URL(".", location.href)}${pinned} --token TOKEN`);
}

function ladderPanel({ ladder, accounts }) {
  const terms = `Each new version is checked, and then plays until its rating is known to ±${ladder.narrow}.`;
  return panel(
    "The ladder",
    el("p.hint", terms, " ", deadlineInWords(ladder)),
    accounts && [el("div.actions", el("a.button.primary", { href: "#/me" }, "Hand in")), submitLine()],
  );
}

/** One entrant's versions, with their ratings on one scale. `more` gives a further cell for each. */
function versionsTable(versions, more = null) {
  const scale = scaleOf(versions.filter((version) => version.strength !== null));
  const row = (version) => {
    const [label, isRated] = [`Version ${version.number}`, version.strength !== null];
    const state = version.playing ? el("b", "playing") : VERSION_STATES[version.state];
    return el(
      "tr",
      el(
        "th.bot",
        { scope: "row" },
        el(
          "div",
          isRated ? el("a", { href: `#/bot/${encodeURIComponent(version.name)}` }, label) : el("span", label),
          el(version.state === "failed" ? "small.failed" : "small", state),
        ),
      ),
      el("td.strength", isRated && signed(version.strength)),
      el("td.bar", isRated && intervalBar(version, scale)),
      el("td.figure", dated(version.received)),
      more && el("td", more(version)),
    );
  };
  const head = el(
    "tr",
    el("th.bot", "Version"),
    el("th.strength", "Rating"),
    el("th.bar", "95% interval"),
    el("th.figure", "Handed in"),
    more && el("th", el("span.unseen", "Details")),
  );
  return el("table.standings.versions", el("thead", head), el("tbody", versions.map(row)));
}

/** For the heading of a version's page, or a rung's. */
function ladderLine({ name, standing, versions }) {
  const rated = standing ?? versions.find((version) => version.name === name);
  if (rated?.strength == null) return "Not rated yet.";
  const rating = `${signed(rated.strength)} (${signed(rated.low)} to ${signed(rated.high)}), where duck is 0.`;
  if (isRung(name)) return `A rung of the ladder, rated ${rating}`;
  if (!standing) return `Not on the ladder now. It was rated ${rating}`;
  return `${ordinal(standing.rank)} on the ladder, rated ${rating}`;
}

// The front page.
"use strict";

/** A quick bot changes the lists many times a second. */
const LISTS_REST_MS = 2000;

function connectLine({ host, port, tls, fingerprint, roster }, { rules, rules_title }, table) {
  const name = host === null ? location.hostname : host.includes(":") ? `[${host}]` : host;
  const flags = [
    table && `--table ${table}`,
    rules !== "plain" && `--rules ${rules_title}`,
    tls && !fingerprint && "--tls",
    roster && "--name NAME --token TOKEN",
  ];
  return [`arena connect BOT ${name}:${port}${fingerprint ? `#sha256=${fingerprint}` : ""}`, ...flags.filter(Boolean)].join(" ");
}

/** The line for the first lobby, and word of the others. */
function connectAdvice(address) {
  const [first, ...others] = address.lobbies;
  const flags = others.map(({ rules_title }) => `--rules ${rules_title}`);
  return [
    commandLine(connectLine(address, first)),
    others.length > 0 && el("p.hint", `${others.length > 1 ? "Other lobbies" : "Another lobby"}: ${listed(flags)}.`),
  ];
}

function connectPanel(address) {
  const token = address.roster ? " The organiser has your NAME and TOKEN." : "";
  return panel(
    "Bring a bot",
    connectAdvice(address),
    el("p.hint", `BOT is a source file, a folder or a command.${token}`),
  );
}

function lobbyPanel({ waiting, lobby }) {
  const others = waiting > lobby.length && el("li.quiet", `and ${grouped(waiting - lobby.length)} more`);
  return panel(
    "Waiting for a table",
    waiting
      ? el(
          "ul.lobby",
          lobby.map((name) => el("li", name)),
          others,
        )
      : el("p.hint.lobby", "Nobody is waiting."),
  );
}

function contestPanel({ contest, games }) {
  const facts = `${counted(contest.entrants, "entrant")}, ${counted(games, "game")}${contest.ended ? "" : " so far"}.`;
  const final =
    contest.ended && el("div.actions", el("a.button.primary", { href: "#/final" }, icon("play"), "Show the final"));
  return panel(contest.ended ? "The contest is over" : "The contest is being played", el("p.hint", facts), final);
}

function leadersPanel({ leaders, yet_to_play, title }) {
  if (!leaders.length) return panel("Standings", el("p.hint", "No rated game has finished yet."));
  const table = el("table.standings.brief", el("tbody", standingRows(scaleOf(leaders), [], yet_to_play)(leaders)));
  return panel(["Standings", title && el("small", title), el("a", { href: "#/standings" }, "In full")], table);
}

function tablesPanel({ playing, tables }) {
  const tile = ({ id, round, scores, rules_title, ...game }) =>
    el(
      "a.tile",
      { href: `#/table/${id}` },
      el("span.heading", el("b", `Game ${id}`), `Round ${round}`),
      sidesOf(game).map((side) => el("span", sideLabel(side, shownNames(game)), el("b", scores[side.seat]))),
      rules_title && el("small", { title: rules_title }, rules_title),
    );
  const count = playing > tables.length && el("small", `${tables.length} of ${grouped(playing)}`);
  return panel(["Tables in play", count], el("div.tiles", playing ? tables.map(tile) : el("p.hint", "None just now.")));
}

function recentPanel(recent) {
  return (
    recent.length > 0 &&
    panel(
      ["Recent games", el("a", { href: "#/games" }, "All games")],
      el(
        "ol.games",
        recent.map((game) => gameRow(game)),
      ),
    )
  );
}

function welcome({ address, contest, ladder }) {
  let advice = [
    el("p", "This database has no games yet. Play some into it, and they appear here."),
    commandLine("arena match fox duck --db FILE"),
  ];
  if (address)
    advice = el(
      "ol",
      el("li", "Write a bot, or start from ours:", commandLine("arena new python")),
      el(
        "li",
        "Send it here, with its file or folder as BOT. House bots fill the empty seats.",
        connectAdvice(address),
      ),
    );
  if (contest) advice = el("p", "The first games of the contest appear here as they finish.");
  if (ladder) advice = el("p", "Games appear here once the first version has passed its check.");
  return el("div.welcome", fan("Qs", "Ah", "Td", "2c"), el("h2", "The table is laid"), advice);
}

/**
 * The table on the front page. A game from before the page was opened gives way to a new one at once. Any other that
 * is no longer live does so at the end of a round.
 */
function featuredTable(scene) {
  const pacer = new Pacer({ open: false, signal: scene.signal });
  const link = el("a.button");
  const toggle = () => pacer.setPlaying(!pacer.playing);
  const commentary = el("p.commentary");
  const node = el(
    "div.featured",
    { hidden: true },
    pacer.table.node,
    el("div.controls", playButton(pacer, toggle), commentary, link),
  );
  const old = new Set(feed.arena.recent.filter((game) => !game.withheld).map(({ id }) => id));
  let watching = null;
  let newest = null;
  let isOld = false;
  const release = () => {
    watching?.abort();
    watching = null;
    isOld = false;
  };
  const takeUp = async () => {
    const id = gameToWatch(feed.arena, pacer.story?.game.id) ?? gameToWatch(feed.arena);
    if (watching || id === null) return;
    const { signal } = (watching = new AbortController());
    newest = newestFinished(feed.arena);
    const game = await scene.ask(`games/${id}`).catch(() => null);
    if (signal.aborted) return;
    if (!game) return release();
    const story = new Story(game);
    pacer.begin(story, joiningPosition(story));
    node.hidden = false;
    isOld = old.has(id);
    followGame(pacer, signal, moveOn);
  };
  const moveOn = () => {
    release();
    node.hidden = gameToWatch(feed.arena) === null;
    takeUp();
  };
  const isOutdated = () => {
    const { id, live } = pacer.story.game;
    const next = gameToWatch(feed.arena, id);
    return !live && next !== null && (feed.arena.server?.playing > 0 || (next > id && next !== newest));
  };
  let round = null;
  pacer.playing = !calm.matches;
  pacer.on("end", moveOn);
  pacer.on("move", (moment) => {
    const { id, live } = pacer.story.game;
    commentary.textContent = pacer.story.describe(moment);
    link.textContent = live ? `Watch game ${id}` : `Replay game ${id}`;
    link.href = live ? `#/table/${id}` : replayAddress(pacer.story, moment);
    const hasRoundEnded = round?.id === id && round.number < moment.number;
    round = { id, number: moment.number };
    if (hasRoundEnded && isOutdated()) moveOn();
  });
  scene.signal.addEventListener("abort", release);
  scene.onArena(() => {
    if (!feed.lost) return isOld && isOutdated() ? moveOn() : takeUp();
    if (!pacer.story?.game.live) return;
    release();
    node.hidden = true;
  });
  return node;
}

/** It grows with what it holds, and does not shrink again, so that what is below it keeps still. */
function keepHeight(node, signal) {
  const observer = new ResizeObserver(() =>
    requestAnimationFrame(() => (node.style.minHeight = `${node.offsetHeight}px`)),
  );
  observer.observe(node);
  addEventListener("resize", () => (node.style.minHeight = ""), { signal });
  signal.addEventListener("abort", () => observer.disconnect());
}

function frontPage(scene) {
  const addressOf = ({ server, roster }) =>
    server && { host: server.host, port: server.port, tls: server.tls, lobbies: server.lobbies, roster };
  const kindOf = ({ contest, ladder }) => ({ contest, ladder });
  const isEmpty = (arena) => gameToWatch(arena) === null;
  const part = (render, pick, restMs) => {
    const node = el("div.part");
    const update = redrawing(node, (data) => (data ? render(data) : null), restMs);
    scene.onArena((arena) => update(pick(arena)));
    return node;
  };
  const list = (render, pick) => {
    const node = part(render, pick, LISTS_REST_MS);
    keepHeight(node, scene.signal);
    return node;
  };
  scene.show(
    null,
    el("h1.unseen", "Card Arena"),
    el(
      "div.front",
      el(
        "div.wide",
        part(welcome, (arena) => isEmpty(arena) && { address: addressOf(arena), ...kindOf(arena) }),
        featuredTable(scene),
        list(tablesPanel, ({ server }) => server && { playing: server.playing, tables: server.tables }),
        list(recentPanel, ({ recent }) => recent),
      ),
      el(
        "aside",
        part(playPanel, ({ server, roster }) => mayPlay(server) && { play: server.play, roster }),
        part(contestPanel, ({ contest, games }) => contest && { contest, games }),
        part(ladderPanel, ({ ladder, accounts }) => ladder && { ladder, accounts, due: deadlineInWords(ladder) }),
        part(connectPanel, (arena) => !isEmpty(arena) && addressOf(arena)),
        list(lobbyPanel, ({ server }) => server && { waiting: server.waiting, lobby: server.lobby }),
        list(leadersPanel, ({ leaders, yet_to_play, rule_sets }) => ({
          leaders,
          yet_to_play,
          title: areRulesNamed(rule_sets[0].rules, rule_sets) && rule_sets[0].rules_title,
        })),
      ),
    ),
  );
}

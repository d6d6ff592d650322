// The front page, and the list of all games.
"use strict";

function connectLine({ host, port, tls, roster }, { rules, rules_title }) {
  const name = host === null ? location.hostname : host.includes(":") ? `[${host}]` : host;
  const flags = [rules !== "plain" && `--rules ${rules_title}`, tls && "--tls", roster && "--name NAME --token TOKEN"];
  return [`arena connect BOT ${name}:${port}`, ...flags.filter(Boolean)].join(" ");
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
      : el("p.hint", "Nobody is waiting."),
  );
}

function contestPanel({ contest, games }) {
  const facts = `${counted(contest.entrants, "entrant")}, ${counted(games, "game")}${contest.ended ? "" : " so far"}.`;
  const final =
    contest.ended && el("div.actions", el("a.button.primary", { href: "#/final" }, icon("play"), "Show the final"));
  return panel(contest.ended ? "The contest is over" : "The contest is being played", el("p.hint", facts), final);
}

function leadersPanel({ leaders, title }) {
  if (!leaders.length) return panel("Standings", el("p.hint", "No rated game has finished yet."));
  const table = el("table.standings.brief", el("tbody", standingRows(scaleOf(leaders), [])(leaders)));
  return panel(["Standings", title && el("small", title), el("a", { href: "#/standings" }, "In full")], table);
}

function tablesPanel({ playing, tables }) {
  const tile = ({ id, round, scores, rules_title, ...game }) =>
    el(
      "a.tile",
      { href: `#/table/${id}` },
      el("span.heading", el("b", `Game ${id}`), `Round ${round}`),
      sidesOf(game).map(({ seat, name }) => el("span", el("span.name", name), el("b", scores[seat]))),
      rules_title && el("small.name", { title: rules_title }, rules_title),
    );
  const count = playing > tables.length && el("small", `${tables.length} of ${grouped(playing)}`);
  return panel(["Tables in play", count], playing ? el("div.tiles", tables.map(tile)) : el("p.hint", "None just now."));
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

function welcome({ address, contest }) {
  let advice = [
    el("p", "This database has no games yet. Play some into it, and they appear here."),
    commandLine("arena match fox duck --db FILE"),
  ];
  if (address)
    advice = el(
      "ol",
      el("li", "Write a bot, or start from ours:", commandLine("arena new python")),
      el("li", "Send it here, with its file or folder as BOT. House bots fill the empty seats.", connectAdvice(address)),
    );
  if (contest) advice = el("p", "The first games of the contest appear here as they finish.");
  return el("div.welcome", fan("Qs", "Ah", "Td", "2c"), el("h2", "The table is laid"), advice);
}

/** The table on the front page. It shows one game to its end, then takes up another. */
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
  let watching = null;
  const release = () => {
    watching?.abort();
    watching = null;
  };
  const takeUp = async () => {
    const id = gameToWatch(feed.arena, pacer.story?.game.id) ?? gameToWatch(feed.arena);
    if (watching || id === null) return;
    watching = new AbortController();
    const game = await scene.ask(`games/${id}`).catch(() => null);
    if (!game) return release();
    const story = new Story(game);
    node.hidden = false;
    pacer.begin(story, joiningPosition(story));
    followGame(pacer, watching.signal, moveOn);
  };
  const moveOn = () => {
    release();
    takeUp();
  };
  pacer.playing = !calm.matches;
  pacer.on("end", moveOn);
  pacer.on("move", (moment) => {
    const { id, live } = pacer.story.game;
    commentary.textContent = pacer.story.describe(moment);
    link.textContent = live ? `Watch game ${id}` : `Replay game ${id}`;
    link.href = live ? `#/table/${id}` : replayAddress(pacer.story, moment);
  });
  scene.signal.addEventListener("abort", release);
  scene.onArena(takeUp);
  return node;
}

function frontPage(scene) {
  const addressOf = ({ server, roster }) =>
    server && { host: server.host, port: server.port, tls: server.tls, lobbies: server.lobbies, roster };
  const isEmpty = (arena) => gameToWatch(arena) === null;
  const part = (render, pick) => {
    const node = el("div.part");
    const update = redrawing(node, (data) => (data ? render(data) : null));
    scene.onArena((arena) => update(pick(arena)));
    return node;
  };
  scene.show(
    null,
    el("h1.unseen", "Card Arena"),
    el(
      "div.front",
      el(
        "div.wide",
        part(welcome, (arena) => isEmpty(arena) && { address: addressOf(arena), contest: arena.contest }),
        featuredTable(scene),
        part(tablesPanel, ({ server }) => server && { playing: server.playing, tables: server.tables }),
        part(recentPanel, ({ recent }) => recent),
      ),
      el(
        "aside",
        part(contestPanel, ({ contest, games }) => contest && { contest, games }),
        part(connectPanel, (arena) => !isEmpty(arena) && addressOf(arena)),
        part(lobbyPanel, ({ server }) => server && { waiting: server.waiting, lobby: server.lobby }),
        part(leadersPanel, ({ leaders, rule_sets }) => ({
          leaders,
          title: areRulesNamed(rule_sets[0].rules, rule_sets) && rule_sets[0].rules_title,
        })),
      ),
    ),
  );
}

async function gamesPage(scene) {
  const answer = await scene.ask("games");
  if (!answer.games.length) return scene.waitForGames("No games yet", "Each game appears here when it is over.");
  const heading = el(
    "header.title",
    el("h1", "Games"),
    el("p", `${counted(feed.arena.games, "game")}, the newest first. Each winner is on the left.`),
  );
  scene.show("Games", heading, el("section.panel", pagedGames(scene, answer)));
}

// The final, for a projector. The page asks for one game at a time, so it never holds a result before the room does.
"use strict";

const SCOREBOARD_ROWS = 8;
/** More sentences than this would not fit on the title card. */
const RULES_SPELLED_OUT = 4;
const IDLE_MS = 3000;

/** Rows keep their elements, so that they slide when the order changes. */
class Scoreboard {
  #rows = new Map();
  #list = el("ol");
  #caption = el("p.caption");
  node = el("aside.scoreboard", el("h2", "Scoreboard"), this.#list, this.#caption);

  show({ finalists, standings }, played) {
    const ranked = new Map(standings.filter((row) => finalists.includes(row.name)).map((row) => [row.name, row]));
    const names = [...new Set([...ranked.keys(), ...finalists])];
    this.#list.style.setProperty("--rows", Math.min(names.length, SCOREBOARD_ROWS));
    names.forEach((name, at) => {
      const row = ranked.get(name);
      if (!this.#rows.has(name)) this.#rows.set(name, this.#list.appendChild(el("li")));
      const node = this.#rows.get(name);
      node.hidden = at >= SCOREBOARD_ROWS;
      node.classList.toggle("leader", row?.rank === 1);
      node.style.setProperty("--at", at);
      const record = row ? `${counted(row.wins, "win")} in ${grouped(row.games)}` : "to play";
      fill(
        node,
        el("span.rank", row?.rank ?? "–"),
        el("span.who", nameLabel(name, names)),
        el("small", record),
        el("b", row && signed(row.strength, 1)),
      );
    });
    const cut = names.length > SCOREBOARD_ROWS ? `. These are ${SCOREBOARD_ROWS} of ${names.length}` : "";
    this.#caption.textContent =
      (played ? `Points a round better than the field, after ${counted(played, "game")}` : "All square") + cut;
  }
}

function titleCard(title, { finalists, games }, start) {
  const shown = finalists.slice(0, 12);
  const [rules] = feed.arena.rule_sets;
  const { fan: cards, aim, hasSwitches } = skinOf(rules);
  const sentences = rules.rules_text.length > RULES_SPELLED_OUT ? [] : rules.rules_text;
  return el(
    "div.title-card",
    fan(...cards),
    el("h1", title),
    el(
      "ul",
      { "--ems": emsOf(shown.join("")) },
      shown.map((name) => el("li", nameLabel(name, shown))),
      finalists.length > shown.length && el("li", "and others"),
    ),
    el("p", `${counted(games, "game")} of ${rules.rules_game}. ${aim}`),
    hasSwitches && rules.rules !== "plain" && el("p", rulesInWords({ ...rules, rules_text: sentences })),
    el("button.primary", { onclick: start }, icon("play"), "Deal", el("kbd", "Space")),
  );
}

/** What a static site shows in place of a game that it does not hold. */
function gapCard(act, games, goOn) {
  return el(
    "div.title-card.gap",
    el("h1", "The rest is not here"),
    el(
      "p",
      `This site does not hold game ${grouped(act)} of the final's ${grouped(games)}. The podium counts them all.`,
    ),
    el("button.primary", { onclick: goOn }, "To the podium", el("kbd", "Space")),
  );
}

/** Shrink a card until the whole of it is on the screen. */
function fitToScreen(screen) {
  const [card, podium] = [screen.querySelector(".title-card"), screen.querySelector(".podium")];
  if (card) shrinkUntil(card, () => card.offsetHeight <= 0.9 * screen.clientHeight);
  if (podium) shrinkUntil(podium, () => podium.offsetHeight <= screen.clientHeight + 1);
}

/** The presenter's buttons, and the pointer, get out of the way when left alone. */
function hideWhenIdle(node) {
  let timer;
  const wake = () => {
    node.classList.remove("idle");
    clearTimeout(timer);
    timer = setTimeout(() => node.classList.add("idle"), IDLE_MS);
  };
  node.addEventListener("pointermove", wake);
  node.addEventListener("pointerdown", wake);
  wake();
}

class Final {
  #scene;
  #opening;
  #title;
  #pacer;
  #board = new Scoreboard();
  #heading = el("p");
  #play;
  /** 0 is the title card, then come the games, and last the podium. */
  #act = 0;
  /** It differs from `#act` while that is being fetched. */
  #wanted = 0;
  #inPlay = false;
  #podium = null;
  #screen = el("div.screen", { tabindex: 0, role: "group", "aria-label": "The final" });

  constructor(scene, opening, title) {
    this.#scene = scene;
    this.#opening = opening;
    this.#title = title;
    const pacer = (this.#pacer = new Pacer({ open: true, signal: scene.signal }));
    pacer.on("end", () => this.#forward());
    pacer.on("move", ({ over }) => {
      this.node.classList.toggle("paused", !pacer.playing && this.#inPlay);
      if (over && this.#inPlay) this.#countResult().catch(scene.fail);
    });
    this.#play = el("div.play", el("header", el("h1", title), this.#heading), pacer.table.node, this.#board.node);
    this.node = el("div.final", this.#screen, this.#controls());
    hideWhenIdle(this.node);
    addEventListener("resize", () => fitToScreen(this.#screen), { signal: scene.signal });
  }

  get podiumAct() {
    return this.#opening.games + 1;
  }

  go(act) {
    this.#enter(Math.max(0, Math.min(this.podiumAct, act))).catch(this.#scene.fail);
  }

  async #enter(act) {
    this.#wanted = act;
    const state = act ? await this.#scene.ask(`final?after=${act - 1}`).catch(this.#unlessLeftOut) : this.#opening;
    const game =
      act &&
      act < this.podiumAct &&
      state?.game &&
      (await this.#scene.ask(`games/${state.game}`).catch(this.#unlessLeftOut));
    if (act !== this.#wanted) return;
    const wasInPlay = this.#inPlay;
    this.#act = act;
    this.#inPlay = Boolean(game);
    this.#podium = act === this.podiumAct ? new Podium(state) : null;
    this.node.dataset.act = game ? "play" : this.#podium ? "podium" : "title";
    this.#scene.rename(`#/final${this.#podium ? "/podium" : act ? `/${act}` : ""}`);
    if (!game) {
      if (wasInPlay) this.#pacer.setPlaying(false);
      const gap = act > 0 && gapCard(act, this.#opening.games, () => this.#forward());
      fill(this.#screen, this.#podium?.node || gap || titleCard(this.#title, state, () => this.#start()));
      return fitToScreen(this.#screen);
    }
    if (!wasInPlay) fill(this.#screen, this.#play);
    this.#heading.textContent = `Game ${grouped(act)} of ${grouped(state.games)}`;
    this.#board.show(state, act - 1);
    this.#pacer.playing ||= !wasInPlay;
    this.#pacer.begin(new Story(game));
  }

  /** A static site may hold only the first games of a long final. */
  #unlessLeftOut(error) {
    if (!IS_SITE || error.status !== 404) throw error;
  }

  /** The last game's result is left off the scoreboard: the podium tells it. */
  async #countResult() {
    const act = this.#act;
    if (act === this.#opening.games) return;
    const state = await this.#scene.ask(`final?after=${act}`).catch(this.#unlessLeftOut);
    if (state && act === this.#act) this.#board.show(state, act);
  }

  #start() {
    if (!document.fullscreenElement) toggleFullScreen();
    this.go(1);
  }

  #toggle() {
    if (this.#inPlay) this.#pacer.setPlaying(!this.#pacer.playing);
    else if (this.#act === 0) this.#start();
    else this.#forward();
  }

  /** A press that comes while the next act is on its way is for that same act. */
  #forward() {
    if (this.#wanted !== this.#act) return;
    if (this.#podium) this.#podium.revealNext();
    else this.go(this.#inPlay || this.#act === 0 ? this.#act + 1 : this.podiumAct);
  }

  /** A site may hold only the first games. */
  #back() {
    this.go(Math.min(this.#act - 1, this.#opening.held ?? Infinity));
  }

  /** A skip stops at each score on its way, and goes on to the next game from the result. */
  #skip(unit, direction) {
    const pacer = this.#pacer;
    if (!this.#inPlay || (direction > 0 ? pacer.moment.over : pacer.position === 0))
      return direction > 0 ? this.#forward() : this.#back();
    const { scored, number } = pacer.moment;
    if (direction < 0 || (unit === "trick" && !scored)) pacer.step(unit, direction);
    else if (scored) pacer.seek(pacer.position + 1);
    else pacer.seek(pacer.story.positionIn(number, 0, true));
  }

  #nextGame() {
    if (this.#inPlay && !this.#pacer.moment.over) this.#pacer.seek(this.#pacer.story.last);
    else this.#forward();
  }

  #controls() {
    const pacer = this.#pacer;
    const whileInPlay = (action) => () => this.#inPlay && action();
    const speeds = Object.entries(speedKeys(pacer)).map(([key, action]) => [key, whileInPlay(action)]);
    const keys = Object.assign(this.#scene.keys, Object.fromEntries(speeds), {
      " ": () => this.#toggle(),
      k: () => this.#toggle(),
      ArrowRight: () => this.#skip("trick", 1),
      ArrowLeft: () => this.#skip("trick", -1),
      PageDown: () => this.#skip("round", 1),
      PageUp: () => this.#skip("round", -1),
      n: () => this.#nextGame(),
      b: () => this.#back(),
      p: () => (this.#podium ? this.#forward() : this.go(this.podiumAct)),
      h: whileInPlay(() => pacer.setOpen(!pacer.open)),
      f: toggleFullScreen,
    });
    const button = (label, key, action) => el("button", { onclick: action }, label, el("kbd", key));
    return el(
      "div.presenter",
      el(
        "div.in-play",
        playButton(pacer, keys[" "]),
        button("Skip trick", "→", keys.ArrowRight),
        button("Skip round", "PgDn", keys.PageDown),
        button("Skip game", "N", keys.n),
        button("Podium", "P", keys.p),
        speedMenu(pacer),
      ),
      iconButton("screen", "Full screen", "F", toggleFullScreen),
      el("a.button", { href: "#/" }, "Leave"),
    );
  }
}

async function finalPage(scene, act) {
  const { contest, leaders } = feed.arena;
  if (contest && !contest.ended)
    return scene.waitForGames(
      "The contest is still being played",
      "Its final can be shown here as soon as it has ended.",
    );
  if (!leaders.length)
    return scene.waitForGames(
      "No final yet",
      "A final plays the last stage of a contest, or a match, or a server's rated games.",
    );
  const name = contest?.stages.length > 1 ? contest.stages[leaders[0].stage - 1] : "The final";
  const opening = await scene.ask("final?after=0");
  if (act > opening.games + 1) {
    const text = `The final has ${counted(opening.games, "game")}, so there is no game ${act}.`;
    return scene.notice("No such place", text, el("a.button.primary", { href: "#/final" }, "The final"));
  }
  const final = new Final(scene, opening, name);
  scene.show("The final", final.node);
  scene.signal.addEventListener("abort", () => document.fullscreenElement && toggleFullScreen());
  final.go(act === "podium" ? final.podiumAct : Number(act ?? 0));
}

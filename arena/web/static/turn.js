// A person's game: the table with their hand, and under it what they are asked and the buttons that answer.
"use strict";

const CARDS_PASSED = 3;
const COUNTDOWN_SECONDS = 30;
const LINES_LOGGED = 30;
/** Cards that are picked are passed when only this is left, even if the button was forgotten. */
const LAST_SECONDS = 3;
/** For this many of the game's positions. */
const FAULT_SPOKEN_OF = 5;
const HINT_AWAITED = "Working out a hint… A new server's first can take 15 seconds.";
/** The next question may come at once, and must not be answered by the second half of a double click. */
const DOUBLE_CLICK_MS = 450;

class Turns {
  #wire;
  #afterwards;
  #hand = new Hand();
  #status = el("p.status", { "aria-hidden": "true" });
  #recap = el("p.recap");
  #hintButton = el("button", { title: "Hint (H)", hidden: true, onclick: () => this.#askHint() }, "Hint");
  #company;
  #clock = el("span.badge.live", { role: "timer", hidden: true });
  #log = el("div.unseen", { role: "log", "aria-label": "The game so far" });
  #actions = el("div.actions");
  #lastTrick;
  #alone;
  /** The `key` of the question for which a hint was last asked. */
  #hinted = null;
  /** The `key` of what is being asked, and the answer to a card that was not allowed. */
  #asked = null;
  #objection = null;
  #logged = null;
  /** The position at which the person last answered. What follows it is shown without the usual pause. */
  #answeredAt = null;
  #deafUntil = 0;

  /** `afterwards` gives the buttons for when the game is over. Nobody waits for one who plays `alone`. */
  constructor(scene, wire, { alone, afterwards }) {
    [this.#wire, this.#afterwards, this.#alone, this.#company] = [wire, afterwards, alone, new Company(wire)];
    const waitsAt = ({ scored }) => alone && scored;
    const pacer = (this.pacer = new Pacer({ open: false, signal: scene.signal, hand: this.#hand, waitsAt }));
    pacer.playing = true;
    pacer.on("move", () => this.#draw());
    this.#lastTrick = new LastTrick(pacer, (words) => this.#say(words));
    pacer.table.felt.append(this.#lastTrick.node);
    this.#hand.onChoose = (card) => this.#choose(card);
    const words = el("div.words", this.#recap, this.#status);
    const bar = el("div.turn", words, this.#clock, this.#actions, this.#hintButton, this.#lastTrick.button);
    bar.append(this.#company.node);
    this.node = el("div.seating", pacer.table.node, bar, this.#log);
    this.node.addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());
    scene.every(1000, () => this.#tick());
    Object.assign(scene.keys, speedKeys(pacer), {
      ArrowLeft: () => this.#hand.shiftFocus(-1),
      ArrowRight: () => this.#hand.shiftFocus(1),
      h: () => this.#hintButton.hidden || this.#askHint(),
      l: () => this.#lastTrick.show(),
      Escape: () => this.#lastTrick.show(false),
    });
  }

  /** The game as the wire now has it, with the cards of a pass that is chosen but not yet asked for. */
  storyOf(game) {
    const { own } = game.rounds.at(-1);
    const { round, cards } = this.#wire.kept.pass ?? {};
    if (round === game.rounds.length && !own.hand)
      own.gave = [...new Set([...own.gave, ...cards])].slice(0, CARDS_PASSED);
    return new Story(game);
  }

  show(story, catchUp) {
    const { pacer } = this;
    if (story.at(story.last).seats[0].forfeited) return pacer.begin(story, story.last);
    if (catchUp) return pacer.begin(story, this.#whereToCatchUp(story));
    if (!pacer.moment) return pacer.begin(story);
    if (pacer.position === this.#answeredAt && story.last > pacer.position) pacer.begin(story, pacer.position + 1);
    else pacer.extend(story);
  }

  /** The present, unless the last round's score has yet to be seen, and the next round has hardly begun. */
  #whereToCatchUp(story) {
    const { number, played, over } = story.at(story.last);
    const isUnseen = number - 1 > this.#wire.kept.scoresSeen && played < 4 && !over;
    return isUnseen ? story.positionIn(number - 1, 0, true) : story.last;
  }

  /** Among friends: who is waited for, who is away, and so on. */
  get #presence() {
    const { waiting } = this.#wire;
    return waiting ? presenceOf(waiting, this.pacer.story.game) : { awaited: [], covered: [] };
  }

  /** The cards that are picked for a pass, and not yet given. */
  get #picked() {
    const { key, cards } = this.#wire.kept.picked ?? {};
    return key === this.#asked ? cards : [];
  }

  get #legal() {
    return listIn(this.#wire.prompt?.fields.legal);
  }

  /** What the person may do now: its words, its buttons and the cards that they may choose. */
  #question() {
    const { story, moment } = this.pacer;
    const { prompt } = this.#wire;
    const { round, number, isPresent, scored, over, opening } = moment;
    if (over) return { key: `over ${this.#wire.kept.isReady}`, buttons: this.#afterwards };
    if (story.game.live && this.#presence.covered.includes(0)) {
      const buttons = () => el("button.primary", { onclick: () => this.#comeBack() }, "Take my seat back");
      return { key: "covered", text: "A house bot is playing for you.", buttons };
    }
    if (scored && !isPresent) {
      const goOn = () => this.#once(() => this.pacer.seek(moment.position + 1));
      return { key: `score ${number}`, buttons: () => el("button.primary", { onclick: goOn }, "Next round") };
    }
    if (moment.seats[0].forfeited) return { key: "out", text: "You have forfeited, so duck plays your seat." };
    if (!isPresent) return {};
    if (opening && round.pass) return this.#passQuestion(story, moment);
    if (!prompt) return {};
    const key = prompt.words[0];
    if (prompt.verb === "BID") {
      const buttons = () => this.#legal.map((bid) => story.skin.bidButton(bid, () => this.#answer(bid)));
      return { key, text: story.skin.askBid(round), buttons, isMove: true };
    }
    const text =
      prompt.verb === "LEAD" ? "Your lead." : `Your turn. ${capital(SUIT_NAMES[prompt.words[1][1]])} were led.`;
    return { key, text, cards: this.#legal, isMove: true };
  }

  #comeBack() {
    this.#wire.wish("BACK");
    this.pacer.seek(this.pacer.story.last);
  }

  /** Seats pass in the order of their numbers, so one's own pass is made once a later seat is waited for. */
  #passQuestion({ briefly: { players }, game }, { round: { own, pass }, number }) {
    const needed = CARDS_PASSED - own.gave.length;
    const [awaited] = this.#presence.awaited;
    if (!needed || (awaited && awaited + game.own.seat < 4))
      return { key: `passed ${number}`, text: `Waiting for ${awaited ? players[awaited] : "the others"} to pass.` };
    const cards = own.dealt.filter((card) => !own.gave.includes(card));
    const text = `Pick ${counted(needed, "card")} to pass ${PASS_WORDS[pass.seats_on]}, to ${players[pass.seats_on]}.`;
    const send = () => {
      if (this.#picked.length < needed) return this.#object(`Pick ${needed - this.#picked.length} more first.`);
      this.#wire.pass(number, this.#picked);
      this.#answeredAt = this.pacer.position;
      this.pacer.extend(this.storyOf(this.pacer.story.game));
    };
    const buttons = () => el("button.primary", { onclick: send }, "Pass them");
    return { key: `pass ${number} ${needed}`, text, cards, needed, buttons, isMove: true };
  }

  #once(action) {
    if (performance.now() < this.#deafUntil) return;
    this.#deafUntil = performance.now() + DOUBLE_CLICK_MS / this.pacer.speed;
    action();
  }

  #answer(word) {
    if (!this.#wire.prompt) return;
    this.#once(() => {
      this.#answeredAt = this.pacer.position;
      this.#wire.answer(word);
      this.#lastTrick.show(false);
      this.#draw();
    });
  }

  #choose(card) {
    if (performance.now() < this.#deafUntil) return;
    const { cards, needed } = this.#question();
    if (!cards) return this.#object(this.#wire.prompt?.verb === "BID" ? "Bid first." : "It is not your turn yet.");
    if (needed) return this.#pick(card, needed);
    if (cards.includes(card)) return this.#answer(card);
    const { words, fields } = this.#wire.prompt;
    const rule = Object.fromEntries(listIn(fields.barred).map((pair) => pair.split(":")))[card];
    this.#object(
      this.pacer.story.skin.barred[rule]?.(SUIT_NAMES[words[1]?.[1]]) ?? "The rules do not allow that card now.",
    );
  }

  #pick(card, needed) {
    const isPicked = this.#picked.includes(card);
    if (!isPicked && this.#picked.length === needed) return this.#object("You have picked enough. Put one back first.");
    const cards = isPicked ? this.#picked.filter((each) => each !== card) : [...this.#picked, card];
    this.#wire.keep({ picked: { key: this.#asked, cards } });
    this.#objection = null;
    this.#draw();
    if (this.#picked.length === needed) this.#actions.firstChild.focus({ preventScroll: true });
  }

  #askHint() {
    this.#hinted = this.#asked;
    this.#wire.wish("HINT");
    this.#draw();
  }

  /** The words and the cards of the hint for the open question, if one has been asked for. */
  #hintFor({ skin }, { number }, { needed, cards }) {
    const { hint, prompt, error } = this.#wire;
    const { by, round, turn } = hint?.fields ?? {};
    if (Number(round) === number && turn === (needed ? undefined : prompt.words[0])) {
      const choice = cards ? `${needed ? "pass" : "play"} ${cardNames(hint.words)}` : skin.bidInWords(hint.words[0]);
      return { text: `Hint: ${by} would ${choice}.`, cards: hint.words };
    }
    if (this.#hinted !== this.#asked) return null;
    return { text: error?.code === "hint" ? `${capital(error.text)}.` : HINT_AWAITED };
  }

  /** The line above the question. */
  #remark(story, moment) {
    const fault = moment.notes.findLast(({ seat, kind }) => seat === 0 && kind === "fault");
    if (fault && moment.position - fault.position <= FAULT_SPOKEN_OF && !moment.scored) {
      const next = this.#alone ? "The third time forfeits." : "While a friend plays on, a bot takes over next time.";
      return `Your time ran out, so the dealer chose for you. ${next}`;
    }
    return story.briefly.recap(moment) ?? (moment.scored ? "" : story.skin.tip(moment));
  }

  #object(text) {
    this.#objection = { text, position: this.pacer.position };
    this.#say(text);
    this.#draw();
  }

  #draw() {
    const { story, moment } = this.pacer;
    const { key = null, text, cards = null, needed, buttons, isMove } = this.#question();
    const [isNew, happened] = [key !== this.#asked, story.briefly.describe(moment)];
    this.#asked = key;
    if (moment.number - 1 > this.#wire.kept.scoresSeen) this.#wire.keep({ scoresSeen: moment.number - 1 });
    if (isNew || this.#objection?.position !== moment.position) this.#objection = null;
    if (this.#logged !== `${moment.position} ${happened}`)
      this.#say(happened, moment.scored && scoreInWords(story, moment));
    this.#logged = `${moment.position} ${happened}`;
    const isLost = this.#wire.isLost && (!this.#wire.isOver || this.#wire.kept.isReady);
    const trouble = isLost ? "The connection is lost. Trying to get it back…" : this.#objection?.text;
    if (isLost && this.#status.textContent !== trouble) this.#say(trouble);
    this.#status.textContent = trouble ?? text ?? `${happened}${this.#awaited(story.briefly, moment)}`;
    this.#status.dataset.tone = trouble ? "trouble" : text && (cards || buttons) ? "asking" : "";
    const hint = isMove ? this.#hintFor(story, moment, { needed, cards }) : null;
    if (hint && hint.text !== this.#recap.textContent) this.#say(hint.text);
    this.#recap.textContent = hint?.text ?? this.#remark(story, moment);
    this.#recap.classList.toggle("hinting", Boolean(hint));
    this.#hintButton.hidden = !isMove || !(this.#alone || this.#wire.waiting?.fields.hints);
    this.#hand.mark(cards, needed && this.#picked, hint?.cards);
    if (isNew && key === "covered") closeHowToPlay();
    if (isNew) this.#ask(text, cards, buttons);
    if (needed) this.#actions.firstChild.setAttribute("aria-disabled", this.#picked.length < needed);
    this.#tick();
  }

  #tick() {
    if (this.pacer.moment) this.#company.draw(this.pacer.story, this.pacer.moment);
    this.#countDown();
  }

  #awaited({ players }, { isPresent, turn }) {
    return isPresent && turn ? `. Waiting for ${players[turn]}.` : "";
  }

  /** The focus goes to where the answer is, unless the person is busy with another part of the page. */
  #ask(text, cards, buttons) {
    fill(this.#actions, buttons?.());
    if (text) this.#say(text);
    const focused = document.activeElement;
    if (![document.body, main].includes(focused) && !this.node.contains(focused)) return;
    if (cards) this.#hand.focusOn(cards);
    else this.#actions.firstChild?.focus({ preventScroll: true });
  }

  #say(...sentences) {
    this.#log.append(el("p", sentences.filter(Boolean).join(". ")));
    if (this.#log.children.length > LINES_LOGGED) this.#log.firstChild.remove();
  }

  #countDown() {
    const seconds = Math.ceil(((this.#wire.prompt?.deadline ?? Infinity) - Date.now()) / 1000);
    const isShort = seconds <= COUNTDOWN_SECONDS;
    if (isShort && this.#clock.hidden) {
      closeHowToPlay();
      this.#say(`You have ${counted(Math.max(0, seconds), "second")} left.`);
    }
    if (seconds <= LAST_SECONDS && this.#picked.length === CARDS_PASSED) this.#actions.firstChild.click();
    this.#clock.hidden = !isShort;
    this.#clock.textContent = `${Math.max(0, seconds)} s left`;
  }
}

function scoreInWords(story, { round, over }) {
  const totals = story.sides.map(({ seat, name }) => `${name} ${round.totals[seat]}`).join(", ");
  return [...story.skin.reckoning(story, round), `Totals: ${totals}.`, over ? story.skin.verdict(story) : ""].join(" ");
}

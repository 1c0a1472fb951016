/** The questions that a turn is waiting on, and the battles that have been put off. The game master can answer any. */

/** @import * as T from "#api" */
/** @import { GameUi } from "../page/ui.js" */

import { ask, fill, h } from "../core/dom.js";
import { backgroundRedraw } from "../core/misclicks.js";
import { notify } from "../core/notices.js";
import { resultForm } from "../page/result.js";
import { occasion, sheetButton } from "../page/sheet.js";
import { button, form } from "./forms.js";
import { live, section } from "./section.js";

/** @typedef {(question: string, answer: string) => Promise<void>} Send */
/** @typedef {{element: HTMLElement, update(question: T.Question): void}} Card */

/** @type {Record<string, string>} */
const BATTLE_CHOICES = { die: "Let the die decide", later: "Put it off", cancel: "Call it off" };
const CALLING_OFF = "Nobody loses anything, and its units are free again. Enemies that stay in touch meet anew.";

/**
 * An answer that needs nothing from the form, and so does not wait for that to be filled in.
 * @param {string} id The question's.
 * @param {string} value
 * @param {string} label
 */
const choice = (id, value, label) => h("button", { value, formnovalidate: true, "data-about": id }, label);

/**
 * @param {GameUi} ui
 * @param {T.Question} question
 * @param {Send} send
 * @returns {Card}
 */
function plainCard({ game }, { id, faction, text, choices = [] }, send) {
  const buttons = choices.map((value) => choice(id, value, game.placeName(value)));
  const about = [faction && h("h3", {}, `For ${game.factionName(faction)}`), h("p", {}, text)];
  return { element: form([about, h("div", { class: "row" }, buttons)], (answer) => send(id, answer)), update() {} };
}

/**
 * @param {GameUi} ui
 * @param {T.Question} question
 * @param {T.Battle} sheet
 * @param {Send} send
 * @returns {Card}
 */
function battleCard({ game, map }, question, sheet, send) {
  const { id, choices = [], putOff } = question;
  const result = resultForm(game, sheet, question.retreats);
  // This is the form's first button, and so the one that the Enter key presses.
  const enter = h("div", {}, h("button", { class: "primary", "data-about": id }, "Enter result"));
  const entry = h("div", { class: "stack" }, result.element, enter);
  const [proposals, printable] = [h("div", { class: "stack" }), h("span")];
  const offered = choices.filter((value) => !(putOff && value === "later"));
  const controls = [
    h("h3", {}, `Battle at ${game.placeName(sheet.at)}`),
    h("p", { class: "muted" }, occasion(question)),
    putOff ? h("details", {}, h("summary", {}, "Fill in the result"), entry) : entry,
    proposals,
    h(
      "div",
      { class: "row" },
      offered.map((value) => choice(id, value, BATTLE_CHOICES[value] ?? value)),
      printable,
      button("Show on the map", () => map.reveal(sheet.at)),
    ),
  ];
  const element = form(controls, async (pressed) => {
    const title = `Call off the battle at ${game.placeName(sheet.at)}?`;
    const body = h("p", {}, CALLING_OFF);
    if (pressed === "cancel" && !(await ask({ title, body, yes: "Call it off", isRisky: true }))) return;
    await send(id, pressed || result.read());
  });

  /** @param {T.Received<"Proposal">} proposal */
  const proposed = ({ faction = "", answer = "", message }) =>
    h("div", {}, h("p", {}, message), choice(id, answer, `Confirm the result from ${game.factionName(faction)}`));
  let shown = "";
  /** @param {T.Question} now */
  function update(now) {
    if (shown === JSON.stringify(now)) return;
    shown = JSON.stringify(now);
    result.offer(now.retreats);
    fill(proposals, now.proposals?.map(proposed) ?? []).hidden = !now.proposals;
    fill(printable, sheetButton(game, now)).firstElementChild?.classList.remove("primary");
  }
  return { element, update };
}

/**
 * A section with a card for each question that is put off, or for each that is not.
 * @param {GameUi} ui
 * @param {string} title
 * @param {boolean} arePutOff
 */
function cardsOf(ui, title, arePutOff) {
  const { game } = ui;
  const [note, list] = [h("span", { class: "muted" }), h("div")];
  const part = section(title, { open: true, urgent: !arePutOff, note }, list);
  /**
   * While an answer is being tried no question is listed, though most will be again. So until the turn is over a
   * card is only hidden, and keeps what has been typed into it, and why its last answer would not do.
   * @type {Map<string, Card>}
   */
  const cards = new Map();
  let trying = 0;

  /** @type {Send} */
  async function send(question, answer) {
    trying++;
    const { summary } = await game.change("TurnService/AnswerQuestion", { question, answer }).finally(() => trying--);
    if (summary) notify(summary.join(" "));
    backgroundRedraw(draw);
  }

  /** @param {T.Question} question */
  function newCard(question) {
    const card = question.sheet ? battleCard(ui, question, question.sheet, send) : plainCard(ui, question, send);
    card.element.classList.add("card");
    card.element.ariaLabel = question.id;
    list.append(card.element);
    return card;
  }

  function draw() {
    const asked = game.questions.filter(({ putOff = false }) => putOff === arePutOff);
    const open = new Map(asked.map((one) => [JSON.stringify([one.id, one.text, one.choices, one.sheet]), one]));
    const isBetween = !arePutOff && (trying > 0 || game.status.state === "CAMPAIGN_STATE_RESOLVING");
    if (open.size === 0 && isBetween && cards.size > 0) return;
    for (const [key, question] of open) {
      const card = cards.get(key) ?? newCard(question);
      cards.set(key, card);
      card.update(question);
    }
    for (const [key, { element }] of cards) element.hidden = !open.has(key);
    part.hidden = open.size === 0;
    note.textContent = `${open.size} ${arePutOff ? "waiting" : "open"}`;
  }

  live(game, draw);
  if (!arePutOff) game.on("turn", () => (cards.clear(), list.replaceChildren(), draw()));
  return part;
}

/** @param {GameUi} ui */
export const questions = (ui) => cardsOf(ui, "Questions", false);

/** @param {GameUi} ui */
export const waitingBattles = (ui) => cardsOf(ui, "Waiting battles", true);

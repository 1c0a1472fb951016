/** The questions that a turn is waiting on. The game master can answer any of them. */

/** @import * as T from "#api" */
/** @import { GameUi } from "../page/ui.js" */

import { h } from "../core/dom.js";
import { backgroundRedraw } from "../core/misclicks.js";
import { sheetButton } from "../page/sheet.js";
import { form } from "./forms.js";
import { live, section } from "./section.js";
import { battleSheet } from "./sheet.js";

/**
 * @param {GameUi} ui
 * @param {T.Question} question
 * @param {(question: string, answer: string | undefined) => Promise<void>} send
 */
function card(ui, question, send) {
  const [{ game }, { id, faction, text, choices = [], sheet }] = [ui, question];
  const result = sheet && !faction ? battleSheet(ui, sheet, text) : undefined;
  // A choice needs nothing from the sheet, so it does not wait for the sheet to be filled in.
  const buttons = choices.map((value) =>
    h(
      "button",
      { value, formnovalidate: true, "data-about": id },
      result && value === "die" ? "Let the die decide" : game.placeName(value),
    ),
  );
  const controls = result?.controls ?? [faction && h("h3", {}, `For ${game.factionName(faction)}`), h("p", {}, text)];
  const enter = result && h("button", { class: "primary", "data-about": id }, "Enter result");
  const printable = sheetButton(game, question);
  printable?.classList.remove("primary");
  const answering = form([controls, h("div", { class: "row" }, enter, buttons, printable)], (choice) =>
    send(id, choice || result?.read()),
  );
  answering.classList.add("card");
  answering.ariaLabel = id;
  return answering;
}

/** @param {GameUi} ui */
export function questions(ui) {
  const { game } = ui;
  const [note, list] = [h("span", { class: "muted" }), h("div")];
  const part = section("Questions", { open: true, urgent: true, note }, list);
  /**
   * While an answer is being tried no question is listed, though most will be again. So until the turn is over a
   * card is only hidden, and keeps what has been typed into it, and why its last answer would not do.
   * @type {Map<string, HTMLElement>}
   */
  const cards = new Map();
  let trying = 0;

  /** @type {Parameters<typeof card>[2]} */
  async function send(question, answer) {
    trying++;
    await game.change("TurnService/AnswerQuestion", { question, answer }).finally(() => trying--);
    backgroundRedraw(draw);
  }

  function draw() {
    const open = new Map(game.questions.map((question) => [JSON.stringify(question), question]));
    if (open.size === 0 && (trying > 0 || game.status.state === "CAMPAIGN_STATE_RESOLVING") && cards.size > 0) return;
    for (const [key, question] of open) {
      if (!cards.has(key)) cards.set(key, list.appendChild(card(ui, question, send)));
    }
    for (const [key, element] of cards) element.hidden = !open.has(key);
    part.hidden = open.size === 0;
    note.textContent = `${open.size} open`;
  }

  live(game, draw);
  game.on("turn", () => (cards.clear(), list.replaceChildren(), draw()));
  return part;
}

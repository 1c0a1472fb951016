/** The questions that a turn is waiting on. The game master can answer any of them. */

/** @import { Table } from "../core/table.js" */
/** @import * as T from "../core/types.js" */

import { h } from "../core/dom.js";
import { form } from "./forms.js";
import { change, live, section } from "./section.js";
import { battleSheet } from "./sheet.js";

/**
 * @param {Table} table
 * @param {T.Question} question
 */
function card(table, { id, faction, text, choices = [], sheet }) {
  const { game } = table;
  const result = sheet && !faction ? battleSheet(table, sheet, text) : undefined;
  // A choice needs nothing from the sheet, so it does not wait for the sheet to be filled in.
  const buttons = choices.map((value) =>
    h(
      "button",
      { value, formnovalidate: true },
      result && value === "die" ? "Let the die decide" : game.placeName(value),
    ),
  );
  const controls = result?.controls ?? [faction && h("h3", {}, `For ${game.factionName(faction)}`), h("p", {}, text)];
  const enter = result && h("button", { class: "primary" }, "Enter result");
  const answering = form([controls, h("div", { class: "row" }, enter, buttons)], async (choice) => {
    await change(game, "TurnService/AnswerQuestion", { question: id, answer: choice || result?.read() });
  });
  answering.classList.add("card");
  answering.ariaLabel = id;
  return answering;
}

/** @param {Table} table */
export function questions(table) {
  const { game } = table;
  const note = h("span", { class: "muted" });
  const part = section("Questions", { open: true, urgent: true, note });
  /** @type {Map<string, HTMLElement>} A card stays while its question does, with whatever has been typed into it. */
  const cards = new Map();
  live(game, () => {
    // While an answer is being tried no question is listed, though most will be again.
    if (game.status.state === "CAMPAIGN_STATE_RESOLVING" && cards.size > 0) return;
    const open = new Map(game.questions.map((question) => [JSON.stringify(question), question]));
    for (const [key, element] of cards) {
      if (!open.has(key) && cards.delete(key)) element.remove();
    }
    for (const [key, question] of open) {
      if (!cards.has(key)) cards.set(key, part.appendChild(card(table, question)));
    }
    part.hidden = open.size === 0;
    note.textContent = `${open.size} open`;
  });
  return part;
}

/** A faction's battles on the table, with its proposal of a result; and for everyone, the fields of those that wait. */

/** @import * as T from "#api" */
/** @import { Game } from "../core/game.js" */
/** @import { GameUi } from "../page/ui.js" */

import { ask, h } from "../core/dom.js";
import { attempt, explain, notify } from "../core/notices.js";
import { resultForm } from "../page/result.js";
import { occasion, sheetButton } from "../page/sheet.js";

const FIELD = "#d9534f";
const WHO_SEES = "The game master and the other side see your proposal. It counts once the game master confirms it.";

/**
 * A proposal that is refused comes back as it was typed, with the reason.
 * @param {Game} game
 * @param {T.Question} question
 * @param {T.Battle} sheet
 */
async function propose(game, { id: question, retreats }, sheet) {
  const [result, objection] = [resultForm(game, sheet, retreats), h("p", { class: "bad", role: "alert" })];
  const body = [h("p", { class: "muted" }, WHO_SEES), result.element, objection];
  while (await ask({ title: `The result at ${game.placeName(sheet.at)}`, body, yes: "Propose" })) {
    try {
      await game.change("TurnService/ProposeResult", { question, answer: result.read() });
      notify("Your proposal is with the game master.");
      return;
    } catch (error) {
      objection.textContent = explain(error);
    }
  }
}

/**
 * @param {Game} game
 * @param {T.Question} question
 */
export function battleCard(game, question) {
  const { id, sheet, proposals = [] } = question;
  /** @type {(label: string, onclick: () => unknown) => HTMLElement} */
  const button = (label, onclick) => h("button", { "data-key": `${id} ${label}`, onclick }, label);
  const send = (answer = "") => attempt(game.change("TurnService/ProposeResult", { question: id, answer }));
  const own = proposals.find(({ faction }) => faction === game.faction);
  /** @param {T.Received<"Proposal">} proposal */
  const proposed = ({ faction = "", answer, message }) => {
    const agree = answer !== own?.answer && button(`Agree with ${game.factionName(faction)}`, () => send(answer));
    const action = faction === game.faction ? button("Take it back", () => send()) : agree;
    return h("div", { class: "row spread" }, h("p", {}, message), game.isPlayer && action);
  };
  const proposing = game.isPlayer && sheet && button("Propose a result", () => propose(game, question, sheet));
  return h(
    "div",
    { role: "group", "aria-label": `The battle at ${game.placeName(sheet?.at ?? "")}` },
    h(
      "div",
      { class: "row spread" },
      h("p", {}, occasion(question)),
      h("div", { class: "row" }, sheetButton(game, question), proposing),
    ),
    proposals.map(proposed),
  );
}

/**
 * Hatches each place where a locked unit is seen, and marks the battles that the caller is told of.
 * @param {GameUi} ui
 */
export function markBattlefields({ game, map }) {
  let shown = "[[],[]]";
  function draw() {
    const battles = game.questions.flatMap(({ sheet, putOff }) => (putOff && sheet ? sheet.at : []));
    const fields = [];
    for (const { locked, at } of game.units.values()) if (locked) fields.push(at);
    if (shown === JSON.stringify([battles, fields])) return;
    shown = JSON.stringify([battles, fields]);
    const hatches = new Map([...battles, ...fields].map((place) => [place, FIELD]));
    map.setLayer("battlefields", hatches.size > 0 ? { hatches, battles } : undefined);
  }
  game.on("status", draw);
  game.on("world", draw);
  draw();
}

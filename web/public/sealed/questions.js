/** A player's open questions and table battles, above whichever tab is shown, with their places marked on the map. */

/** @import * as T from "#api" */
/** @import { GameUi } from "../page/ui.js" */

import { fill, h } from "../core/dom.js";
import { attempt, notify } from "../core/notices.js";
import { counted } from "../core/words.js";
import { ownQuestions } from "../page/waiting.js";
import { battleCard } from "./battles.js";

const MARK = "#e6b450";

/** @param {GameUi} ui */
export function mountQuestions(ui) {
  const { game, map } = ui;
  const folder = h("details");
  const element = h("section", { class: "questions", "aria-label": "Questions", "aria-live": "assertive" }, folder);
  /** @type {Set<string>} The questions whose answers are on their way. */
  const answering = new Set();
  let shown = "";

  const isPlace = (/** @type {string} */ choice) => game.places.has(choice);

  /**
   * @param {string} question
   * @param {string} answer
   */
  async function send(question, answer) {
    if (answering.has(question)) return;
    answering.add(question);
    const taken = await attempt(game.change("TurnService/AnswerQuestion", { question, answer }));
    answering.delete(question);
    if (taken) notify(`You have answered: ${game.placeName(answer)}.`);
  }

  /** @param {T.Question} question */
  function card({ id, text, choices = [] }) {
    const buttons = choices.map((choice) => {
      const onfocus = () => isPlace(choice) && map.reveal(choice);
      const attributes = { "data-key": `${id} ${choice}`, onfocus, onclick: () => send(id, choice) };
      return h("button", attributes, isPlace(choice) ? `To ${game.placeName(choice)}` : choice);
    });
    return h(
      "div",
      { class: "card", role: "group", "aria-label": text },
      h("p", {}, text),
      h("div", { class: "row" }, buttons),
      h("p", { class: "muted" }, `An answer is final. With none, it is “${game.placeName(choices[0])}”.`),
    );
  }

  function draw() {
    const open = game.isPlayer ? ownQuestions(game) : [];
    // A game master has the battles in a tab of their own.
    const battles = game.faction ? game.questions.filter(({ sheet }) => sheet) : [];
    element.hidden = open.length + battles.length === 0;
    if (shown === JSON.stringify([open, battles])) return;
    shown = JSON.stringify([open, battles]);
    const urgent = battles.filter(({ putOff }) => !putOff);
    const isAsked = battles.some(({ proposals }) => proposals?.some(({ faction }) => faction !== game.faction));
    const waiting = urgent.length > 0 ? "To be fought on the table" : `${counted(battles.length, "battle")} waiting`;
    const table = isAsked ? `${waiting}: a result is proposed` : waiting;
    const summary = h("summary", {}, h("h2", {}, open.length > 0 ? "The turn waits for your answer" : table));
    fill(
      folder,
      summary,
      open.map(card),
      battles.map((battle) => battleCard(game, battle)),
    );
    // A battle may wait for weeks, so by itself it takes no room from the orders.
    folder.open ||= open.length + urgent.length > 0;
    const places = [
      ...open.flatMap(({ choices = [] }) => choices.filter(isPlace)),
      ...urgent.flatMap(({ sheet }) => sheet?.at ?? []),
    ];
    const marked = (/** @type {string} */ mark) => new Map(places.map((place) => [place, mark]));
    map.setLayer("questions", places.length > 0 ? { outlines: marked(MARK), hatches: marked(MARK) } : undefined);
    if (places.length > 0 && map.element.isConnected) map.reveal(places[0]);
  }

  ui.side.prepend(element);
  // On a phone the questions take the panel's room, until a tab is asked for.
  ui.side.addEventListener("click", ({ target }) => {
    const panel = target instanceof Element && document.getElementById(target.getAttribute("aria-controls") ?? "");
    if (panel && !panel.offsetParent) folder.open = false;
  });
  game.on("status", draw);
  draw();
}

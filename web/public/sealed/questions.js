/** A player's open questions, above whichever tab is shown, with their places marked on the map. */

/** @import * as T from "#api" */
/** @import { GameUi } from "../page/ui.js" */

import { fill, h } from "../core/dom.js";
import { attempt, notify } from "../core/notices.js";

const MARK = "#e6b450";

/** @param {GameUi} ui */
export function mountQuestions(ui) {
  const { game, map } = ui;
  const element = h("section", { class: "questions", "aria-label": "Questions", "aria-live": "assertive" });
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
    const open = game.questions.filter(({ faction, choices }) => game.isPlayer && faction === game.faction && choices);
    element.hidden = open.length === 0;
    if (shown === JSON.stringify(open)) return;
    shown = JSON.stringify(open);
    fill(element, h("h2", {}, "The turn waits for your answer"), open.map(card));
    const places = open.flatMap(({ choices = [] }) => choices.filter(isPlace));
    const marked = (/** @type {string} */ mark) => new Map(places.map((place) => [place, mark]));
    map.setLayer("questions", places.length > 0 ? { outlines: marked(MARK), hatches: marked(MARK) } : undefined);
    if (places.length > 0 && map.element.isConnected) map.reveal(places[0]);
  }

  ui.element.querySelector("aside")?.prepend(element);
  game.on("status", draw);
  draw();
}

/** The form for the sequence in which a unit's side takes its losses. */

/** @import * as T from "#api" */
/** @import { Plan } from "./plan.js" */

import { fill, h } from "../core/dom.js";
import { giveLine } from "./give-order.js";

/**
 * @param {Plan} plan
 * @param {T.Action[]} actions One for each type that could go first, and one that takes a choice back.
 */
export function lossesForm(plan, actions) {
  const { unit } = plan;
  const types = actions.flatMap(({ example }) => example.lose?.troops ?? []);
  /** @type {string[]} */
  let sequence = [];
  const element = h("div", { class: "stack" });

  const give = (/** @type {string[]} */ words) => () =>
    plan.oneAtATime(() => giveLine(plan, "Sequence of losses", [unit?.id, "lose", ...words].join(" ")));
  const toggle = (/** @type {string} */ type) => {
    sequence = sequence.includes(type) ? sequence.filter((other) => other !== type) : [...sequence, type];
    draw();
  };
  const typeButton = (/** @type {string} */ type) => {
    const place = sequence.indexOf(type) + 1;
    const attributes = { "aria-pressed": String(place > 0), "data-key": type, onclick: () => toggle(type) };
    return h("button", attributes, place > 0 ? `${place}. ${type}` : type);
  };
  function draw() {
    const submit = { class: "primary", disabled: sequence.length === 0, onclick: give(sequence) };
    fill(
      element,
      types.length > 0 && h("span", { class: "muted" }, "Press the troops in the sequence in which to lose them."),
      h("div", { class: "row" }, types.map(typeButton)),
      h(
        "div",
        { class: "row" },
        types.length > 0 && h("button", submit, "Give order"),
        unit?.loses && h("button", { onclick: give([]) }, "Usual sequence"),
        h("button", { onclick: () => plan.choose() }, "Cancel"),
      ),
    );
  }
  draw();
  return element;
}

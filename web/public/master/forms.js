/** The controls that the game master's forms are made of. */

/** @import { Child } from "../core/dom.js" */

import { ApiError } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { explain } from "../core/notices.js";
import { counted } from "../core/words.js";
import { defects } from "./lists.js";

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export const field = (label, control) => h("label", { class: "field" }, h("span", {}, label), control);

/**
 * @param {string} label
 * @param {HTMLInputElement} box
 */
export const tick = (label, box) => h("label", { class: "tick" }, box, label);

export const checkbox = () => h("input", { type: "checkbox" });

/**
 * @param {number} value
 * @param {number} min
 * @param {number} [max]
 */
export const figure = (value, min, max) => h("input", { type: "number", required: true, value, min, max });

/** @param {string[][]} choices Each a value and its label. */
export const menu = (choices) =>
  h(
    "select",
    {},
    choices.map(([value, label]) => h("option", { value }, label)),
  );

/** For the name of a campaign or a seat. */
export const nameBox = () =>
  h("input", {
    required: true,
    pattern: "[A-Za-z0-9\\-]+",
    title: "Letters, digits and hyphens",
    autocapitalize: "off",
  });

/** For orders or edits, which a phone must not correct. @param {string} placeholder */
export const linesBox = (placeholder) =>
  h("textarea", { rows: 5, placeholder, spellcheck: "false", autocapitalize: "off", autocorrect: "off" });

/**
 * A button that keeps the focus when it is redrawn.
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {Record<string, string | boolean>} [attributes]
 */
export const button = (label, onclick, attributes = {}) =>
  h("button", { type: "button", onclick, "data-key": attributes["aria-label"], ...attributes }, label);

/**
 * A form that sends one request at a time, and shows beneath itself what came of it.
 * @param {(Child | Child[])[]} controls
 * @param {(pressed: string) => Promise<Child | Child[] | void>} send Gets the `value` of the button.
 * @param {HTMLTextAreaElement} [source] The text whose lines any defects name.
 */
export function form(controls, send, source) {
  const outcome = h("div", { class: "outcome", "aria-live": "polite" });
  /** @param {SubmitEvent} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    fill(outcome, h("p", { class: "muted" }, "Working…"));
    try {
      fill(outcome, (await send(event.submitter?.getAttribute("value") ?? "")) ?? []);
    } catch (error) {
      const found = error instanceof ApiError ? error.partial?.defects : undefined;
      const text = found ? `Nothing was done. Mend ${counted(found.length, "defect")}, and try again.` : explain(error);
      fill(outcome, h("p", { class: "bad", role: "alert" }, text), defects(found, source));
    }
    element.ariaBusy = null;
    if (outcome.hasChildNodes()) outcome.scrollIntoView({ block: "nearest" });
  };
  const element = h("form", { class: "stack", onsubmit }, ...controls, outcome);
  return element;
}

/**
 * A tick for each faction.
 * @param {string} legend
 */
export function factionTicks(legend) {
  const element = h("fieldset", { class: "row" });
  const ticked = () => [...element.querySelectorAll("input")].filter((box) => box.checked).map((box) => box.value);
  /** @param {string[][]} factions Each an id and a name. Those that were there before keep their ticks. */
  const offer = (factions) => {
    const kept = ticked();
    /** @param {string} value */
    const box = (value) => h("input", { type: "checkbox", value, checked: kept.includes(value), "data-key": value });
    fill(
      element,
      h("legend", {}, legend),
      factions.map(([id, name]) => tick(name, box(id))),
    );
  };
  return { element, ticked, offer };
}

/** The controls that the game master's forms are made of. */

/** @import * as T from "#api" */
/** @import { Api } from "../core/api.js" */
/** @import { Child } from "../core/dom.js" */
/** @import { Tell } from "./progress.js" */

import { ApiError } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { sendable } from "../core/files.js";
import { explain } from "../core/notices.js";
import { counted } from "../core/words.js";
import { defects } from "./lists.js";
import { meter } from "./progress.js";

let hints = 0;

/**
 * @param {string} label
 * @param {HTMLElement} control
 * @param {string} [hint] Shown below it.
 */
export function field(label, control, hint) {
  const labelled = h("label", { class: "field" }, h("span", {}, label), control);
  if (!hint) return labelled;
  const id = `hint-${++hints}`;
  control.setAttribute("aria-describedby", id);
  return h("div", {}, labelled, h("small", { class: "muted", id }, hint));
}

/**
 * Controls that belong together, side by side.
 * @param {string} legend
 * @param {...(Child | Child[])} controls
 */
export const group = (legend, ...controls) => h("fieldset", { class: "row" }, h("legend", {}, legend), ...controls);

/** The words of a list that has been typed, such as `1, 2`. @param {HTMLInputElement} box */
export const wordsIn = (box) => box.value.split(/[\s,]+/).filter(Boolean);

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

/** A whole number that may be left out. @param {{min: number, max?: number, placeholder?: string | number}} limits */
export const optionalFigure = (limits) => h("input", { type: "number", max: 2 ** 32 - 1, ...limits });

/** @param {string[][]} choices Each a value and its label. */
export const menu = (choices) => refill(h("select"), choices);

/**
 * Gives a menu other choices. The one that was chosen stays so, if it is among them.
 * @param {HTMLSelectElement} box
 * @param {string[][]} choices
 */
export function refill(box, choices) {
  const chosen = box.value;
  fill(
    box,
    choices.map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
  );
  return box;
}

/** For the name of a campaign or a seat. */
export const nameBox = () =>
  h("input", {
    required: true,
    pattern: "[A-Za-z0-9\\-]+",
    title: "Letters, digits and hyphens",
    autocapitalize: "off",
  });

/** The attributes of a box for ids, orders or edits, which a phone must not correct. */
export const VERBATIM = { spellcheck: "false", autocapitalize: "off", autocorrect: "off" };

/**
 * A text that is typed, or else taken from a file. The file goes as it is, whatever its size and encoding.
 * @param {string} label
 * @param {string} placeholder
 */
export function textOrFile(label, placeholder) {
  const [text, picker] = [h("textarea", { rows: 5, placeholder, ...VERBATIM }), h("input", { type: "file" })];
  const chosen = () => picker.files?.[0];
  const dropFile = () => {
    picker.value = "";
    picker.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const drop = button("Type instead", () => (dropFile(), text.focus()), { hidden: true });
  picker.addEventListener("input", () => ([text.disabled, drop.hidden] = [Boolean(chosen()), !chosen()]));
  return {
    text,
    controls: [field(label, text), h("div", { class: "row last" }, field("Or from a file", picker), drop)],
    /**
     * The API's `File`, unless there is neither a file nor any text.
     * @param {Api} api
     * @returns {Promise<T.Sent<"File"> | undefined>}
     */
    async read(api) {
      const file = chosen();
      if (file) return sendable(api, file);
      return text.value.trim() ? { name: label.toLowerCase(), text: text.value } : undefined;
    },
    /** Empties it once it has been used, unless more has been typed since. @param {T.Sent<"File">} [sent] */
    clear(sent) {
      if (sent?.text === undefined) dropFile();
      else if (text.value === sent.text) text.value = "";
    },
  };
}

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
 * @param {(pressed: string, tell: Tell) => Promise<Child | Child[] | void>} send Gets the `value` of the button.
 * @param {HTMLTextAreaElement} [source] The text whose lines any defects name.
 */
export function form(controls, send, source) {
  const outcome = h("div", { class: "form-outcome", "aria-live": "polite" });
  /** @param {SubmitEvent} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    const working = meter();
    fill(outcome, working.element);
    try {
      fill(outcome, (await send(event.submitter?.getAttribute("value") ?? "", working.tell)) ?? []);
    } catch (error) {
      const found = error instanceof ApiError ? error.partial?.defects : undefined;
      const text = found ? `Nothing was done. Mend ${counted(found.length, "defect")}, and try again.` : explain(error);
      fill(
        outcome,
        h("p", { class: "bad", role: "alert" }, text),
        defects(found, source?.disabled ? undefined : source),
      );
    }
    element.ariaBusy = null;
    if (outcome.hasChildNodes()) outcome.scrollIntoView({ block: "nearest" });
  };
  const element = h("form", { class: "stack", onsubmit }, ...controls, outcome);
  return element;
}

/**
 * A tick for each of some choices, such as the factions.
 * @param {string} legend
 */
export function ticks(legend) {
  const element = group(legend);
  const ticked = () => [...element.querySelectorAll("input")].filter((box) => box.checked).map((box) => box.value);
  /** @param {string[][]} choices Each a value and its label. Those that were there before keep their ticks. */
  const offer = (choices) => {
    const kept = ticked();
    /** @param {string} value */
    const box = (value) => h("input", { type: "checkbox", value, checked: kept.includes(value), "data-key": value });
    fill(
      element,
      h("legend", {}, legend),
      choices.map(([value, label]) => tick(label, box(value))),
    );
  };
  return { element, ticked, offer };
}

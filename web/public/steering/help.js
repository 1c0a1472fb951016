/** The list of commands, and the dialog that gives them other keys. */

/** @import { Bindings, Name } from "./commands.js" */

import { ask, fill, h } from "../core/dom.js";
import { COMMANDS, keyOf, NAMES } from "./commands.js";

/**
 * A long dialog, opened at its top.
 * @param {string} title
 * @param {HTMLElement[]} body
 */
const show = (title, ...body) =>
  ask({
    title,
    body: h("div", { class: "steering-list", tabindex: 0, autofocus: true }, body),
    yes: "Close",
    no: false,
  });

/** @param {Bindings} bindings */
export function help(bindings) {
  /** @param {boolean} outside */
  const list = (outside) => {
    const names = NAMES.filter((name) => Boolean(COMMANDS[name].outside) === outside);
    const keys = (/** @type {Name} */ name) => bindings.keys(name).flatMap((key) => [h("kbd", {}, key), " "]);
    const rows = names.map((name) => h("tr", {}, h("td", {}, COMMANDS[name].says), h("td", {}, keys(name))));
    return h("table", {}, rows);
  };
  const slots = "Each place has four slots, in its corners. Each can show one thing, and light up for another.";
  return show(
    "Movement keys",
    list(false),
    h("p", { class: "muted" }, slots),
    h("h3", {}, "Before a move"),
    list(true),
  );
}

/** @param {Bindings} bindings */
export function rebind(bindings) {
  const [list, note] = [h("table"), h("p", { class: "muted", role: "status" }, "Your keys are kept in this browser.")];
  /** @type {Name | undefined} The command that the next key is for. */
  let waiting;

  /** @param {Name} name */
  const row = (name) => {
    const { says } = COMMANDS[name];
    const free = (/** @type {string} */ key) => {
      const onclick = () => (bindings.bind(key, undefined), add.focus(), draw());
      return h("button", { type: "button", "aria-label": `Free the key ${key}`, onclick }, h("kbd", {}, key), " ×");
    };
    const onclick = () => ((waiting = waiting === name ? undefined : name), add.focus(), draw());
    const attributes = { type: "button", "aria-label": `Add a key: ${says}`, "data-key": name, onclick };
    /** @type {HTMLElement} */
    const add = h("button", attributes, waiting === name ? "Press a key…" : "Add");
    return h(
      "tr",
      {},
      h("td", {}, says),
      h("td", {}, h("div", { class: "row end" }, bindings.keys(name).map(free), add)),
    );
  };
  /** @type {() => void} */
  const draw = () => fill(list, NAMES.map(row));

  list.addEventListener("keydown", (event) => {
    const key = keyOf(event);
    if (!waiting || !key) return;
    event.preventDefault();
    const was = bindings.command(key);
    const loss = was && was !== waiting ? ` It was: ${COMMANDS[was].says}.` : "";
    note.textContent = `${key} is now: ${COMMANDS[waiting].says}.${loss}`;
    bindings.bind(key, waiting);
    waiting = undefined;
    draw();
  });
  const onclick = () => {
    bindings.reset();
    note.textContent = "The usual keys are back.";
    draw();
  };
  draw();
  const reset = h("button", { type: "button", onclick }, "Reset all");
  return show("Change keys", h("div", { class: "row spread steering-note" }, note, reset), list);
}

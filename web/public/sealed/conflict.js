/** Orders that were changed elsewhere while the draft was being edited, and the player's choice between the two. */

/** @import { Change } from "./checks.js" */
/** @import { Conflict, Draft } from "./draft.js" */

import { ask, h } from "../core/dom.js";
import { attempt } from "../core/notices.js";
import { checkOrders } from "./checks.js";
import { withChange } from "./lines.js";

const TITLE = "The orders on file have changed elsewhere";

/** @param {Change} change */
export function changeList({ added, removed }) {
  const item = (/** @type {string} */ word) => (/** @type {string} */ order) =>
    h("li", {}, h("span", { class: "muted" }, `${word}: `), h("code", {}, order));
  return h("ul", { class: "list" }, added.map(item("Added")), removed.map(item("Taken out")));
}

/**
 * Each choice is a label, and a function that makes it.
 * @param {Draft} draft
 * @param {Conflict} conflict
 * @returns {[string, () => Promise<void>][]}
 */
const choices = (draft, conflict) => [
  [
    "Keep both changes",
    async () => draft.resolve(conflict, withChange(await checkOrders(draft.game, draft.text), conflict)),
  ],
  ["Keep only my draft", async () => draft.resolve(conflict, draft.text)],
  ["Keep only the server's", async () => draft.resolve(conflict, conflict.filed)],
];

/**
 * @param {Draft} draft
 * @param {Conflict} conflict
 */
export function conflictCard(draft, conflict) {
  const buttons = choices(draft, conflict).map(([label, make]) =>
    h("button", { onclick: () => attempt(make()) }, label),
  );
  return h(
    "div",
    { class: "card", role: "group", "aria-label": TITLE },
    h("p", { class: "warning" }, `${TITLE}, since this draft was begun.`),
    changeList(conflict),
    h("p", { class: "row" }, buttons),
  );
}

/**
 * Gives whether the player has chosen.
 * @param {Draft} draft
 * @param {Conflict} conflict
 */
export async function askAboutConflict(draft, conflict) {
  /** @type {(() => Promise<void>) | undefined} */
  let chosen;
  const buttons = choices(draft, conflict).map(([label, make]) =>
    h("button", { onclick: () => (chosen = make) }, label),
  );
  const body = [changeList(conflict), h("p", { class: "stack" }, buttons)];
  // Every button closes the dialog, and the one that has the focus chooses nothing.
  await ask({ title: TITLE, body, yes: "Cancel", no: false });
  await chosen?.();
  return Boolean(chosen);
}

/** A table of figures, which scrolls sideways where the panel is too narrow for it. */

import { h } from "../core/dom.js";

/**
 * @param {string} label
 * @param {string[]} headings
 * @param {(Node | string | number)[][]} rows
 */
export function table(label, headings, rows) {
  const head = h("tr", {}, ...headings.map((heading) => h("th", { scope: "col" }, heading)));
  const body = rows.map((cells) => h("tr", {}, ...cells.map((cell) => h("td", {}, cell))));
  return h("div", { class: "war-table", tabindex: 0 }, h("table", { "aria-label": label }, head, body));
}

/** A part of a panel that stays folded until it is wanted, and only then asks the server. */

/** @import { Child } from "../core/dom.js" */

import { fill, h } from "../core/dom.js";
import { explain } from "../core/notices.js";

/**
 * Gives the element, and a function that has its content made afresh if it is open.
 * @param {string} title
 * @param {() => Child[] | Promise<Child[]>} content
 */
export function fold(title, content) {
  const body = h("div");
  let requests = 0;
  const refresh = async () => {
    if (!element.open) return;
    const request = ++requests;
    const made = await Promise.resolve(content()).catch((error) => h("p", { class: "bad" }, explain(error)));
    if (request === requests) fill(body, made);
  };
  const element = h("details", { class: "fold", ontoggle: refresh }, h("summary", {}, title), body);
  return { element, refresh };
}

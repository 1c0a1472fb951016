/** What the pages for someone without a seat have in common. */

/** @import { Child } from "../core/dom.js" */

import { h } from "../core/dom.js";
import { failedFor, failure } from "../core/errors.js";

/**
 * @param {string} title
 * @param {...(Child | Child[])} content
 */
export const visitorPage = (title, ...content) =>
  h(
    "main",
    { class: "narrow master" },
    h("header", { class: "row spread" }, h("h1", {}, title), h("a", { href: "#" }, "Your seats")),
    ...content,
  );

/**
 * Throws an error again, as the server's sentence alone if the usual advice is about seats, since a visitor has none.
 * @param {Error} error
 * @returns {never}
 */
export function withoutAdvice(error) {
  throw failedFor(error, "NOT_ALLOWED", "BAD_TOKEN") ? failure("REFUSED", error.message) : error;
}

/** What a newcomer is shown between asking to join and playing. */

import { h } from "../core/dom.js";
import { link, publicPage } from "../core/links.js";
import { copyBox } from "../master/invitation.js";

const KEEP =
  "Keep this link, and keep it private: whoever has it plays your faction. The server has no copy, and you need it in any other browser.";

/**
 * @param {string} token
 * @param {string} [campaign]
 */
export const ownLink = (token, campaign) =>
  h("div", {}, h("p", {}, KEEP), copyBox("link to your seat", publicPage() + link({ campaign, token })));

/**
 * @param {string} why What the server says that the token waits for.
 * @param {string} token
 * @param {string} [campaign]
 */
export const waitingPage = (why, token, campaign) =>
  h(
    "main",
    { class: "narrow" },
    h("header", { class: "row spread" }, h("h1", {}, "Waiting to join"), h("a", { href: "#" }, "Your seats")),
    h("p", { role: "status" }, why),
    h("p", { class: "muted" }, "This page opens the campaign once you are in. You can also close it, and come back."),
    ownLink(token, campaign),
  );

/** What a newcomer is shown between asking to join and playing. */

import { ask, h } from "../core/dom.js";
import { link, publicPage } from "../core/links.js";
import { copyBox } from "../master/invitation.js";
import { visitorPage } from "./visitor.js";

const KEEP =
  "Keep this link, and keep it private: whoever has it plays your faction. The server has no copy, and you need it in any other browser.";

/**
 * @param {string} token
 * @param {string} [campaign]
 */
const ownLink = (token, campaign) =>
  h("div", {}, h("p", {}, KEEP), copyBox("link to your seat", publicPage() + link({ campaign, token })));

/**
 * Shows a new token's link in a dialog, which outlives the page.
 * @param {string} token
 * @param {string} campaign
 * @param {(string | undefined)[]} [news] Sentences to go above it.
 */
export function showOwnLink(token, campaign, news = []) {
  const body = [...news.map((sentence) => sentence && h("p", {}, sentence)), ownLink(token, campaign)];
  ask({ title: "Keep your link", body, yes: "I have kept it", no: false });
}

/**
 * @param {string} why What the server says that the token waits for.
 * @param {string} token
 * @param {string} [campaign]
 */
export const waitingPage = (why, token, campaign) =>
  visitorPage(
    "Waiting to join",
    h("p", { role: "status" }, why),
    h("p", { class: "muted" }, "This page opens the campaign once you are in. You can also close it, and come back."),
    ownLink(token, campaign),
  );

/** Telling the user what has happened, and after an error what to do. */

import { ApiError } from "./api.js";
import { h } from "./dom.js";

/** @type {Record<string, string>} What to do, for the reasons whose message does not say. */
const ADVICE = {
  OFFLINE: "Check your connection, and try again. Nothing that you have written is lost.",
  UNAVAILABLE: "If it goes on, tell the server's host.",
  BAD_TOKEN: "Ask your game master for a new link.",
  NOT_ALLOWED: "Open the link of a seat that may, or ask your game master.",
  WRONG_TURN: "Look at the map as it is now, and give the order again.",
  NOT_YOUR_GO: "Wait for your go: this page shows when it comes.",
  TURN_WAITING: "Try again when the turn is published.",
  UNKNOWN_CAMPAIGN: "Check the link that you were sent.",
  DAMAGED: "Tell the server's host.",
  INTERNAL: "Tell the server's host.",
};

const MOST_NOTICES = 3;

/** @param {unknown} error */
export function explain(error) {
  if (error instanceof ApiError) return `${error.message} ${ADVICE[error.reason] ?? ""}`.trim();
  console.error(error);
  return "This page has met a fault of its own. Reload it: your orders are kept.";
}

/**
 * Shows a notice. An error stays until it is dismissed.
 * @param {string} text
 * @param {"news" | "error"} [kind]
 */
export function notify(text, kind = "news") {
  const notice = h("div", { class: `notice ${kind}`, role: kind === "error" && "alert" }, h("span", {}, text));
  notice.append(h("button", { class: "plain", "aria-label": "Dismiss", onclick: () => notice.remove() }, "×"));
  const notices = document.getElementById("notices");
  notices?.append(notice);
  if (notices && notices.children.length > MOST_NOTICES) notices.firstElementChild?.remove();
  if (kind === "news") setTimeout(() => notice.remove(), 6000);
}

/**
 * Waits for some work. If it fails that is shown, and the result is undefined.
 * @template T
 * @param {Promise<T>} work
 */
export function attempt(work) {
  return work.catch((error) => void notify(explain(error), "error"));
}

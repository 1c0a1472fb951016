/** Telling the user what has happened, and after an error what to do. */

import { ApiError } from "./api.js";
import { h } from "./dom.js";
import { blockClicks } from "./misclicks.js";

/** @type {Record<string, string>} What to do, for the reasons whose message does not say. */
const ADVICE = {
  OFFLINE: "Check your connection, and try again. Nothing that you have written is lost.",
  UNAVAILABLE: "If it goes on, tell the server's host.",
  BAD_TOKEN: "Ask your game master for a new link.",
  NOT_ALLOWED: "Open the link of a seat that may, or ask your game master.",
  WRONG_TURN: "Look at the map as it is now, and give the order again.",
  WRONG_REVISION: "The orders have changed elsewhere. Look at them, and try again.",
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

/** A tap that was on its way to a notice must not fall on what lay beneath. @param {Element} notice */
function dismiss(notice) {
  if (notice.parentElement) blockClicks(notice.parentElement.getBoundingClientRect());
  notice.remove();
}

/**
 * Shows a notice, and gives a function that takes it away. An error stays until it is dismissed.
 * @param {string} text
 * @param {"news" | "error"} [kind]
 * @param {{label: string, act: () => void}} [choice] With one, the notice has that button instead of its own.
 */
export function notify(text, kind = "news", choice = undefined) {
  /** @type {() => void} */
  const close = () => dismiss(notice);
  const button = choice
    ? h("button", { onclick: choice.act }, choice.label)
    : h("button", { class: "plain", "aria-label": "Dismiss", onclick: close }, "×");
  const attributes = { class: `notice ${kind}`, role: kind === "error" && "alert", "data-stays": Boolean(choice) };
  const notice = h("div", attributes, h("span", {}, text), button);
  const notices = document.getElementById("notices");
  if (notices && notices.children.length >= MOST_NOTICES) {
    const least = notices.querySelector(".news") ?? notices.querySelector(".notice:not([data-stays])");
    if (least) dismiss(least);
  }
  notices?.append(notice);
  if (kind === "news") setTimeout(close, 6000);
  return close;
}

/**
 * Waits for some work. If it fails that is shown, and the result is undefined.
 * @template T
 * @param {Promise<T>} work
 */
export function attempt(work) {
  return work.catch((error) => void notify(explain(error), "error"));
}

/** Gives a function that attempts some work, unless the last that it was given is still under way. */
export function oneAtATime() {
  let isBusy = false;
  return async (/** @type {() => Promise<unknown>} */ work) => {
    if (isBusy) return;
    isBusy = true;
    await attempt(work());
    isBusy = false;
  };
}

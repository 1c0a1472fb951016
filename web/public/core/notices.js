/** Telling the user what has happened, and after an error what to do. A notice goes when it is no longer news. */

import { h } from "./dom.js";
import { ApiError, failedFor, isTransient } from "./errors.js";
import { backgroundRedraw, blockClicks, lastPress } from "./misclicks.js";
import { connection } from "./transport.js";

/** @type {Record<string, string>} What to do, for the reasons whose message does not say. */
const ADVICE = {
  OFFLINE: "Check your connection, and try again. Nothing that you have written is lost.",
  SILENT: "Check your connection, and try again. Nothing that you have written is lost.",
  UNAVAILABLE: "If it goes on, tell the server's host.",
  BAD_TOKEN: "The link may have been replaced, or the campaign deleted. Ask your game master for a new link.",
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
/** Milliseconds for which a notice is shown at least. */
const READING_TIME = 6000;

/** The strip that holds the notices, the latest first. It has room of its own, so it covers nothing. */
export const notices = h("div", { id: "notices", role: "status" });

/** @typedef {{since: number, cause?: unknown}} Shown When a notice came, and the error that it tells of. */
/** @type {Map<Element, Shown>} Those that wait for no choice, the oldest first. */
const shown = new Map();

/** @param {unknown} error */
export function explain(error) {
  if (error instanceof ApiError) return `${error.message} ${ADVICE[error.reason] ?? ""}`.trim();
  console.error(error);
  return "This page has met a fault of its own. Reload it: your orders are kept.";
}

/** A tap that was on its way to a notice must not fall on what takes its room. @param {Element} notice */
function dismiss(notice) {
  shown.delete(notice);
  if (!notice.parentElement) return;
  blockClicks(notices.getBoundingClientRect());
  backgroundRedraw(() => notice.remove());
}

/**
 * Takes notices away, each once there has been time to read it.
 * @param {(notice: Shown) => boolean} isStale
 */
function expire(isStale) {
  for (const [notice, facts] of shown)
    if (isStale(facts)) setTimeout(() => dismiss(notice), facts.since + READING_TIME - performance.now());
}

/**
 * Shows a notice, and gives a function that takes it away. An error stays until it is dismissed or stale.
 * @param {string} text
 * @param {"news" | "error"} [kind]
 * @param {{label: string, act: () => void}} [choice] With one, the notice has that button instead of its own.
 */
export function notify(text, kind = "news", choice = undefined) {
  const notice = show(text, kind, choice);
  if (!choice) shown.set(notice, { since: performance.now() });
  if (kind === "news") setTimeout(() => dismiss(notice), READING_TIME);
  return () => dismiss(notice);
}

/** Tells of a failure, for as long as its cause may last. @param {unknown} cause */
export function complain(cause) {
  shown.set(show(explain(cause), "error"), { since: performance.now(), cause });
}

/** @param {Parameters<typeof notify>} details */
function show(...[text, kind, choice]) {
  const button = choice
    ? h("button", { onclick: choice.act }, choice.label)
    : h("button", { class: "plain", "aria-label": "Dismiss", onclick: () => dismiss(notice) }, "×");
  /** @type {HTMLElement} */
  const notice = h("div", { class: `notice ${kind}`, role: kind === "error" && "alert" }, h("span", {}, text), button);
  const others = [...shown.keys()];
  const twin = others.find((other) => other.firstChild?.textContent === text);
  const least = others.find((other) => other.matches(".news")) ?? others[0];
  const replaced = twin ?? (notices.children.length >= MOST_NOTICES ? least : undefined);
  if (replaced) dismiss(replaced);
  notices.prepend(notice);
  notices.scrollTo(0, 0);
  return notice;
}

/** For another page, on which they would mean nothing. */
export const clearNotices = () => shown.forEach((_, notice) => dismiss(notice));

/** For another turn. */
export const expireNotices = () => expire(() => true);

/** For when orders can be given again. */
export const expireWaits = () => expire(({ cause }) => failedFor(cause, "NOT_YOUR_GO", "TURN_WAITING"));

/**
 * Waits for some work. If it fails that is shown, and the result is undefined.
 * If it succeeds, the user has moved on from the errors that were there when they asked for it.
 * @template T
 * @param {Promise<T>} work
 */
export async function attempt(work) {
  const asked = lastPress();
  try {
    const result = await work;
    expire(({ since }) => since < asked);
    return result;
  } catch (error) {
    complain(error);
    return undefined;
  }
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

connection.on("answered", () => expire(({ cause }) => isTransient(cause)));
connection.on("slow", () => notify("The server is slow to answer. This page is asking again."));

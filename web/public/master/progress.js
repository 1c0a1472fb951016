/** Showing how far long work has got. */

/** @import { Api } from "../core/api.js" */

import { pause } from "../core/api.js";
import { h } from "../core/dom.js";

/** @typedef {(step: string, done?: number, total?: number) => void} Tell A step that cannot be counted has no total. */

/** Milliseconds between two questions to the server. */
const POLL = 400;

/** A line and a bar, and the function that sets them. */
export function meter() {
  const [words, bar] = [h("span", {}, "Working…"), h("progress", { "aria-label": "Progress" })];
  /** @type {Tell} */
  const tell = (step, done = 0, total = 0) => {
    const text = `${step.replace(/^./, (letter) => letter.toUpperCase())}…`;
    if (words.textContent !== text) words.textContent = text;
    if (total > 0) bar.value = done / total;
    else bar.removeAttribute("value");
  };
  return { element: h("p", { class: "meter muted" }, words, bar), tell };
}

/**
 * Waits for a call, and meanwhile tells what the server says that it is doing.
 * @template Answer
 * @param {Promise<Answer>} call
 * @param {Api} api About the campaign, unless the call is to create one.
 * @param {Tell} tell
 * @param {string} [ofRequest] In that case, its request id.
 */
export function following(call, api, tell, ofRequest) {
  const over = new AbortController();
  const { signal } = over;
  const poll = async () => {
    for (await pause(POLL, signal); !signal.aborted; await pause(POLL, signal)) {
      const { activities: [now] = [] } = await api.callOnce(
        "CampaignService/ListActivities",
        { ofRequest },
        { signal },
      );
      if (now?.step) tell(now.step, now.done, now.total);
    }
  };
  // If anything is wrong, the call itself says so.
  poll().catch(() => {});
  return call.finally(() => over.abort());
}

/** `1.5 MB`. @param {number} bytes */
export const megabytes = (bytes) => `${Math.max(0.1, bytes / 1e6).toFixed(1)} MB`;

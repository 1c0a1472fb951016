/** The controls for a mail address, wherever one is asked for. */

import { h } from "../core/dom.js";
import { field, menu, VERBATIM } from "./forms.js";

export const SEEN_BY_MASTER = "The game master can see it, and other players cannot.";

/** @param {boolean} [required] */
export const addressBox = (required = true) =>
  h("input", { type: "email", required, maxlength: 254, autocomplete: "email", ...VERBATIM });

/** The choice of what an address is sent. It reads and shows the API's `onlyLinks`. */
export function mailChoice() {
  const box = menu([
    ["all", "Reports, reminders and letters"],
    ["links", "Only a new link, if I lose mine"],
  ]);
  return {
    element: field("Send me", box),
    read: () => box.value === "links",
    show: (/** @type {boolean} */ onlyLinks) => (box.value = onlyLinks ? "links" : "all"),
  };
}

/** @param {string} address */
export const askedToConfirm = (address) =>
  `A mail has been sent to ${address}. To confirm the address, open the link in it within a day.`;

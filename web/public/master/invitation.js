/** A seat's link, which can be shown only at the moment when its token is made. */

/** @import * as T from "#api" */

import { h } from "../core/dom.js";
import { invitation } from "../core/links.js";
import { notify } from "../core/notices.js";
import { button } from "./forms.js";

export const SHOWN_ONCE = "Whoever has a link has its seat, so send it in private. It is shown only now.";

/**
 * @param {string} campaign
 * @param {T.Seat} seat
 */
export function invitationBox(campaign, { id, token = "" }) {
  const attributes = { readonly: true, value: invitation(campaign, token), "aria-label": `Link for ${id}` };
  const box = h("input", attributes);
  box.addEventListener("focus", () => box.select());
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(box.value);
      notify(`The link for ${id} is copied.`);
    } catch {
      // A page that was not served over HTTPS has no clipboard.
      box.focus();
      notify("This browser does not let the page copy. The link is selected: copy it yourself.");
    }
  };
  return h("div", { class: "invitation" }, box, button("Copy", copy, { "aria-label": `Copy the link for ${id}` }));
}

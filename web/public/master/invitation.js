/** A seat's link, which can be shown only at the moment when its token is made. */

/** @import * as T from "#api" */
/** @import { Api } from "../core/api.js" */
/** @typedef {Awaited<ReturnType<typeof invitations>>} Invitations */

import { h } from "../core/dom.js";
import { isLoopback, link, publicPage } from "../core/links.js";
import { notify } from "../core/notices.js";
import { button } from "./forms.js";

const SHOWN_ONCE = "Whoever has a link has its seat, so send it in private. It is shown only now.";

/**
 * A text to be copied.
 * @param {string} what Such as "link for red".
 * @param {string} value
 */
export function copyBox(what, value) {
  const box = h("input", { readonly: true, value, "aria-label": what[0].toUpperCase() + what.slice(1) });
  box.addEventListener("focus", () => box.select());
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(value);
      notify(`The ${what} is copied.`);
    } catch {
      // A page that was not served over HTTPS has no clipboard.
      box.focus();
      notify(`This browser does not let the page copy. The ${what} is selected: copy it yourself.`);
    }
  };
  return h("div", { class: "copy-box" }, box, button("Copy", copy, { "aria-label": `Copy the ${what}` }));
}

/** @param {string} page */
const onlyHere = (page) =>
  h(
    "p",
    { class: "bad" },
    `A link to ${new URL(page).host} works only on this machine. For other players, the host starts the server with `,
    h("code", {}, "--public-url"),
    " and the address at which they reach it. To mend a link that is already made, put that address before its #.",
  );

/**
 * Learns where links must lead. Ask before a token is made: a failure afterwards would lose it.
 * @param {Api} api
 */
export async function invitations(api) {
  const page = publicPage((await api.about({}).call("CampaignService/GetCaller")).publicUrl);
  return {
    /** What to say once, above the links. */
    advice: () => h("div", {}, h("p", { class: "muted" }, SHOWN_ONCE), isLoopback(page) && onlyHere(page)),
    /** A browser sends nothing after the `#` to any server. @type {(campaign: string, seat: T.Seat) => HTMLElement} */
    box: (campaign, { id, token }) => copyBox(`link for ${id}`, page + link({ campaign, token })),
  };
}

/** The page that a visitor without a link sees: the seats that this browser has, and the ways to add one. */

/** @import { Credential } from "../core/credentials.js" */

import { credentials, forgetCredential } from "../core/credentials.js";
import { ask, h } from "../core/dom.js";
import { here, link, PUBLIC_LIST } from "../core/links.js";
import { LOST, lostLinkForm } from "./lost-link.js";

/** A token or a link, with the spaces, quotes and invisible marks that come along when it is copied. */
const PASTED = "[\\s\\p{Cf}“”]*[!-~]+[\\s\\p{Cf}“”]*";

/** @param {Credential} credential */
function nameOf({ campaign, seat, isUnclaimed }) {
  if (isUnclaimed) return `${campaign ?? "A campaign"}, which you have asked to join`;
  return campaign ? `${campaign}, as ${seat}` : "All campaigns, as the host";
}

/** @param {Credential} credential */
function entry(credential) {
  const name = nameOf(credential);
  const item = h(
    "li",
    { class: "row spread" },
    h("a", { href: link({ campaign: credential.campaign, seat: credential.seat }) }, name),
  );
  const leave = async () => {
    const way =
      credential.campaign || credential.isUnclaimed
        ? "your invitation link, or a new one from the game master"
        : "the token in admin.token";
    const body = h("p", {}, `${name}: to get back in from this browser, you will need ${way}.`);
    if (!(await ask({ title: "Forget this seat?", body, yes: "Forget", isRisky: true }))) return;
    forgetCredential(credential);
    item.remove();
  };
  item.append(h("button", { onclick: leave }, "Forget"));
  return item;
}

/** @param {string} [trouble] Why the visitor is here, and not in a campaign. */
export function signInPage(trouble) {
  const field = h("input", { type: "password", required: true, autocomplete: "off", pattern: PASTED });
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    const text = field.value.replace(/[\s\p{Cf}"`“”]/gu, "");
    location.replace(link({ token: new URLSearchParams(text.split("#")[1]).get("token") ?? text }));
  };
  return h(
    "main",
    { class: "narrow" },
    h("h1", {}, "Daymarch"),
    trouble && h("p", { class: "bad", role: "alert" }, trouble),
    credentials().length > 0 && [h("h2", {}, "Your seats"), h("ul", { class: "list" }, credentials().map(entry))],
    h("h2", {}, "Take a seat"),
    h("p", { class: "muted" }, "Open the link that your game master has sent. The host's token is in admin.token."),
    h(
      "form",
      { class: "row", onsubmit },
      h("label", {}, "Token or link", field),
      h("button", { class: "primary" }, "Enter"),
    ),
    h("h2", {}, LOST),
    h("div", { class: "master" }, lostLinkForm(here().campaign)),
    h("h2", {}, "Find a campaign"),
    h("p", {}, h("a", { href: PUBLIC_LIST }, "Public campaigns on this server")),
  );
}

/** Asking for a new link, which the server mails to a seat's confirmed address. */

import { Api } from "../core/api.js";
import { h } from "../core/dom.js";
import { field, form, nameBox } from "../master/forms.js";
import { addressBox } from "../master/mail-controls.js";
import { visitorPage, withoutAdvice } from "./visitor.js";

export const LOST = "Lost your link?";
const ABOUT = "If you have confirmed a mail address, a new link can be sent there. If not, ask your game master.";
const ASKED =
  "If a seat in that campaign has confirmed that address, a link is on its way there. It works once, within a day.";

/** @param {string} [campaign] */
export function lostLinkForm(campaign = "") {
  const [name, address] = [Object.assign(nameBox(), { value: campaign }), addressBox()];
  const controls = [
    h("p", { class: "muted" }, ABOUT),
    field("Campaign", name),
    field("Mail address", address),
    h("div", {}, h("button", {}, "Mail me a link")),
  ];
  return form(controls, async () => {
    // It has no request id, so a second try could send a second mail.
    const request = { campaign: name.value, address: address.value };
    await new Api("").callOnce("MailService/RequestLink", request).catch(withoutAdvice);
    return h("p", { class: "good" }, ASKED);
  });
}

/** @param {string} [campaign] */
export const lostLinkPage = (campaign) => visitorPage(LOST, lostLinkForm(campaign));

/** The pages that a link in a mail opens. Mail scanners open links too, so only a button uses a code up. */

/** @import { Child } from "../core/dom.js" */

import { Api, isTransient } from "../core/api.js";
import { credentials, saveCredential } from "../core/credentials.js";
import { fill, h } from "../core/dom.js";
import { link, lostLink } from "../core/links.js";
import { explain } from "../core/notices.js";
import { form } from "../master/forms.js";
import { showOwnLink } from "./admission.js";
import { LOST, lostLinkForm } from "./lost-link.js";
import { visitorPage, withoutAdvice } from "./visitor.js";

const ASK_AGAIN =
  "To be asked again, save your address under Mail in the campaign. If you were still waiting to join, join again.";
const REPLACES = "Your old link then stops working, in every browser, and the seat's webhooks are removed.";

/**
 * A page with one button. What comes of it takes its place, unless the server is away and it can be pressed again.
 * @param {string} campaign
 * @param {{title: string, about: string, label: string, ifRefused?: string}} words
 * @param {() => Promise<Child[]>} use
 */
function codePage(campaign, { title, about, label, ifRefused }, use) {
  const body = h("div", { class: "focus-holder", tabindex: -1 });
  const controls = [h("p", {}, about), h("div", {}, h("button", { class: "primary" }, label))];
  const press = async () => {
    const outcome = await use()
      .catch(withoutAdvice)
      .catch((error) => {
        if (isTransient(error)) throw error;
        const refusal = h("p", { class: "bad", role: "alert" }, explain(error), ifRefused && ` ${ifRefused}`);
        return [refusal, ownSeat(campaign), h("h2", {}, LOST), lostLinkForm(campaign)];
      });
    fill(body, outcome).focus();
  };
  return visitorPage(title, fill(body, form(controls, press)));
}

/** The way into a campaign, if this browser has a token for it. @param {string} campaign */
function ownSeat(campaign) {
  const own = credentials().find((credential) => credential.campaign === campaign);
  return own && h("p", {}, h("a", { href: link({ campaign, seat: own.seat }) }, `Open ${campaign}`));
}

/**
 * @param {string} campaign
 * @param {string} code
 */
export function confirmPage(campaign, code) {
  const about = `Confirm that mail about the campaign ${campaign} may be sent to you. If you have not asked for that, close this page.`;
  const words = { title: "Confirm your address", about, label: "Confirm", ifRefused: ASK_AGAIN };
  return codePage(campaign, words, async () => {
    const { waitsFor } = await new Api("", { campaign }).call("MailService/ConfirmAddress", { code });
    const elsewhere = () => [
      h("p", {}, "To play, open the link to your seat, or go back to the browser that has it."),
      h("p", {}, h("a", { href: lostLink(campaign) }, LOST)),
    ];
    return [
      h("p", { class: "good", role: "status" }, "Your address is confirmed."),
      waitsFor && h("p", {}, waitsFor),
      ...[ownSeat(campaign) ?? elsewhere()].flat(),
    ];
  });
}

/**
 * @param {string} campaign
 * @param {string} code
 */
export function newLinkPage(campaign, code) {
  const about = `This gives you a new link to your seat in ${campaign}, and opens it in this browser. ${REPLACES}`;
  return codePage(campaign, { title: "Get back in", about, label: "Take my seat" }, async () => {
    const { seat } = await new Api("", { campaign }).call("MailService/UseLink", { code });
    const { id, token = "" } = seat;
    // As a newcomer's, since its faction may still wait to join.
    saveCredential({ token, campaign, seat: id, isUnclaimed: true });
    location.replace(link({ campaign, seat: id }));
    showOwnLink(token, campaign);
    return [];
  });
}

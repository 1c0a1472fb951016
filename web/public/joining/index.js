/** The page on which a stranger, who has no token, asks for a faction in an open campaign. */

/** @import * as T from "#api" */
/** @typedef {T.Received<"GetPublicCampaignResponse">} Campaign */

import { Api } from "../core/api.js";
import { credentials, keepUnclaimed } from "../core/credentials.js";
import { h } from "../core/dom.js";
import { failure } from "../core/errors.js";
import { link, lostLink, PUBLIC_LIST, publicPath } from "../core/links.js";
import { Outbox } from "../core/outbox.js";
import { counted } from "../core/words.js";
import { field, form, menu, VERBATIM } from "../master/forms.js";
import { addressBox, askedToConfirm, mailChoice, SEEN_BY_MASTER } from "../master/mail-controls.js";
import { showOwnLink } from "./admission.js";
import { LOST } from "./lost-link.js";
import { withoutAdvice } from "./visitor.js";

const JOINED = "You have joined with this request already, and its link has been used. Open that link.";

/** @param {Campaign} campaign */
function about({ summary: { ruleset, turn, deadline, factions = 0 }, schedule, briefing, waysToWin = [] }) {
  const timing = [
    deadline ? `Deadline: ${new Date(deadline).toLocaleString()}.` : "No deadline is set.",
    schedule && `Schedule: ${schedule}.`,
  ];
  const ways = waysToWin.map((way) => h("li", {}, way));
  return [
    h("p", {}, `A campaign of ${ruleset}, in turn ${turn}, with ${counted(factions, "faction")}.`),
    h("p", {}, timing.filter(Boolean).join(" ")),
    ...(briefing ? [h("h2", {}, "Briefing"), h("p", { class: "lines", dir: "auto" }, briefing)] : []),
    ...(ways.length > 0 ? [h("h2", {}, "Ways to win"), h("ul", {}, ways)] : []),
  ];
}

/**
 * @param {string} campaign
 * @param {T.Received<"JoinCampaignResponse">} answer
 * @param {string} [address] The one that was given, if any.
 */
function signIn(campaign, { seat: { token }, waitsFor }, address) {
  if (!token) throw failure("JOINED", JOINED);
  const { seat } = keepUnclaimed(token, campaign);
  location.replace(link({ campaign, seat }));
  showOwnLink(token, campaign, [address && askedToConfirm(address), waitsFor]);
}

/** @param {boolean} isNeeded */
function mailFields(isNeeded) {
  const [box, choice] = [addressBox(isNeeded), mailChoice()];
  const why = isNeeded ? "You join once you have confirmed it." : "With one, you can replace a lost link.";
  const label = isNeeded ? "Mail address" : "Mail address, if you like";
  return {
    controls: [field(label, box, `${why} ${SEEN_BY_MASTER}`), choice.element],
    read: () => (box.value ? { address: box.value, onlyLinks: choice.read() } : {}),
  };
}

/**
 * @param {Api} api
 * @param {Campaign} campaign
 */
function application(
  api,
  { summary, factions = [], needsInvitationCode, needsApproval, takesAddress, needsAddress = false },
) {
  const outbox = new Outbox(api, `${summary.name}/visitor`);
  const free = factions.filter(({ abandoned }) => abandoned).map(({ id, name }) => [id, `Take over ${name || id}`]);
  const choice = menu([["", "Found a new one"], ...free]);
  const name = h("input", { required: true, maxlength: 40, dir: "auto", autocomplete: "off" });
  const code = h("input", { required: true, autocomplete: "off", ...VERBATIM });
  const mail = mailFields(needsAddress);
  const ofName = field("Name of your faction", name);
  choice.addEventListener("change", () => (ofName.hidden = name.disabled = choice.value !== ""));
  const controls = [
    h("h2", {}, "Your faction"),
    free.length > 0 && field("Faction to play", choice, "You can take over one that its player has abandoned."),
    ofName,
    (takesAddress || needsAddress) && mail.controls,
    needsInvitationCode && field("Invitation code", code),
    needsApproval && h("p", { class: "muted" }, "The game master approves each newcomer."),
    h("div", {}, h("button", { class: "primary" }, "Join")),
  ];
  return form(controls, async () => {
    const wanted = choice.value ? { takeOver: choice.value } : { name: name.value };
    const request = { ...wanted, ...mail.read(), invitationCode: code.value };
    const answer = await outbox.send("PublicService/JoinCampaign", request).catch(withoutAdvice);
    signIn(summary.name, answer, request.address);
  });
}

/** @param {string} wanted The campaign's name, in any case. */
export async function joinPage(wanted) {
  const api = new Api("", { campaign: wanted });
  const campaign = await api.call("PublicService/GetPublicCampaign");
  const { name, open } = campaign.summary;
  const own = credentials().find((credential) => credential.campaign === name);
  const links = [
    campaign.public && h("a", { href: publicPath(name) }, "Public page"),
    h("a", { href: PUBLIC_LIST }, "All public campaigns"),
    own && h("a", { href: link({ campaign: name, seat: own.seat }) }, "Your seat in this campaign"),
    !own && campaign.takesAddress && h("a", { href: lostLink(name) }, LOST),
  ];
  return h(
    "main",
    { class: "narrow master" },
    h("h1", {}, `Join ${name}`),
    h("nav", { class: "row" }, links),
    about(campaign),
    open ? application(api, campaign) : h("p", { class: "bad" }, "This campaign is not open to newcomers."),
  );
}

/** The host's page: the server's campaigns, and starting another. */

/** @import * as T from "#api" */
/** @import { Api } from "../core/api.js" */

import { ask, fill, h } from "../core/dom.js";
import { link } from "../core/links.js";
import { attempt } from "../core/notices.js";
import { Outbox } from "../core/outbox.js";
import { plain } from "../core/words.js";
import { creation } from "./create.js";
import { button } from "./forms.js";
import { invitationBox, SHOWN_ONCE } from "./invitation.js";
import { defects, titled } from "./lists.js";

/** @param {string} campaign */
const linkTo = (campaign) => link({ campaign, seat: "host" });

/** @param {T.Received<"ListCampaignsResponse.Summary">} summary */
function entry({ name, ruleset, turn, state, deadline }) {
  const facts = [ruleset, `turn ${turn}`, deadline && `due ${new Date(deadline).toLocaleString()}`].filter(Boolean);
  return h(
    "li",
    { class: "row" },
    h("a", { href: linkTo(name) }, name),
    h("span", { class: /HELD|REVIEW|WAITING/.test(state) ? "chip bad" : "chip" }, plain(state, "CAMPAIGN_STATE")),
    h("span", { class: "muted" }, facts.join(" · ")),
  );
}

/** @param {Api} api */
async function campaigns(api) {
  const { campaigns } = await api.call("CampaignService/ListCampaigns", { archived: true });
  return campaigns ? h("ul", { class: "list" }, campaigns.map(entry)) : h("p", { class: "muted" }, "None yet.");
}

/**
 * @param {Outbox} outbox
 * @param {T.Received<"CreateCampaignResponse">} created
 */
function welcome(outbox, { name, seats = [], warnings, notes = [] }) {
  /** @param {T.Seat} seat */
  const row = (seat) => {
    const item = h("li", { class: "seat-link", "aria-label": seat.id });
    const byBot = () => fill(item, h("strong", {}, seat.id), h("span", { class: "muted" }, "A bot plays it."));
    const hand = async () => {
      const body = h("p", {}, "A bot gives its orders, and its link stops working at once, even if you have sent it.");
      if (!(await ask({ title: `Hand to a bot: ${seat.id}?`, body, yes: "Hand to a bot" }))) return;
      const handed = outbox.send("SeatService/UpdateSeat", { campaign: name, seat: seat.id, occupant: "OCCUPANT_BOT" });
      if (await attempt(handed)) byBot();
    };
    if (seat.occupant === "OCCUPANT_BOT") return byBot();
    if (!seat.token) return fill(item, h("strong", {}, seat.id), h("span", { class: "muted" }, "Its link is in use."));
    const toBot = button("Hand to a bot", hand, { "aria-label": `Hand to a bot: ${seat.id}` });
    return fill(item, h("strong", {}, seat.id), invitationBox(name, seat), toBot);
  };
  return h(
    "section",
    { class: "card urgent", tabindex: -1, "aria-label": `Invitations to ${name}` },
    h("h2", {}, `${name} has begun`),
    h("p", { class: "muted" }, `${SHOWN_ONCE} You can make a new one under Seats.`),
    h("ul", { class: "list" }, seats.map(row)),
    notes.map((note) => h("p", { class: "warning" }, note)),
    titled("Warnings", defects(warnings)),
    h("p", {}, h("a", { href: linkTo(name) }, `Open ${name} as game master`)),
  );
}

/** @param {Api} api The host's. */
export async function lobby(api) {
  const [first, { games }] = await Promise.all([campaigns(api), api.call("CampaignService/ListGames")]);
  const [list, begun, outbox] = [h("div", {}, first), h("div"), new Outbox(api, "host")];
  /** @param {T.Received<"CreateCampaignResponse">} created */
  const onCreated = async (created) => {
    const card = welcome(outbox, created);
    begun.prepend(card);
    const fresh = await attempt(campaigns(api));
    if (fresh) fill(list, fresh);
    card.focus();
  };
  return h(
    "main",
    { class: "narrow master" },
    h("header", { class: "row spread" }, h("h1", {}, "Daymarch"), h("a", { href: "#" }, "Your seats")),
    h("h2", {}, "Campaigns"),
    list,
    begun,
    h("h2", {}, "Start a campaign"),
    creation(api, outbox, games, onCreated),
  );
}

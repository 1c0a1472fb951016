/** The host's page: the server's campaigns, starting or importing another, and the instances that keep them. */

/** @import * as T from "#api" */
/** @import { Api } from "../core/api.js" */

import { fill, h } from "../core/dom.js";
import { attempt } from "../core/notices.js";
import { Outbox } from "../core/outbox.js";
import { plain } from "../core/words.js";
import { creation, restoration } from "./create.js";
import { button } from "./forms.js";
import { instances } from "./instances.js";
import { keepingForm } from "./keeping.js";
import { section } from "./section.js";
import { linkTo } from "./welcome.js";

/** @typedef {T.Received<"ListCampaignsResponse.Summary">} Summary */

/**
 * @param {Summary} summary
 * @param {() => HTMLElement} manage Makes what its button unfolds.
 */
function entry({ name, ruleset, turn, state, deadline }, manage) {
  const facts = [ruleset, turn && `turn ${turn}`, deadline && `due ${new Date(deadline).toLocaleString()}`];
  const tools = h("div");
  const toggle = () => {
    const isOpen = tools.hasChildNodes();
    fill(tools, !isOpen && manage());
    opener.ariaExpanded = String(!isOpen);
  };
  const opener = button("Manage", toggle, { "aria-label": `Manage ${name}`, "aria-expanded": "false" });
  const needsHost = !state || /HELD|REVIEW|WAITING/.test(state);
  const line = [
    h("a", { href: linkTo(name) }, name),
    h("span", { class: needsHost ? "chip bad" : "chip" }, state ? plain(state, "CAMPAIGN_STATE") : "not served"),
    h("span", { class: "muted" }, facts.filter(Boolean).join(" · ")),
  ];
  const summary = h("div", { class: "row" }, h("div", { class: "row grow" }, line), opener);
  return h("li", { class: "campaign", "aria-label": name }, summary, tools);
}

/**
 * The campaigns, with the archived ones folded away, and a function that fetches them.
 * @param {Api} api
 * @param {Outbox} outbox
 */
function campaigns(api, outbox) {
  const [current, archived, note] = [h("div"), h("ul", { class: "list" }), h("span", { class: "muted" })];
  const archive = section("Archived", { note }, archived);
  /** @param {Summary} summary */
  const row = (summary) =>
    entry(summary, () => {
      const subject = { campaign: summary.name, api, outbox, isHost: true };
      const { element, offer } = keepingForm(subject, () => ((archive.open = true), attempt(refresh())));
      offer(summary.state);
      return element;
    });
  const refresh = async () => {
    const { campaigns = [] } = await api.call("CampaignService/ListCampaigns", { archived: true });
    const { stored = [], rest } = Object.groupBy(campaigns, ({ state }) =>
      state === "CAMPAIGN_STATE_ARCHIVED" ? "stored" : "rest",
    );
    fill(current, rest ? h("ul", { class: "list" }, rest.map(row)) : h("p", { class: "muted" }, "There are none."));
    fill(archived, stored.map(row));
    [archive.hidden, note.textContent] = [stored.length === 0, String(stored.length)];
  };
  return { elements: [current, archive], refresh };
}

/** @param {Api} api The host's. */
export async function lobby(api) {
  const [begun, outbox] = [h("div"), new Outbox(api, "host")];
  const list = campaigns(api, outbox);
  const [{ games }] = await Promise.all([api.call("CampaignService/ListGames"), list.refresh()]);
  /** @param {HTMLElement} card */
  const onBegun = async (card) => {
    begun.prepend(card);
    await attempt(list.refresh());
    card.focus();
  };
  const host = { api, outbox, onBegun };
  return h(
    "main",
    { class: "narrow master" },
    h("header", { class: "row spread" }, h("h1", {}, "Daymarch"), h("a", { href: "#" }, "Your seats")),
    h("h2", {}, "Campaigns"),
    list.elements,
    begun,
    section("Start a campaign", { open: true }, creation(host, games)),
    section("Import a campaign", {}, restoration(host)),
    instances(api),
  );
}

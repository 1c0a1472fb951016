/** What has been done to the campaign, the latest first. */

/** @import * as T from "#api" */
/** @import { GameUi } from "../page/ui.js" */

import { h } from "../core/dom.js";
import { mayAudit } from "./fairness.js";
import { paged } from "./lists.js";
import { fetchWhileOpen, live, section } from "./section.js";

/** @param {T.Received<"AuditEntry">} entry */
const lines = ({ time, turn = 0, actor, action, detail }) => [
  h("div", { class: "lines" }, h("strong", {}, action), " ", detail),
  h("small", { class: "muted" }, `${actor} · turn ${turn} · ${new Date(time).toLocaleString()}`),
];

/** @param {GameUi} ui */
export function audit({ game }) {
  const content = h("div");
  const part = section("Audit log", {}, content);
  live(game, () => (part.hidden = !mayAudit(game)));
  fetchWhileOpen(game, part, content, async () => {
    const { entries = [] } = await game.api.call("CampaignService/ListAudit");
    return paged(entries.reverse(), lines);
  });
  return part;
}

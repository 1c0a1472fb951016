/** What has been done to the campaign, the latest first. */

/** @import * as T from "#api" */
/** @import { GameUi } from "../page/ui.js" */

import { h } from "../core/dom.js";
import { mayAudit } from "./fairness.js";
import { paged } from "./lists.js";
import { fetchWhileOpen, live, section } from "./section.js";

/** A longer detail, such as a whole ruleset, is folded behind its first line. */
const MOST_LINES = 6;

/** @param {string} detail */
function folded(detail) {
  const [first, ...rest] = detail.split("\n");
  if (rest.length < MOST_LINES) return [detail];
  return [first, h("details", {}, h("summary", {}, `${rest.length} more lines`), rest.join("\n"))];
}

/** @param {T.Received<"AuditEntry">} entry */
const lines = ({ time, turn = 0, actor, action, detail = "" }) => [
  h("div", { class: "lines" }, h("strong", {}, action), " ", folded(detail)),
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

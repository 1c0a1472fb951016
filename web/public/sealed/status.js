/** How the draft stands to the orders on file, in words. */

/** @import { Draft } from "./draft.js" */

import { h } from "../core/dom.js";
import { counted } from "../core/words.js";
import { isRefused } from "../page/order-text.js";
import { accepted, asOrders, tally } from "./checks.js";
import { conflictCard } from "./conflict.js";

/** Whether the server has what is on screen: a tone, and the words. @param {Draft} draft */
export function draftStatus({ isSending, isInDoubt, listing, conflict, isSent, isChecked, filed, fallen, check }) {
  const count = asOrders(conflict?.filed ?? filed).length - fallen.length;
  const onFile = count > 0 ? counted(count, "order") : "no orders";
  const { orders = [], passedOver = [] } = (isChecked && check) || {};
  const refused = orders.filter(isRefused).length;
  const flaws = [
    refused > 0 && `${counted(refused, "line")} refused`,
    passedOver.length > 0 && `${counted(passedOver.length, "line")} passed over`,
  ].filter(Boolean);
  if (isSending) return ["muted", "Sending…"];
  if (!listing) return ["muted", "Asking the server what it has…"];
  if (conflict) return ["warning", `Not sent. The server has ${onFile}, after a change from elsewhere.`];
  if (isInDoubt) return ["warning", "Sent, with no answer yet. Submitting it again does no harm."];
  if (!isSent) return ["warning", `Not sent. The server has ${count > 0 ? "an earlier version, with " : ""}${onFile}.`];
  if (fallen.length > 0)
    return ["bad", `${counted(fallen.length, "order")} can no longer be played. The server has ${onFile}.`];
  if (flaws.length > 0) return ["bad", `Sent, but ${flaws.join(" and ")}. The server has ${onFile}.`];
  return filed ? ["good", `Sent. The server has what you see: ${onFile}.`] : ["muted", "The server has no orders yet."];
}

/** What the player must see to: a conflict, and fallen orders. @param {Draft} draft */
export function alerts(draft) {
  const { conflict, fallen, isSending } = draft;
  const reasons = fallen.map(({ text, message }) => h("li", {}, h("code", {}, text), h("div", {}, message)));
  return [
    conflict && !isSending && conflictCard(draft, conflict),
    fallen.length > 0 &&
      h(
        "div",
        { class: "card", role: "group", "aria-label": "Fallen orders" },
        h("p", { class: "bad" }, "The world has changed since these were sent, and they will not be played."),
        h("ul", { class: "list" }, reasons),
      ),
  ];
}

/**
 * Where a faction has several seats, the orders on file of those that are not the caller's.
 * A game master's draft holds them all, so it says which of them it would replace.
 * @param {Draft} draft
 */
export function seatsOrders({ game, listing, check }) {
  const seats = game.status.seats?.filter(({ faction, role }) => faction === game.faction && role === "ROLE_PLAYER");
  const isMaster = !game.seat?.faction;
  const orders = (isMaster ? listing?.own : listing?.others) ?? [];
  if ((seats?.length ?? 0) < 2 || orders.length === 0) return [];
  const isInDraft = tally(accepted(check?.orders));
  const items = orders.map((order) => {
    const { seat, text = "" } = order;
    const fate = isRefused(order) ? "fallen" : isMaster && !isInDraft(text) && "your draft replaces it";
    const chip = fate && h("span", { class: "chip bad" }, fate);
    return h("li", {}, h("span", { class: "muted" }, `${seat}: `), h("code", {}, text), " ", chip);
  });
  const title = isMaster ? "On file, by seat" : "Other seats' orders";
  return [h("h3", {}, title), h("ul", { class: "list", "aria-label": title }, items)];
}

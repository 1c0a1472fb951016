/** The sealed draft's orders for the selected unit, each with a button that takes it back. */

/** @import * as T from "#api" */
/** @import { Plan } from "./plan.js" */

import { h } from "../core/dom.js";

/**
 * @param {Plan} plan
 * @param {string} order
 * @param {string[]} [taken] The orders that go with it.
 */
export function draftEntry(plan, order, taken = [order]) {
  const onclick = () => plan.oneAtATime(() => plan.pending.takeBack(taken));
  const attributes = { "aria-label": `Take back ${order}`, "data-key": `back ${order}`, onclick };
  const button = !plan.game.blockedReason && h("button", attributes, "Take back");
  return h("li", { class: "row spread" }, h("code", {}, order), button);
}

/**
 * @param {Plan} plan
 * @param {T.Unit} unit
 */
export function drafted(plan, { id }) {
  const { pending } = plan;
  const origin = pending.newcomers.get(id)?.origin;
  const orders = [...(origin ? [origin] : []), ...pending.liftsOf(id), ...pending.ordersOf(id)];
  // A unit that is no longer made has no orders, and its id may go to another.
  const entries = orders.map((order) => draftEntry(plan, order, order === origin ? orders : [order]));
  if (orders.length === 0) return [];
  return [h("h3", {}, "In your draft"), h("ul", { class: "list", "aria-label": "In your draft" }, entries)];
}

/** The sealed draft's orders for the selected unit, each with a button that takes it back. */

/** @import * as T from "#api" */
/** @import { Plan } from "./plan.js" */

import { h } from "../core/dom.js";

/**
 * @param {Plan} plan
 * @param {T.Unit} unit
 */
export function drafted(plan, { id }) {
  const { game, pending } = plan;
  const origin = pending.newcomers.get(id)?.origin;
  const orders = [...(origin ? [origin] : []), ...pending.liftsOf(id), ...pending.ordersOf(id)];
  const entry = (/** @type {string} */ order) => {
    // A unit that is no longer made has no orders, and its id may go to another.
    const onclick = () => plan.oneAtATime(() => pending.takeBack(order === origin ? orders : [order]));
    const attributes = { "aria-label": `Take back ${order}`, "data-key": `back ${order}`, onclick };
    return h(
      "li",
      { class: "row spread" },
      h("code", {}, order),
      !game.blockedReason && h("button", attributes, "Take back"),
    );
  };
  if (orders.length === 0) return [];
  return [h("h3", {}, "In your draft"), h("ul", { class: "list", "aria-label": "In your draft" }, orders.map(entry))];
}

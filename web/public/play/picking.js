/** What a click, a tap or Enter on the map means: a selection, a preview or an order. */

/** @import * as T from "#api" */
/** @import { Plan } from "./plan.js" */

import { isSecondPress } from "../core/misclicks.js";
import { attempt } from "../core/notices.js";
import { boardingsAt } from "./carriage.js";
import { giveAt } from "./give-order.js";
import { previewAt } from "./preview.js";

/**
 * The units at a place that are not cargo, the caller's own first.
 * @param {Plan} plan
 * @param {string} place
 */
function stack({ game, pending }, place) {
  const units = pending.unitsAt(place).filter((unit) => !unit.aboard);
  return units.sort((one, other) => Number(other.faction === game.faction) - Number(one.faction === game.faction));
}

/**
 * Selects the next unit at a place, and after the last the place itself.
 * @param {Plan} plan
 * @param {string} place
 */
function select(plan, place) {
  const [{ ui, game }, units] = [plan, stack(plan, place)];
  ui.select({ place, unit: units[units.findIndex((unit) => unit.id === ui.selected.unit) + 1]?.id });
  // A draft, or the game master's forms, are worked on with the map beside them.
  if (game.faction && ui.tab !== "orders") ui.show("forces");
}

/**
 * Selects the carrier of a passenger that is pointed at a place, and says whether it could land its cargo there.
 * @param {Plan} plan
 * @param {T.Unit} carrier
 * @param {string} place
 */
async function handOver(plan, carrier, place) {
  plan.ui.select({ unit: carrier.id, place: carrier.at });
  await plan.loaded;
  const { offers, goal } = (await previewAt(plan, place)) ?? {};
  return Boolean(offers ?? goal);
}

/**
 * Says whether it came to an order.
 * @param {Plan} plan
 * @param {string} place
 * @param {boolean} touch
 */
async function pick(plan, place, touch) {
  const { game, unit, pending } = plan;
  const carrier = unit?.faction === game.faction && !game.blockedReason && !plan.kind && pending.carrierOf(unit);
  const isAway = carrier && ![unit.at, carrier.at].includes(place) && !plan.reach.has(place);
  if (isAway && !(await handOver(plan, carrier, place))) return select(plan, place);
  const { mover, aimed } = plan;
  if (!aimed && (!mover || mover.at === place)) return select(plan, place);
  await plan.loaded;
  const [top] = stack(plan, place);
  const friend = !plan.kind && !plan.actionAt(place) && top?.faction === game.faction ? top.id : undefined;
  // A passenger may mean to board it, and a carrier to land its cargo beside it.
  const mayLift = mover && (boardingsAt(plan, place).length > 0 || pending.cargoOf(mover).length > 0);
  if (friend && !plan.reach.has(place) && !(mayLift && (await previewAt(plan, place))?.offers))
    return select(plan, place);
  if (touch && !(plan.pointer?.touch && plan.pointer.place === place)) return plan.point(place, true);
  if (game.blockedReason) return select(plan, place);
  if (await giveAt(plan, place, friend)) return true;
  if (top && !plan.kind) select(plan, place);
  else plan.point(place, touch);
}

/** @param {Plan} plan */
export function followMap(plan) {
  const { ui } = plan;
  const { outbox } = plan.game;
  let queue = Promise.resolve();
  /** @type {Set<string>} The places whose clicks are being dealt with, so that a double click gives one order. */
  const waiting = new Set();
  /** @type {string | undefined} Where the last click has given an order. */
  let ordered;
  ui.map.on("pick", ({ place, touch }) => {
    if (ui.mode || waiting.has(place) || (place === ordered && isSecondPress())) return;
    waiting.add(place);
    const retriedChanges = outbox.retriedChanges;
    queue = queue.then(async () => {
      const isStale = outbox.retriedChanges !== retriedChanges;
      ordered = !isStale && (await attempt(pick(plan, place, touch))) ? place : undefined;
      waiting.delete(place);
    });
  });
  ui.map.on("hover", ({ place }) => {
    // A preview outlasts a finger that lifts, for the second tap, and stays behind the dialog that asks about it.
    const stays = !place && (plan.pointer?.touch || waiting.size > 0);
    if (!ui.mode && !stays) plan.point(place);
  });
  ui.map.on("cancel", () => {
    if (ui.mode) return;
    if (plan.kind) plan.choose();
    else ui.select({});
  });
}

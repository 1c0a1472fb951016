/** The card that tells how the player's attack has just gone, and offers the advance after it. */

/** @import * as T from "#api" */
/** @import { Plan } from "./plan.js" */

import { coalesce } from "../core/coalesce.js";
import { fill, h } from "../core/dom.js";
import { backgroundRedraw } from "../core/misclicks.js";
import { attempt } from "../core/notices.js";
import { unitName } from "../core/words.js";
import { decision, record } from "../page/battle.js";
import { giveAction } from "./give-order.js";

const MOVES = ["RETREATED", "MARCHED", "SIGHTED", "LANDED"].map((kind) => `EVENT_KIND_${kind}`);

/**
 * Where a battle has left those who fought.
 * @param {T.Battle} battle
 * @param {T.GameEvent[]} later The events that came with it.
 */
function consequences({ attackers = [], defenders = [] }, later) {
  const endsUp = (/** @type {T.GameEvent} */ { kind, reason }) => MOVES.includes(kind) || reason === "NO_LANDING";
  // An aircraft's flight home says more than its flight out.
  const last = (/** @type {T.Fighter} */ { unit }) => later.findLast((event) => event.unit === unit && endsUp(event));
  return [...attackers, ...defenders].flatMap((fighter) => last(fighter)?.message ?? []);
}

/**
 * A button for each attacker that can advance.
 * @param {Plan} plan
 * @param {T.Fighter[]} attackers
 */
async function advances(plan, attackers) {
  const { game } = plan;
  if (!game.rules.orders.includes("advance") || game.blockedReason) return [];
  const units = attackers.flatMap(({ unit }) => game.units.get(unit) ?? []).filter((unit) => !unit.aboard);
  const buttons = units.map(async (unit) => {
    const { actions = [] } = await game.api.call("MovementService/ListActions", { unit: unit.id });
    const action = actions.find(({ example }) => example.advance);
    if (!action) return [];
    const onclick = () => plan.oneAtATime(() => giveAction(plan, action));
    return h("button", { class: "primary", onclick }, `Advance ${unitName(unit)}`);
  });
  return (await Promise.all(buttons)).flat();
}

/** @param {Plan} plan */
export function outcome(plan) {
  const { game, ui } = plan;
  const card = h("section", { class: "card outcome", "aria-label": "Your attack", hidden: true });
  const offers = h("div", { class: "row" });
  /** @type {T.Battle | undefined} */
  let shown;

  const offer = coalesce(async () => {
    const battle = shown;
    const buttons = battle && (await attempt(advances(plan, battle.attackers ?? [])));
    if (battle === shown) backgroundRedraw(() => fill(offers, buttons));
  });
  const close = () => ([shown, card.hidden] = [undefined, true]);

  game.on("news", (items) => {
    const events = items.flatMap(({ event }) => event ?? []);
    const index = events.findLastIndex(({ battle }) => battle?.attackers?.[0].faction === game.faction);
    const { battle, message, turn } = events[index] ?? {};
    if (!battle || turn !== game.turn) return;
    [shown, card.hidden] = [battle, false];
    fill(
      card,
      h("button", { class: "plain", "aria-label": "Close", onclick: close }, "×"),
      h("strong", {}, `⚔ ${message}`),
      h("p", {}, decision(battle)),
      consequences(battle, events.slice(index + 1)).map((line) => h("p", { class: "muted" }, line)),
      fill(offers),
      h("details", {}, h("summary", {}, "The battle's record"), record(game, battle)),
    );
    if (ui.tab === "forces") card.scrollIntoView({ block: "nearest" });
    offer();
  });
  game.on("world", offer);
  game.on("status", offer);
  game.on("turn", close);
  ui.on("select", close);
  return card;
}

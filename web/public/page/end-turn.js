/** Ending one's part in a live turn. */

/** @import { Game } from "../core/game.js" */

import { ask, h } from "../core/dom.js";
import { counted, unitName } from "../core/words.js";

/**
 * The units that the end of the turn would destroy. It stops all that are being steered, wherever they are.
 * @param {Game} game
 */
async function doomed(game) {
  const own = [...game.units.values()].filter((unit) => unit.faction === game.faction);
  if (!game.rules.orders.includes("steer") || own.length === 0) return [];
  const orders = own.filter((unit) => !unit.aboard).map(({ id }) => ({ unit: id, stop: {}, anyway: true }));
  const { positions = [] } = await game.api.call("MovementService/CheckOrders", { orders });
  const left = new Set(positions.map(({ unit }) => unit));
  return own.filter(({ id }) => !left.has(id));
}

/**
 * @param {Game} game
 * @param {number} turn The one that was on screen at the click.
 */
export async function endTurn(game, turn) {
  const lost = await doomed(game);
  if (lost.length > 0) {
    const body = lost.map((unit) => h("p", {}, `${unitName(unit)} would not survive at ${game.placeName(unit.at)}.`));
    const title = `Lose ${counted(lost.length, "unit")}?`;
    if (!(await ask({ title, body, yes: "End the turn anyway", no: "Go back", isRisky: true }))) return;
  }
  await game.change("TurnService/MarkReady", { turn });
}

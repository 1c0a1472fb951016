/** What an order aimed at a place would do, in words: its route and cost, its odds, or why it cannot be. */

/** @import * as T from "#api" */
/** @import { Game } from "../core/game.js" */

import { ApiError } from "../core/api.js";
import { explain } from "../core/notices.js";
import { counted, points } from "../core/words.js";
import { lineOf, particulars, title } from "./actions.js";

const UNEXPLORED_NOTE = "A standing move heads for unexplored ground, and goes round what it finds.";

/**
 * @typedef {object} Intent What a preview needs to know of the order that is being put together.
 * @property {Game} game
 * @property {T.Unit | undefined} mover
 * @property {string} pace
 * @property {Map<string, unknown>} reach
 * @property {T.Action | undefined} chosen
 * @property {[string, number][]} amounts
 * @property {(place: string) => T.Action | undefined} actionAt
 */

/**
 * @typedef {object} Preview
 * @property {string} headline
 * @property {(string | false | undefined)[]} notes
 * @property {boolean} [barred] Whether the order would get nowhere now.
 * @property {string[]} [route] From the unit's own place.
 * @property {string} [endsAt] How far along the route it gets this turn.
 * @property {boolean} [mayStand] Whether a standing move could do what a move cannot.
 * @property {boolean} [fights]
 */

/**
 * @param {Game} game
 * @param {string | undefined} rule
 */
export function cite(game, rule) {
  const clause = game.clause(rule);
  return clause && `${clause.id}: ${clause.says}`;
}

/**
 * @param {Intent} intent
 * @param {string} place
 */
export const marchLine = ({ mover, pace }, place, kind = "move") =>
  `${mover?.id} ${kind} ${place}${pace && ` pace=${pace}`}`;

/**
 * @param {Game} game
 * @param {string} text
 * @returns {Promise<T.Verdict | undefined>}
 */
async function check(game, text) {
  const { orders } = await game.api.call("MovementService/CheckOrders", { file: { name: "map", text } });
  return orders?.[0];
}

/**
 * @param {Intent} intent
 * @param {T.Unit} unit
 * @param {string} place
 * @returns {Promise<Preview>}
 */
async function march(intent, unit, place) {
  const { game, pace } = intent;
  const { steps = [], cost } = await game.api.call("MovementService/GetRoute", { unit: unit.id, to: place, pace });
  const { orders, flanked } = steps.at(-1) ?? {};
  const headline = `To ${game.placeName(place)}: total cost ${points(cost)}${orders ? `, ${counted(orders, "order")}` : ""}`;
  const route = [unit.at, ...steps.map((step) => step.place)];
  const flankNote = flanked && "The way passes between foreign forces, and the commander may refuse it.";
  if (intent.reach.has(place)) return { headline, route, endsAt: place, notes: [flankNote] };
  if (!game.isPlayer) return { headline, route, notes: ["Beyond the reach of one move."] };

  // Where moves cost orders, one line may be several moves, and so arrive beyond the reach.
  const { endsAt = unit.at, message, rule } = (await check(game, marchLine(intent, place))) ?? {};
  if (endsAt === place) return { headline, route, endsAt, notes: [flankNote] };
  const barred = endsAt === unit.at;
  const notes = barred
    ? ["No movement possible this turn.", message, cite(game, rule)]
    : [`Beyond reach: this turn it gets as far as ${game.placeName(endsAt)}.`, flankNote];
  return { headline, route, endsAt, notes, barred, mayStand: true };
}

/**
 * One side's declaration is enough for a war.
 * @param {Game} game
 * @param {string} one
 * @param {string} other
 */
const atWar = ({ factions }, one, other) =>
  factions.get(one)?.stances?.[other] === "war" || factions.get(other)?.stances?.[one] === "war";

/**
 * @param {Game} game
 * @param {string} faction
 * @param {string} place
 */
const enemiesAt = (game, faction, place) => game.unitsAt(place).filter((unit) => atWar(game, faction, unit.faction));

/**
 * Nothing where the game's battles have no odds to give.
 * @param {Game} game
 * @param {string} unit
 * @param {string} at
 */
async function odds(game, unit, at) {
  try {
    const {
      winChance = 0,
      attackerLosses,
      defenderLosses,
    } = await game.api.call("CombatService/GetOdds", { unit, at });
    return [
      `Chance to win: ${Math.round(winChance * 100)}%`,
      `Troops lost on average: ${points(attackerLosses)} of yours, ${points(defenderLosses)} of theirs.`,
    ];
  } catch (error) {
    if (error instanceof ApiError && !error.isTransient) return [];
    throw error;
  }
}

/**
 * @param {Intent} intent
 * @param {T.Action} action
 * @param {string} place
 * @returns {Promise<Preview>}
 */
async function strike({ game, mover, amounts }, action, place) {
  const headline = `${title(game, action)} at ${game.placeName(place)}`;
  if (!action.anywhere && !action.places?.includes(place)) {
    const verdict = await check(game, lineOf(action, place, amounts));
    const notes = verdict?.reason ? [verdict.message, cite(game, verdict.rule)] : ["Pick one of the lit places."];
    return { headline: `${headline}: not possible`, notes, barred: true };
  }
  if (!mover) return { headline, notes: [] };
  const { attack, unload } = action.example;
  const fights = Boolean(attack ?? unload) && enemiesAt(game, mover.faction, place).length > 0;
  const notes = fights ? await odds(game, particulars(action).passenger ?? mover.id, place) : [];
  return { headline, notes, fights, route: [mover.at, place], endsAt: place };
}

/**
 * @param {Intent} intent
 * @param {string} place
 * @returns {Promise<Preview | undefined>}
 */
export async function previewAt(intent, place) {
  const [{ game, mover }, action] = [intent, intent.actionAt(place)];
  try {
    if (action) return await strike(intent, action, place);
    return mover && mover.at !== place ? await march(intent, mover, place) : undefined;
  } catch (error) {
    const refusal = error instanceof ApiError && !error.isTransient ? error : undefined;
    const mayStand = !action && refusal?.reason === "UNEXPLORED";
    if (mayStand && intent.chosen?.anywhere)
      return { headline: `Towards ${game.placeName(place)}`, notes: [UNEXPLORED_NOTE] };
    const headline = refusal && !action ? "No movement possible" : "No preview";
    const notes = [explain(error), cite(game, refusal?.rule), mayStand && UNEXPLORED_NOTE];
    return { headline, notes, barred: true, mayStand };
  }
}

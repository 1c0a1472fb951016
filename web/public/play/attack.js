/** An attack with its choices, and what the server allows of them: who can join it, and where its aircraft can land. */

/** @import * as T from "#api" */
/** @import { Game } from "../core/game.js" */

import { byId } from "../core/words.js";
import { pendingOf } from "../page/pending.js";

/**
 * @typedef {object} Attack
 * @property {string} unit
 * @property {string} at
 * @property {string[]} with
 * @property {number} [breakOff]
 * @property {string} [land]
 */

/** Each of them takes a call to try. */
const MOST_TRIED = 100;
/** What a unit that is within range can be refused for, when it is tried alone and after others. */
const IN_RANGE = [undefined, "ALREADY_ATTACKED", "OUT_OF_ORDERS", "CANNOT_HIT"];

/**
 * A passenger can join an attack but not lead one, so the order goes to the first unit that is not aboard.
 * @param {Game} game
 * @param {Attack} attack
 */
export function attackLine({ units }, { at, breakOff, land, ...attack }) {
  const isAboard = (/** @type {string} */ id) => Number(Boolean(units.get(id)?.aboard));
  const [unit, ...partners] = [attack.unit, ...attack.with].sort((one, other) => isAboard(one) - isAboard(other));
  const choices = [
    partners.length > 0 && `with ${partners.join(" ")}`,
    breakOff && `break-off=${breakOff}`,
    land && `land=${land}`,
  ];
  return [`${unit} attack ${at}`, ...choices].filter(Boolean).join(" ");
}

/**
 * @param {Game} game
 * @param {string[]} lines
 */
const check = (game, lines) => pendingOf(game).check(lines);

/**
 * The verdict that an attack would get, and where it would leave each unit.
 * @param {Game} game
 * @param {Attack} attack
 */
export async function tryAttack(game, attack) {
  const {
    orders: [verdict],
    positions,
  } = await check(game, [attackLine(game, attack)]);
  const ends = new Map(positions.map(({ unit, at }) => [unit, at]));
  return { verdict, isLegal: verdict.outcome !== "OUTCOME_REFUSED", ends };
}

/**
 * The refusal that a later move would get, if an attack would end the movement of units that could still move.
 * @param {Game} game
 * @param {string} order
 * @param {(place: string) => string[]} neighbours
 */
export async function endOfMoves(game, order, neighbours) {
  const mobile = [...game.units.values()].filter(
    (unit) => unit.faction === game.faction && unit.points && !unit.aboard,
  );
  const steps = mobile.slice(0, MOST_TRIED).map(({ id, at }) => `${id} go ${neighbours(at)[0]}`);
  const halted = async (/** @type {string[]} */ lines) =>
    (await check(game, lines)).orders.find(({ reason }) => reason === "MOVES_OVER");
  if (game.isSealed || steps.length === 0) return undefined;
  const [before, after] = await Promise.all([halted(steps), halted([order, ...steps])]);
  return before ? undefined : after;
}

/**
 * @template Thing
 * @param {Thing[]} things
 * @param {(thing: Thing) => Promise<boolean>} passes
 */
async function those(things, passes) {
  const passed = await Promise.all(things.slice(0, MOST_TRIED).map(passes));
  return things.filter((_, index) => passed[index]);
}

/**
 * The other units that could join an attack. One call sifts out those that are too far away.
 * @param {Game} game
 * @param {Attack} attack
 * @param {string[]} neighbours Those of the place that is attacked.
 */
export async function partnersOf(game, attack, neighbours) {
  const { unit: leader, at } = attack;
  const pending = pendingOf(game);
  const all = [...game.units.values(), ...pending.newcomers.values()];
  const own = all.filter(({ id, faction }) => faction === game.faction && id !== leader);
  const { near = [], far = [] } = Object.groupBy(own, (unit) =>
    [at, ...neighbours].includes(pending.endOf(unit)) ? "near" : "far",
  );
  const alone = far.map(({ id }) => `${id} attack ${at}`);
  const { orders = [] } = far.length > 0 ? await check(game, alone) : {};
  const strikers = orders
    .filter(({ reason }) => IN_RANGE.includes(reason))
    .flatMap(({ line = 0 }) => far[line - 1] ?? []);
  const joins = async (/** @type {T.Unit} */ { id }) => (await tryAttack(game, { ...attack, with: [id] })).isLegal;
  return (await those([...near, ...strikers], joins)).sort(byId);
}

/**
 * The places where a unit could land after an attack. One that does not fly to its battles has none.
 * @param {Game} game
 * @param {T.Unit} unit
 * @param {string} at
 */
export async function basesOf(game, unit, at) {
  const landing = (/** @type {string} */ land) => tryAttack(game, { unit: unit.id, at, with: [], land });
  const { isLegal, ends } = await landing(unit.at);
  if (!isLegal) return [];
  const { places = [] } = await game.api.call("MovementService/GetReach", { unit: unit.id });
  const others = places.map(({ place }) => place).filter((place) => place !== unit.at);
  const reached = await those(others, async (place) => (await landing(place)).ends.get(unit.id) === place);
  return ends.get(unit.id) === unit.at ? [unit.at, ...reached] : reached;
}

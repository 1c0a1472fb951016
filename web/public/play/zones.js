/** Enemies, and the zones of control around them. */

/** @import { Game } from "../core/game.js" */
/** @import { Plan } from "./plan.js" */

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
export const enemiesAt = (game, faction, place) =>
  game.unitsAt(place).filter((unit) => atWar(game, faction, unit.faction));

/**
 * The steps that a zone denies to the selected unit.
 * @param {Plan} plan
 */
export const barredSteps = ({ steps }) => steps?.steps?.filter((step) => step.reason === "ZONE_OF_CONTROL") ?? [];

/**
 * The clause on zones, if the game has them. GetRules has no field for it, so it is known from a
 * step that it refuses, or by the name that the reason has.
 * @param {Plan} plan
 */
export const zoneClause = (plan) =>
  plan.game.clause(barredSteps(plan)[0]?.rule) ??
  plan.game.rules.clauses.find((clause) => /zones? of control/i.test(clause.says));

/**
 * The known places beside the seen enemies of the selected unit, in a game that has zones.
 * @param {Plan} plan
 */
export function zones(plan) {
  const { game, mover, table } = plan;
  if (!mover || !zoneClause(plan)) return [];
  const enemies = [...game.units.values()].filter((unit) => !unit.aboard && atWar(game, mover.faction, unit.faction));
  return enemies.flatMap((enemy) => table.map.neighbours(enemy.at)).filter((place) => game.places.has(place));
}

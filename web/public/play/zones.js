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
 * The places near the selected unit that lie in a zone which binds it.
 * @param {Plan} plan
 */
export const zones = ({ steps }) => steps?.zones ?? [];

/** @param {Plan} plan */
export const zoneClause = ({ game, steps }) => game.clause(steps?.zoneRule);

/** How a battle is likely to go. */

/** @import * as T from "#api" */
/** @import { Game } from "../core/game.js" */

import { ApiError } from "../core/api.js";
import { percent, points } from "../core/words.js";
import { decision } from "../page/battle.js";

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
 * @param {T.Unit} unit
 * @param {string} place
 */
export const seesEnemy = (game, unit, place) =>
  game.unitsAt(place).some((other) => atWar(game, unit.faction, other.faction));

/**
 * Nothing if there could be no such battle.
 * @param {Game} game
 * @param {T.Request<"CombatService/GetOdds">} matchup
 */
export async function fetchOdds(game, matchup) {
  try {
    return await game.api.call("CombatService/GetOdds", matchup);
  } catch (error) {
    if (error instanceof ApiError && !error.isTransient) return undefined;
    throw error;
  }
}

/**
 * The line that matters most comes first.
 * @param {T.Odds} odds
 */
export function oddsInWords(odds) {
  const { winChance = 0, drawChance = 0, attackerDamage = 0, defenderDamage = 0, exact, sheet } = odds;
  const strengths = sheet ? [decision(sheet)].filter(Boolean) : [];
  if (attackerDamage + defenderDamage > 0) {
    const damage = `Damage: ${points(defenderDamage)} dealt, ${points(attackerDamage)} taken`;
    return [`${damage}${winChance === 1 ? ". That wins" : ""}.`, ...strengths];
  }
  const draw = drawChance > 0 ? `, draw ${percent(drawChance)}` : "";
  const [own, theirs] = [odds.attackerLosses, odds.defenderLosses].map((mean = 0) => mean.toFixed(1));
  return [
    `Chance to win: ${percent(winChance)}${draw} (${exact ? "exact" : "estimated"})`,
    ...strengths,
    `Average losses: yours ${own}, theirs ${theirs}.`,
  ];
}

/**
 * Little enough to lie over a phone's map.
 * @param {T.Odds} odds
 */
export const inBrief = (odds) => oddsInWords(odds).slice(0, 2);

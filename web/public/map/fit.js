/** Where the map starts, and where Home brings it back to. */

/** @import { Game, Scene } from "../core/game.js" */
/** @import { Camera } from "./camera.js" */

import { size } from "../core/words.js";
import { boxAround, nearestCopy } from "./board.js";
import { Regions } from "./regions.js";

/** In pixels to a place. Below the least, counters are hard to read. */
const SCALE = { least: 34, usual: 52, most: 84 };

/**
 * A faction's units, or all of them for a caller who has none. The strongest is first.
 * @param {Scene} scene
 * @param {string} faction
 */
export function forces(scene, faction) {
  const all = [...scene.units.values()];
  const own = all.filter((unit) => unit.faction === faction);
  return (own.length > 0 ? own : all).sort((a, b) => size(b) - size(a));
}

/**
 * Shows all that is known; if that is too much, the caller's units; and if they are far apart, the strongest.
 * @param {Camera} camera
 * @param {Scene} scene
 * @param {Game} game
 */
export function fit(camera, scene, game) {
  const { board } = camera;
  const positions = forces(scene, game.faction).flatMap(({ at }) => board.pointOf(at) ?? []);
  const known = game.isLarge ? [] : [...scene.places.keys()].flatMap((place) => board.pointOf(place) ?? []);
  const whole = camera.scaleFor(board.bounds);
  if (board instanceof Regions && board.isTraced && whole >= SCALE.least) return camera.frame(board.bounds, whole);
  const choices = [
    { points: known, margin: board.reach, most: SCALE.most },
    { points: positions, margin: 1, most: SCALE.usual },
  ];
  for (const { points, margin, most } of choices.filter(({ points }) => points.length > 0)) {
    const together = points.map((point) => nearestCopy(point, positions[0] ?? point, board.period));
    const box = boxAround(together, margin);
    const scale = camera.scaleFor(box);
    if (scale >= SCALE.least) return camera.frame(box, Math.min(scale, most));
  }
  const [home = known[0]] = positions;
  camera.frame(home ? boxAround([home], 0) : board.bounds, SCALE.usual);
}

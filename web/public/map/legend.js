/** The key to the map, drawn by the same code as the map. */

/** @import * as T from "#api" */
/** @import { Context } from "./canvas.js" */
/** @import { Subject } from "./ground.js" */

import { h } from "../core/dom.js";
import { newCanvas } from "./canvas.js";
import { drawCounter, showsFigures } from "./counters.js";
import { NO_FACTION } from "./faction-colours.js";
import { drawGlyph, isBuilt, isRoad } from "./glyphs.js";
import { HELD_BACK, LINES, strokeAs } from "./ground.js";
import { FOG, UNKNOWN } from "./terrain-styles.js";

const LAND = "#c9d79a";

/**
 * @param {string} text
 * @param {string[]} colours Laid one over another.
 * @param {(ctx: Context) => void} [paint] Draws around the origin, 40 across.
 */
function entry(text, colours, paint) {
  const ctx = newCanvas(60, 60);
  ctx.setTransform(1.5, 0, 0, 1.5, 30, 30);
  for (const colour of colours) Object.assign(ctx, { fillStyle: colour }).fillRect(-20, -20, 40, 40);
  paint?.(ctx);
  return h("li", {}, ctx.canvas, text);
}

/**
 * @param {string} text
 * @param {keyof typeof LINES} line
 */
function lineEntry(text, line) {
  return entry(text, [LAND], (ctx) => {
    ctx.scale(70, 70);
    ctx.moveTo(-0.3, 0.15);
    ctx.lineTo(0.3, -0.15);
    strokeAs(ctx, LINES[line]);
  });
}

/**
 * @param {string} text
 * @param {Partial<import("./counters.js").Face>} face
 */
function counterEntry(text, face) {
  const plain = { ...NO_FACTION, id: "7", elements: [], caption: "12", stack: 1, cargo: 0, selected: false };
  return entry(text, [], (ctx) => {
    ctx.scale(0.76, 0.76);
    drawCounter(ctx, { ...plain, ...face });
  });
}

/**
 * Lists only the terrain that is known to be on the board.
 * @param {Subject} subject
 * @param {T.Rules} rules
 */
export function legend({ scene, colourOf }, rules) {
  const words = new Set();
  scene.places.forEach((place) => place.terrain?.forEach((word) => words.add(word)));
  const terrain = rules.terrain.filter((terrain) => words.has(terrain.word) && (!terrain.derived || isBuilt(terrain)));
  const elements = new Set(rules.troops.map(({ element }) => element));
  const hasHealth = [...scene.units.values()].some(({ health }) => health !== undefined);
  const holdsLand = [...scene.places.values()].some(({ heldBack }) => heldBack);
  const sections = {
    Terrain: terrain
      .filter((kind) => !isRoad(kind))
      .map((kind) => entry(kind.word, [isBuilt(kind) ? LAND : kind.colour], (ctx) => drawGlyph(ctx, kind))),
    Signs: [
      lineEntry("road", "road"),
      lineEntry("river", "river"),
      ...(rules.geometry ? [] : [lineEntry("these two border", "link"), lineEntry("no way across", "barrier")]),
      ...(holdsLand ? [entry("held back for newcomers", [LAND, HELD_BACK])] : []),
      entry("remembered", [LAND, FOG]),
      entry("unknown", [UNKNOWN]),
    ],
    Factions: [...scene.factions.values()]
      .filter(({ id, removed }) => !removed || [...scene.places.values()].some(({ owner }) => owner === id))
      .map(({ id, name }) => entry(name || id, [colourOf(id).colour])),
    "Counters: id above, troops below": [
      ...[...elements].map((element) => counterEntry(element, { elements: [element] })),
      ...(showsFigures(rules) ? [counterEntry("attack, defence, moves", { caption: "4-3-6" })] : []),
      ...(rules.building ? [counterEntry("first built in turn 7", { id: "7.1" })] : []),
      ...(hasHealth ? [counterEntry("half its health left", { health: 0.5 })] : []),
      counterEntry("stack of 3", { stack: 3 }),
      counterEntry("2 aboard", { cargo: 2 }),
    ],
  };
  return [
    ...Object.entries(sections).flatMap(([title, entries]) => [h("h3", {}, title), h("ul", {}, entries)]),
    h(
      "p",
      { class: "muted" },
      "Arrows move the cursor, and Enter picks. Shift and an arrow pans, + and - zoom, and Home fits.",
    ),
  ];
}

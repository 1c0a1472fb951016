/** Little pictures of terrain, each around the origin in a cell 40 across. A word gets the first that it suggests. */

/** @import * as T from "#api" */
/** @import { Context } from "./canvas.js" */
/** @typedef {{path: string, fill?: string, line?: string, width?: number}} Part */
/** @typedef {{subjects: RegExp, parts: Part[], built?: boolean}} Glyph What is built stands over roads. */

import { PAPER, write } from "./canvas.js";
import { INK } from "./faction-colours.js";

const ROOF = "#b5533c";
const STONE = "#d9d5cc";

/** @type {(path: string, fill: string) => Part} */
const solid = (path, fill) => ({ path, fill });
/** @type {(path: string, line: string, width?: number) => Part} */
const drawn = (path, line, width = 1) => ({ path, line, width });
/** @type {(path: string, fill: string) => Part} */
const inked = (path, fill) => ({ path, fill, line: INK, width: 0.9 });
/** @type {(radius: number) => string} */
const ring = (radius) =>
  `M${-radius} 0a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0`;

/** @param {number[][]} feet */
const trees = (...feet) =>
  feet.flatMap(([x, y]) => [
    drawn(`M${x} ${y}v2`, "#4a3826", 1.4),
    solid(`M${x - 5.5} ${y}l3-5h-1.6l4.1-8 4.1 8h-1.6l3 5z`, "#3f7a48"),
    solid(`M${x} ${y}v-13l4.1 8h-1.6l3 5z`, "#27532f"),
  ]);

/** @param {number[][]} feet */
const hills = (...feet) =>
  feet.flatMap(([x, y]) => [
    solid(`M${x - 10} ${y}q10-17 20 0z`, "#fff4cf55"),
    solid(`M${x} ${y - 8.5}q5 0 10 8.5h-7q1-5-3-8.5z`, "#4d3d1a40"),
    drawn(`M${x - 10} ${y}q10-17 20 0`, "#75622f", 1.1),
  ]);

/** @type {Glyph[]} */
const GLYPHS = [
  { subjects: /portal/, parts: [drawn(ring(11) + ring(5), "#fff", 2)] },
  { subjects: /port|harbou?r/, built: true, parts: [drawn("M14-9v11m-3-8h6m-7 5q4 6 8 0", "#1d4f7c", 1.5)] },
  { subjects: /(forested|wooded)-hill/, parts: [...hills([6, 8], [-5, 13]), ...trees([4, -3], [-7, 0])] },
  { subjects: /forest|wood|jungle/, parts: trees([-4, -3], [6, -2], [-10, 7], [10, 8], [0, 13]) },
  {
    subjects: /volcan|lava/,
    parts: [solid("M-15 11l10-17h10l10 17z", "#5a342c"), solid("M-5-6l2 7 3-4 3 5 2-8-2-7-3 4-3-4z", "#f6a93b")],
  },
  {
    subjects: /mountain|peak/,
    parts: [
      solid("M1 9l8-17 8 17z", "#8c8279"),
      solid("M9-8l8 17h-7z", "#5c544e"),
      solid("M-16 12l12-26 14 26z", "#8c8279"),
      solid("M-4-14l14 26h-13l2-12z", "#544c47"),
      solid("M-4-14l5 9.3-3.5-2-2 3.5-1.5-3-2.5 2z", "#f8f6f2"),
      drawn("M-16 12l12-26 14 26M5.5-.5l3.5-7.5 8 17", "#3f3934", 0.7),
    ],
  },
  { subjects: /hill/, parts: hills([5, -1], [-4, 10]) },
  {
    subjects: /swamp|marsh|bog/,
    parts: [drawn("M-13 0h12m-6 0v-8m-2 8l-3-6m7 6l3-6M1 11h12m-6 0v-8m-2 8l-3-6m7 6l3-6", "#456555")],
  },
  { subjects: /sea|ocean|lake|water|coast/, parts: [drawn("M-12-4q3-4 6 0t6 0M0 7q3-4 6 0t6 0", "#ffffff70", 1.1)] },
  {
    subjects: /desert|waste|sand|arid/,
    parts: [
      drawn("M-13 0q6-6 12-1M-1 9q7-6 13-1", "#a98d5c"),
      drawn("M5-9h.1M10-3h.1M-8 8h.1M-5-10h.1", "#a98d5c", 1.6),
    ],
  },
  { subjects: /impassable/, parts: [drawn("M-12 2l14-14M-12 12l24-24M-2 12l14-14", "#544c47", 1.6)] },
  { subjects: /wall/, parts: [drawn("M-13-8h26M-16 0h32M-13 8h26M-6-8v8M6-8v8M0 0v8M-11 0v8M11 0v8", "#77747f")] },
  { subjects: /grass|plain/, parts: [drawn("M-9-4l-1-3m3 3l1-3M7 9l-1-3m3 3l1-3", "#8ba660")] },
  {
    subjects: /city|capital/,
    built: true,
    parts: [
      inked("M-13 4v-12h8v3h1v-7h8v7h1v-3h8v12z", PAPER),
      inked("M-14-8l5-6 5 6zM-5-12l5-7 5 7zM4-8l5-6 5 6z", ROOF),
      solid("M-2 4v-4a2 2 0 0 1 4 0v4zM-10-5h2v3h-2zM8-5h2v3h-2zM-1-9h2v3h-2z", INK),
    ],
  },
  {
    subjects: /town|village|urban|supply/,
    built: true,
    parts: [
      inked("M-1 1v-10h11v10z", PAPER),
      inked("M-3-9l7.5-7 7.5 7z", ROOF),
      inked("M-10 5v-9h11v9z", PAPER),
      inked("M-12-4l7.5-7 7.5 7z", ROOF),
      solid("M-6 5v-5h3v5z", INK),
    ],
  },
  {
    subjects: /fort|castle|keep/,
    built: true,
    parts: [inked("M-10 4v-17h4v4h4v-4h4v4h4v-4h4v17z", STONE), solid("M-2.5 4v-5a2.5 2.5 0 0 1 5 0v5z", INK)],
  },
  {
    subjects: /shrine|temple/,
    built: true,
    parts: [inked("M-10-8l10-7 10 7zM-8-8h3v10h-3zM-1.5-8h3v10h-3zM5-8h3v10h-3zM-10 2h20v3h-20z", PAPER)],
  },
  {
    subjects: /factory|industr|foundry/,
    built: true,
    parts: [
      inked("M6-6v-11h4v11z", ROOF),
      inked("M-11 4v-11l7-5v5l7-5v5h8v11z", STONE),
      solid("M-8-3h3v3h-3zM-1.5-3h3v3h-3zM5-3h3v3h-3z", INK),
    ],
  },
  { subjects: /mine/, built: true, parts: [inked("M-9-7l4-6h10l4 6-9 12zM-9-7h18M-3-7l3 12 3-12", "#bfe3ee")] },
  { subjects: /tower/, built: true, parts: [inked("M-5 5l1-14h8l1 14z", STONE), inked("M-6-9l6-10 6 10z", ROOF)] },
  { subjects: /road/, parts: [solid(ring(2.2), "#8a6742")] },
  { subjects: /bridge/, parts: [inked("M-8-7h16v14h-16zM-4-7v14M0-7v14M4-7v14", "#c9b183")] },
  { subjects: /canal/, parts: [drawn("M-15 9h30", "#4a90c8", 4)] },
  { subjects: /scrub/, parts: [solid("M-12 0a4 4 0 0 1 8 0zM3-5a4 4 0 0 1 8 0zM-2 10a4 4 0 0 1 8 0z", "#7d8c4a")] },
  { subjects: /tundra|snow|ice/, parts: [drawn("M-7-9v8m-4-4h8M7 2v8m-4-4h8", "#fff", 1.5)] },
  // Plain ground needs only its colour, and would crowd what stands on it.
  { subjects: /flat|clear|land|valley|good|vegetation|barren/, parts: [] },
];

/** @param {string} word */
const glyphOf = (word) => GLYPHS.find(({ subjects }) => subjects.test(word));

/** @param {T.Terrain} terrain */
export const isBuilt = ({ word }) => glyphOf(word)?.built ?? false;

/** @param {T.Terrain} terrain */
export const isRoad = ({ word }) => /road/.test(word);

/** @param {T.Terrain} terrain */
export const isWater = ({ word }) => /sea|ocean|lake|water|coast/.test(word);

/**
 * @param {Context} ctx
 * @param {T.Terrain} terrain
 */
export function drawGlyph(ctx, { word, symbol }) {
  const glyph = glyphOf(word);
  if (!glyph) return write(ctx, symbol, { x: 0, y: -2 }, { size: 16, colour: INK, halo: "#fff8" });
  for (const { path, fill, line, width = 1 } of glyph.parts) {
    const outline = new Path2D(path);
    Object.assign(ctx, { fillStyle: fill, strokeStyle: line, lineWidth: width });
    if (fill) ctx.fill(outline);
    if (line) ctx.stroke(outline);
  }
}

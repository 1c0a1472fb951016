/** The factions' colours, as reports have them (crates/formats/src/render). */

/** @import * as T from "#api" */
/** @typedef {{colour: string, ink: string}} FactionColours `ink` is for text on that colour. */

export const INK = "#2e2a25";

/** Okabe and Ito's eight colours for colour-blind readers, then three of Paul Tol's, and white. */
const PALETTE = new Map([
  ["red", { colour: "#d55e00", ink: "#fff" }],
  ["blue", { colour: "#0072b2", ink: "#fff" }],
  ["yellow", { colour: "#f0e442", ink: INK }],
  ["purple", { colour: "#cc79a7", ink: INK }],
  ["green", { colour: "#009e73", ink: "#fff" }],
  ["orange", { colour: "#e69f00", ink: INK }],
  ["cyan", { colour: "#56b4e9", ink: INK }],
  ["black", { colour: "#000000", ink: "#fff" }],
  ["wine", { colour: "#882255", ink: "#fff" }],
  ["indigo", { colour: "#332288", ink: "#fff" }],
  ["white", { colour: "#ffffff", ink: INK }],
  ["olive", { colour: "#999933", ink: INK }],
]);

export const NO_FACTION = { colour: "#9a9a9a", ink: INK };

/**
 * With black or white ink, whichever has more contrast by WCAG's measure.
 * @param {string} colour "#rrggbb"
 */
function inked(colour) {
  const [red, green, blue] = [1, 3, 5].map((at) => {
    const channel = parseInt(colour.slice(at, at + 2), 16) / 255;
    return channel <= 0.04045 ? channel / 12.92 : ((channel + 0.055) / 1.055) ** 2.4;
  });
  return { colour, ink: 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.179 ? "#000" : "#fff" };
}

/**
 * A faction whose id names a colour gets it, and the rest take the others in turn. A faction's own colour then takes
 * the place of that one.
 * @param {T.Faction[]} factions
 * @returns {Map<string, FactionColours>}
 */
export function factionColours(factions) {
  const all = [...PALETTE.values()];
  const claims = factions.map(({ id }) => PALETTE.get(id.toLowerCase()));
  const spare = all.filter((colours) => !claims.includes(colours));
  let repeats = 0;
  const dealt = claims.map((claim) => claim ?? spare.shift() ?? all[repeats++ % all.length]);
  return new Map(factions.map(({ id, colour }, at) => [id, colour ? inked(colour) : dealt[at]]));
}

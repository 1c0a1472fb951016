/** Just enough reading of order text to tell what a line is about. The server judges the rest. */

/** @import * as T from "#api" */
/** @import { Game } from "../core/game.js" */

const MARCHES = /^(move|go|hold|pursue|\d+)$/;
const NO_UNITS = ["turn", "build", "move-people", "give"];
const COMMENT = /^((?:[^"“”#]|["“”][^"“”]*["“”])*?)(\s*#.*)$/;

/** A line's order, and its comment with the space before it. @param {string} line */
export const parts = (line) => COMMENT.exec(line)?.slice(1) ?? [line, ""];

/**
 * The id that a word stands for, which may be a quoted name.
 * @param {string} word
 * @param {() => [string, string | undefined][]} named Ids, and their names.
 */
function identify(word, named) {
  if (!word.startsWith('"')) return word;
  return named().find(([, name]) => name?.toLowerCase() === word.slice(1, -1))?.[0] ?? word;
}

/**
 * @param {Game} game
 * @param {string} word
 */
export const placeCalled = (game, word) =>
  identify(word, () => [...game.places.values()].map((place) => [place.id, place.territory?.name]));

/**
 * @param {Game} game
 * @param {string} word
 */
function unitCalled(game, word) {
  const own = () => [...game.units.values()].filter((unit) => unit.faction === game.faction);
  return identify(word, () => own().map((unit) => [unit.id, unit.name]));
}

/**
 * A turncard's `verb` is its first digit.
 * @param {Game} game
 * @param {string} line
 */
export function read(game, line) {
  const order = parts(line)[0].toLowerCase().replace(/[“”]/g, '"');
  const [, subject = "", rest = ""] = /^\s*("[^"]*"|[^\s,]+)[\s,]*(.*)/.exec(order) ?? [];
  const words = [...(rest.match(/"[^"]*"|\S+/g) ?? [])];
  const standing = words[0] === "standing";
  const [verb = "", ...details] = words.slice(standing ? 1 : 0);
  return {
    unit: unitCalled(game, subject),
    verb,
    standing,
    isMarch: MARCHES.test(verb.split(",")[0]) && !NO_UNITS.includes(subject),
    targets: details.filter((word) => !word.startsWith("pace=") && word !== "anyway"),
    pace: details.find((word) => word.startsWith("pace="))?.slice("pace=".length),
  };
}

/**
 * Whether an order takes the place of an earlier one, as a unit's march does of its last.
 * @param {Game} game
 * @param {string} order
 * @param {string} earlier
 */
export function replaces(game, order, earlier) {
  const [is, was] = [read(game, order), read(game, earlier)];
  return is.isMarch && was.isMarch && is.unit === was.unit;
}

/** @param {T.Verdict} verdict */
export const isRefused = (verdict) => verdict.outcome === "OUTCOME_REFUSED";

/** @param {T.Verdict} verdict */
export const isPetition = (verdict) => verdict.reason === "FOR_GAME_MASTER";

/** Whether its line is an order that would be played. @param {T.Verdict} verdict */
export const isPlayed = (verdict) => !isRefused(verdict) && !isPetition(verdict);

/** The id of the unit that an order builds, which its verdict gives. @param {T.Verdict} verdict */
export const builtBy = (verdict) =>
  !isRefused(verdict) && verdict.text?.startsWith("build ") ? verdict.message?.match(/\S+-\d+-\d+/)?.[0] : undefined;

/** Just enough reading of order text to tell whose march a line is. The server judges the rest. */

/** @import { Game } from "../core/game.js" */

const MARCHES = /^(move|go|hold|pursue|\d+)$/;
const COMMENT = /^((?:[^"“”#]|["“”][^"“”]*["“”])*?)(\s*#.*)$/;

/** A line's order, and its comment with the space before it. @param {string} line */
const parts = (line) => COMMENT.exec(line)?.slice(1) ?? [line, ""];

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
  const own = () => [...game.units.values()].filter((unit) => unit.faction === game.faction);
  return {
    unit: identify(subject, () => own().map((unit) => [unit.id, unit.name])),
    verb,
    standing,
    isMarch: MARCHES.test(verb.split(",")[0]) && subject !== "turn" && subject !== "build" && subject !== "move-people",
    targets: details.filter((word) => !word.startsWith("pace=") && word !== "anyway"),
    pace: details.find((word) => word.startsWith("pace="))?.slice("pace=".length),
  };
}

/**
 * Order text with one more order, and the number of its line. A march takes the place of the
 * unit's earlier ones, whose comments stay.
 * @param {Game} game
 * @param {string} text
 * @param {string} order
 */
export function withOrder(game, text, order) {
  const lines = text.trim() ? text.trimEnd().split("\n") : [];
  // Nothing after a mail's signature is read.
  const signature = lines.findIndex((line) => /^\s*(--|—)\s*$|^\s*-+ ?original message/i.test(line));
  const body = signature < 0 ? lines : lines.slice(0, signature);
  const added = read(game, order);
  const gives = (/** @type {string} */ line) => {
    const { unit, isMarch } = read(game, line);
    return added.isMarch && isMarch && unit === added.unit;
  };
  const last = body.findLastIndex(gives);
  const before = (last < 0 ? body : body.slice(0, last)).flatMap((line) =>
    gives(line) ? parts(line)[1].trim() || [] : line,
  );
  const after = lines.slice(last < 0 ? body.length : last + 1);
  const line = order + (last < 0 ? "" : parts(body[last])[1]);
  return { text: [...before, line, ...after, ""].join("\n"), line: before.length + 1 };
}

/**
 * Whether the caller's seat gives this order, and not another seat of its faction.
 * @param {Game} game
 * @param {string} order
 */
export function isOwn(game, order) {
  const { unit } = read(game, order);
  const commander = game.status.seats?.find(
    (seat) => seat.faction === game.faction && seat.units?.some((id) => unit === id || unit.startsWith(`${id}-`)),
  );
  return (commander?.id ?? game.faction) === (game.seat?.faction ? game.seat.id : game.faction);
}

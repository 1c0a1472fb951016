/** Drafts as this browser keeps them, by campaign, seat and turn. */

/** @import { Game } from "../core/game.js" */

/**
 * @typedef {object} Kept
 * @property {string} text
 * @property {string} sent The text that stands for what the server has.
 * @property {string} filed The orders that the server had then, in its own words.
 */

/** @param {Game} game */
const prefix = ({ status, faction }) => `daymarch.draft/${status.name}/${status.seat ?? ""}/${faction}/`;

/** @param {Pick<Kept, "text" | "sent">} kept */
export const isSent = ({ text, sent }) => text.trim() === sent.trim();

/**
 * @param {Game} game
 * @param {number} turn
 * @returns {Kept}
 */
export function fetchDraft(game, turn) {
  const blank = { text: "", sent: "", filed: "" };
  try {
    return { ...blank, ...JSON.parse(localStorage.getItem(prefix(game) + turn) ?? "{}") };
  } catch {
    return blank;
  }
}

/**
 * Gives whether the browser had room for it.
 * @param {Game} game
 * @param {number} turn
 * @param {Kept} kept
 */
export function keepDraft(game, turn, { text, sent, filed }) {
  try {
    localStorage.setItem(prefix(game) + turn, JSON.stringify({ text, sent, filed }));
    return true;
  } catch {
    return false;
  }
}

/**
 * @param {Game} game
 * @param {number} turn
 */
export const dropDraft = (game, turn) => localStorage.removeItem(prefix(game) + turn);

/**
 * Earlier turns' drafts that were never sent, the latest first. Those that were sent are cleared away.
 * @param {Game} game
 */
export function leftovers(game) {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix(game)));
  const turns = keys.map((key) => Number(key.slice(prefix(game).length))).filter((turn) => turn < game.turn);
  return turns
    .sort((a, b) => b - a)
    .flatMap((turn) => {
      const kept = fetchDraft(game, turn);
      if (!isSent(kept) && kept.text.trim()) return { turn, text: kept.text };
      dropDraft(game, turn);
      return [];
    });
}

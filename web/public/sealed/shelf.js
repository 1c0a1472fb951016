/** Drafts as this browser keeps them for all of its tabs, by campaign, seat and turn. */

/** @import { Game } from "../core/game.js" */

import { recall, store } from "../core/storage.js";

/**
 * @typedef {object} Kept
 * @property {string} text
 * @property {string} sent The text that stands for what the server has.
 * @property {string} filed The orders that the server had then, in its own words.
 * @property {string} [sending] A text that has been sent, with no word yet of whether it has arrived.
 */

/** @param {Game} game */
const prefix = (game) => `daymarch.draft/${game.owner}/`;

/** @param {Pick<Kept, "text" | "sent">} kept */
export const isEdited = ({ text, sent }) => text.trim() !== sent.trim();

/**
 * @param {Game} game
 * @param {number} turn
 * @returns {Kept}
 */
export const fetchDraft = (game, turn) => ({ text: "", sent: "", filed: "", ...recall(prefix(game) + turn, {}) });

/**
 * Gives whether the browser had room for it.
 * @param {Game} game
 * @param {number} turn
 * @param {Kept} kept
 */
export const keepDraft = (game, turn, kept) => store(prefix(game) + turn, kept);

/**
 * Takes a draft off the shelf, and gives its text. That is empty if another tab has taken it.
 * @param {Game} game
 * @param {number} turn
 */
export function takeDraft(game, turn) {
  const { text } = fetchDraft(game, turn);
  localStorage.removeItem(prefix(game) + turn);
  return text;
}

/**
 * Earlier turns' drafts that are not known to have been sent, the latest first. The others are cleared away.
 * @param {Game} game
 */
export function leftovers(game) {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix(game)));
  const turns = keys.map((key) => Number(key.slice(prefix(game).length))).filter((turn) => turn < game.turn);
  return turns
    .sort((a, b) => b - a)
    .flatMap((turn) => {
      const kept = fetchDraft(game, turn);
      if (isEdited(kept) && kept.text.trim()) return { turn, ...kept };
      takeDraft(game, turn);
      return [];
    });
}

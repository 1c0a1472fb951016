/** Drafts as this browser keeps them for all of its tabs, by campaign, seat and turn. */

/** @import { Game } from "../core/game.js" */

import { readStored, writeStored } from "../core/storage.js";

/**
 * @typedef {object} SavedDraft
 * @property {string} text
 * @property {string} sent The text that stands for what the server has.
 * @property {string} filed The orders that the server had then, in its own words.
 * @property {string} [sending] A text that has been sent, with no word yet of whether it has arrived.
 */

/** @param {Game} game */
const prefix = (game) => `daymarch.draft/${game.owner}/`;

/** @param {Pick<SavedDraft, "text" | "sent">} saved */
export const isEdited = ({ text, sent }) => text.trim() !== sent.trim();

/**
 * @param {Game} game
 * @param {number} turn
 * @returns {SavedDraft}
 */
export const loadDraft = (game, turn) => ({ text: "", sent: "", filed: "", ...readStored(prefix(game) + turn, {}) });

/**
 * Gives whether the browser had room for it.
 * @param {Game} game
 * @param {number} turn
 * @param {SavedDraft} saved
 */
export const saveDraft = (game, turn, saved) => writeStored(prefix(game) + turn, saved);

/**
 * Removes a saved draft, and gives its text. That is empty if another tab has taken it.
 * @param {Game} game
 * @param {number} turn
 */
export function takeDraft(game, turn) {
  const { text } = loadDraft(game, turn);
  localStorage.removeItem(prefix(game) + turn);
  return text;
}

/**
 * Earlier turns' drafts that are not known to have been sent, the latest first. The others are cleared away.
 * @param {Game} game
 */
export function unsentDrafts(game) {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix(game)));
  const turns = keys.map((key) => Number(key.slice(prefix(game).length))).filter((turn) => turn < game.turn);
  return turns
    .sort((a, b) => b - a)
    .flatMap((turn) => {
      const saved = loadDraft(game, turn);
      if (isEdited(saved) && saved.text.trim()) return { turn, ...saved };
      takeDraft(game, turn);
      return [];
    });
}

/** The letters that have been fetched, kept up with the campaign's status. */

/** @import * as T from "#api" */
/** @import { Game } from "../core/game.js" */

import { coalesce } from "../core/coalesce.js";
import { Emitter } from "../core/emitter.js";

/**
 * @typedef {object} Events
 * @property {void} change
 */

/** @extends {Emitter<Events>} */
export class Mailbox extends Emitter {
  /** @type {T.Letter[]} Oldest first. */
  letters = [];
  /** Whether the server has letters from before these. */
  hasEarlier = false;
  isLoaded = false;
  /** Fetches the letters again, if the status shows that they may have changed. */
  refresh = coalesce(() => this.#refresh());

  #game;
  #pages = 1;
  #fetchedAt = "";

  /** @param {Game} game */
  constructor(game) {
    super();
    this.#game = game;
  }

  /** Each thread's letters, the thread with the latest first. */
  get threads() {
    const threads = Map.groupBy(this.letters.toReversed(), ({ thread }) => thread);
    return [...threads.values()].map((letters) => letters.reverse());
  }

  /** Fetches one more page, from now on. */
  showEarlier() {
    this.#pages++;
    return this.refresh();
  }

  /**
   * @param {T.Letter[]} letters
   * @param {boolean} undo Marks them as unread.
   */
  async mark(letters, undo) {
    await this.#game.api.call("LetterService/MarkLetters", { letters: letters.map(({ id }) => id), undo });
    await this.reload();
  }

  /** After a change of the caller's own, which the status may not show yet. */
  reload() {
    this.#fetchedAt = "";
    return this.refresh();
  }

  async #refresh() {
    const { mailbox, turn, state } = this.#game.status;
    const wanted = JSON.stringify([mailbox?.latest, mailbox?.unread, turn, state, this.#pages]);
    if (wanted === this.#fetchedAt) return;
    /** @type {T.Letter[]} */
    const letters = [];
    let before = 0;
    this.#fetchedAt = wanted;
    try {
      for (let page = 0; page === 0 || (page < this.#pages && before > 0); page++) {
        const answer = await this.#game.api.call("LetterService/ListLetters", { before });
        letters.unshift(...(answer.letters ?? []));
        before = answer.nextBefore ?? 0;
      }
    } catch (error) {
      this.#fetchedAt = "";
      throw error;
    }
    [this.letters, this.hasEarlier, this.isLoaded] = [letters, before > 0, true];
    this.emit("change", undefined);
  }
}

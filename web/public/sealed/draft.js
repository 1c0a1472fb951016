/** One turn's order text: what is on screen, what a check says of it, and what the server has. */

/** @import { Game } from "../core/game.js" */
/** @import * as T from "../core/types.js" */

import { ApiError } from "../core/api.js";
import { explain } from "../core/notices.js";
import { isOwn, withOrder } from "./lines.js";
import { fetchDraft, isSent, keepDraft } from "./shelf.js";

/** Milliseconds without a keystroke before the text is checked. */
const LULL = 250;

/**
 * @typedef {{text: string, orders?: T.Verdict[], standing?: T.Verdict[], positions?: {unit: string, at: string}[],
 *   warnings?: {code: string, unit?: string, line?: number, message: string}[]}} Check
 */

/** @param {T.Verdict} verdict */
export const isRefused = (verdict) => verdict.outcome === "OUTCOME_REFUSED";

/** @param {T.Verdict[]} verdicts */
const textOf = (verdicts) => verdicts.flatMap((verdict) => (isRefused(verdict) ? [] : `${verdict.text}\n`)).join("");

export class Draft {
  /** @type {Check | undefined} The latest, which may be of an earlier text. */
  check;
  /** Why the text could not be checked, or the orders on file read. */
  trouble = "";
  isKept = true;
  isSending = false;
  /** Whether the server has said what it has. */
  isKnown = false;

  #game;
  #changed;
  #kept;
  #checks = 0;
  #listings = 0;
  /** @type {number | undefined} */
  #timer;
  /** @type {Promise<unknown>} Orders from the map and submissions wait for one another. */
  #queue;

  /**
   * @param {Game} game
   * @param {() => void} changed
   */
  constructor(game, changed) {
    this.#game = game;
    this.#changed = changed;
    this.turn = game.turn;
    this.#kept = fetchDraft(game, this.turn);
    this.#queue = this.refresh();
  }

  get text() {
    return this.#kept.text;
  }

  /** The orders that the server has. */
  get filed() {
    return this.#kept.filed;
  }

  get isSent() {
    return isSent(this.#kept);
  }

  get isChecked() {
    return this.check?.text === this.text;
  }

  /** @param {string} text */
  write(text) {
    this.#keep({ text });
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.recheck(), LULL);
  }

  /** Goes back to what the server has. */
  revert() {
    this.write(this.#kept.sent);
  }

  /** Takes over what another tab of this browser has written. */
  reload() {
    const kept = fetchDraft(this.#game, this.turn);
    if (!this.isKept || JSON.stringify(kept) === JSON.stringify(this.#kept)) return;
    this.#kept = kept;
    this.#changed();
    this.recheck();
  }

  async recheck() {
    const ticket = ++this.#checks;
    const answer = await this.#rehearse(this.text).catch(explain);
    if (ticket !== this.#checks) return;
    if (typeof answer === "string") this.trouble = answer;
    else [this.check, this.trouble] = [answer, ""];
    this.#changed();
  }

  /** Asks what the server has, which another device or the game master may have changed. */
  async refresh() {
    const ticket = ++this.#listings;
    /** @type {{turn: number, orders?: T.Verdict[]} | string} */
    const answer = await this.#game.api.call("TurnService/ListOrders").catch(explain);
    if (ticket !== this.#listings || this.isSending) return;
    if (typeof answer === "string") {
      this.trouble = answer;
      return this.#changed();
    }
    if (answer.turn !== this.turn) return;
    const filed = textOf(answer.orders?.filter((order) => isOwn(this.#game, order.text ?? "")) ?? []);
    // A text that says no more than the server had can follow the server without loss.
    const text = this.text.trim() === this.filed.trim() ? filed : this.text;
    this.isKnown = true;
    this.#keep(filed === this.filed ? {} : { text, sent: filed, filed });
    this.recheck();
  }

  /**
   * Puts an order into the text, unless it is refused, and gives its verdict.
   * @param {string} order
   */
  add(order) {
    return this.#inTurn(async () => {
      const { text, line } = withOrder(this.#game, this.text, order);
      const check = await this.#rehearse(text);
      const verdict = check.orders?.find((verdict) => verdict.line === line);
      if (verdict && isRefused(verdict)) return verdict;
      this.check = check;
      // More may have been typed meanwhile.
      this.write(withOrder(this.#game, this.text, order).text);
      return verdict;
    });
  }

  /** Sends the text in place of the orders on file, and gives the verdicts. */
  submit() {
    return this.#inTurn(async () => {
      const { text, turn } = this;
      this.isSending = true;
      this.#changed();
      try {
        /** @type {{orders?: T.Verdict[]}} */
        const { orders = [] } = await this.#game.api.change("TurnService/SubmitOrders", {
          turn,
          file: { name: "orders", text },
        });
        const misdirected = orders.find(({ reason }) => reason === "WRONG_TURN" || reason === "WRONG_CAMPAIGN");
        if (misdirected) {
          throw new ApiError({ error: { message: `${misdirected.message} Mend that line.`, reason: "BAD_REQUEST" } });
        }
        this.#keep({ sent: text, filed: textOf(orders) });
        return orders;
      } finally {
        this.isSending = false;
        this.#changed();
        this.refresh();
      }
    });
  }

  /**
   * @template Result
   * @param {() => Promise<Result>} work
   */
  #inTurn(work) {
    const done = this.#queue.then(work);
    this.#queue = Promise.allSettled([done]);
    return done;
  }

  /**
   * @param {string} text
   * @returns {Promise<Check>}
   */
  async #rehearse(text) {
    return { text, ...(await this.#game.api.call("MovementService/CheckOrders", { file: { name: "orders", text } })) };
  }

  /** @param {Partial<import("./shelf.js").Kept>} change */
  #keep(change) {
    this.#kept = { ...this.#kept, ...change };
    this.isKept = keepDraft(this.#game, this.turn, this.#kept);
    this.#changed();
  }
}

/** The public API as JSON. The token goes in a header, and nowhere else. */

/** @import * as T from "#api" */

import { failedFor, isTransient } from "./errors.js";
import { withUploads } from "./files.js";
import { connection, messageIn, post } from "./transport.js";

export { ApiError, failedFor, isTransient } from "./errors.js";

const TRIES = 3;
const LONGEST_PAUSE = 8000;
/** Milliseconds of silence after which a call is given up: at first, and after one such silence or two. */
const PATIENCE = [15_000, 45_000, 300_000];
/** These work through a whole campaign, and say nothing until they are done. */
const SLOW = /(Create|Export|Import|Verify)Campaign|RerunTurn|ReviseRules|ConvertSheets|GetPosition/;
/** A quiet `Watch` sends an empty message every 15 seconds, so one that misses three is dead. */
const WATCH_PATIENCE = 45_000;

/**
 * @param {number} milliseconds
 * @param {AbortSignal} [cut] Ends the pause early.
 * @returns {Promise<void>}
 */
export function pause(milliseconds, cut) {
  return new Promise((resolve) => {
    const end = () => (clearTimeout(timer), cut?.removeEventListener("abort", end), resolve());
    const timer = setTimeout(end, cut?.aborted ? 0 : milliseconds);
    cut?.addEventListener("abort", end);
  });
}

/** Milliseconds to wait after a failure. @param {number} earlier How many have gone before it. */
export const backOff = (earlier) => Math.min(500 * 2 ** earlier, LONGEST_PAUSE);

/**
 * @param {T.Method} method
 * @param {number} silences How many tries have been given up already.
 */
const patienceFor = (method, silences) => PATIENCE[SLOW.test(method) ? 2 : Math.min(silences, 2)];

export class Api {
  #token;

  /**
   * @param {string} token Empty for a visitor.
   * @param {{campaign?: string, asFaction?: string}} [scope] What every request is about.
   */
  constructor(token, scope = {}) {
    this.#token = token;
    this.scope = scope;
  }

  /** @param {{campaign?: string, asFaction?: string}} scope */
  about(scope) {
    return new Api(this.#token, scope);
  }

  /**
   * Calls a method such as "MapService/GetView", and tries again while the server is away.
   * A change goes through an `Outbox` instead.
   * @template {T.Method} M
   * @param {M} method
   * @param {T.Request<M>} [request]
   * @returns {Promise<T.Response<M>>}
   */
  async call(method, request) {
    for (let tried = 1, silences = 0; ; tried++) {
      try {
        return await this.callOnce(method, request, { silences });
      } catch (error) {
        const isSilent = failedFor(error, "SILENT");
        if (tried === TRIES || !isTransient(error) || (isSilent && ++silences > 1)) throw error;
        if (isSilent) connection.emit("slow", undefined);
        await pause(500 * tried);
      }
    }
  }

  /**
   * @template {T.Method} M
   * @param {M} method
   * @param {T.Request<M>} [request]
   * @param {{silences?: number, signal?: AbortSignal}} [options] Each earlier silence makes it wait longer.
   * @returns {Promise<T.Response<M>>}
   */
  async callOnce(method, request, options = {}) {
    const { silences = 0, signal } = options;
    const send = async (/** @type {object} */ sent) => {
      let text = "";
      for await (const more of this.#post(method, sent, {
        accept: "application/json",
        patience: patienceFor(method, silences),
        signal,
      }))
        text += more;
      return messageIn(text);
    };
    return withUploads(request ?? {}, (part) => this.callOnce("CampaignService/Upload", part, options), send);
  }

  /**
   * The messages of a call that stays open.
   * @template {T.Method} M
   * @param {M} method
   * @param {T.Request<M>} request
   * @param {AbortSignal} [signal]
   * @returns {AsyncGenerator<T.Response<M>>}
   */
  async *stream(method, request, signal) {
    const patience = SLOW.test(method) ? patienceFor(method, 0) : WATCH_PATIENCE;
    let rest = "";
    for await (const more of this.#post(method, request, { accept: "application/x-ndjson", patience, signal })) {
      const lines = (rest + more).split("\n");
      rest = lines.pop() ?? "";
      for (const line of lines) if (line.trim()) yield messageIn(line);
    }
  }

  /**
   * @param {T.Method} method
   * @param {object} request
   * @param {{accept: string, patience: number, signal?: AbortSignal}} options
   */
  #post(method, request, options) {
    return post(`daymarch.v1.${method}`, { token: this.#token, request: { ...this.scope, ...request }, ...options });
  }
}

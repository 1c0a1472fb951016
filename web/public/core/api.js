/** The public API as JSON. The token goes in a header, and nowhere else. */

/** @import * as T from "#api" */

const TRIES = 3;
const LONGEST_PAUSE = 8000;

export class ApiError extends Error {
  /**
   * @param {object} body
   * @param {{message: string, reason?: string, metadata?: Record<string, string>}} body.error
   * @param {Partial<T.Response<"CampaignService/CreateCampaign" | "CorrectionService/EditWorld">>} [body.partial]
   */
  constructor({ error, partial }) {
    super(error.message);
    this.reason = error.reason ?? "UNAVAILABLE";
    /** The clause behind a preview's refusal. */
    this.rule = error.metadata?.rule;
    /** What was answered before the failure, such as a file's `defects`. */
    this.partial = partial;
  }

  /** Whether the same request may work a little later. */
  get isTransient() {
    return ["OFFLINE", "UNAVAILABLE", "OVERLOADED", "DISK_FULL"].includes(this.reason);
  }
}

/**
 * @param {unknown} error
 * @returns {error is ApiError}
 */
export const isTransient = (error) => error instanceof ApiError && error.isTransient;

/**
 * @param {unknown} error
 * @param {...string} reasons
 */
export const failedFor = (error, ...reasons) => error instanceof ApiError && reasons.includes(error.reason);

/** @returns {never} */
function offline() {
  throw new ApiError({ error: { message: "The server cannot be reached.", reason: "OFFLINE" } });
}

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

/** Milliseconds of silence after which an answer is taken to be lost. @param {number} failures So far. */
export const timeoutAfter = (failures) => 20_000 * 4 ** Math.min(failures, 2);

export class Api {
  #token;

  /**
   * @param {string} token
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
    for (let tried = 1; ; tried++) {
      try {
        return await this.callOnce(method, request, AbortSignal.timeout(timeoutAfter(tried - 1)));
      } catch (error) {
        if (tried === TRIES || !isTransient(error)) throw error;
        await pause(500 * tried);
      }
    }
  }

  /**
   * @template {T.Method} M
   * @param {M} method
   * @param {T.Request<M>} [request]
   * @param {AbortSignal} [signal]
   * @returns {Promise<T.Response<M>>}
   */
  async callOnce(method, request, signal) {
    return (await this.#post(method, request, signal)).json().catch(offline);
  }

  /**
   * The messages of a call that stays open.
   * @template {T.Method} M
   * @param {M} method
   * @param {T.Request<M>} request
   * @param {AbortSignal} signal
   * @returns {AsyncGenerator<T.Response<M>>}
   */
  async *stream(method, request, signal) {
    const body = (await this.#post(method, request, signal)).body ?? offline();
    const reader = body.pipeThrough(new TextDecoderStream()).getReader();
    for (let rest = ""; ;) {
      const { value, done } = await reader.read().catch(offline);
      if (done) return;
      const lines = (rest + value).split("\n");
      rest = lines.pop() ?? "";
      for (const message of lines.filter(Boolean).map((line) => JSON.parse(line))) {
        if (message.error) throw new ApiError(message);
        yield message;
      }
    }
  }

  /**
   * @param {T.Method} method
   * @param {object} [request]
   * @param {AbortSignal} [signal]
   */
  async #post(method, request, signal) {
    const headers = { authorization: `Bearer ${this.#token}`, "content-type": "application/json" };
    const body = JSON.stringify({ ...this.scope, ...request });
    const response = await fetch(`daymarch.v1.${method}`, { method: "POST", headers, body, signal }).catch(offline);
    if (response.ok) return response;
    // A proxy in between answers with a page of its own.
    const failure = await response.json().catch(offline);
    throw failure.error ? new ApiError(failure) : offline();
  }
}

/** The public API as JSON. The token goes in a header, and nowhere else. */

const TRIES = 3;

export class ApiError extends Error {
  /** @param {{error: {message: string, reason?: string, metadata?: Record<string, string>}, partial?: any}} body */
  constructor({ error, partial }) {
    super(error.message);
    this.reason = error.reason ?? "UNAVAILABLE";
    /** The clause behind a preview's refusal. */
    this.rule = error.metadata?.rule;
    /** What was answered before the failure, such as a file's `defects`. */
    this.partial = partial;
  }

  /** Whether the same request may work a little later. */
  get isPassing() {
    return this.reason === "OFFLINE" || this.reason === "UNAVAILABLE";
  }
}

/** @returns {never} */
function offline() {
  throw new ApiError({ error: { message: "The server cannot be reached.", reason: "OFFLINE" } });
}

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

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
   * @param {string} method
   * @param {object} [request]
   * @returns {Promise<any>}
   */
  async call(method, request = {}) {
    for (let tried = 1; ; tried++) {
      try {
        return await (await this.#post(method, request)).json().catch(offline);
      } catch (error) {
        if (tried === TRIES || !(error instanceof ApiError && error.isPassing)) throw error;
        await pause(500 * tried);
      }
    }
  }

  /**
   * Makes a change, under a request id so that trying again does not make it twice.
   * @param {string} method
   * @param {object} [request]
   */
  change(method, request = {}) {
    const requestId = [...crypto.getRandomValues(new Uint32Array(4))].join("-");
    return this.call(method, { requestId, ...request });
  }

  /**
   * The messages of a call that stays open.
   * @param {string} method
   * @param {object} request
   * @param {AbortSignal} signal
   * @returns {AsyncGenerator<any>}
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
   * @param {string} method
   * @param {object} request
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

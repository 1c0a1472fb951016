/** One HTTP exchange with the server, or with whatever answers in its place. */

import { Emitter } from "./emitter.js";
import { ApiError, failure } from "./errors.js";

/** In bytes. Proxies commonly refuse more. */
const LARGEST_BODY = 1 << 20;

/**
 * How the server is answering, over all of the page's calls.
 * @type {Emitter<{answered: void, slow: void}>}
 */
export const connection = new Emitter();

/**
 * The text of an answer, as it arrives. It is given up if no byte comes for `patience` milliseconds.
 * @param {string} path Relative, since a proxy may serve the page under a prefix.
 * @param {{token: string, request: object, accept: string, patience: number, signal?: AbortSignal}} call
 * @returns {AsyncGenerator<string>}
 */
export async function* post(path, { token, request, accept, patience, signal }) {
  const body = JSON.stringify(request);
  if (new Blob([body]).size > LARGEST_BODY) throw failure("TOO_LARGE", "That is more than 1 MiB. Send less at once.");
  const headers = { ...(token && { authorization: `Bearer ${token}` }), "content-type": "application/json", accept };
  const cut = new AbortController();

  /** @type {<Value>(step: Promise<Value>) => Promise<Value>} */
  const patiently = async (step) => {
    const timer = setTimeout(() => cut.abort(), patience);
    try {
      return await step;
    } catch {
      if (cut.signal.aborted) throw failure("SILENT", "The server does not answer.");
      throw failure("OFFLINE", "The server cannot be reached.");
    } finally {
      clearTimeout(timer);
    }
  };

  const stop = AbortSignal.any(signal ? [signal, cut.signal] : [cut.signal]);
  const response = await patiently(fetch(path, { method: "POST", headers, body, signal: stop }));
  if (!response.ok) throw refusal(response.status, await patiently(response.text()));
  const [reader, decoder] = [response.body?.getReader(), new TextDecoder()];
  while (reader) {
    const { value, done } = await patiently(reader.read());
    if (done) return;
    yield decoder.decode(value, { stream: true });
  }
}

/**
 * One message of a successful answer. It may be the error that has cut a stream short.
 * @param {string} text
 */
export function messageIn(text) {
  const message = parse(text);
  if (!message) throw failure("OFFLINE", "The answer was cut short, or did not come from the server.");
  if (message.error) throw new ApiError(message);
  connection.emit("answered", undefined);
  return message;
}

/** @param {string} text */
function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/**
 * The server's own error, or else what a proxy's page stands for.
 * @param {number} status
 * @param {string} text
 */
function refusal(status, text) {
  const body = parse(text);
  if (body?.error?.message) return new ApiError(body);
  if (status === 413)
    return failure("TOO_LARGE", "A proxy refused the request as too large. Ask the server's host to allow 1 MiB.");
  return failure("UNAVAILABLE", `The server cannot be reached: a proxy answered in its place, with HTTP ${status}.`);
}

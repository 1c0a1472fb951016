import { DaymarchError } from "./errors.js";
import type { CallOptions, ClientSettings } from "./settings.js";

const FIRST_PAUSE_MS = 200;
const LONGEST_PAUSE_MS = 8000;

/** Paces the attempts at one thing, until its time is up. */
export class Retries {
  /** How many have failed in a row. */
  failures = 0;
  readonly #settings: ClientSettings;
  readonly #signal?: AbortSignal;
  readonly #deadline: number;

  constructor(settings: ClientSettings, { signal, timeoutMs = settings.timeoutMs }: CallOptions) {
    this.#settings = settings;
    this.#signal = signal;
    this.#deadline = performance.now() + timeoutMs;
  }

  /** The options for a call that is to fit into the time that is left. */
  get remaining(): CallOptions & { timeoutMs: number } {
    return { signal: this.#signal, timeoutMs: this.#deadline - performance.now() };
  }

  /** Waits until the next attempt is due, or throws the error if there is to be none. */
  async after(error: unknown): Promise<void> {
    this.#signal?.throwIfAborted();
    if (!(error instanceof DaymarchError && error.isTransient) || this.remaining.timeoutMs <= 0) throw error;
    this.#settings.onRetry?.(error);
    // Chance keeps a server's clients from all coming back at once.
    const pause = Math.min(FIRST_PAUSE_MS * 2 ** this.failures++, LONGEST_PAUSE_MS) * (1 - Math.random() / 2);
    const left = this.remaining.timeoutMs;
    await sleep(Math.min(pause, left), this.#signal);
    this.#signal?.throwIfAborted();
    if (left <= pause) throw error;
  }
}

function sleep(milliseconds: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, signal?.aborted ? 0 : milliseconds);
    signal?.addEventListener("abort", wake);
  });
}

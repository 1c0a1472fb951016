/**
 * Which of a browser's tabs may keep a call open. Over plain HTTP a browser has six connections to a
 * server for all of its tabs together, so only the tab that was used last keeps one.
 */

export class Foreground {
  /** Whether this tab is the one. */
  isOurs = false;

  #change = new AbortController();
  #tabs = new BroadcastChannel("daymarch.foreground");

  /** @param {AbortSignal} closed */
  constructor(closed) {
    const options = { capture: true, signal: closed };
    for (const use of ["focus", "pointerdown", "keydown", "visibilitychange"]) {
      addEventListener(use, () => this.#set(!document.hidden), options);
    }
    this.#tabs.addEventListener("message", () => this.#set(false));
    closed.addEventListener("abort", () => this.#tabs.close());
    this.#set(!document.hidden);
  }

  /** Is aborted when `isOurs` next changes. */
  get changed() {
    return this.#change.signal;
  }

  /** @param {boolean} isOurs */
  #set(isOurs) {
    if (isOurs === this.isOurs) return;
    this.isOurs = isOurs;
    if (isOurs) this.#tabs.postMessage("taken");
    const change = this.#change;
    this.#change = new AbortController();
    change.abort();
  }
}

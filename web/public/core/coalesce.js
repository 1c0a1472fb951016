/** Asking the server about something that keeps changing, one request at a time. */

/**
 * Gives a function that starts `work`, or if it is under way has it done once more afterwards.
 * Its promise resolves when there is no more to do.
 * @param {() => Promise<unknown>} work
 */
export function coalesce(work) {
  let wanted = false;
  /** @type {Promise<void> | undefined} */
  let running;
  const run = async () => {
    while (wanted) {
      wanted = false;
      await work();
    }
  };
  return () => {
    wanted = true;
    return (running ??= run().finally(() => (running = undefined)));
  };
}

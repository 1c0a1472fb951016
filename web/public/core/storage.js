/** Values that this browser keeps, through reloads: for all of its tabs, or in `sessionStorage` for one. */

/**
 * @template Value
 * @param {string} key
 * @param {Value} blank Stands for a value that is missing or damaged.
 * @param {Storage} [store]
 * @returns {Value}
 */
export function readStored(key, blank, store = localStorage) {
  try {
    return JSON.parse(store.getItem(key) ?? "null") ?? blank;
  } catch {
    return blank;
  }
}

/**
 * Gives whether the browser had room for it.
 * @param {string} key
 * @param {unknown} value
 * @param {Storage} [store]
 */
export function writeStored(key, value, store = localStorage) {
  try {
    store.setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

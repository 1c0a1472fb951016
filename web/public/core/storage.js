/** Values that this browser keeps, for all of its tabs and through reloads. */

/**
 * @template Value
 * @param {string} key
 * @param {Value} blank Stands for a value that is missing or damaged.
 * @returns {Value}
 */
export function readStored(key, blank) {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "null") ?? blank;
  } catch {
    return blank;
  }
}

/**
 * Gives whether the browser had room for it.
 * @param {string} key
 * @param {unknown} value
 */
export function writeStored(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

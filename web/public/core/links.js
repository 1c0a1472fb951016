/** Links, and the page's own address. A token is never in a query string. */

/** @typedef {{campaign?: string, as?: string, seat?: string}} Where `seat` picks a token; the host's is `host`. */

/**
 * A link within the page.
 * @param {Where & {token?: string}} where
 */
export function link(where) {
  return `#${new URLSearchParams(Object.entries(where).filter(([, value]) => value))}`;
}

/** @returns {Where & {token?: string}} Where the address bar says that we are. */
export function here() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/**
 * Where others reach the page: the server's public address if its host has given one, or else where it was opened.
 * @param {string} [publicUrl]
 */
export const publicPage = (publicUrl) => (publicUrl ? `${publicUrl}/` : location.origin + location.pathname);

/** Whether an address leads back to whichever machine opens it. @param {string} address */
export const isLoopback = (address) =>
  /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(new URL(address).hostname);

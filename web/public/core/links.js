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
 * A link that seats whoever opens it. A browser sends nothing after the `#` to any server.
 * @param {string} campaign
 * @param {string} token
 */
export function invitation(campaign, token) {
  return location.origin + location.pathname + link({ campaign, token });
}

/** Links, and the page's own address. A token is never in a query string. */

/** @typedef {{campaign?: string, as?: string, seat?: string}} Where `seat` picks a token; the host's is `host`. */

/**
 * A link within the page.
 * @param {Where & {token?: string, join?: string}} where
 */
export function link(where) {
  return `#${new URLSearchParams(Object.entries(where).filter(([, value]) => value))}`;
}

/** The page that asks for a new link to a campaign. @param {string} campaign */
export const lostLink = (campaign) => `${link({ campaign })}&lost`;

/**
 * Where the address bar says that we are. `confirm` and `link` are codes from a mail.
 * @returns {Where & {token?: string, join?: string, confirm?: string, link?: string, lost?: string}}
 */
export function here() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/**
 * Where others reach the page: the server's public address if its host has given one, or else where it was opened.
 * @param {string} [publicUrl]
 */
export const publicPage = (publicUrl) => (publicUrl ? `${publicUrl}/` : location.origin + location.pathname);

/** The server's own page of the campaigns that are public. It is relative, as a proxy may add a prefix. */
export const PUBLIC_LIST = "public";

/** The server's own page of a public campaign. @param {string} campaign */
export const publicPath = (campaign) => `${PUBLIC_LIST}/${encodeURIComponent(campaign)}`;

/** Whether an address leads back to whichever machine opens it. @param {string} address */
export const isLoopback = (address) =>
  /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(new URL(address).hostname);

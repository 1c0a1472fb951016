/** Links, and the tokens that this browser has been given. A token is never in a query string. */

import { recall } from "./storage.js";

const STORE = "daymarch.tokens";

/** @typedef {{campaign?: string, as?: string, seat?: string}} Where `seat` picks a token; the host's is `host`. */
/** @typedef {{token: string, campaign?: string, seat: string}} Key */

/** @returns {Key[]} The latest first. */
export const keys = () => recall(STORE, []);

/** @param {Key} key */
export function keep(key) {
  const others = keys().filter(({ campaign, seat }) => campaign !== key.campaign || seat !== key.seat);
  localStorage.setItem(STORE, JSON.stringify([key, ...others]));
}

/** @param {Key} key */
export function forget(key) {
  localStorage.setItem(STORE, JSON.stringify(keys().filter(({ token }) => token !== key.token)));
}

/** @param {Where} where */
export function keyTo({ campaign, seat }) {
  return keys().find((key) => key.seat === seat && (!key.campaign || key.campaign === campaign));
}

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

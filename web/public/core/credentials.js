/** The tokens that this browser has been given. */

import { readStored } from "./storage.js";

const STORE = "daymarch.tokens";

/** @typedef {{token: string, campaign?: string, seat: string, isUnclaimed?: boolean}} Credential */

/** @returns {Credential[]} The latest first. */
export const credentials = () => readStored(STORE, []);

/** @param {Credential} credential */
export function saveCredential(credential) {
  const others = credentials().filter(
    ({ token, campaign, seat }) =>
      token !== credential.token && (campaign !== credential.campaign || seat !== credential.seat),
  );
  localStorage.setItem(STORE, JSON.stringify([credential, ...others]));
}

/**
 * Keeps a newcomer's token under a made-up seat, until the server says which seat it has.
 * @param {string} token
 * @param {string} [campaign]
 */
export function keepUnclaimed(token, campaign) {
  const known = credentials().find((credential) => credential.token === token);
  const seat = `newcomer.${crypto.getRandomValues(new Uint32Array(1))}`;
  const credential = known ?? { token, campaign, seat, isUnclaimed: true };
  saveCredential(credential);
  return credential;
}

/** @param {Credential} credential */
export function forgetCredential(credential) {
  localStorage.setItem(STORE, JSON.stringify(credentials().filter(({ token }) => token !== credential.token)));
}

/** @param {{campaign?: string, seat?: string}} where */
export function credentialFor({ campaign, seat }) {
  return credentials().find(
    (credential) => credential.seat === seat && (!credential.campaign || credential.campaign === campaign),
  );
}

/** The tokens that this browser has been given. */

import { readStored } from "./storage.js";

const STORE = "daymarch.tokens";

/** @typedef {{token: string, campaign?: string, seat: string}} Credential */

/** @returns {Credential[]} The latest first. */
export const credentials = () => readStored(STORE, []);

/** @param {Credential} credential */
export function saveCredential(credential) {
  const others = credentials().filter(
    ({ campaign, seat }) => campaign !== credential.campaign || seat !== credential.seat,
  );
  localStorage.setItem(STORE, JSON.stringify([credential, ...others]));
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

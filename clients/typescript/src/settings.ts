import { aFunction, aNumber, anObject, aString, must, type Check } from "./checks.js";
import type { DaymarchError } from "./errors.js";

export interface ClientSettings {
  /** The server's address, with any path under which a proxy serves it. */
  server: string;
  token: string;
  /** The campaign of every request that names none. */
  campaign: string;
  /** The faction as which a game master acts. */
  asFaction: string;
  /** How long a call may take, with its retries. */
  timeoutMs: number;
  /** How long the server may be silent before the connection is taken for lost. */
  patienceMs: number;
  /** Hears of each failure that will be followed by another attempt. */
  onRetry?: (error: DaymarchError) => void;
  fetch?: typeof fetch;
}

export interface CallOptions {
  /** Stops the call, which then throws the signal's reason. */
  signal?: AbortSignal;
  timeoutMs?: number;
}

export const checkSettings = anObject({
  server: aString,
  token: aString,
  campaign: aString,
  asFaction: aString,
  timeoutMs: aNumber,
  patienceMs: aNumber,
  onRetry: aFunction,
  fetch: aFunction,
} satisfies Record<keyof ClientSettings, Check>);

export const checkOptions = anObject({
  signal: must("an AbortSignal", (value) => value instanceof AbortSignal),
  timeoutMs: aNumber,
} satisfies Record<keyof CallOptions, Check>);

/** `base`, with those of `changes` that are defined. */
export function changed(base: ClientSettings, changes: Partial<ClientSettings>): ClientSettings {
  return { ...base, ...Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined)) };
}

/** What is given wins over the link, and the link over the environment. */
export function settingsFrom(link: string | undefined, given: Partial<ClientSettings>): ClientSettings {
  const env = (globalThis as { process?: { env: Record<string, string | undefined> } }).process?.env ?? {};
  const url = parseAddress(given.server ?? link ?? (env.DAYMARCH_SERVER || "http://127.0.0.1:7420"));
  const invitation = new URLSearchParams(link ? parseAddress(link).hash.slice(1) : "");
  // A link may come from anyone, so the environment's token is never sent to its address.
  const token = (given.token ?? (link ? invitation.get("token") : env.DAYMARCH_TOKEN) ?? "").trim();
  if (!/^[!-~]+$/.test(token)) {
    throw new TypeError("A token is needed: give a whole invitation link or `token`, or set DAYMARCH_TOKEN.");
  }
  const server = url.origin + url.pathname.replace(/\/(index\.html)?$/, "");
  const [campaign, asFaction] = [invitation.get("campaign") ?? "", invitation.get("as") ?? ""];
  const defaults = { server, token, campaign, asFaction, timeoutMs: 120_000, patienceMs: 40_000 };
  return changed(defaults, { ...given, server, token });
}

function parseAddress(address: string): URL {
  // The address is not quoted, since it may hold a token.
  if (!/^\s*https?:\/\//i.test(address)) throw new TypeError("An address or a link starts with http:// or https://.");
  return new URL(address);
}

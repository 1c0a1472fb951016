import { Api } from "./api.js";
import type { Request } from "./calls.js";
import { Game, takeSnapshot } from "./game.js";
import { changed, checkSettings, settingsFrom, type CallOptions, type ClientSettings } from "./settings.js";

/** A mistyped address should not take long to show. */
const CONNECT_TIMEOUT_MS = 10_000;

/**
 * Makes a client from an invitation link, or from `server` and `token`, which default to DAYMARCH_SERVER and
 * DAYMARCH_TOKEN. It checks the token, and learns a seat's campaign.
 */
export async function connect(
  from?: string | Partial<ClientSettings>,
  given: Partial<ClientSettings> = {},
): Promise<Client> {
  checkSettings(given, "settings");
  if (from !== undefined && typeof from !== "string") {
    checkSettings(from, "settings");
    return connect(undefined, { ...from, ...given });
  }
  const client = new Client(settingsFrom(from, given));
  const caller = await client.getCaller({}, { timeoutMs: given.timeoutMs ?? CONNECT_TIMEOUT_MS });
  return client.using({ campaign: client.settings.campaign || caller.campaign });
}

/** Calls the server with one token. It keeps nothing open, so it needs no closing. */
export class Client extends Api {
  /** A client like this one, with some settings changed. */
  using(changes: Partial<ClientSettings>): Client {
    checkSettings(changes, "settings");
    return new Client(changed(this.settings, changes));
  }

  /** Takes a copy of the campaign, which can then be kept up to date. */
  async follow(options: CallOptions = {}): Promise<Game> {
    return new Game(this.settings, await takeSnapshot(this, options));
  }

  protected async intendedTurn({ campaign, asFaction }: Request, options: CallOptions): Promise<number> {
    const { status } = await this.getCampaign({ campaign, asFaction }, options);
    return status?.turn ?? 0;
  }
}

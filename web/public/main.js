/** Chooses the page from the address: the door, the host's lobby, or a campaign's table. */

import { Api } from "./core/api.js";
import { bar } from "./core/bar.js";
import { fill, h } from "./core/dom.js";
import { door } from "./core/door.js";
import { Game } from "./core/game.js";
import { guardGestures } from "./core/guard.js";
import { here, keep, keyTo, link } from "./core/keyring.js";
import { explain, notify } from "./core/notices.js";
import { Table } from "./core/table.js";
import * as master from "./master/index.js";
import * as play from "./play/index.js";
import * as reports from "./reports/index.js";
import * as sealed from "./sealed/index.js";
import * as steering from "./steering/index.js";

const page = document.getElementById("page") ?? document.body;
let visit = new AbortController();
/** @type {Table | undefined} */
let table;

/** The table that is open, if any. */
export const current = () => table;

/**
 * Takes a token out of the address, and so out of the browser's history, and keeps it.
 * @param {string} token
 */
async function takeSeat(token) {
  const where = { ...here(), token: undefined };
  history.replaceState(null, "", link(where));
  const { campaign, seat } = await new Api(token).call("CampaignService/GetCaller");
  keep({ token, campaign, seat: seat?.id ?? "host" });
  history.replaceState(null, "", link({ ...where, campaign: campaign ?? where.campaign, seat: seat?.id ?? "host" }));
}

/** @param {AbortSignal} closed */
async function enter(closed) {
  const { token } = here();
  if (token) await takeSeat(token);
  const [where, key] = [here(), keyTo(here())];
  if (!key) return [door(where.seat && "This browser has no token for that seat. Open your invitation link.")];
  if (!where.campaign) return [await master.lobby(new Api(key.token))];

  const game = await Game.open(new Api(key.token, { campaign: where.campaign, asFaction: where.as }));
  if (closed.aborted) return [];
  const opened = (table = new Table(game, closed));
  [master, play, steering, sealed, reports].forEach((part) => part.mount(opened));
  game.on("lost", (error) => fill(page, door(explain(error))));
  game.follow(closed);
  game.outbox.account(game.status.turn);
  return [bar(opened), opened.element];
}

async function route() {
  visit.abort();
  [visit, table, document.title] = [new AbortController(), undefined, "Daymarch"];
  const closed = visit.signal;
  fill(page, h("p", { class: "sheet muted" }, "Loading…"));
  const content = await enter(closed).catch((error) => [door(explain(error))]);
  if (!closed.aborted) fill(page, content);
}

guardGestures();
addEventListener("hashchange", route);
addEventListener("unhandledrejection", ({ reason }) => notify(explain(reason), "error"));
route();

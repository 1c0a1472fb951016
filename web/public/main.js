/** Chooses the page from the address: signing in, the host's lobby, or a campaign. */

import { Api } from "./core/api.js";
import { credentialFor, saveCredential } from "./core/credentials.js";
import { fill, h } from "./core/dom.js";
import { Game } from "./core/game.js";
import { here, link } from "./core/links.js";
import { preventMisclicks } from "./core/misclicks.js";
import { explain, notify } from "./core/notices.js";
import * as master from "./master/index.js";
import { bar } from "./page/bar.js";
import { signInPage } from "./page/sign-in.js";
import { GameUi } from "./page/ui.js";
import * as play from "./play/index.js";
import * as reports from "./reports/index.js";
import * as sealed from "./sealed/index.js";
import * as steering from "./steering/index.js";
import * as war from "./war/index.js";

const page = document.getElementById("page") ?? document.body;
let visit = new AbortController();
/** @type {GameUi | undefined} */
let ui;

/** The page of the campaign that is open, if any. */
export const current = () => ui;

/**
 * Takes a token out of the address, and so out of the browser's history, and keeps it.
 * @param {string} token
 */
async function takeSeat(token) {
  const where = { ...here(), token: undefined };
  history.replaceState(null, "", link(where));
  const { campaign, seat } = await new Api(token).call("CampaignService/GetCaller");
  saveCredential({ token, campaign, seat: seat?.id ?? "host" });
  history.replaceState(null, "", link({ ...where, campaign: campaign ?? where.campaign, seat: seat?.id ?? "host" }));
}

/** @param {AbortSignal} closed */
async function enter(closed) {
  const { token } = here();
  if (token) await takeSeat(token);
  const [where, credential] = [here(), credentialFor(here())];
  if (!credential)
    return [signInPage(where.seat && "This browser has no token for that seat. Open your invitation link.")];
  if (!where.campaign) return [await master.lobby(new Api(credential.token))];

  const game = await Game.open(new Api(credential.token, { campaign: where.campaign, asFaction: where.as }));
  if (closed.aborted) return [];
  const opened = (ui = new GameUi(game, closed));
  [master, play, steering, sealed, reports, war].forEach((part) => part.mount(opened));
  game.on("lost", (error) => fill(page, signInPage(explain(error))));
  game.follow(closed);
  game.outbox.reportUnanswered(game.status.turn);
  return [bar(opened), opened.element];
}

async function route() {
  visit.abort();
  [visit, ui, document.title] = [new AbortController(), undefined, "Daymarch"];
  const closed = visit.signal;
  fill(page, h("p", { class: "narrow muted" }, "Loading…"));
  const content = await enter(closed).catch((error) => [signInPage(explain(error))]);
  if (!closed.aborted) fill(page, content);
}

preventMisclicks();
addEventListener("hashchange", route);
addEventListener("unhandledrejection", ({ reason }) => notify(explain(reason), "error"));
route();

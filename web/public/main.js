/** Chooses the page from the address: signing in, joining, a link from a mail, the host's lobby, or a campaign. */

import { Api, backOff, failedFor, isTransient, pause } from "./core/api.js";
import { credentialFor, keepUnclaimed, saveCredential } from "./core/credentials.js";
import { fill, h } from "./core/dom.js";
import { failure } from "./core/errors.js";
import { Game } from "./core/game.js";
import { here, link } from "./core/links.js";
import { preventMisclicks } from "./core/misclicks.js";
import { clearNotices, complain, explain, notices } from "./core/notices.js";
import { waitingPage } from "./joining/admission.js";
import { confirmPage, newLinkPage } from "./joining/codes.js";
import { joinPage } from "./joining/index.js";
import { lostLinkPage } from "./joining/lost-link.js";
import { signInPage } from "./joining/sign-in.js";
import * as letters from "./letters/index.js";
import * as master from "./master/index.js";
import { bar } from "./page/bar.js";
import { GameUi } from "./page/ui.js";
import * as play from "./play/index.js";
import * as reports from "./reports/index.js";
import * as sealed from "./sealed/index.js";
import * as steering from "./steering/index.js";
import * as war from "./war/index.js";

/** Milliseconds between a newcomer's tries of a token that does not work yet. */
const ADMISSION_POLL = 10_000;
const DECLINED = "This server no longer knows your request to join. The game master may have declined it.";

const page = document.getElementById("page") ?? document.body;
let visit = new AbortController();
/** @type {GameUi | undefined} */
let ui;

/** The page of the campaign that is open, if any. */
export const current = () => ui;

/** @param {Node[]} content */
function show(content) {
  fill(page, content);
  (ui?.element.isConnected ? ui.side : page).after(notices);
}

/** @param {string} text */
const showWait = (text) =>
  show([h("main", { class: "narrow muted" }, h("h1", {}, "Daymarch"), h("p", { role: "status" }, text))]);

/**
 * Does some work, and again for as long as the server is away.
 * @template Result
 * @param {() => Promise<Result>} work
 * @param {AbortSignal} closed
 */
async function persist(work, closed) {
  for (let failures = 0; ; failures++) {
    try {
      return await work();
    } catch (error) {
      if (!isTransient(error) || closed.aborted) throw error;
      showWait(`${error.message} This page keeps trying.`);
      await pause(backOff(failures), closed);
    }
  }
}

/**
 * Who has a token. One that waits to be admitted is kept meanwhile, and the page says what it waits for.
 * @param {string} token
 * @param {AbortSignal} closed
 */
async function admitted(token, closed) {
  for (;;) {
    try {
      return await persist(() => new Api(token).call("CampaignService/GetCaller"), closed);
    } catch (error) {
      if (closed.aborted) throw error;
      if (failedFor(error, "BAD_TOKEN") && credentialFor(here())?.isUnclaimed) throw failure("DECLINED", DECLINED);
      if (!failedFor(error, "WRONG_STATE")) throw error;
      const { campaign, seat } = keepUnclaimed(token, here().campaign);
      history.replaceState(null, "", link({ campaign, seat }));
      const waiting = waitingPage(explain(error), token, campaign);
      if (page.textContent !== waiting.textContent) show([waiting]);
      await pause(ADMISSION_POLL, closed);
      closed.throwIfAborted();
    }
  }
}

/**
 * Takes a token out of the address, and so out of the browser's history, and keeps it.
 * @param {string} token
 * @param {AbortSignal} closed
 */
async function takeSeat(token, closed) {
  const where = { ...here(), token: undefined };
  history.replaceState(null, "", link(where));
  const { campaign, seat } = await admitted(token, closed);
  saveCredential({ token, campaign, seat: seat?.id ?? "host" });
  if (closed.aborted) return;
  history.replaceState(null, "", link({ ...where, campaign: campaign ?? where.campaign, seat: seat?.id ?? "host" }));
}

/** The page for a code from a mail, if the address has one. It is taken out of the address, as a token is. */
function takeCode() {
  const { campaign = "", confirm, link: code } = here();
  const content = confirm ? confirmPage(campaign, confirm) : code && newLinkPage(campaign, code);
  if (content) history.replaceState(null, "", link({ campaign }));
  return content;
}

/** @param {AbortSignal} closed */
async function enter(closed) {
  const ofCode = takeCode();
  if (ofCode) return [ofCode];
  const { join, lost, campaign } = here();
  if (lost !== undefined) return [lostLinkPage(campaign)];
  if (join) return [await persist(() => joinPage(join), closed)];
  const saved = credentialFor(here());
  const token = here().token ?? (saved?.isUnclaimed && saved.token);
  if (token) await takeSeat(token, closed);
  if (closed.aborted) return [];
  const [where, credential] = [here(), credentialFor(here())];
  if (!credential)
    return [signInPage(where.seat && "This browser has no token for that seat. Open your invitation link.")];
  if (!where.campaign) return [await persist(() => master.lobby(new Api(credential.token)), closed)];

  const api = new Api(credential.token, { campaign: where.campaign, asFaction: where.as });
  const game = await persist(() => Game.open(api), closed);
  if (closed.aborted) return [];
  const opened = (ui = new GameUi(game, closed));
  opened.mount([master.campaignTab(letters.rulings), play, steering, sealed, reports, letters, war, master.extras]);
  game.on("lost", (error) => show([signInPage(explain(error))]));
  game.follow(closed);
  game.outbox.reportUnanswered(game.status.turn);
  return [bar(opened), opened.element];
}

async function route() {
  visit.abort();
  [visit, ui, document.title] = [new AbortController(), undefined, "Daymarch"];
  const closed = visit.signal;
  clearNotices();
  showWait("Loading…");
  const content = await enter(closed).catch((error) => [signInPage(explain(error))]);
  if (!closed.aborted) show(content);
}

// The newest features that the page uses. Without them it keeps the text of index.html, which names the browsers.
if ("any" in AbortSignal && "groupBy" in Map) {
  preventMisclicks();
  addEventListener("hashchange", route);
  addEventListener("unhandledrejection", ({ reason }) => complain(reason));
  route();
}

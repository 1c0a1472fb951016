/** The Reports tab: messages, the open turn's news, and the report of any turn that has ended. A game master's has all. */

/** @import * as T from "#api" */
/** @import { GameUi } from "../page/ui.js" */

import { fill, h } from "../core/dom.js";
import { download } from "../core/download.js";
import { attempt, explain, notify } from "../core/notices.js";
import { letterCard } from "../page/cards.js";
import { chronicle } from "./chronicle.js";
import { messageCards, messages, news } from "./news.js";
import { Replay } from "./replay.js";

/**
 * Has the browser save a turn's report as a page.
 * @param {GameUi} ui
 * @param {number} turn
 */
async function save({ game }, turn) {
  const { lines } = await game.api.call("ReportingService/RenderReport", { turn, format: "REPORT_FORMAT_HTML" });
  const page = new Blob([lines.join("\n"), "\n"], { type: "text/html" });
  download(`${game.status.name}-${game.faction || "all"}-turn-${turn}.html`, page);
}

/** @param {GameUi} ui */
export function mount(ui) {
  const { game, map } = ui;
  const picker = h("select", { onchange: () => open() });
  const [body, feed] = [h("div"), news(ui)];
  /** @type {Replay | undefined} */
  let replay;
  /** Whether the report that is picked has yet to be fetched. They can be large, so that waits for the tab. */
  let isDue = true;
  let [latest, requests] = [game.turn - 1, 0];
  const opening = game.status.firstTurn - 1;
  /** @type {(() => void) | undefined} Takes away the notice of the last report. */
  let withdraw;

  /** @type {(turn: number) => Promise<T.Report>} */
  const fetchReport = (turn) => game.api.call("ReportingService/GetReport", { turn });

  /** @param {number} picked */
  function listTurns(picked) {
    const turns = Array.from({ length: latest - opening + 1 }, (_, index) => latest - index);
    const options = turns.map((value) => h("option", { value }, value > opening ? `Turn ${value}` : "The start"));
    fill(picker, options).value = String(picked);
    keep();
  }

  /** Whoever reads the latest report finds the latest after a reload, and whoever reads an older one finds that. */
  function keep() {
    ui.remember("report", Number(picker.value) < latest ? Number(picker.value) : null);
  }

  async function open() {
    const [turn, request, wasOnMap] = [Number(picker.value), ++requests, replay?.isOnMap];
    if (wasOnMap) replay?.leave();
    [replay, isDue] = [undefined, false];
    keep();
    fill(body, h("p", { class: "muted" }, "Loading…"));
    const reports = await Promise.all([fetchReport(turn), turn > opening ? fetchReport(turn - 1) : undefined]).catch(
      explain,
    );
    if (request !== requests) return;
    if (typeof reports === "string") {
      isDue = true;
      return void fill(body, h("p", { class: "bad" }, reports), h("button", { onclick: open }, "Try again"));
    }
    const [report, before] = reports;
    replay = new Replay(ui, report, before);
    fill(
      body,
      report.revised && h("p", { class: "bad" }, "Revised: the game master has had this turn played again."),
      // The latest report's messages are at the top of the tab.
      turn < latest && messageCards(game, report.messages ?? []),
      replay.element,
      report.letters && h("h3", {}, report.hasMoreLetters ? "The last letters received" : "Letters received"),
      report.letters?.map((letter) => letterCard(game, letter)),
    );
  }

  const openIfDue = () => isDue && ui.tab === "reports" && game.online && open();

  game.on("turn", async () => {
    const [turn, isNew] = [game.turn - 1, game.turn - 1 > latest];
    // Somebody who is watching an earlier turn is left to finish.
    const stays = isNew && replay?.isOnMap;
    latest = turn;
    listTurns(stays ? Number(picker.value) : turn);
    isDue = !stays;
    if (isNew) {
      withdraw?.();
      withdraw = notify(`The report of turn ${turn} is out: see Reports.`);
    }
    openIfDue();
    const report = await attempt(fetchReport(turn));
    if (!report || turn !== latest) return;
    feed.startAfter(Number(report.feedNumber ?? 0));
    if (!isNew && report.revised) notify(`The report of turn ${turn} has been revised: see Reports.`);
  });
  game.on("status", openIfDue);
  game.on("places", () => replay?.showScene());
  ui.on("tab", (tab) => (tab === "reports" ? openIfDue() : (replay?.leave(), map.setLayer("why", undefined))));
  map.on("cancel", () => replay?.leave());
  ui.closed.addEventListener("abort", () => replay?.leave());

  listTurns(Math.max(opening, Math.min(ui.recall("report", latest), latest)));
  const saveButton = h("button", { onclick: () => attempt(save(ui, Number(picker.value))) }, "Save as a page");
  const choice = h("div", { class: "row spread" }, h("label", {}, "Report of", picker), saveButton);
  fill(
    ui.addTab("reports", "Reports"),
    messages(ui),
    feed.element,
    h("h2", {}, "Past turns"),
    choice,
    body,
    chronicle(ui),
  );
  openIfDue();
}

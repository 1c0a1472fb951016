/** One turn's report, stepped through on the map. */

/** @import * as T from "#api" */
/** @import { Scene } from "../core/game.js" */
/** @import { GameUi } from "../page/ui.js" */

import { fill, h } from "../core/dom.js";
import { notify } from "../core/notices.js";
import { aftermath } from "./aftermath.js";
import { digest } from "./digest.js";
import { headlines } from "./headlines.js";
import { sceneAfter, sceneOf, wayOf, withChart } from "./scenes.js";
import { scouts } from "./scouts.js";
import { liveSteps, sealedSteps } from "./steps.js";
import { Why } from "./why.js";

/** Milliseconds that a step is shown for while playing. */
const STEP_TIME = 900;

export class Replay {
  /** @type {number | undefined} The step that is on the map; none while the map shows the present. */
  #at;
  /** @type {number | undefined} */
  #timer;
  /** @type {Scene | undefined} That of the step. */
  #scene;
  #ui;
  #report;
  #steps;
  #start;
  #end;
  #why;
  #title = h("h3", { "aria-live": "polite" });
  #events = h("ul", { class: "list", "aria-label": "Events" });
  #previous = h("button", { onclick: () => this.#stepTo((this.#at ?? 1) - 1) }, "Previous");
  #next = h("button", { onclick: () => this.#stepTo((this.#at ?? -1) + 1) }, "Next");
  #play = h("button", { class: "primary", onclick: () => this.#toggle() });
  #slider = h("input", { type: "range", min: 0, "aria-label": "Step" });
  #caption = h("span");
  #banner = h(
    "div",
    { class: "replaying row" },
    this.#caption,
    h("button", { class: "primary", onclick: () => this.leave() }, "Back to the present"),
  );

  /**
   * @param {GameUi} ui
   * @param {T.Report} report
   * @param {T.Report | undefined} before The start of the campaign has none.
   */
  constructor(ui, report, before) {
    const { game } = ui;
    const events = (report.events ?? []).filter(({ routine }) => !routine);
    this.#ui = ui;
    this.#report = report;
    this.#why = new Why(ui, report.clauses);
    this.#start = sceneOf(before ?? report);
    this.#end = sceneOf(report);
    const steps = game.isSealed ? sealedSteps(events, game) : liveSteps(events);
    this.#steps = before
      ? [{ title: "Start of the turn", entries: [] }, ...steps, { title: "End of the turn", entries: [] }]
      : [{ title: "Start of the campaign", entries: [] }];
    this.#slider.max = String(this.#steps.length - 1);
    this.#slider.addEventListener("input", () => this.#stepTo(this.#slider.valueAsNumber));

    const orders = [...Map.groupBy(report.orders ?? [], ({ faction = "" }) => faction)].flatMap(([faction, own]) => {
      const label = game.faction ? "Orders" : `Orders of ${game.factionName(faction)}`;
      const verdicts = own.map((verdict) => this.#why.verdict(verdict));
      return [
        h("h3", {}, game.faction ? "Your orders" : label),
        h("ul", { class: "list", "aria-label": label }, verdicts),
      ];
    });
    this.element = h(
      "div",
      {},
      headlines(report.events ?? [], this.#why),
      scouts(ui, report),
      h("div", { class: "row stepper", "data-repeats": true }, this.#previous, this.#play, this.#next, this.#slider),
      this.#title,
      this.#events,
      orders,
      aftermath(ui, report),
    );
    this.#draw();
  }

  get isOnMap() {
    return this.#at !== undefined;
  }

  /** Puts the step on the map, with as much of a known map as has been loaded. */
  showScene() {
    const { game, map } = this.#ui;
    if (this.isOnMap && this.#scene) map.show(this.#report.partialMap ? withChart(this.#scene, game) : this.#scene);
  }

  /** Gives the map back to the present. */
  leave() {
    const { map } = this.#ui;
    this.#pause();
    map.setLayer("why", undefined);
    if (!this.isOnMap) return;
    if (this.#banner.contains(document.activeElement)) map.element.focus();
    this.#at = this.#ui.mode = undefined;
    this.#banner.remove();
    map.setLayer("report", undefined);
    map.show(undefined);
    this.#draw();
  }

  #pause() {
    clearInterval(this.#timer);
    this.#timer = undefined;
    this.#play.textContent = "Play";
  }

  #toggle() {
    if (this.#timer) return this.#pause();
    this.#ui.showMap();
    const last = this.#steps.length - 1;
    this.#timer = setInterval(() => this.#show((this.#at ?? 0) + 1), STEP_TIME);
    this.#show(this.#at === undefined || this.#at === last ? 0 : this.#at + 1);
  }

  /** @param {number} step */
  #stepTo(step) {
    this.#pause();
    this.#ui.showMap();
    this.#show(step);
  }

  /** @param {number} step */
  #show(step) {
    const [ui, { map }, last] = [this.#ui, this.#ui, this.#steps.length - 1];
    if (!this.isOnMap) {
      if (ui.mode) return (this.#pause(), notify("The map is in use. Press Escape on it, and try again."));
      ui.select({});
      ui.mode = "report";
      map.element.append(this.#banner);
    }
    const at = (this.#at = Math.max(0, Math.min(step, last)));
    if (at === last) this.#pause();
    const soFar = this.#steps.slice(0, at + 1).flatMap(({ entries }) => entries);
    this.#scene = at === last ? this.#end : sceneAfter(this.#start, this.#end, soFar, (place) => map.neighbours(place));
    this.showScene();

    // Marches that are made together leave their tracks. Live ones would bury each other.
    const { entries } = this.#steps[at];
    const marked = ui.game.isSealed || at === last ? soFar : entries;
    const arrows = [...new Map(marked.map((entry) => [entry.event, wayOf(entry)]))]
      .filter(([, places]) => places.length > 1)
      .map(([{ faction = "" }, places]) => ({ places, colour: map.colourOf(faction).colour }));
    const battles = marked.flatMap(({ event }) => event.battle?.at ?? []);
    map.setLayer("report", { arrows, battles, units: new Set(entries.flatMap(({ event }) => event.unit ?? [])) });
    map.setLayer("why", undefined);
    const focus = entries.flatMap((entry) => wayOf(entry).at(-1) ?? entry.event.places?.[0] ?? [])[0];
    if (focus) map.reveal(focus);
    this.#draw();
  }

  #draw() {
    const [at, { turn = 0, events = [] }] = [this.#at, this.#report];
    const step = at === undefined ? undefined : this.#steps[at];
    const entries = step?.entries ?? events.map((event) => ({ event, reached: undefined }));
    const told = digest(entries.map(({ event }) => event));
    const items = entries.flatMap(({ event, reached }) => {
      const [entry, place] = [told.get(event), reached === undefined ? undefined : event.places?.[reached]];
      return entry ? this.#why.event(entry, events, place && `Now at ${this.#ui.game.placeName(place)}.`) : [];
    });
    fill(this.#events, items);
    this.#title.textContent = step?.title ?? (items.length > 0 ? "The whole turn" : "Nothing was seen to happen");
    this.#caption.textContent = `Turn ${turn}: ${step?.title}`;
    this.#play.textContent = this.#timer ? "Pause" : "Play";
    this.#slider.valueAsNumber = at ?? 0;
    this.#slider.setAttribute("aria-valuetext", step?.title ?? "The present");
    // Not `disabled`, which would drop the keyboard's focus at either end.
    this.#previous.setAttribute("aria-disabled", String(at === 0));
    this.#next.setAttribute("aria-disabled", String(at === this.#steps.length - 1));
  }
}

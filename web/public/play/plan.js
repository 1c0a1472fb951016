/** The order that is being put together: what the selected unit or the faction can do, and what is chosen. */

/** @import * as T from "#api" */
/** @import { GameUi } from "../page/ui.js" */
/** @import { Action } from "./actions.js" */
/** @import { Preview } from "./intent.js" */

import { coalesce } from "../core/coalesce.js";
import { Emitter } from "../core/emitter.js";
import { explain, oneAtATime } from "../core/notices.js";
import { pendingOf } from "../page/pending.js";
import { isFinished } from "../page/waiting.js";
import { exampleAmount, forPassenger, isAimed, isMarch, isOfUse, joined, keyOf, particulars } from "./actions.js";
import { previewAt } from "./preview.js";

/**
 * @typedef {object} Events
 * @property {void} options What is selected, on offer or chosen has changed.
 * @property {void} amounts Another amount has been typed.
 * @property {void} preview
 */

/** @extends {Emitter<Events>} */
export class Plan extends Emitter {
  /** @type {Action[]} */
  actions = [];
  /** @type {Map<string, T.Received<"Waypoint">>} At the chosen pace. */
  reach = new Map();
  /** @type {T.Received<"GetStepsResponse"> | undefined} */
  steps;
  /** @type {T.Received<"Budget"> | undefined} The faction's, as it was when no unit was last selected. */
  budget;
  /** @type {T.Received<"GetManifestResponse"> | undefined} That of a selected carrier. */
  manifest;
  /** Why the options could not be loaded. */
  trouble = "";
  /** The kind of order that has been chosen. With none, a click moves or attacks. */
  kind = "";
  /** @type {Map<string, string>} What has been typed for the chosen action, by the words of its limits. */
  typed = new Map();
  /** What has been entered as its target. */
  target = "";
  /** @type {{place: string, touch: boolean} | undefined} The place that is being considered. */
  pointer;
  /** @type {Preview | undefined} */
  preview;
  /** Resolves when the options are those of what is selected. */
  loaded = Promise.resolve();
  /** Does the work of a button, unless another's is under way. */
  oneAtATime = oneAtATime();

  #key = "";
  /** Counts selections and choices, so that an answer about an earlier one is dropped. */
  #epoch = 0;
  #load = coalesce(() => this.#fetchOptions());
  #previewAt = coalesce(() => this.#fetchPreview());

  /** @param {GameUi} ui */
  constructor(ui) {
    super();
    this.ui = ui;
    this.game = ui.game;
    this.pending = pendingOf(ui.game);
  }

  get unit() {
    return this.pending.unit(this.ui.selected.unit);
  }

  /** The selected unit, if the caller may ask where it can go and no other part has the map. */
  get mover() {
    const { unit, game, ui } = this;
    if (!unit || unit.aboard || ui.mode || isFinished(game)) return undefined;
    return !game.faction || unit.faction === game.faction ? unit : undefined;
  }

  get chosen() {
    return this.actions.find((action) => keyOf(action) === this.#key);
  }

  /** @returns {string} */
  get pace() {
    return (this.chosen && particulars(this.chosen).pace) ?? "";
  }

  /** The chosen action, if it needs a place and is no march. */
  get aimed() {
    const { chosen } = this;
    return chosen && isAimed(chosen) && !isMarch(chosen) ? chosen : undefined;
  }

  /** The attack that a click on an enemy gives while nothing else is chosen. */
  get attack() {
    return this.kind ? undefined : this.actions.find((action) => action.example.attack);
  }

  /** The places near the selected unit that lie in a zone of control which binds it. */
  get zones() {
    return this.steps?.zones ?? [];
  }

  get zoneClause() {
    return this.game.clause(this.steps?.zoneRule);
  }

  /** The steps that a zone denies to the selected unit. */
  get barredSteps() {
    return this.steps?.steps?.filter((step) => step.reason === "ZONE_OF_CONTROL") ?? [];
  }

  /** What is in the treasury, what can be spent on building, and why those two may differ. */
  get money() {
    const { game, budget, pending } = this;
    const saved = game.factions.get(game.faction)?.values?.[game.rules.building?.treasury ?? ""] ?? 0;
    const funds = budget ? Number(budget.funds ?? 0) : saved;
    const isSpent = pending.file && (funds < saved || pending.orders.some((order) => order.startsWith("build ")));
    return { saved, funds, why: isSpent ? "after your draft" : "with this turn's income" };
  }

  /** @returns {[string, number][]} */
  get amounts() {
    const { chosen, typed } = this;
    /** @type {[string, number][] | undefined} */
    const all = chosen?.limits?.map(({ word }) => [word, Number(typed.get(word) ?? exampleAmount(chosen, word))]);
    return all?.filter(([, amount]) => amount !== 0) ?? [];
  }

  /** The places of the chosen action. Those of a build suit all the troops that have been entered. */
  get targets() {
    const { chosen, amounts } = this;
    const sites = amounts.map(([word]) => chosen?.sites?.get(word));
    return chosen?.places?.filter((place) => sites.every((suited) => suited?.includes(place) ?? true)) ?? [];
  }

  /**
   * The action, other than a march, that a click on a place stands for.
   * @param {string} place
   */
  actionAt(place) {
    return this.aimed ?? (this.attack?.places?.includes(place) ? this.attack : undefined);
  }

  /** Starts afresh with what is selected. */
  reset() {
    [this.actions, this.reach, this.trouble] = [[], new Map(), ""];
    this.steps = this.manifest = undefined;
    this.choose();
  }

  /**
   * @param {string} [kind]
   * @param {T.Action} [action]
   */
  choose(kind = "", action = undefined) {
    [this.kind, this.#key, this.typed, this.target] = [kind, action ? keyOf(action) : "", new Map(), ""];
    [this.pointer, this.preview] = [undefined, undefined];
    this.#epoch++;
    this.refresh();
  }

  refresh() {
    this.loaded = this.#load();
    this.emit("options", undefined);
  }

  /**
   * @param {string | undefined} place
   * @param {boolean} [touch]
   */
  point(place, touch = false) {
    if (place === this.pointer?.place && !touch) return;
    [this.pointer, this.preview] = [place ? { place, touch } : undefined, undefined];
    this.emit("preview", undefined);
    this.#previewAt();
  }

  /** What the selected unit, or with none the faction, could add to the draft. */
  #listActions() {
    const { game, unit, pending, ui } = this;
    if (!game.isPlayer || isFinished(game) || (unit && (ui.mode || unit.faction !== game.faction))) return undefined;
    return game.api.call("MovementService/ListActions", { unit: unit?.id, file: pending.file });
  }

  async #fetchOptions() {
    const [{ game, mover, pace }, epoch] = [this, this.#epoch];
    // The server has no ways for a unit that only the draft makes.
    const [{ api }, real] = [game, game.units.get(mover?.id ?? "")];
    const unit = real?.id;
    const isCarrier = game.rules.troops.some(({ word, carries }) => carries && real?.troops[word]);
    const answers = await Promise.all([
      this.#listActions(),
      real && api.call("MovementService/GetReach", { unit, pace }),
      real && api.call("MovementService/GetSteps", { unit }),
      isCarrier ? api.call("TransportService/GetManifest", { carrier: unit }).catch(() => undefined) : undefined,
    ]).catch(explain);
    if (epoch !== this.#epoch) return;

    const [{ actions = [], lifts = [], budget = this.budget } = {}, { places = [] } = {}, steps, manifest] =
      typeof answers === "string" ? [] : answers;
    [this.budget, this.steps, this.manifest] = [budget, steps, manifest];
    this.trouble = typeof answers === "string" ? answers : "";
    const listed = [...actions, ...lifts.map(forPassenger)];
    this.reach = this.#reachOf(places, listed);
    this.actions = joined(listed.filter((action) => isOfUse(game, action, this.reach)));
    const isOnOffer = !game.blockedReason && this.actions.some((action) => action.kind === this.kind);
    if (!isOnOffer) [this.kind, this.#key] = ["", ""];
    this.emit("options", undefined);
    this.#previewAt();
  }

  /**
   * A draft may lengthen a reach or cut it. The listed move knows of that, but has no costs.
   * @param {T.Received<"Waypoint">[]} waypoints
   * @param {Action[]} actions
   */
  #reachOf(waypoints, actions) {
    const known = new Map(waypoints.map((stop) => [stop.place, stop]));
    if (!this.pending.file || !this.mover) return known;
    const { places = [] } = actions.find(({ example: { move } }) => move && (move.pace ?? "") === this.pace) ?? {};
    return new Map(places.map((place) => [place, known.get(place) ?? { place }]));
  }

  async #fetchPreview() {
    await this.loaded;
    const { pointer } = this;
    const preview = pointer && (await previewAt(this, pointer.place));
    if (pointer !== this.pointer) return;
    this.preview = preview;
    this.emit("preview", undefined);
  }
}

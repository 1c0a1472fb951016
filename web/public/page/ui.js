/** The page on which a campaign is played: the map, the side panel's tabs, and what is selected. */

/** @import * as T from "#api" */
/** @import { Game } from "../core/game.js" */

import { h } from "../core/dom.js";
import { Emitter } from "../core/emitter.js";
import { readStored, writeStored } from "../core/storage.js";
import { MapView } from "../map/view.js";

/**
 * @typedef {object} Events
 * @property {void} select The selected unit or place has changed.
 * @property {string} tab The tab with this id is now shown.
 */

/** @extends {Emitter<Events>} */
export class GameUi extends Emitter {
  /** @type {{unit?: string, place?: string}} */
  selected = {};
  /** The id of the tab that is shown. */
  tab = "";
  /** Buttons and figures that belong in the bar at the top, whatever tab is shown. */
  tools = h("div", { class: "tools row" });
  /** Buttons that other parts add to the selected unit's panel. */
  unitTools = h("div", { class: "row" });
  /**
   * Whoever takes the map's clicks, hovers and keys for a while, such as a report that is being
   * stepped through. While there is one, nothing is selected or ordered from the map.
   * @type {string | undefined}
   */
  mode;

  #tablist = h("div", { role: "tablist", "data-repeats": true, onkeydown: (event) => this.#step(event) });
  #panels = h("div", { class: "panels" });
  /** @type {HTMLElement} On a phone that is held upright, it gives the panel the map's room too. */
  #enlarger = h("button", {
    class: "plain enlarger",
    "aria-label": "Enlarge the panel",
    "aria-pressed": "false",
    "data-repeats": true,
    onclick: () => this.#enlarge(this.#enlarger.ariaPressed !== "true"),
  });

  /** The side panel. What must be seen whatever tab is shown goes at its top. */
  side = h("div", { class: "side" }, h("div", { class: "tabs" }, this.#tablist, this.#enlarger), this.#panels);

  /**
   * @param {Game} game
   * @param {AbortSignal} closed For timers, and listeners on the window.
   */
  constructor(game, closed) {
    super();
    this.game = game;
    this.closed = closed;
    this.map = new MapView(game, closed);
    this.element = h("main", { class: "game-ui" }, this.map.element, h("aside", {}, this.side));
    /**
     * Gives one line of order text, and gives its verdict. In a live game it is played at once; a
     * sealed game replaces this with a function that adds the line to the draft.
     * @type {(line: string) => Promise<T.Verdict | undefined>}
     */
    this.giveOrder = async (line) => {
      const file = { name: "map", text: line };
      return (await game.change("TurnService/SubmitOrders", { turn: game.turn, file })).orders?.[0];
    };
  }

  /** @param {{unit?: string, place?: string}} selected */
  select(selected) {
    this.selected = selected;
    if (selected.unit || selected.place) this.showMap();
    this.emit("select", undefined);
  }

  /** Gives the map its room back, if the panel has taken it. The control that is in use stays in view. */
  showMap() {
    if (this.#enlarger.ariaPressed !== "true") return;
    this.#enlarge(false);
    this.#panels.querySelector(":focus")?.scrollIntoView({ block: "nearest" });
  }

  /**
   * Keeps a value through reloads, for this seat in this tab of the browser.
   * @param {string} name
   * @param {unknown} value
   */
  remember(name, value) {
    writeStored(`daymarch.${name}/${this.game.owner}`, value, sessionStorage);
  }

  /**
   * @template Value
   * @param {string} name
   * @param {Value} blank
   */
  recall(name, blank) {
    return readStored(`daymarch.${name}/${this.game.owner}`, blank, sessionStorage);
  }

  /**
   * Lets each part add its tabs and tools, and goes back to the tab that was shown before a reload.
   * @param {{mount: (ui: GameUi) => void}[]} parts
   */
  mount(parts) {
    const tab = this.recall("tab", "");
    parts.forEach((part) => part.mount(this));
    if ([...this.#panels.children].some(({ id }) => id === `panel-${tab}`)) this.show(tab);
  }

  /**
   * Adds a tab, and gives its panel. The first is shown.
   * @param {string} id
   * @param {string} title
   * @param {HTMLElement} [badge] Follows the title.
   */
  addTab(id, title, badge) {
    const attributes = { role: "tab", id: `tab-${id}`, "aria-controls": `panel-${id}`, onclick: () => this.show(id) };
    const panel = h("section", { role: "tabpanel", id: `panel-${id}`, tabindex: 0, "aria-labelledby": `tab-${id}` });
    this.#tablist.append(h("button", attributes, title, badge));
    this.#panels.append(panel);
    this.#mark(this.tab || id);
    return panel;
  }

  /** @param {string} id */
  show(id) {
    if (id === this.tab) return;
    this.#mark(id);
    this.remember("tab", id);
    this.emit("tab", id);
  }

  /** @param {boolean} isLarge */
  #enlarge(isLarge) {
    this.#enlarger.ariaPressed = String(isLarge);
  }

  /** @param {string} id */
  #mark(id) {
    this.tab = id;
    for (const tab of this.#tablist.children) {
      tab.setAttribute("aria-selected", String(tab.id === `tab-${id}`));
      tab.setAttribute("tabindex", tab.id === `tab-${id}` ? "0" : "-1");
    }
    for (const panel of this.#panels.children) panel.toggleAttribute("hidden", panel.id !== `panel-${id}`);
  }

  /** @param {KeyboardEvent} event */
  #step(event) {
    const tabs = [...this.#tablist.querySelectorAll("button")];
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const next = by && tabs.at((tabs.findIndex((tab) => tab.id === `tab-${this.tab}`) + by) % tabs.length);
    if (!next) return;
    event.preventDefault();
    next.click();
    next.focus();
  }
}

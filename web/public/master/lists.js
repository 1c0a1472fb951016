/** Lists of what the server has answered: defects, orders, battles. */

/** @import * as T from "#api" */
/** @import { Child } from "../core/dom.js" */
/** @import { Game } from "../core/game.js" */
/** @import { GameUi } from "../page/ui.js" */

import { h } from "../core/dom.js";
import { plain, troops } from "../core/words.js";

const PAGE = 50;

/**
 * A list that grows by the page, since a turn can have many thousands of orders. Nothing if it is empty.
 * @template Item
 * @param {Item[] | undefined} items
 * @param {(item: Item) => Child | Child[]} draw
 */
export function paged(items = [], draw) {
  if (items.length === 0) return undefined;
  const list = h("ul", { class: "list" });
  const grow = () => {
    const from = list.children.length;
    list.append(...items.slice(from, from + PAGE).map((item) => h("li", {}, draw(item))));
    more.textContent = `Show more (${items.length - list.children.length} left)`;
    if (list.children.length === items.length) more.remove();
  };
  const more = h("button", { type: "button", "data-repeats": true, onclick: grow });
  const element = h("div", {}, list, more);
  grow();
  return element;
}

/**
 * Nothing if there is no list.
 * @param {string} title
 * @param {HTMLElement | undefined} list
 */
export const titled = (title, list) => list && h("div", {}, h("h3", {}, title), list);

/**
 * @param {HTMLTextAreaElement} source
 * @param {number} line
 */
function selectLine(source, line) {
  const lines = source.value.split("\n");
  const start = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
  source.focus();
  source.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
}

/**
 * @param {T.Received<"Defect">[] | undefined} found
 * @param {HTMLTextAreaElement} [source] If the text is on the page, a defect leads to its line.
 */
export function defects(found, source) {
  return paged(found, ({ file, line, message }) => {
    if (source && line) {
      return [h("button", { type: "button", onclick: () => selectLine(source, line) }, `Line ${line}`), " ", message];
    }
    const where = [!source && file, line && `line ${line}`].filter(Boolean).join(", ");
    return [where && h("strong", {}, `${where}: `), message];
  });
}

/**
 * @param {Game} game
 * @param {T.Verdict[] | undefined} orders
 */
export function verdicts(game, orders) {
  return paged(orders, ({ faction, seat = faction, text, outcome, message, warnings = [] }) => {
    const isShort = /REFUSED|PARTIAL/.test(outcome);
    return [
      faction && h("span", { class: "muted" }, `${game.factionName(faction)}${seat === faction ? "" : ` (${seat})`}: `),
      h("code", {}, text),
      " ",
      h("span", { class: isShort ? "chip bad" : "chip" }, plain(outcome, "OUTCOME")),
      (isShort || outcome === "OUTCOME_ACCEPTED") && h("div", { class: "muted" }, message),
      ...warnings.map((warning) => h("div", { class: "bad" }, warning)),
    ];
  });
}

/** @param {T.Received<"PassedOver">[] | undefined} lines */
export const passedOver = (lines) =>
  paged(lines, ({ line, text, why }) => [`Line ${line}: `, h("code", {}, text), h("div", { class: "muted" }, why)]);

/**
 * Each with a button that brings its place into view.
 * @param {GameUi} ui
 * @param {T.Battle[] | undefined} fought
 */
export function battles({ game, map }, fought) {
  /** @param {T.Fighter} fighter */
  const fate = ({ unit, faction, troops: had, lost }) =>
    h("div", { class: "muted" }, `${game.factionName(faction)} ${unit} had ${troops(had)}, and lost ${troops(lost)}`);
  return paged(fought, ({ at, winner, attackers = [], defenders = [] }) => [
    h("button", { type: "button", title: "Show on the map", onclick: () => map.centre(at) }, game.placeName(at)),
    `: ${winner ? `won by ${game.factionName(winner)}` : "a draw"}`,
    ...[...attackers, ...defenders].map(fate),
  ]);
}

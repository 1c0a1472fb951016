/** Pointing out on the map what a report speaks of. */

/** @import { Child } from "../core/dom.js" */
/** @import { GameUi } from "../page/ui.js" */

import { h } from "../core/dom.js";

const MARK = "#e6b450";

/**
 * Outlines some places, and scrolls to the last.
 * @param {GameUi} ui
 * @param {string[]} places
 */
export function mark({ map }, places) {
  map.setLayer("why", { outlines: new Map(places.map((place) => [place, MARK])) });
  if (places.length > 0) map.reveal(places[places.length - 1]);
}

/**
 * An entry of a list that shows its place when it is pressed.
 * @param {GameUi} ui
 * @param {string} place
 * @param {Child[]} words
 */
export function markedEntry(ui, place, words) {
  const onclick = () => (ui.showMap(), mark(ui, [place]));
  return h("li", {}, h("button", { class: "plain marked", "data-repeats": true, onclick }, words));
}

/** A length of time, as a figure and a unit. */

import { h } from "../core/dom.js";
import { field, menu } from "./forms.js";

/** In seconds, the longest first. */
const UNITS = { days: 86_400, hours: 3600, minutes: 60, seconds: 1 };

/** The longest unit that counts it exactly. Up to a day, people count in hours. @param {number} seconds */
const unitFor = (seconds) =>
  Object.values(UNITS).find((size) => seconds % size === 0 && (size < UNITS.days || seconds > size)) ?? 1;

/**
 * Reads and shows the API's durations, such as `3600s`. An empty box is none.
 * @param {string} label
 * @param {number} min
 */
export function lengthBox(label, min) {
  const amount = h("input", { type: "number", min, step: "any", max: 1e6 });
  const unit = menu(Object.entries(UNITS).map(([name, seconds]) => [String(seconds), name]));
  unit.ariaLabel = "Counted in";
  /** @param {string} [length] */
  const show = (length) => {
    const seconds = parseFloat(length ?? "0");
    [amount.value, unit.value] = [length ? String(seconds / unitFor(seconds)) : "", String(unitFor(seconds))];
  };
  show();
  const read = () => (amount.value === "" ? undefined : `${Math.round(amount.valueAsNumber * Number(unit.value))}s`);
  return { element: h("div", { class: "length" }, field(label, amount), unit), amount, read, show };
}

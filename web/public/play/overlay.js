/** What is drawn on the map for an order: reach, targets, zones, the route, and the message box. */

/** @import { Layer } from "../map/marks.js" */
/** @import { Plan } from "./plan.js" */

import { fill, h } from "../core/dom.js";
import { points, unitName } from "../core/words.js";
import { title } from "./actions.js";

const REACH = "#ffffff59";
const TARGET = "#ffd75e73";
const GOLD = "#ffd75e";
const DANGER = "#e8431f";

/**
 * @param {string[]} places
 * @param {string} colour
 */
const coloured = (places, colour) => new Map(places.map((place) => [place, colour]));

/**
 * @param {Plan} plan
 * @returns {Layer}
 */
function options(plan) {
  const { unit, aimed, attack, reach, targets, ui } = plan;
  const units = new Set(unit && [unit.id]);
  if (aimed) return { units, tints: coloured(targets, TARGET), outlines: coloured(targets, GOLD) };
  const hostile = [...(attack?.places ?? []), ...plan.barredSteps.map((step) => step.place)];
  return {
    units,
    tints: coloured([...reach.keys()], REACH),
    labels: new Map([...reach].map(([place, { cost }]) => [place, cost === undefined ? "" : points(cost)])),
    hatches: coloured(plan.zones, DANGER),
    outlines: !unit && ui.selected.place ? coloured([ui.selected.place], GOLD) : coloured(hostile, DANGER),
  };
}

/**
 * The way is solid as far as the unit gets this turn.
 * @param {Plan} plan
 * @returns {Layer}
 */
function way({ preview }) {
  const { route = [], endsAt = "", fighter } = preview ?? {};
  const [end, colour] = [Math.max(0, route.indexOf(endsAt)), fighter ? DANGER : GOLD];
  const arrows = [
    { places: route.slice(0, end + 1), colour },
    { places: route.slice(end), colour, dashed: true },
  ];
  return { arrows: arrows.filter(({ places }) => places.length > 1 && places[0] !== places[1]) };
}

/** @param {Plan} plan */
function message({ game, pending, preview, pointer, unit, mover, aimed }) {
  if (!mover && !aimed) {
    const isCargo = unit?.aboard && unit.faction === game.faction && !game.blockedReason;
    return isCargo ? [h("strong", {}, unitName(unit)), h("p", { class: "muted" }, "Pick a shore to land on.")] : [];
  }
  const blockedReason = game.blockedReason && h("p", { class: "muted" }, game.blockedReason);
  if (preview) {
    const again =
      pointer?.touch &&
      (!preview.barred || preview.mayStand) &&
      `Tap again to ${preview.offers ? "choose" : "give the order"}.`;
    const headline = h("strong", { class: preview.barred && "bad" }, preview.headline);
    const { notes, gist = notes.find(Boolean) } = preview;
    const noted = notes.map((note) => note && h("p", { class: note !== gist && "detail" }, note));
    return [headline, ...noted, blockedReason || (again && h("p", { class: "good" }, again))];
  }
  const subject = aimed ? title(game, aimed) : mover && unitName(mover);
  const isLoaded = !aimed && mover && pending.cargoOf(mover).length > 0;
  const hint = isLoaded ? "Pick a place, or a shore to land on." : "Pick a place.";
  return [h("strong", {}, subject), blockedReason || h("p", { class: "muted" }, hint)];
}

/** @param {Plan} plan */
export function overlay(plan) {
  const { ui } = plan;
  const box = h("div", { class: "preview", role: "status", "aria-label": "Preview" });
  ui.map.element.append(box);
  const drawPreview = () => {
    ui.map.setLayer("route", ui.mode ? undefined : way(plan));
    fill(box, ui.mode ? [] : message(plan));
    // It keeps out of the half of the map that is being looked at.
    const place = plan.pointer?.place ?? plan.unit?.at;
    if (place) box.classList.toggle("high", ui.map.pointOf(place).y > ui.map.element.clientHeight * 0.55);
  };
  const draw = () => {
    ui.map.setLayer("options", ui.mode ? undefined : options(plan));
    drawPreview();
  };
  plan.on("options", draw);
  plan.on("amounts", draw);
  plan.on("preview", drawPreview);
}

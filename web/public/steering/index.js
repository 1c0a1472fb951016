/** Steering a unit by keys, a step at a time, in any live game on a grid. */

/** @import { GameUi } from "../page/ui.js" */

import { h } from "../core/dom.js";
import { Bindings, keyOf } from "./commands.js";
import { Mode } from "./mode.js";
import { RELOCATIONS } from "./selector.js";

/** @param {GameUi} ui */
export function mount(ui) {
  const { game, map } = ui;
  if (game.isSealed || !game.isPlayer || !game.rules.geometry) return;
  const bindings = new Bindings();
  const mode = new Mode(ui, bindings);

  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    const key = keyOf(event);
    const name = bindings.command(key);
    const isOnControl = event.target instanceof Element && event.target.closest("button, summary, a, input, select");
    if (!name || !mode.takes(name) || (isOnControl && ["Tab", "Space", "Enter"].includes(key))) return;
    event.preventDefault();
    // Steps are final, so a key that is held down takes only one.
    if (!event.repeat || name.startsWith("pick-")) mode.run(name);
  };
  map.element.addEventListener("keydown", onKey, { capture: true });

  const steer = h("button", { onclick: () => mode.press("move-unit") }, "Steer");
  const relocate = h("button", { onclick: () => mode.press("relocate") }, "Relocate");
  const draw = () => {
    const isOwn = game.units.get(ui.selected.unit ?? "")?.faction === game.faction;
    steer.hidden = !isOwn;
    relocate.hidden = !isOwn || !RELOCATIONS.some((kind) => game.rules.orders.includes(kind));
    steer.disabled = relocate.disabled = Boolean(mode.move || game.blockedReason);
    steer.title = `Move a step at a time (${bindings.keys("move-unit").join(" or ") || "no key"})`;
    relocate.title = `Teleport a unit or move people (${bindings.keys("relocate").join(" or ") || "no key"})`;
  };
  ui.on("select", draw);
  game.on("status", draw);
  draw();
  ui.unitTools.append(steer, relocate);
}

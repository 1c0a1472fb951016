/** Steering a unit by keys, a step at a time, in any live game on a grid. */

/** @import { GameUi } from "../page/ui.js" */
/** @import { Name } from "./commands.js" */

import { coalesce } from "../core/coalesce.js";
import { h } from "../core/dom.js";
import { Bindings, keyOf } from "./commands.js";
import { Mode } from "./mode.js";
import { relocations } from "./selector.js";

/** @param {GameUi} ui */
export function mount(ui) {
  const { game, map } = ui;
  if (game.isSealed || !game.isPlayer || !game.rules.geometry) return;
  const bindings = new Bindings();
  const mode = new Mode(ui, bindings);

  map.on("key", (event) => {
    const name = bindings.command(keyOf(event));
    if (!name || !mode.takes(name)) return;
    event.preventDefault();
    // Steps are final, so a key that is held down takes only one.
    if (!event.repeat || name.startsWith("pick-")) mode.run(name);
  });

  /** @type {(label: string, name: Name, does: string) => HTMLElement} */
  const button = (label, name, does) => {
    const hint = () => (element.title = `${does} (${bindings.keys(name).join(" or ") || "no key"})`);
    const element = h("button", { hidden: true, onclick: () => mode.press(name), onpointerenter: hint }, label);
    return element;
  };
  const steer = button("Steer", "move-unit", "Move a step at a time");
  const relocate = button("Relocate", "relocate", "Teleport a unit or move people");

  /** A button is offered only if the server says that there is something to do with it. */
  const offer = coalesce(async () => {
    const unit = game.units.get(ui.selected.unit ?? "");
    const isFree = unit?.faction === game.faction && !mode.move && !game.blockedReason && game.online;
    const [{ steps = [] } = {}, actions = []] = isFree
      ? await Promise.all([
          game.api.call("MovementService/GetSteps", { unit: unit.id }),
          relocations(ui, unit.at, unit.id),
        ]).catch(() => [])
      : [];
    [steer.hidden, relocate.hidden] = [steps.every(({ reason }) => reason), actions.length === 0];
  });
  ui.on("select", offer);
  game.on("status", offer);
  game.on("world", offer);
  ui.unitTools.append(steer, relocate);
}

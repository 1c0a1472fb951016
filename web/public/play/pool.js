/** The faction's orders left, in a game whose moves cost orders. */

/** @import { Game } from "../core/game.js" */
/** @import { GameUi } from "../page/ui.js" */

import { coalesce } from "../core/coalesce.js";
import { fill, h } from "../core/dom.js";
import { counted } from "../core/words.js";
import { isFinished } from "../page/waiting.js";

/**
 * Such a game, and no other, has force marches.
 * @param {Game} game
 */
export const costsOrders = (game) => game.rules.orders.includes("force-march");

/**
 * Puts the count in the bar, and gives a function that counts again.
 * @param {GameUi} ui
 */
export function pool({ game, tools }) {
  const count = tools.appendChild(h("strong", { class: "chip order-pool", hidden: true }));
  return coalesce(async () => {
    // The steps of any unit tell the faction's orders.
    const unit =
      costsOrders(game) &&
      !isFinished(game) &&
      [...game.units.values()].find((unit) => unit.faction === game.faction && !unit.aboard);
    // With no answer there is no count to show, and the next news brings another try.
    const steps = unit && (await game.api.call("MovementService/GetSteps", { unit: unit.id }).catch(() => undefined));
    fill(count, steps && `${counted(steps.ordersLeft ?? 0, "order")} left`).hidden = !steps;
  });
}

/** Sealed turns: the Orders tab, and in any game a player's questions. */

/** @import { GameUi } from "../page/ui.js" */

import { mountOrders } from "./orders.js";
import { mountQuestions } from "./questions.js";

/** @param {GameUi} ui */
export function mount(ui) {
  mountQuestions(ui);
  if (ui.game.isSealed && ui.game.isPlayer) mountOrders(ui);
}

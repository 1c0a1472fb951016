/** Sealed turns: the Orders tab, and in any game a player's questions and the battles that wait. */

/** @import { GameUi } from "../page/ui.js" */

import { markBattlefields } from "./battles.js";
import { mountOrders } from "./orders.js";
import { mountQuestions } from "./questions.js";

/** @param {GameUi} ui */
export function mount(ui) {
  mountQuestions(ui);
  markBattlefields(ui);
  if (ui.game.isSealed && ui.game.isPlayer) mountOrders(ui);
}

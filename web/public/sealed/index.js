/** Sealed turns: the Orders tab, and in any game a player's questions. */

/** @import { Table } from "../core/table.js" */

import { mountOrders } from "./orders.js";
import { mountQuestions } from "./questions.js";

/** @param {Table} table */
export function mount(table) {
  mountQuestions(table);
  if (table.game.isSealed && table.game.isPlayer) mountOrders(table);
}

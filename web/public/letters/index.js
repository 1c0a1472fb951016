/** The tab "Letters": a faction's letters, its petitions to the game master, and its articles for the gazette. */

/** @import { GameUi } from "../page/ui.js" */

import { fill, h } from "../core/dom.js";
import { notify } from "../core/notices.js";
import { counted } from "../core/words.js";
import { live } from "../master/section.js";
import { gazette } from "./gazette.js";
import { ownPetitions } from "./petitions.js";
import { threads } from "./threads.js";

export { rulings } from "./rulings.js";

/** @param {GameUi} ui */
export function mount(ui) {
  const { game } = ui;
  const badge = h("span", { class: "unread-count" });
  const panel = ui.addTab("letters", "Letters", badge);
  panel.classList.add("master", "letters");
  fill(panel, game.faction && ownPetitions(ui), gazette(ui), threads(ui));

  let known = game.status.mailbox;
  live(game, () => {
    const { mailbox } = game.status;
    const unread = mailbox?.unread ?? 0;
    fill(badge, unread, h("span", { class: "unseen" }, " unread")).hidden = unread === 0;
    const hasCome = (mailbox?.latest ?? 0) > (known?.latest ?? 0) && unread > (known?.unread ?? 0);
    if (hasCome && ui.tab !== "letters") notify(`You have ${counted(unread, "unread letter")}: see Letters.`);
    known = mailbox;
  });
}

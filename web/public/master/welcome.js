/** What the host sees of a campaign that has just been created or imported: a link for each seat. */

/** @import * as T from "#api" */
/** @import { Outbox } from "../core/outbox.js" */
/** @import { Invitations } from "./invitation.js" */

import { ask, fill, h } from "../core/dom.js";
import { link } from "../core/links.js";
import { attempt } from "../core/notices.js";
import { button } from "./forms.js";
import { defects, titled } from "./lists.js";

/** @type {Partial<Record<T.Seat["occupant"], string>>} */
const WITHOUT_LINK = { OCCUPANT_BOT: "A bot plays it.", OCCUPANT_NOBODY: "The seat is open." };

/** @param {string} campaign */
export const linkTo = (campaign) => link({ campaign, seat: "host" });

/**
 * @param {Outbox} outbox
 * @param {Invitations} invite
 * @param {T.Received<"CreateCampaignResponse"> & T.Received<"ImportCampaignResponse">} begun Only an import has a turn.
 */
export function welcome(outbox, invite, { name, seats = [], warnings, notes = [], turn }) {
  /** @param {T.Seat} seat */
  const row = (seat) => {
    const [item, title] = [h("li", { class: "seat-link", "aria-label": seat.id }), h("strong", {}, seat.id)];
    const say = (text = "Its link is in use.") => fill(item, title, h("span", { class: "muted" }, text));
    const hand = async () => {
      const body = h("p", {}, "A bot gives its orders, and its link stops working at once, even if you have sent it.");
      if (!(await ask({ title: `Hand to a bot: ${seat.id}?`, body, yes: "Hand to a bot" }))) return;
      const handed = outbox.send("SeatService/UpdateSeat", { campaign: name, seat: seat.id, occupant: "OCCUPANT_BOT" });
      if (await attempt(handed)) say(WITHOUT_LINK.OCCUPANT_BOT);
    };
    if (!seat.token) return say(WITHOUT_LINK[seat.occupant]);
    const toBot = button("Hand to a bot", hand, { "aria-label": `Hand to a bot: ${seat.id}` });
    return fill(item, title, invite.box(name, seat), seat.role === "ROLE_PLAYER" && toBot);
  };
  return h(
    "section",
    { class: "card urgent", tabindex: -1, "aria-label": `Invitations to ${name}` },
    h("h2", {}, turn ? `${name} is imported, at turn ${turn}` : `${name} has begun`),
    turn && h("p", {}, "The old links do not work here. Send out these, and resume it if it is to go on."),
    invite.advice(),
    h("ul", { class: "list" }, seats.map(row)),
    h("p", { class: "muted" }, "If a link is lost, make a new one under Seats."),
    notes.map((note) => h("p", { class: "warning" }, note)),
    titled("Warnings", defects(warnings)),
    h("p", {}, h("a", { href: linkTo(name) }, `Open ${name} as game master`)),
  );
}

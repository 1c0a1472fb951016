/** Who takes part: new links, bots, and more seats. */

/** @import * as T from "#api" */
/** @import { Game } from "../core/game.js" */
/** @import { GameUi } from "../page/ui.js" */
/** @import { Invitations } from "./invitation.js" */

import { ask, fill, h } from "../core/dom.js";
import { attempt, explain } from "../core/notices.js";
import { plain } from "../core/words.js";
import { isOver } from "../page/waiting.js";
import { button, field, form, menu, nameBox, refill, VERBATIM, wordsIn } from "./forms.js";
import { invitations } from "./invitation.js";
import { live, section, withFactions } from "./section.js";

/** @type {[T.Seat["role"], string][]} */
const ROLES = [
  ["ROLE_PLAYER", "Player"],
  ["ROLE_WATCHER", "Watcher"],
  ["ROLE_GAME_MASTER", "Game master"],
];

/**
 * @typedef {object} Action
 * @property {string} label
 * @property {string} effect
 * @property {T.Seat["occupant"]} [occupant] Without one, the seat is removed.
 * @property {(seat: T.Seat) => boolean} fits
 */

/** @type {Action[]} */
const ACTIONS = [
  {
    label: "New link",
    effect: "Whoever opens the new link has the seat, with its orders and all that it knows.",
    occupant: "OCCUPANT_PERSON",
    fits: () => true,
  },
  {
    label: "Hand to a bot",
    effect: "A bot gives its orders, until you make a new link.",
    occupant: "OCCUPANT_BOT",
    fits: (seat) => seat.role === "ROLE_PLAYER" && seat.occupant !== "OCCUPANT_BOT",
  },
  {
    label: "Revoke",
    effect: "The seat is open, and no turn waits for it.",
    occupant: "OCCUPANT_NOBODY",
    fits: (seat) => seat.occupant !== "OCCUPANT_NOBODY",
  },
  {
    label: "Remove",
    effect: "The seat is gone, and any units of its own go back to its faction's first seat.",
    fits: (seat) => seat.id !== seat.faction,
  },
];

/**
 * Dialogs outlive the page, so the link is shown even to a game master who has just replaced their own.
 * @param {Game} game
 * @param {Invitations} invite
 * @param {T.Seat} seat
 */
function showLink(game, invite, seat) {
  const body = [invite.advice(), invite.box(game.status.name, seat)];
  ask({ title: `Invitation for ${seat.id}`, body, yes: "Done", no: false });
}

/**
 * @param {Game} game
 * @param {T.Seat} seat
 * @param {Action} action
 */
async function act(game, seat, { label, effect, occupant }) {
  const body = [
    h("p", {}, effect),
    seat.occupant === "OCCUPANT_PERSON" && h("p", {}, "Its present link stops working at once."),
    seat.id === game.status.seat && h("p", { class: "bad" }, "This is your own seat."),
  ];
  if (!(await ask({ title: `${label}: ${seat.id}?`, body, yes: label }))) return;
  if (!occupant) return void (await game.change("SeatService/DeleteSeat", { seat: seat.id }));
  const invite = await invitations(game.api);
  const answer = await game.change("SeatService/UpdateSeat", { seat: seat.id, occupant });
  if (answer.seat?.token) showLink(game, invite, answer.seat);
}

/** @param {string[]} units */
const unitsBox = (units = []) =>
  h("input", { placeholder: "1, 2", required: true, value: units.join(", "), ...VERBATIM });

/**
 * Asks again after a refusal, so that the list need not be typed twice.
 * @param {Game} game
 * @param {T.Seat} seat
 */
async function assign(game, { id, units }) {
  const [box, refusal] = [unitsBox(units), h("p", { class: "bad", role: "alert" })];
  const hint = "It also commands all that split from them. The rest go to the faction's first seat.";
  const body = h("div", { class: "master" }, field("Units that it commands", box, hint), refusal);
  while (await ask({ title: `Assign units: ${id}`, body, yes: "Assign" })) {
    try {
      return await game.change("SeatService/UpdateSeat", { seat: id, units: wordsIn(box) });
    } catch (error) {
      refusal.textContent = explain(error);
    }
  }
}

/**
 * @param {Game} game
 * @param {T.Seat} seat
 */
function row(game, seat) {
  const facts = [
    plain(seat.role, "ROLE") + (seat.faction ? ` of ${game.factionName(seat.faction)}` : ""),
    seat.units && `commands ${seat.units.join(", ")}`,
    seat.occupant === "OCCUPANT_BOT" ? "a bot" : seat.occupant === "OCCUPANT_NOBODY" && "open",
  ];
  const buttons = ACTIONS.filter((action) => action.fits(seat)).map((action) =>
    button(action.label, () => attempt(act(game, seat, action)), { "aria-label": `${action.label}: ${seat.id}` }),
  );
  if (seat.role === "ROLE_PLAYER" && seat.id !== seat.faction && !isOver(game))
    buttons.unshift(button("Assign units", () => assign(game, seat), { "aria-label": `Assign units: ${seat.id}` }));
  return h(
    "li",
    { "aria-label": seat.id },
    h("p", {}, h("strong", {}, seat.id), " ", h("span", { class: "muted" }, facts.filter(Boolean).join(" · "))),
    h("div", { class: "row" }, buttons),
  );
}

/** @param {Game} game */
function newSeat(game) {
  const [name, role, faction, units] = [nameBox(), menu(ROLES), menu([]), unitsBox()];
  const [ofFaction, ofUnits] = [field("Faction", faction), field("Units that it commands", units)];
  withFactions(game, (factions) => refill(faction, factions));
  role.addEventListener("change", () => {
    ofFaction.hidden = role.value === "ROLE_GAME_MASTER";
    ofUnits.hidden = units.disabled = role.value !== "ROLE_PLAYER";
  });
  const controls = [field("Name of the seat", name), field("Role", role), ofFaction, ofUnits];
  return form([controls, h("div", {}, h("button", {}, "Invite"))], async () => {
    const invite = await invitations(game.api);
    const { seat } = await game.change("SeatService/CreateSeat", {
      seat: name.value,
      role: ROLES[role.selectedIndex][0],
      faction: ofFaction.hidden ? "" : faction.value,
      units: ofUnits.hidden ? [] : wordsIn(units),
    });
    name.value = units.value = "";
    showLink(game, invite, seat);
  });
}

/** @param {GameUi} ui */
export function seats({ game }) {
  const list = h("ul", { class: "list" });
  live(game, () =>
    fill(
      list,
      game.status.seats?.map((seat) => row(game, seat)),
    ),
  );
  return section("Seats", {}, list, h("h3", {}, "Invite someone else"), newSeat(game));
}

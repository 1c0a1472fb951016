/** Mail: the address of one's own seat, and for a game master how mail is going for every seat. */

/** @import * as T from "#api" */
/** @import { Game } from "../core/game.js" */
/** @import { GameUi } from "../page/ui.js" */
/** @typedef {T.Received<"MailContact">} Contact */

import { ask, h } from "../core/dom.js";
import { attempt, notify } from "../core/notices.js";
import { counted } from "../core/words.js";
import { button, field, form } from "./forms.js";
import { addressBox, askedToConfirm, mailChoice, SEEN_BY_MASTER } from "./mail-controls.js";
import { fetchWhileOpen, section } from "./section.js";

const NO_MAIL = "This server sends no mail: its host has given it no mail account.";
const ORDERS = "Orders can be mailed to that address too. They must have the seat's secret in their subject.";

/** An address, and how mail to it has been going. @param {Contact} contact */
function state({ address, unconfirmedAddress, onlyLinks, waiting, lastError }) {
  const pending = address ? "takes its place once it is confirmed." : "is not confirmed yet.";
  return [
    address && h("p", {}, h("bdi", {}, address), ` is confirmed, and gets ${onlyLinks ? "only links" : "all mail"}.`),
    unconfirmedAddress && h("p", {}, h("bdi", {}, unconfirmedAddress), ` ${pending}`),
    waiting && h("p", { class: "muted" }, `Waiting to be sent: ${counted(waiting, "mail")}.`),
    lastError && h("p", { class: "bad" }, `The last mail was refused: ${lastError}`),
  ].filter(Boolean);
}

/** @param {Contact[]} contacts */
function everySeat(contacts) {
  const rows = contacts.map((contact) =>
    h("li", { "aria-label": `Mail of ${contact.seat}` }, h("strong", {}, contact.seat), state(contact)),
  );
  return rows.length > 0 ? h("ul", { class: "list" }, rows) : h("p", {}, "No seat has given an address.");
}

/**
 * The caller's own address, and the ways to change it. The form outlasts a refresh, with what is being typed in it.
 * @param {Game} game
 * @param {() => Promise<void>} reload
 */
function ownAddress(game, reload) {
  const [box, choice] = [addressBox(), mailChoice()];
  /** What the controls were last told. */
  let told = { address: "", onlyLinks: false };

  /** @param {T.Request<"MailService/UpdateMail">} request */
  const update = async (request) => {
    const { contact } = await game.outbox.send("MailService/UpdateMail", request);
    await reload();
    return contact;
  };
  const save = async () => {
    const [address, onlyLinks] = [box.value, choice.read()];
    const isOnlyChoice = address === told.address && onlyLinks !== told.onlyLinks;
    const contact = await update(isOnlyChoice ? { onlyLinks } : { address, onlyLinks });
    const asked = !isOnlyChoice && contact?.unconfirmedAddress;
    return h("p", { class: "good" }, asked ? askedToConfirm(asked) : "Saved.");
  };
  const remove = async () => {
    const body = h("p", {}, "You get no more mail. If you then lose your link, only the game master can replace it.");
    if (!(await ask({ title: "Remove your address?", body, yes: "Remove" }))) return;
    await update({ address: "" });
  };
  const renew = async () => {
    const body = h("p", {}, "Orders with the old secret are refused from now on. The new one is mailed to you.");
    if (!(await ask({ title: "Replace the secret?", body, yes: "Replace" }))) return;
    await update({ newSecret: true });
    notify("The secret is replaced. The new one is on its way to you.");
  };
  const removal = button("Remove address", () => attempt(remove()));
  const renewal = button("Replace the secret", () => attempt(renew()));
  const buttons = h("div", { class: "row" }, h("button", {}, "Save address"), removal, renewal);
  const element = form([field("Your mail address", box, SEEN_BY_MASTER), choice.element, buttons], save);
  element.hidden = true;

  /** @type {(contact: Contact | undefined, takesOrders?: boolean) => void} */
  const show = (contact, takesOrders) => {
    const now = { address: contact?.unconfirmedAddress ?? contact?.address ?? "", onlyLinks: !!contact?.onlyLinks };
    if (box.value === told.address) box.value = now.address;
    if (choice.read() === told.onlyLinks) choice.show(now.onlyLinks);
    told = now;
    // What the form last said may be a request to confirm, which is then over.
    if (!contact?.unconfirmedAddress) element.querySelector(".form-outcome")?.replaceChildren();
    [removal.hidden, renewal.hidden] = [!now.address, !takesOrders || !contact?.address];
  };
  return { element, show };
}

/** @param {GameUi} ui */
export function mail({ game, closed }) {
  const [facts, own] = [h("div"), ownAddress(game, () => reload())];
  const part = section("Mail", {}, facts, own.element);
  // A game master who views the campaign as a faction has no address there.
  part.hidden = Boolean(game.faction && !game.seat);
  /** @type {() => Promise<void>} */
  const reload = fetchWhileOpen(game, part, facts, async () => {
    const { serverAddress, takesOrders, contacts = [], troubles = [] } = await game.api.call("MailService/GetMail");
    const contact = contacts.find(({ seat }) => seat === game.seat?.id);
    own.element.hidden = !serverAddress || !game.seat;
    own.show(contact, takesOrders);
    if (!serverAddress) return h("p", { class: "muted" }, NO_MAIL);
    const about = `Reports, reminders, letters and lost links are mailed from ${serverAddress}.`;
    const ofCaller = contact ? state(contact) : [h("p", {}, "You have given no address.")];
    return [
      h("p", { class: "muted" }, about, takesOrders && ` ${ORDERS}`),
      ...troubles.map((trouble) => h("p", { class: "bad" }, trouble)),
      ...(game.faction ? ofCaller : [everySeat(contacts)]),
    ];
  });
  // An address is confirmed in another window, and the status does not tell of it.
  addEventListener("focus", reload, { signal: closed });
  return part;
}

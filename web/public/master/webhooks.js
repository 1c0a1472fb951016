/** Having the server call Discord, Slack or a program when something happens. Anyone in a campaign may. */

/** @import * as T from "#api" */
/** @import { Game } from "../core/game.js" */
/** @import { GameUi } from "../page/ui.js" */

import { ask, h } from "../core/dom.js";
import { attempt, notify } from "../core/notices.js";
import { counted } from "../core/words.js";
import { button, field, form, menu, ticks, VERBATIM } from "./forms.js";
import { copyBox } from "./invitation.js";
import { fetchWhileOpen, section, untilOver } from "./section.js";

/** @typedef {T.Received<"Webhook">} Webhook */
/** @typedef {NonNullable<Webhook["format"]>} Format */
/** @typedef {NonNullable<Webhook["topics"]>[number]} Topic */

/** @type {Record<T.Specified<Format>, string>} */
const FORMATS = {
  WEBHOOK_FORMAT_DISCORD: "Discord",
  WEBHOOK_FORMAT_SLACK: "Slack",
  WEBHOOK_FORMAT_JSON: "A program",
};
/** @type {Record<T.Specified<Topic>, string>} */
const TOPICS = {
  WEBHOOK_TOPIC_TURN_PUBLISHED: "A turn is published",
  WEBHOOK_TOPIC_DEADLINE_NEAR: "A deadline is near",
  WEBHOOK_TOPIC_QUESTION_ASKED: "A question is asked",
  WEBHOOK_TOPIC_CAMPAIGN_HELD: "The campaign is held",
  WEBHOOK_TOPIC_CAMPAIGN_ENDED: "The campaign ends",
  WEBHOOK_TOPIC_LETTER_RECEIVED: "A letter arrives",
  WEBHOOK_TOPIC_PETITION_SUBMITTED: "A petition comes in",
  WEBHOOK_TOPIC_PETITION_RULED: "A petition is ruled on",
  WEBHOOK_TOPIC_GAZETTE_PUBLISHED: "The gazette comes out",
};

const ABOUT = "A webhook tells a chat channel or a program when something happens. The host must allow its address.";
const NO_TOPICS =
  "With none ticked, all but the gazette; and a chat is not told of letters, petitions or a faction's questions, since rivals may read it.";

/** @type {(names: Record<string, string>, value?: string) => string} */
const nameIn = (names, value = "") => names[value] ?? value;

/** @param {string} [time] */
const when = (time = "") => new Date(time).toLocaleString();

/** How its calls have been going. @param {Webhook} webhook */
function health({ lastDelivery: last, switchedOff, pausedUntil, waiting, givenUp }) {
  const sentences = [
    last ? `Last called ${when(last.time)}. ${last.error ?? "The receiver took it."}` : "Not called yet.",
    switchedOff && "It is switched off, until a test succeeds.",
    pausedUntil && `It is not called before ${when(pausedUntil)}.`,
    waiting && `Waiting: ${counted(waiting, "notice")}.`,
    givenUp && `Given up: ${counted(givenUp, "notice")}.`,
  ];
  return h("p", { class: last?.error || switchedOff ? "bad" : "muted" }, sentences.filter(Boolean).join(" "));
}

/**
 * @param {Game} game
 * @param {Webhook} webhook
 * @param {() => Promise<void>} reload
 */
function entry(game, webhook, reload) {
  const { id, seat = "the host", url, format, topics = [] } = webhook;
  const test = async () => {
    // The receiver may take as long as a first try would wait, and must not be called twice.
    const { delivery } = await game.api.callOnce("WebhookService/TestWebhook", { webhook: id }, { silences: 1 });
    notify(
      delivery?.error ? `The test failed. ${delivery.error}` : "The test arrived.",
      delivery?.error ? "error" : "news",
    );
    await reload();
  };
  const remove = async () => {
    const body = h("p", {}, "It is called no more, and what was waiting for it is dropped.");
    if (!(await ask({ title: "Remove this webhook?", body, yes: "Remove" }))) return;
    await game.outbox.send("WebhookService/DeleteWebhook", { webhook: id });
    await reload();
  };
  // The rest of an address is a secret, which should not be on a screen that may be shared.
  const where = url ? `at ${new URL(url).host}` : `added by ${seat}`;
  return h(
    "li",
    { "aria-label": `Webhook ${id}` },
    h("p", {}, h("strong", {}, nameIn(FORMATS, format)), `, ${where} `, h("small", { class: "muted" }, id)),
    h("p", {}, `When ${topics.map((topic) => nameIn(TOPICS, topic).toLowerCase()).join(", ")}.`),
    health(webhook),
    h(
      "div",
      { class: "row" },
      url && button("Test", () => attempt(test()), { "data-key": `test ${id}` }),
      button("Remove", () => attempt(remove()), { "data-key": `remove ${id}` }),
    ),
  );
}

/**
 * @param {Game} game
 * @param {() => Promise<void>} reload
 */
function addition(game, reload) {
  const url = h("input", { type: "url", required: true, autocomplete: "off", ...VERBATIM });
  const [format, topics] = [menu(Object.entries(FORMATS)), ticks("Call it when")];
  topics.offer(Object.entries(TOPICS));
  const controls = [
    h("h3", {}, "Add a webhook"),
    field("Address", url),
    field("It is for", format),
    h("div", {}, topics.element, h("small", { class: "muted" }, NO_TOPICS)),
    h("div", {}, h("button", {}, "Add webhook")),
  ];
  return form(controls, async () => {
    const { webhook } = await game.outbox.send("WebhookService/CreateWebhook", {
      url: url.value,
      format: /** @type {Format} */ (format.value),
      topics: /** @type {Topic[]} */ (topics.ticked()),
    });
    url.value = "";
    await reload();
    if (webhook.format !== "WEBHOOK_FORMAT_JSON")
      return h("p", { class: "good" }, "Added. Test it, to see that it works.");
    return [
      h("p", { class: "good" }, "Added. Its calls are signed with this secret:"),
      copyBox("secret", webhook.secret ?? ""),
    ];
  });
}

/** @param {GameUi} ui */
export function webhooks({ game }) {
  const list = h("div");
  const part = section("Webhooks", {}, h("p", { class: "muted" }, ABOUT), list);
  /** @type {() => Promise<void>} */
  const reload = fetchWhileOpen(game, part, list, async () => {
    const { webhooks } = await game.api.call("WebhookService/ListWebhooks");
    const entries = webhooks?.map((webhook) => entry(game, webhook, reload));
    return entries ? h("ul", { class: "list" }, entries) : h("p", {}, "There are none.");
  });
  part.append(untilOver(game, addition(game, reload)));
  return part;
}

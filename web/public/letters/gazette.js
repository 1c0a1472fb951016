/** Writing for a public campaign's gazette, and removing what has been written. */

/** @import * as T from "#api" */
/** @import { Game } from "../core/game.js" */
/** @import { GameUi } from "../page/ui.js" */

import { ask, h } from "../core/dom.js";
import { publicPath } from "../core/links.js";
import { attempt } from "../core/notices.js";
import { button, checkbox, field, form, optionalFigure, tick } from "../master/forms.js";
import { fetchWhileOpen, live, section, untilOver } from "../master/section.js";
import { keptText } from "./writing.js";

/**
 * @param {Game} game
 * @param {T.Received<"Article">} article
 * @param {() => Promise<void>} reload
 */
function entry(game, { id, title, text, signature, byGameMaster, author }, reload) {
  const remove = async () => {
    const body = h("p", {}, `“${title}” is taken out of the gazette for good.`);
    if (!(await ask({ title: "Remove this article?", body, yes: "Remove" }))) return;
    await game.change("GazetteService/RemoveArticle", { turn: 0, article: id });
    await reload();
  };
  const byline = byGameMaster ? "From the game master" : signature ? `Signed by ${signature}` : "Unsigned";
  return h(
    "article",
    { class: "card", "aria-label": title },
    h("h3", { dir: "auto" }, title),
    h("p", { class: "written", dir: "auto" }, text),
    h(
      "div",
      { class: "row spread" },
      h("small", { class: "muted" }, h("bdi", {}, byline), !game.faction && author && ` · written by ${author}`),
      button("Remove", () => attempt(remove()), { "data-key": `remove ${id}` }),
    ),
  );
}

/**
 * @param {GameUi} ui
 * @param {() => Promise<void>} sent
 */
function articleForm(ui, sent) {
  const { game } = ui;
  const title = h("input", { required: true, maxlength: 100, dir: "auto", value: ui.recall("article-title", "") });
  const [text, unsigned] = [keptText(ui, "article"), checkbox()];
  text.box.maxLength = 4000;
  title.addEventListener("input", () => ui.remember("article-title", title.value));
  // A text that outlasts a reload must not come back signed.
  unsigned.checked = ui.recall("article-unsigned", false);
  unsigned.addEventListener("input", () => ui.remember("article-unsigned", unsigned.checked));
  const controls = [
    field("Title", title),
    field("Article", text.box),
    game.faction !== "" && tick("Leave it unsigned. The game master still sees who wrote it", unsigned),
    h("div", {}, h("button", { class: "primary" }, "Submit article")),
  ];
  return form(controls, async () => {
    const request = { title: title.value, text: text.box.value, unsigned: unsigned.checked };
    await game.change("GazetteService/SubmitArticle", request);
    text.clear(request.text);
    if (title.value === request.title) ui.remember("article-title", (title.value = ""));
    await sent();
  });
}

/**
 * @param {GameUi} ui
 * @param {HTMLDetailsElement} part
 */
function addArticles(ui, part) {
  const { game } = ui;
  const [list, turn] = [h("div"), optionalFigure({ min: 1 })];
  live(game, () => (turn.max = turn.placeholder = String(game.status.turn)));
  /** @type {() => Promise<void>} */
  const reload = fetchWhileOpen(game, part, list, async () => {
    const ofTurn = (turn.validity.valid && turn.valueAsNumber) || game.status.turn;
    const { articles } = await game.api.call("GazetteService/ListArticles", { ofTurn });
    const none = `${game.faction ? "You have" : "There is"} no article for turn ${ofTurn}.`;
    return articles?.map((article) => entry(game, article, reload)) ?? h("p", { class: "muted" }, none);
  });
  turn.addEventListener("input", reload);
  const writing = articleForm(ui, () => ((turn.value = ""), reload()));
  const about = h("p", { class: "muted" }, "An article comes out when the turn is published, for anyone to read.");
  part.append(about, field("Show those of turn", turn), list, untilOver(game, writing));
}

/** A watcher, or a game master who acts as a faction, has only the link. @param {GameUi} ui */
export function gazette(ui) {
  const { game } = ui;
  const part = section("Gazette", {}, h("p", {}, h("a", { href: publicPath(game.status.name) }, "Public page")));
  live(game, () => (part.hidden = !game.status.settings?.public));
  if (!game.faction || (game.isPlayer && !game.api.scope.asFaction)) addArticles(ui, part);
  return part;
}

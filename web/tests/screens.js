/** A walk through the client's screens, for the checks that must hold on every one of them. */

import { BORDER } from "./drafting.js";
import { clickOn, expect, press } from "./fixtures.js";

/** A faction with money to build, and two units beside an enemy. */
const FRONT = `
ruleset = "peoples-tactics"
faction = [
  { id = "red", name = "The Western Republic", stance = { blue = "war" }, values = { treasury = 500 }, owns = ["0,0"] },
  { id = "blue" },
]
unit = [
  { id = "1", faction = "red", at = "1,1", troops = { infantry = 8, tank = 4 } },
  { id = "2", faction = "red", at = "2,0", troops = { infantry = 8 } },
  { id = "9", faction = "blue", at = "2,1", troops = { infantry = 5 } },
]

[map]
grid = "hex"
rows = ["c . . .", ". . . .", ". . . ."]
legend = { "." = "grass", c = "town" }
`;

/** Waits until the page has no call open but its stream, for two frames on end. */
function settler(page) {
  const open = new Set();
  page.on("request", (request) => request.url().endsWith("/Watch") || open.add(request));
  for (const end of ["requestfinished", "requestfailed"]) page.on(end, (request) => open.delete(request));
  const frames = () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  return async () => {
    do await page.evaluate(frames);
    while (open.size > 0);
  };
}

/** The steps that walks are made of. `check` is given the name of each screen, while it is shown. */
export function walker(page, check) {
  const settle = settler(page);
  // These clicks do not wait for the guard against double clicks.
  const click = (control) => control.dispatchEvent("click");
  const visit = async (name) => {
    await settle();
    const folded = page.locator(":is(.panels, .narrow, dialog) details:not([open]):visible");
    while ((await folded.count()) > 0) {
      await folded.evaluateAll((all) => all.forEach((details) => (details.open = true)));
      await settle();
    }
    await check(name);
  };
  const dialog = async (name) => {
    await page.getByRole("dialog").waitFor();
    await visit(`the dialog of ${name}`);
    await page.keyboard.press("Escape");
    await expect(page.locator("dialog")).toHaveCount(0);
  };
  return {
    visit,
    dialog,
    click: (name) => click(page.getByRole("button", { name }).first()),
    async tabs(who) {
      for (const tab of await page.getByRole("tab").all()) {
        await click(tab);
        await visit(`${await tab.textContent()}, as ${who}`);
      }
    },
    /** Each form that a button of the tab "Forces" opens. */
    async forms(whose) {
      await settle();
      const openers = page.getByRole("tabpanel").locator("button[aria-pressed][data-key]");
      expect(await openers.count()).toBeGreaterThan(0);
      // These ask only for a place, as "Move…" does.
      for (const name of await openers.filter({ hasNotText: /^(Go|Standing|Attack)/ }).allTextContents()) {
        await click(openers.filter({ hasText: name }).first());
        await visit(`${name}, of ${whose}`);
      }
    },
  };
}

/** Each takes a page, a server and a walker. */
export const WALKS = {
  async "the host's screens"(page, server, { visit, dialog, click, tabs }) {
    await page.goto(`${server.url}/#token=${server.token}`);
    await page.getByLabel("Name").first().fill(`lobby-${Date.now()}`);
    await click("Create campaign");
    await page.getByRole("textbox", { name: "Link for" }).first().waitFor();
    await visit("the lobby");
    await page.goto(`${server.url}/#`);
    await page.getByLabel("Token or link").waitFor();
    await visit("signing in");
    await click("Forget");
    await dialog("Forget");

    const { name: campaign, tokens } = await server.create(BORDER, {
      settings: { review: true, schedule: "every 3 days" },
    });
    await server.open(page, campaign, server.token);
    await tabs("game master");
    await page.getByRole("tab", { name: "Campaign" }).click();
    for (const button of ["Resolve now", "Extend"]) {
      await click(button);
      await dialog(button);
    }
    await server.call("TurnService/SubmitOrders", { campaign, file: { text: "1 move poland" } }, tokens.france);
    await server.call("TurnService/ResolveTurn", { campaign });
    await page.getByRole("tab", { name: "Campaign" }).click();
    await page.getByRole("button", { name: "stand", exact: true }).waitFor();
    await visit("a question, as game master");
    await server.call("TurnService/ResolveTurn", { campaign, takeDefaults: true });
    await page.getByRole("button", { name: "Publish", exact: true }).waitFor();
    await visit("a review");
  },

  async "an open world's screens"(page, server, { visit, dialog, click }) {
    const settings = { open: true, public: true, approval: true };
    const { name } = await server.create(FRONT, { settings });
    await server.call("SeatService/UpdateSeat", { campaign: name, seat: "blue", occupant: "OCCUPANT_NOBODY" });
    await server.call("GazetteService/SubmitArticle", { campaign: name, title: "Welcome", text: "There is room." });
    await page.goto(`${server.url}/#join=${name}`);
    await page.getByLabel("Faction to play").waitFor();
    await visit("joining");
    await page.getByLabel("Faction to play").selectOption("blue");
    await click("Join");
    await dialog("a newcomer's link");
    await page.getByRole("heading", { name: "Waiting to join" }).waitFor();
    await visit("waiting to join");
    await server.open(page, name, server.token);
    await visit("an applicant");
    await page.getByRole("tab", { name: "Letters" }).dispatchEvent("click");
    await visit("the gazette");
  },

  async "a sealed game's screens"(page, server, { visit, dialog, click, tabs }) {
    const { name: campaign, tokens } = await server.create(BORDER, { settings: { schedule: "every 3 days" } });
    await server.open(page, campaign, tokens.russia);
    await page.getByRole("tab", { name: "Orders" }).click();
    await page.getByLabel("Order text").fill("Dear game master,\n99 move nowhere");
    await click(/^Ready/);
    await dialog("Ready");
    await visit("a draft with faults");
    await server.call("TurnService/SubmitOrders", { campaign, file: { text: "1 move poland" } }, tokens.france);
    await server.call("TurnService/ResolveTurn", { campaign });
    await page.getByRole("button", { name: "stand", exact: true }).waitFor();
    await visit("a question");
    await click("stand");
    await click("Battle sheet");
    await dialog("a battle sheet");
    await server.call("TurnService/ResolveTurn", { campaign, takeDefaults: true });
    await expect(page.getByRole("banner")).toContainText("Turn 2");
    await tabs("a player");
    await page.getByRole("tab", { name: "Reports" }).click();
    await press(page, "Next");
    await visit("a replay");
  },

  async "a live game's screens"(page, server, { visit, dialog, click, forms }) {
    const { name, tokens } = await server.create(FRONT);
    await server.open(page, name, tokens.red);
    await click(/^Your go/);
    await dialog("the turn's state");
    await forms("the faction");
    await page.keyboard.press("Escape");
    await clickOn(page, "1,1");
    await visit("a unit");
    await clickOn(page, "1,2");
    await dialog("a move");
    await clickOn(page, "2,1");
    await dialog("an attack");
    await forms("a unit");

    await click("Steer");
    await page.getByRole("region", { name: "Movement mode" }).waitFor();
    await visit("movement mode");
    for (const button of ["Display", "Slots", "Keys", "Help"]) {
      await page.getByRole("button", { name: button, exact: true }).dispatchEvent("click");
      await dialog(button);
    }
  },
};

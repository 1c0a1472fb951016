/** What a player is told that the turn waits for, and the sheet of a table battle. */

import { BORDER } from "./drafting.js";
import { demo, expect, press, test } from "./fixtures.js";
import { openSeat } from "./playing.js";

const state = (page) => page.locator(".turn-state");

async function players(page) {
  await state(page).click();
  return page.getByRole("dialog").getByRole("listitem");
}

test("a sealed turn waits for people, the deadline, the game master and a review", async ({ page, server }) => {
  const settings = { schedule: "every 2 days", review: true };
  const { name: campaign, dialog } = await openSeat(page, server, BORDER, "france", { settings, bots: ["austria"] });
  await expect(state(page)).toHaveText("Open · Waiting for you and russia.");
  await press(page.getByRole("banner"), "Ready");
  await expect(state(page)).toHaveText("Open · Waiting for russia.");
  await expect(await players(page)).toHaveText(["france ready", "russia not ready", "austria bot"]);
  await expect(dialog).toContainText(/The deadline of this turn is \w+day/);
  await press(dialog, "Close");

  await server.call("TurnService/MarkReady", { campaign, asFaction: "russia" });
  await expect(state(page)).toHaveText("Open · Everyone is ready. Waiting for the deadline.");
  await server.call("CampaignService/PauseCampaign", { campaign });
  await expect(state(page)).toHaveText("Paused · Only the game master can end the turn.");
  await server.call("TurnService/ResolveTurn", { campaign });
  await expect(state(page)).toHaveText("Under review · The turn waits for the game master to publish it.");
});

test("in sequence only the faction whose go it is is awaited, and a watcher has no go", async ({ page, server }) => {
  const { name: campaign, tokens } = await server.create(demo("world-war"));
  const watcher = { campaign, seat: "envoy", faction: "varn", role: "ROLE_WATCHER" };
  await server.open(page, campaign, (await server.call("SeatService/CreateSeat", watcher)).seat.token);
  await expect(state(page)).toHaveText(/^The go of [^·]*Varn[^·]*$/);
  await expect(page.getByRole("group", { name: "Orders on offer" })).toHaveText("This seat only watches.");

  await server.open(page, campaign, tokens.varn);
  await expect(state(page)).toHaveText("Your go");
  await press(page, "End turn");
  await expect(state(page)).toContainText("The go of");
  await expect(await players(page)).toHaveText([/has played$/, /playing now$/, /yet to play$/, /yet to play$/]);
});

test("after the end nobody is awaited, and there is nothing to order", async ({ page, server }) => {
  const { name: campaign, forces, press } = await openSeat(page, server, BORDER, "france");
  await server.call("CampaignService/EndCampaign", { campaign, winners: ["russia"] });
  await expect(page.getByRole("banner").getByRole("button")).toHaveText(["Ended: won by russia"]);
  await page.getByRole("tab", { name: "Orders" }).click();
  await expect(page.getByRole("tabpanel")).toHaveText(/^No more orders\s*The campaign is over.$/, {
    useInnerText: true,
  });
  await page.getByRole("tab", { name: "Forces" }).click();
  await press("Infantry (1)");
  await expect(forces.getByRole("group", { name: "Orders on offer" })).toHaveText("The campaign is over.");
  await expect(await players(page)).toHaveCount(0);
});

test("a retreat and then a table battle are awaited, whose sheet is read and printed", async ({ page, server }) => {
  const { name: campaign, tokens } = await server.create(BORDER);
  await server.call("TurnService/SubmitOrders", { campaign, file: { text: "1 move poland" } }, tokens.france);
  await server.call("TurnService/ResolveTurn", { campaign });
  await server.open(page, campaign, tokens.austria);
  await expect(state(page)).toContainText("waits for another faction's answer, or a battle on the table");
  await server.open(page, campaign, tokens.russia);
  await expect(state(page)).toContainText("The turn waits for your answer.");
  await press(page, "stand");
  await expect(state(page)).toContainText("The turn waits for the table battle at poland.");

  await press(page, "Battle sheet");
  const sheet = page.getByRole("dialog", { name: "The battle of poland" });
  await expect(sheet).toContainText("france attacks russia at poland. Ground: land, held by russia.");
  await expect(sheet.getByRole("row", { name: "(1) of france" })).toContainText("9 infantry");
  await expect(sheet.getByRole("row", { name: "(2) of russia" })).toContainText("8 infantry");
  await page.evaluate(() => (globalThis.print = () => (globalThis.isPrinted = true)));
  await press(sheet, "Print");
  expect(await page.evaluate(() => globalThis.isPrinted)).toBe(true);
  await page.emulateMedia({ media: "print" });
  await expect(sheet.getByText("Winner:")).toBeVisible();
  await expect(sheet.getByRole("button")).toHaveCount(0);
  await expect(page.locator("#page")).toBeHidden();
});

/** What the page keeps through a reload, where its keys work, and when its messages go. */

import { begin, field } from "./drafting.js";
import { demo, expect, press, test } from "./fixtures.js";
import { openSeat } from "./playing.js";

const shownTab = (page) => page.getByRole("tab", { selected: true });
const cursor = (page) => page.evaluate(async () => (await import("/main.js")).current().map.cursor);

test("a reload keeps the tab, for each seat in each of the browser's tabs", async ({ page, context, server }) => {
  const { name, tokens } = await server.create(demo("medokh"));
  const other = await context.newPage();
  for (const [tab, title] of [
    [page, "War"],
    [other, "Orders"],
  ]) {
    await server.open(tab, name, tokens.marches);
    await tab.getByRole("tab", { name: title }).click();
  }
  await page.reload();
  await expect(shownTab(page)).toHaveText("War");
  await expect(page.getByRole("tabpanel").getByRole("table").first()).toBeVisible();

  await server.open(page, name, tokens.horde);
  await expect(shownTab(page)).toHaveText("Forces");
});

test("the keys work before any click, and after one on a button", async ({ page, server }) => {
  const { forces } = await openSeat(page, server, demo("peoples-tactics"), "red");
  const start = await cursor(page);
  await page.keyboard.press("ArrowDown");
  const [column, row] = start.split(",").map(Number);
  expect(await cursor(page)).toBe(`${column},${row + 1}`);

  await forces.getByRole("button", { name: "1st Armoured (2)" }).click();
  await page.getByRole("button", { name: "End turn" }).focus();
  await page.keyboard.press("m");
  const steering = page.getByRole("region", { name: "Movement mode" });
  await expect(steering).toBeVisible();
  // The space bar now ends the move, and not the turn.
  await page.keyboard.press("Space");
  await expect(steering).toBeHidden();
  await expect(page.getByRole("banner")).toContainText("Your go");
});

test("a field, a dialog, the tabs and a button keep their own keys", async ({ page, server }) => {
  await (await begin(server)).join(page);
  const start = await cursor(page);
  await field(page).pressSequentially("a+-=b");
  for (const key of ["ArrowLeft", "Home", "x"]) await page.keyboard.press(key);
  await expect(field(page)).toHaveValue("xa+-=b");

  await page.getByRole("button", { name: "Discard changes" }).press("Enter");
  await page.getByRole("dialog").waitFor();
  for (const key of ["ArrowDown", "Escape"]) await page.keyboard.press(key);
  await expect(page.locator("dialog")).toHaveCount(0);

  await shownTab(page).press("ArrowRight");
  await expect(shownTab(page)).toHaveText("Reports");
  await expect(shownTab(page)).toBeFocused();
  expect(await cursor(page)).toBe(start);
});

test("an error stays until the player moves on, the turn ends or the page is left", async ({ page, server }) => {
  await page.clock.install();
  const { name: campaign, notices } = await openSeat(page, server, demo("medokh"), "marches");
  const fail = async () => {
    const json = { error: { reason: "NOT_ALLOWED", message: "Not that." } };
    await page.route("**/*MarkReady", (route) => route.fulfill({ status: 403, json }), { times: 1 });
    await press(page.getByRole("banner"), "Ready");
    await expect(notices).toContainText("Not that.");
    await page.clock.fastForward(10_000);
    await expect(notices).toContainText("Not that.");
  };
  for (const moveOn of [
    () => press(page.getByRole("banner"), "Ready"),
    () => server.call("TurnService/ResolveTurn", { campaign }),
    () => page.getByRole("link", { name: "All your campaigns" }).click(),
  ]) {
    if (await page.getByRole("banner").getByText("Undo ready").isVisible())
      await press(page.getByRole("banner"), "Undo ready");
    await fail();
    await moveOn();
    await expect(notices).not.toContainText("Not that.");
  }
});

test("a browser that is too old is told which will do", async ({ page, server }) => {
  await page.addInitScript(() => delete Map.groupBy);
  await page.goto(server.url);
  await expect(page.getByRole("main")).toContainText(/at least Chrome \d+, Firefox \d+ or\s+Safari \d+/);
});

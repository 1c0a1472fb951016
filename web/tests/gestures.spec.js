/**
 * One gesture does one thing. The page's clock stands still while the server answers the first press,
 * so the second comes 0.4 s later on any machine, and meets whatever has taken the button's place.
 */

import { BORDER } from "./drafting.js";
import { centreOf, demo, expect, locate, press, test } from "./fixtures.js";

const bar = (page) => page.getByRole("banner");

test.beforeEach(({ page }) => page.clock.install());

const stopClock = async (page) => page.clock.pauseAt((await page.evaluate(() => Date.now())) + 2000);

/** Gives the changes that the page has sent, after more calls than any press needs to come to one. */
async function twice(page, act, answered) {
  const changes = [];
  page.on(
    "request",
    (request) => request.postData()?.includes("requestId") && changes.push(request.url().split("/").at(-1)),
  );
  await stopClock(page);
  await act();
  await answered();
  await page.clock.runFor(400);
  await act();
  await page.clock.resume();
  await page.evaluate(async () => {
    const { game } = (await import("/main.js")).current();
    for (let call = 0; call < 10; call++) await game.api.call("TurnService/ListOrders");
  });
  return changes;
}

async function doubleClick(page, control, answered) {
  const { x, y } = await centreOf(control);
  return twice(page, () => page.mouse.click(x, y), answered);
}

/** Sits down against bots, where a turn ends as soon as this seat is done. */
async function againstBots(page, server, game) {
  const { games } = await server.call("CampaignService/ListGames", {});
  const [seat, ...bots] = games.find(({ id }) => id === game).demoFactions;
  const { name, tokens } = await server.create(demo(game), { bots, settings: { resolveWhenReady: true } });
  await server.open(page, name, tokens[seat]);
  return name;
}

for (const [game, name] of [
  ["medokh", "Ready"],
  ["peoples-tactics", "End turn"],
]) {
  const nextTurn = async (page) => {
    await expect(bar(page)).toContainText("Turn 2");
    await expect(bar(page).getByRole("button", { name, exact: true })).toBeEnabled();
  };

  test(`a double click on ${name} plays one turn, and a later click another`, async ({ page, server }) => {
    await againstBots(page, server, game);
    const button = bar(page).getByRole("button", { name, exact: true });
    expect(await doubleClick(page, button, () => nextTurn(page))).toEqual(["MarkReady"]);
    await button.click();
    await expect(bar(page)).toContainText("Turn 3");
  });

  test(`a click that was meant for ${name} in a turn that has just ended does nothing`, async ({ page, server }) => {
    const campaign = await againstBots(page, server, game);
    const { x, y } = await centreOf(bar(page).getByRole("button", { name, exact: true }));
    const acts = [() => server.call("TurnService/ResolveTurn", { campaign }), () => page.mouse.click(x, y)];
    expect(
      await twice(
        page,
        () => acts.shift()(),
        () => nextTurn(page),
      ),
    ).toEqual([]);
  });
}

test("Enter, pressed twice or held down on Ready, counts once", async ({ page, server }) => {
  const { name, tokens } = await server.create(demo("medokh"));
  await server.open(page, name, tokens.marches);
  await bar(page).getByRole("button", { name: "Ready" }).focus();
  const isReady = () => expect(bar(page)).toContainText("Undo ready");
  expect(await twice(page, () => page.keyboard.press("Enter"), isReady)).toEqual(["MarkReady"]);

  const isNotReady = () => expect(bar(page)).not.toContainText("Undo ready");
  expect(await twice(page, () => page.keyboard.down("Enter"), isNotReady)).toEqual(["MarkReady"]);
});

for (const who of ["player", "game master"]) {
  test(`a ${who}'s double click answers one question of two`, async ({ page, server }) => {
    const scenario = BORDER.replace('"russia", at = "lithuania"', '"russia", at = "poland"');
    const { name: campaign, tokens } = await server.create(scenario);
    await server.call("TurnService/SubmitOrders", { campaign, file: { text: "1 move poland" } }, tokens.france);
    await server.call("TurnService/ResolveTurn", { campaign });
    await server.open(page, campaign, who === "player" ? tokens.russia : server.token);
    const stand = page.getByRole("button", { name: "stand", exact: true });
    await expect(stand).toHaveCount(2);
    expect(await doubleClick(page, stand.first(), () => expect(stand).toHaveCount(1))).toEqual(["AnswerQuestion"]);
  });
}

test("a double click on the map does not answer the dialog that it opens", async ({ page, server }) => {
  const { name, tokens } = await server.create(demo("peoples-tactics"));
  await server.open(page, name, tokens.red);
  await page.getByRole("button", { name: "1st Armoured (2)" }).click();
  const place = await locate(page, "4,7");
  await page.mouse.click(place.x, place.y);
  const { x, y } = await centreOf(page.getByRole("button", { name: "Give the order" }));
  await press(page, "Cancel");
  // The map is dragged until a place within reach lies where that button will be.
  await page.mouse.move(place.x, place.y);
  await page.mouse.down();
  await page.mouse.move(x, y);
  await page.mouse.up();
  const asked = () => expect(page.getByRole("dialog")).toContainText("Live moves are final");
  expect(await twice(page, () => page.mouse.click(x, y), asked)).toEqual([]);
  await asked();
});

test("a double click that aims an airdrop does nothing more", async ({ page, server }) => {
  const { name, tokens } = await server.create(demo("peoples-tactics"));
  await server.open(page, name, tokens.red);
  await page.getByLabel("Ask before each live order").uncheck();
  await page.getByRole("button", { name: "Air Transport Wing (30)" }).click();
  await page.getByRole("button", { name: "Airdrop" }).click();
  const { x, y } = await locate(page, "11,7");
  const dropped = () => expect(page.locator("#notices")).toContainText("30 airdrop 5 11,7");
  expect(await twice(page, () => page.mouse.click(x, y), dropped)).toEqual(["SubmitOrders"]);
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expect(page.getByRole("heading", { name: "Air Transport Wing (30)" })).toBeVisible();
});

test.describe("on a phone", () => {
  test.use({ hasTouch: true, viewport: { width: 390, height: 780 } });

  test("a tap on a notice, or where one has just been, reaches nothing in the panel", async ({ page, server }) => {
    const { name: campaign, tokens } = await server.create(demo("medokh"));
    await server.open(page, campaign, tokens.marches);
    await page.evaluate(() => {
      globalThis.reached = 0;
      document.querySelector(".side").addEventListener("pointerdown", () => globalThis.reached++);
    });
    await stopClock(page);
    await server.call("CorrectionService/SendMessage", { campaign, text: "Rain." });
    const notice = page.locator(".notice");
    const { x, y } = await notice.boundingBox();
    await page.touchscreen.tap(x + 30, y + 15);
    await page.clock.runFor(6400);
    await expect(notice).toHaveCount(0);
    await page.touchscreen.tap(x + 30, y + 15);
    expect(await page.evaluate(() => globalThis.reached)).toBe(0);

    await page.clock.runFor(1000);
    await page.touchscreen.tap(x + 30, y + 15);
    expect(await page.evaluate(() => globalThis.reached)).toBe(1);
  });
});

/** Sealed turns: the draft, its arrows, sending it, and questions. */

import { BORDER, arrows, begin, field, openOrders, panel, state, watchLayers } from "./drafting.js";
import { Server, clickOn, demo, expect, press, test } from "./fixtures.js";

/** Opens the seat of the Marches in Medokh's demo. */
async function openSeat(page, server) {
  const seat = await begin(server);
  await seat.join(page);
  await expect(state(page)).toHaveText("The server has no orders yet.");
  await watchLayers(page);
  return seat;
}

test("a turn of Medokh is typed, checked, submitted, revised and marked ready", async ({ page, server }) => {
  const { campaign, onFile } = await openSeat(page, server);
  const idle = page.getByRole("group", { name: "Units without orders" }).getByRole("button");
  await expect(idle).toHaveCount(5);

  await field(page).fill('# East\n1 3 2\n"Vanguard" go nw n pace=cautious\n3 standing move 11,8\n4 fly');
  // A cautious march has 12 points: 5 for the hills, and too few for the next place.
  await expect.poll(() => arrows(page)).toEqual(["3,7 4,8 5,7", "12,7 11,6", "10,8 11,8 dashed"]);
  const verdicts = page.getByRole("list", { name: "Verdicts" }).getByRole("listitem");
  await expect(verdicts.nth(1)).toContainText("Vanguard (2) stops at 11,6");
  await expect(verdicts.nth(3)).toContainText(/5 ✗.*`fly` is not an order/);
  await expect(idle).toHaveText(["Northern Levy (4)", "Gate Wardens (5)"]);
  await expect(state(page)).toHaveText("Not sent. The server has no orders.");

  await press(panel(page), "Submit");
  await expect(state(page)).toHaveText("Sent, but 1 line refused. The server has 3 orders.");
  expect(await onFile()).toHaveLength(3);

  await field(page).fill("1 3 2\n4 move 6,3");
  await expect(state(page)).toHaveText("Not sent. The server has an earlier version, with 3 orders.");
  await expect.poll(() => arrows(page)).toEqual(["3,7 4,8 5,7", expect.stringMatching(/^3,2 \S+ \S+ 6,3$/)]);
  await press(page.getByRole("banner"), "Ready");
  await expect(state(page)).toHaveText("Sent. The server has what you see: 2 orders. You are marked ready.");
  expect(await onFile()).toEqual(["1 3 2", "4 move 6,3"]);
  await press(panel(page), "Undo ready");
  await expect(state(page)).toHaveText("Sent. The server has what you see: 2 orders.");

  await server.call("TurnService/ResolveTurn", { campaign });
  await expect(panel(page).getByRole("heading", { name: "Orders for turn 2" })).toBeVisible();
  await expect(field(page)).toHaveValue("");
  await expect.poll(async () => (await arrows(page)) ?? []).toEqual([]);
  expect(await server.units(campaign)).toMatchObject({ 1: { at: "5,7" }, 2: { at: "12,7" }, 4: { at: "6,3" } });
});

test("ready asks first if a line is refused", async ({ page, server }) => {
  await openSeat(page, server);
  await field(page).fill("1 hold\n4 fly");
  await press(panel(page), "Ready");
  await expect(page.getByRole("dialog")).toContainText("Line 2: `fly` is not an order.");
  await press(page, "Mend the orders");
  await expect(state(page)).toHaveText("Sent, but 1 line refused. The server has 1 order.");

  await field(page).fill("turn 9\n2 hold");
  await press(panel(page), "Submit changes");
  await expect(page.getByRole("alert")).toContainText("The file is for turn 9");
  await expect(state(page)).toContainText("Not sent.");
});

test("a click on the map takes the place of the unit's march, and comments stay", async ({ page, server }) => {
  await openSeat(page, server);
  await field(page).fill('# Plan\n"Host of the Marches" go n  # hurry\n2 hold');
  await clickOn(page, "3,7");
  await expect(page.locator("#panel-forces")).toContainText("Host of the Marches");
  await clickOn(page, "4,8");
  await expect(field(page)).toHaveValue("# Plan\n1 move 4,8  # hurry\n2 hold\n");
  await expect.poll(() => arrows(page)).toEqual(["3,7 4,8"]);

  const giveOrder = (line) => page.evaluate(async (line) => (await import("/main.js")).current().giveOrder(line), line);
  expect(await giveOrder("1 split a regiment=3")).toMatchObject({ line: 4, outcome: "OUTCOME_ACCEPTED" });
  expect(await giveOrder("2 pursue 21")).toMatchObject({ reason: "TARGET_NOT_SCOUTED" });
  await expect(field(page)).toHaveValue("# Plan\n1 move 4,8  # hurry\n2 hold\n1 split a regiment=3\n");
});

test("orders sent from elsewhere are shown, but never over what was typed", async ({ page, server }) => {
  const { campaign, tokens } = await openSeat(page, server);
  const send = (text) => server.call("TurnService/SubmitOrders", { campaign, file: { text } }, tokens.marches);
  await send("1 hold");
  await expect(field(page)).toHaveValue("1 hold\n");
  await field(page).fill("2 hold");
  await send("3 hold\n4 hold");
  await expect(state(page)).toHaveText("Not sent. The server has 2 orders, after a change from elsewhere.");
  await expect(field(page)).toHaveValue("2 hold");
  await press(page, "Discard changes");
  await press(page, "Discard");
  await expect(field(page)).toHaveValue("3 hold\n4 hold\n");
});

test("each seat of a faction starts from its own orders", async ({ page, server }) => {
  const { name: campaign, tokens } = await server.create(demo("medokh"));
  const second = { seat: "scout", faction: "marches", role: "ROLE_PLAYER", units: ["3"] };
  const { seat } = await server.call("SeatService/CreateSeat", { campaign, ...second });
  await server.call("TurnService/SubmitOrders", { campaign, file: { text: "1 hold" } }, tokens.marches);
  await server.call("TurnService/SubmitOrders", { campaign, file: { text: "3 hold" } }, seat.token);
  await server.open(page, campaign, seat.token);
  await expect(field(page)).toHaveValue("3 hold\n");
  await server.open(page, campaign, tokens.marches);
  await expect(field(page)).toHaveValue("1 hold\n");
});

test("a draft outlives a reload, a restart of the server and the end of its turn", async ({ page }) => {
  const server = new Server();
  await server.start();
  try {
    const { campaign, onFile } = await openSeat(page, server);
    await field(page).fill("1 move 4,8 # first");
    await page.reload();
    await openOrders(page);
    await expect(field(page)).toHaveValue("1 move 4,8 # first");

    const text = "1 move 4,8 # first\n2 hold";
    await server.stop();
    try {
      await expect(page.getByRole("banner")).toContainText("Offline");
      await field(page).fill(text);
      await expect(panel(page)).toContainText("The server cannot be reached.");
    } finally {
      await server.start();
    }
    await expect(page.getByRole("list", { name: "Verdicts" }).getByRole("listitem")).toHaveCount(2);
    await expect(field(page)).toHaveValue(text);

    await server.call("TurnService/ResolveTurn", { campaign });
    await expect(panel(page)).toContainText("Turn 1 ended before this draft was sent.");
    await expect(field(page)).toHaveValue("");
    await press(page, "Use it for turn 2");
    await expect(field(page)).toHaveValue(text);
    expect(await onFile()).toEqual([]);
    await press(panel(page), "Submit");
    await expect.poll(onFile).toEqual(["1 move 4,8", "2 hold"]);
  } finally {
    await server.finish();
  }
});

test("a Napoleonic retreat is answered on the page", async ({ page, server }) => {
  const { name: campaign, tokens } = await server.create(BORDER);
  await server.call("TurnService/SubmitOrders", { campaign, file: { text: "1 move poland" } }, tokens.france);
  await server.open(page, campaign, tokens.russia);
  await watchLayers(page);
  await openOrders(page);
  await field(page).fill("3 hold");
  await press(panel(page), "Ready");
  await expect(state(page)).toContainText("You are marked ready.");
  await server.call("TurnService/ResolveTurn", { campaign });

  const questions = page.getByRole("region", { name: "Questions" });
  await expect(questions).toContainText("Does it stand, or retreat?");
  await expect(questions.getByRole("button")).toHaveText(["stand", "To lithuania"]);
  expect(await page.evaluate(() => [...globalThis.layers.questions.outlines.keys()])).toEqual(["lithuania"]);
  await press(questions, "To lithuania");
  await expect(questions).toBeHidden();
  await expect(page.getByRole("banner")).toContainText("Turn 2");
  expect(await server.units(campaign)).toMatchObject({ 1: { at: "poland" }, 2: { at: "lithuania" } });
});

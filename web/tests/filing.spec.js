/** The server's orders are the truth: one seat in two browsers, withdrawing, fallen orders, and other seats. */

import { begin, field, openOrders, panel, state } from "./drafting.js";
import { clickOn, expect, press, test } from "./fixtures.js";

const dialog = (page) => page.getByRole("dialog");

async function submit(page, text) {
  await field(page).fill(text);
  await panel(page)
    .getByRole("button", { name: /^Submit/ })
    .click();
  await expect(state(page)).toContainText(/^Sent/);
}

/** Leaves a page with no news from the server, as a laptop's is when it has slept. */
async function cutNews(page) {
  await page.route("**/*Watch", () => {});
  await page.reload();
  await openOrders(page);
  await expect(state(page)).toContainText("The server has");
}

test("a laptop follows what its seat sends from a phone, and keeps its comments", async ({ page, phone, server }) => {
  const { join, onFile, isReady } = await begin(server);
  await join(page);
  await submit(page, "# Plan\n1 hold # rest\n2 hold");
  await join(phone);
  await expect(field(phone)).toHaveValue("1 hold\n2 hold\n");
  await submit(phone, "1 hold\n3 hold");

  await expect(field(page)).toHaveValue("# Plan\n1 hold # rest\n3 hold\n");
  await press(panel(page), "Ready");
  await expect.poll(isReady).toBe(true);
  expect(await onFile()).toEqual(["1 hold", "3 hold"]);
});

test("a page that has had no news asks before it is ready on orders that it has not shown", async ({
  page,
  server,
}) => {
  const { join, send, onFile, isReady } = await begin(server);
  await join(page);
  await submit(page, "1 hold # rest");
  await cutNews(page);
  await send("1 hold\n3 hold");
  await press(panel(page), "Ready");
  await expect(dialog(page)).toContainText("Added: 3 hold");
  expect(await isReady()).toBe(false);
  await press(page, "Ready anyway");
  await expect.poll(isReady).toBe(true);
  expect(await onFile()).toEqual(["1 hold", "3 hold"]);
});

for (const [choice, orders] of [
  ["Keep both changes", ["1 hold", "2 hold", "3 hold"]],
  ["Keep only my draft", ["1 hold", "4 hold", "2 hold"]],
  ["Keep only the server's", ["1 hold", "3 hold"]],
]) {
  test(`a submission that another overtakes asks first: ${choice}`, async ({ page, server }) => {
    const { join, send, onFile, isReady } = await begin(server);
    await join(page);
    await submit(page, "1 hold\n4 hold");
    await field(page).fill("1 hold\n4 hold\n2 hold");
    const overtake = (route) => send("1 hold\n3 hold").then(() => route.continue());
    await page.route("**/*SubmitOrders", overtake, { times: 1 });
    await press(panel(page), "Ready");
    await expect(dialog(page)).toContainText(/Added: 3 hold.*Taken out: 4 hold/);
    expect(await onFile()).toEqual(["1 hold", "3 hold"]);
    await press(dialog(page), choice);
    await expect.poll(isReady).toBe(true);
    expect(await onFile()).toEqual(orders);
  });
}

for (const text of ["", "# 1 move 4,8"]) {
  test(`Ready withdraws the orders on file when the draft is "${text}"`, async ({ page, server }) => {
    const { campaign, join, onFile, isReady } = await begin(server);
    await join(page);
    await submit(page, "1 move 4,8");
    await field(page).fill(text);
    await press(panel(page), "Ready");
    await expect.poll(isReady).toBe(true);
    expect(await onFile()).toEqual([]);
    await expect(field(page)).toHaveValue(text);
    await server.call("TurnService/ResolveTurn", { campaign });
    expect((await server.units(campaign))[1].at).toBe("3,7");
  });
}

test("a draft with no good line withdraws the orders on file only after a question", async ({ page, server }) => {
  const { join, onFile } = await begin(server);
  await join(page);
  await submit(page, "1 move 4,8");
  await field(page).fill("1 move 99,99");
  await press(page, "Submit changes");
  await press(dialog(page), "Cancel");
  await expect(state(page)).toHaveText("Not sent. The server has an earlier version, with 1 order.");
  await press(page, "Submit changes");
  await press(dialog(page), "Withdraw");
  await expect(state(page)).toHaveText("Sent, but 1 line refused. The server has no orders.");
  expect(await onFile()).toEqual([]);

  await field(page).fill("");
  await press(page, "Submit");
  await expect(state(page)).toHaveText("The server has no orders yet.");
});

test("Ready asks about a refused line that was submitted earlier", async ({ page, server }) => {
  const { join, isReady } = await begin(server);
  await join(page);
  await submit(page, "1 hold\n4 fly");
  await press(page.getByRole("banner"), "Ready");
  await expect(dialog(page)).toContainText("Line 2:");
  await press(page, "Mend the orders");
  expect(await isReady()).toBe(false);
});

test("lines that are passed over are listed, and Ready asks about them", async ({ page, server }) => {
  const { join, onFile } = await begin(server);
  await join(page);
  await submit(page, "1 hold\n> 4 move 6,3");
  await expect(state(page)).toHaveText("Sent, but 1 line passed over. The server has 1 order.");
  await expect(page.getByRole("list", { name: "Passed over" })).toContainText("4 move 6,3");
  await press(panel(page), "Ready");
  await expect(dialog(page)).toContainText(/Line 2:.*4 move 6,3/);
  expect(await onFile()).toEqual(["1 hold"]);
});

test("an order that an edit makes fall is shown with its reason, in any browser", async ({ page, phone, server }) => {
  const { campaign, join, onFile } = await begin(server);
  await join(page);
  await submit(page, "1 hold\n2 hold\n");
  await server.call("CorrectionService/EditWorld", { campaign, file: { text: "remove unit 2" } });
  await join(phone);
  const { orders } = await server.call("TurnService/ListOrders", { campaign });
  const { message } = orders.find(({ text }) => text === "2 hold");
  for (const one of [page, phone]) {
    await expect(one.getByRole("group", { name: "Fallen orders" })).toContainText(`2 hold${message}`);
    await expect(state(one)).toHaveText("1 order can no longer be played. The server has 1 order.");
    await expect(field(one)).toHaveValue("1 hold\n2 hold\n");
  }
  await press(panel(page), "Ready");
  await press(page, "Mend the orders");
  await submit(page, "1 hold");
  await expect(phone.getByRole("group", { name: "Fallen orders" })).toHaveCount(0);
  expect(await onFile()).toEqual(["1 hold"]);
});

test("an order that a re-run makes fall is shown", async ({ page, server }) => {
  const { campaign, join, send } = await begin(server);
  await send("1 split a regiment=3");
  await server.call("TurnService/ResolveTurn", { campaign });
  await send("1-a hold");
  await join(page);
  await server.call("CorrectionService/RerunTurn", { campaign, file: { text: "faction marches\n1 hold" } });
  await expect(page.getByRole("group", { name: "Fallen orders" })).toContainText("1-a hold");
  await expect(field(page)).toHaveValue("1-a hold\n");
});

test("a refused line that an edit makes good does not pass for sent", async ({ page, server }) => {
  const { campaign, join, onFile, isReady } = await begin(server);
  await join(page);
  await submit(page, "1 hold\n9 hold");
  const text = "add unit 9 faction marches at 4,8 troops regiment=1";
  await server.call("CorrectionService/EditWorld", { campaign, file: { text } });
  await expect(state(page)).toContainText("Not sent.");
  await press(panel(page), "Ready");
  await expect.poll(isReady).toBe(true);
  expect(await onFile()).toEqual(["1 hold", "9 hold"]);
});

test("a second split by button gets a name of its own", async ({ page, server }) => {
  const { join } = await begin(server);
  await join(page);
  await page.getByRole("tab", { name: "Forces" }).click();
  await page.getByRole("button", { name: /^Host of the Marches \(1\)/ }).click();
  for (const count of ["3", "2"]) {
    await press(page, "Split…");
    await page.getByRole("spinbutton").first().fill(count);
    await press(page, "Give order");
    await expect(field(page)).toHaveValue(new RegExp(`regiment=${count}`));
  }
  await expect(field(page)).toHaveValue("1 split a regiment=3\n1 split b regiment=2\n");
});

test("a second build by button leaves the first its orders, and what an order changes is told", async ({
  page,
  server,
}) => {
  const { join } = await begin(server, "napoleonic", "france");
  await join(page);
  await field(page).fill("build paris infantry=2\nfrance-1-1 move flanders");
  await page.getByRole("tab", { name: "Forces" }).click();
  await press(page, "Build…");
  await page.getByRole("spinbutton", { name: "infantry" }).fill("1");
  await page.getByLabel("Target").selectOption("lorraine");
  await press(page, "Give order");
  // Sealed builds are numbered in the alphabetical order of their text.
  await expect(page.getByRole("alert")).toContainText("This changes the id france-1-1 to france-1-2");
  await expect(field(page)).toHaveValue(
    "build paris infantry=2\nfrance-1-2 move flanders\nbuild lorraine infantry=1\n",
  );

  // The fleet's new course takes it away from the shore.
  await openOrders(page);
  await field(page).fill("5 load 4\n5 unload 4 gascony");
  await clickOn(page, "biscay");
  await clickOn(page, "channel");
  await press(page, "Give the order");
  await expect(page.getByRole("alert").last()).toContainText("This changes line 2, “5 unload 4 gascony”");
});

test("a game master sees every seat's orders, and which of them a draft replaces", async ({ page, phone, server }) => {
  const { campaign, send, onFile } = await begin(server);
  const second = { seat: "scout", faction: "marches", role: "ROLE_PLAYER", units: ["1", "3"] };
  const { token } = (await server.call("SeatService/CreateSeat", { campaign, ...second })).seat;
  await send("2 hold\nstance greenwood war");
  await server.call("TurnService/SubmitOrders", { campaign, file: { text: "1 hold\n3 hold" } }, token);
  await server.open(phone, campaign, token);
  await openOrders(phone);
  await expect(phone.getByRole("list", { name: "Other seats' orders" })).toContainText("marches: 2 hold");
  await server.open(page, campaign, server.token);
  await page.goto(`${page.url()}&as=marches`);
  await openOrders(page);
  await expect(field(page)).toHaveValue("2 hold\nstance greenwood war\n1 hold\n3 hold\n");

  await clickOn(page, "3,7");
  await expect(page.locator("#panel-forces")).toContainText("Host of the Marches");
  await clickOn(page, "4,8");
  await expect(page.locator("#notices")).toContainText("It replaces “1 hold”.");
  await expect(page.getByRole("list", { name: "On file, by seat" })).toContainText(
    "scout: 1 hold your draft replaces it",
  );
  await press(page, "Submit changes");
  await expect.poll(onFile).toEqual(["2 hold", "stance greenwood war", "1 move 4,8", "3 hold"]);
  await expect(field(phone)).toHaveValue("3 hold\n1 move 4,8\n");
  await expect(phone.getByRole("alert")).toContainText("changed elsewhere");

  await submit(page, "3 hold");
  await expect(state(page)).toHaveText("Sent. The server has what you see: 1 order.");
  expect(await onFile()).toEqual(["3 hold"]);
});

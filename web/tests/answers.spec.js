/** Lost answers: the request reaches the server, and the page hears nothing. Each change still counts once. */

import { begin, field, openOrders, panel, state } from "./drafting.js";
import { demo, expect, loseAnswers, press, test } from "./fixtures.js";

const notices = (page) => page.locator("#notices");

/** Waits until a change has been tried more often than a read is. */
const keepsTrying = ({ requests }) => expect.poll(() => requests.length).toBeGreaterThan(3);

async function startMessage(page) {
  await page.getByRole("heading", { name: "Message", exact: true }).click();
  await page.getByRole("group", { name: "Message" }).getByLabel("Text").fill("The bridge is out.");
}

async function asGameMaster(page, server) {
  const { name: campaign, tokens } = await server.create(demo("medokh"));
  await server.open(page, campaign, server.token);
  await startMessage(page);
  return async () => (await server.call("ReportingService/GetSnapshot", { campaign }, tokens.horde)).messages ?? [];
}

test("a submission that is never answered is seen to have arrived, and Ready goes on", async ({ page, server }) => {
  const { join, onFile, isReady } = await begin(server);
  await join(page);
  await loseAnswers(page, "TurnService/SubmitOrders");
  await field(page).fill("1 hold # rest");
  await press(panel(page), "Ready");
  await expect(state(page)).toHaveText("Sent. The server has what you see: 1 order. You are marked ready.");
  await expect(field(page)).toHaveValue("1 hold # rest");
  expect([await onFile(), await isReady()]).toEqual([["1 hold"], true]);
});

test("a submission is known for the page's own after more typing and a reload", async ({ page, server }) => {
  const { join } = await begin(server);
  await page.route("**/*Watch", () => {});
  await join(page);
  const { requests } = await loseAnswers(page, "TurnService/SubmitOrders");
  await field(page).fill("1 hold # rest");
  await press(page, "Submit");
  await expect.poll(() => requests.length).toBeGreaterThan(0);
  await field(page).fill("1 hold # rest\n2 hold");
  await page.reload();
  await openOrders(page);
  await expect(state(page)).toHaveText("Not sent. The server has an earlier version, with 1 order.");
  await press(page, "Discard changes");
  await press(page, "Discard");
  await expect(field(page)).toHaveValue("1 hold # rest");
});

test("a live split is tried until it is answered, and made once", async ({ page, server }) => {
  const { name, tokens } = await server.create(demo("peoples-tactics"));
  await server.open(page, name, tokens.red);
  const lost = await loseAnswers(page, "TurnService/SubmitOrders");
  await page.getByRole("button", { name: "2nd Motorised (4)" }).click();
  await press(page, "Split…");
  await press(page, "Give order");
  await press(page, "Give the order");
  await keepsTrying(lost);
  await expect(notices(page)).toContainText("has no answer yet");
  lost.mend();
  await expect(notices(page)).toContainText("Done: 4 split a");
  await expect(notices(page)).not.toContainText("has no answer yet");
  expect(Object.keys(await server.units(name)).filter((id) => id.startsWith("4-"))).toEqual(["4-a"]);
});

test("a message that is given up and sent again arrives once, and can then be sent anew", async ({ page, server }) => {
  const messages = await asGameMaster(page, server);
  const lost = await loseAnswers(page, "CorrectionService/SendMessage");
  await press(page, "Send message");
  await press(page, "Stop trying");
  await expect(page.getByRole("alert")).toContainText("may have reached the server");
  lost.mend();
  await press(page, "Send message");
  await expect(page.getByText("Sent to every faction.")).toBeVisible();
  expect(await messages()).toHaveLength(1);

  await page.getByRole("group", { name: "Message" }).getByLabel("Text").fill("The bridge is out.");
  await press(page, "Send message");
  await expect.poll(messages).toHaveLength(2);
});

test("after a reload the page says that a message has arrived, and a retry is the same request", async ({
  page,
  server,
}) => {
  const messages = await asGameMaster(page, server);
  const lost = await loseAnswers(page, "CorrectionService/SendMessage");
  await press(page, "Send message");
  await expect.poll(() => lost.requests.length).toBeGreaterThan(0);
  await page.goto("about:blank");
  lost.mend();
  await page.goBack();
  await startMessage(page);
  await press(page, "Send message");
  await expect(page.getByText("Sent to every faction.")).toBeVisible();
  expect(await messages()).toHaveLength(1);
  await expect(notices(page)).toContainText("It did reach the server.");
});

test("after a reload the page says that a message has not arrived, and does not send it", async ({ page, server }) => {
  const messages = await asGameMaster(page, server);
  await page.route("**/*SendMessage", (route) => route.abort());
  await press(page, "Send message");
  await page.goto("about:blank");
  await page.unrouteAll();
  await page.goBack();
  await expect(notices(page)).toContainText("“The bridge is out.” was left without an answer. It has not reached");
  expect(await messages()).toEqual([]);
});

test("a new campaign's links are shown though its first answers are lost", async ({ page, server }) => {
  await page.goto(`${server.url}/#token=${server.token}`);
  const lost = await loseAnswers(page, "CampaignService/CreateCampaign");
  await page.getByLabel("Name").fill("unheard");
  await press(page, "Create campaign");
  await keepsTrying(lost);
  lost.mend();
  await page.goto(await page.getByRole("textbox", { name: "Link for" }).first().inputValue());
  await expect(page.getByRole("banner")).toContainText("unheard");
});

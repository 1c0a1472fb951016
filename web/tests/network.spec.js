/** Behind a proxy, which may fail, hang or fall silent. The page's clock is moved on by hand. */

import { field, openOrders, panel, state } from "./drafting.js";
import { demo, expect, press, test } from "./fixtures.js";
import { errorPage } from "./proxy.js";

const notices = (page) => page.locator("#notices");
const bar = (page) => page.getByRole("banner");

test.beforeEach(({ page }) => page.clock.install());

/** Takes a seat in Medokh's second turn, through the proxy. */
async function join(page, server, front) {
  const { name: campaign, tokens } = await server.create(demo("medokh"));
  await server.call("TurnService/ResolveTurn", { campaign });
  await page.goto(`${front.url}/#${new URLSearchParams({ campaign, token: tokens.marches })}`);
  return { campaign, token: tokens.marches };
}

/** Has the proxy answer a method in this way, and gives the responses so far. */
function intercept(front, method, fault) {
  const responses = [];
  front.faults[method] = (response) => (responses.push(response), fault(response));
  return responses;
}

/** Lets time pass, five seconds at once, until something is so. */
const inTime = (page, look) => expect.poll(() => page.clock.fastForward(5000).then(look), { intervals: [50] });

const hang = () => {};
const stall = (response) => response.writeHead(200).write('{"lines":["<!doc');

test("under a prefix, a draft of more than 1 MiB is checked and sent", async ({ page, server, front }) => {
  const { campaign, token } = await join(page, server, front);
  await openOrders(page);
  // Fewer than a million characters, but more bytes.
  await field(page).fill(`${`# ${"é".repeat(3000)}\n`.repeat(200)}1 hold`);
  await press(panel(page), "Submit");
  await expect(state(page)).toContainText("The server has what you see: 1 order.");
  expect((await server.call("TurnService/ListOrders", { campaign }, token)).orders).toMatchObject([{ text: "1 hold" }]);
  expect(front.refused).toEqual([]);
});

test("a link that is opened while the server is away works when it is back", async ({ page, server, front }) => {
  front.faults.GetCaller = errorPage(502);
  await join(page, server, front);
  await expect(page.getByRole("main")).toContainText("with HTTP 502. This page keeps trying.");
  front.faults = {};
  await expect(bar(page)).toContainText("Turn 2");
});

test("a change is tried again after a proxy's 504, but not after its 413", async ({ page, server, front }) => {
  await join(page, server, front);
  const tries = intercept(front, "MarkReady", errorPage(413));
  await press(bar(page), "Ready");
  await expect(notices(page)).toContainText("A proxy refused the request as too large.");
  expect(tries).toHaveLength(1);

  front.faults.MarkReady = errorPage(504);
  await press(bar(page), "Ready");
  await expect(notices(page)).toContainText("with HTTP 504. This page keeps trying");
  front.faults = {};
  await expect(bar(page)).toContainText("Undo ready");
  await inTime(page, () => notices(page).textContent()).toBe("");
});

for (const [what, fault] of Object.entries({ "never comes": hang, "stalls midway": stall })) {
  test(`a read whose answer ${what} is given up, and the error goes with its cause`, async ({
    page,
    server,
    front,
  }) => {
    const { campaign } = await join(page, server, front);
    await page.getByRole("tab", { name: "Reports" }).click();
    const tries = intercept(front, "RenderReport", fault);
    await press(page, "Save as a page");
    await expect.poll(() => tries.length).toBe(1);
    await page.clock.fastForward(15_000);
    await expect(notices(page)).toContainText("The server is slow to answer.");
    await expect.poll(() => tries.length).toBe(2);
    front.faults.Watch = hang;
    await page.clock.fastForward(45_000);
    await expect(notices(page)).toContainText("The server does not answer.");

    front.faults = {};
    await server.call("CampaignService/PauseCampaign", { campaign });
    await inTime(page, () => notices(page).textContent()).toBe("");
  });

  test(`a change whose answer ${what} is sent again`, async ({ page, server, front }) => {
    await join(page, server, front);
    const tries = intercept(front, "MarkReady", fault);
    await press(bar(page), "Ready");
    await expect.poll(() => tries.length).toBe(1);
    front.faults = {};
    await page.clock.fastForward(15_000);
    await expect(bar(page)).toContainText("Undo ready");
  });
}

test("heartbeats keep a stream open and change nothing, and a silent one is reopened", async ({
  page,
  server,
  front,
}) => {
  const streams = intercept(front, "Watch", (response) => response.writeHead(200).flushHeaders());
  const { campaign } = await join(page, server, front);
  await expect.poll(() => streams.length).toBe(1);
  await page.evaluate(async () => {
    const [{ current }, { connection }] = [
      await import("/club/daymarch/main.js"),
      await import("/club/daymarch/core/transport.js"),
    ];
    Object.assign(globalThis, { beats: 0, updates: 0 });
    connection.on("answered", () => globalThis.beats++);
    for (const kind of ["status", "world", "turn"]) current().game.on(kind, () => globalThis.updates++);
  });
  for (let beat = 0; beat < 6; beat++) {
    const before = await page.evaluate("beats");
    streams[0].write("\n{}\n");
    await expect.poll(() => page.evaluate("beats")).toBeGreaterThan(before);
    await page.clock.fastForward(15_000);
  }
  expect([streams.length, await page.evaluate("updates")]).toEqual([1, 0]);

  await server.call("TurnService/ResolveTurn", { campaign });
  front.faults = {};
  await page.clock.fastForward(30_000);
  await expect(bar(page)).toContainText("Turn 3");
});

test("a page that answers in the stream's place counts as being offline", async ({ page, server, front }) => {
  front.faults.Watch = errorPage(200);
  await join(page, server, front);
  await expect(bar(page)).toContainText("Offline");
  front.faults = {};
  await expect(bar(page)).not.toContainText("Offline");
});

/** Several tabs of one browser. */

import { begin, field, panel, state } from "./drafting.js";
import { demo, expect, press, test } from "./fixtures.js";

test("two tabs share one draft, and a kept one is used once", async ({ page, context, server }) => {
  const { campaign, join, onFile } = await begin(server);
  const other = await context.newPage();
  await join(page);
  await join(other);
  await field(page).fill("1 split a regiment=3 # first");
  await expect(field(other)).toHaveValue("1 split a regiment=3 # first");

  await server.call("TurnService/ResolveTurn", { campaign });
  const offer = (tab) => tab.getByRole("button", { name: "Use it for turn 2" });
  await expect(offer(other)).toBeVisible();
  await offer(page).click();
  await expect(offer(other)).toHaveCount(0);
  await expect(field(other)).toHaveValue("1 split a regiment=3 # first");

  await press(panel(other), "Submit");
  for (const tab of [page, other]) {
    await expect(state(tab)).toHaveText("Sent. The server has what you see: 1 order.");
    await expect(field(tab)).toHaveValue("1 split a regiment=3 # first");
  }
  expect(await onFile()).toEqual(["1 split a regiment=3"]);
});

test("ten visible tabs of other seats and campaigns all work over plain HTTP", async ({ context, server }) => {
  const campaigns = [await server.create(demo("medokh")), await server.create(demo("medokh"))];
  const tabs = [];
  for (const { name: campaign, tokens } of campaigns) {
    for (const token of [...Object.values(tokens), server.token]) {
      const tab = await context.newPage();
      await tab.setViewportSize({ width: 800, height: 500 });
      await tab.goto(
        `${server.url.replace("127.0.0.1", "daymarch.test")}/#${new URLSearchParams({ campaign, token })}`,
      );
      await expect(tab.getByRole("banner")).toContainText("Turn 1");
      expect(await tab.evaluate(() => [globalThis.isSecureContext, document.hidden])).toEqual([false, false]);
      tabs.push(tab);
    }
  }
  expect(tabs).toHaveLength(10);
  for (const tab of [tabs[0], tabs[7]]) {
    await press(tab.getByRole("banner"), "Ready");
    await expect(tab.getByRole("banner")).toContainText("Undo ready");
  }
  await tabs.splice(7, 1)[0].close();
  for (const { name } of campaigns) await server.call("TurnService/ResolveTurn", { campaign: name });
  for (const tab of tabs) await expect(tab.getByRole("banner")).toContainText("Turn 2");
});

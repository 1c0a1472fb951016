/** Playing on a small phone, either way up: the bar, the preview and the questions leave room for what matters. */

import { demo, expect, locate, test } from "./fixtures.js";

test.use({ hasTouch: true });

for (const viewport of [
  { width: 360, height: 640 },
  { width: 640, height: 360 },
]) {
  test(`a march into battle and its question, at ${viewport.width} by ${viewport.height}`, async ({ page, server }) => {
    await page.setViewportSize(viewport);
    const { name: campaign, tokens } = await server.create(demo("napoleonic"), {
      settings: { schedule: "every 2 days" },
    });
    await server.open(page, campaign, tokens.france);
    const tap = (place) => locate(page, place).then(({ x, y }) => page.touchscreen.tap(x, y));
    const [preview, map] = [page.getByRole("status", { name: "Preview" }), page.getByRole("application")];
    await tap("swabia");
    await tap("bavaria");
    await expect(preview.getByText("Chance to win")).toBeVisible();
    expect((await preview.boundingBox()).height).toBeLessThan((await map.boundingBox()).height / 3);
    // Two rows of targets would take 88 pixels.
    expect((await page.getByRole("banner").boundingBox()).height).toBeLessThan(88);

    await page.goto("about:blank");
    await server.call("TurnService/SubmitOrders", { campaign, file: { text: "1 move bavaria" } }, tokens.france);
    await server.call("TurnService/ResolveTurn", { campaign });
    await server.open(page, campaign, tokens.austria);
    const stand = page.getByRole("group", { name: "Army of the Danube" }).getByRole("button", { name: "stand" });
    await expect(stand).toBeInViewport({ ratio: 1 });
    await page.getByRole("tab", { name: "Reports" }).tap();
    await expect(stand).toBeHidden();
    await expect(page.getByLabel("Report of")).toBeInViewport();
  });
}

test("a replay brings back the map that the panel has covered", async ({ page, server }) => {
  await page.setViewportSize({ width: 360, height: 640 });
  const { name: campaign, tokens } = await server.create(demo("medokh"));
  await server.call("TurnService/ResolveTurn", { campaign });
  await server.open(page, campaign, tokens.marches);
  await page.getByRole("tab", { name: "Reports" }).tap();
  await page.getByRole("button", { name: "Enlarge the panel" }).tap();
  await expect(page.getByRole("application")).toBeHidden();
  const next = page.getByRole("button", { name: "Next", exact: true });
  await next.tap();
  await expect(page.getByRole("application")).toBeVisible();
  await expect(next).toBeInViewport();
});

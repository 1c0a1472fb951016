/** Lists offer only what can be used. */

import { demo, expect, test } from "./fixtures.js";
import { openSeat } from "./playing.js";

test("a live unit is offered no idle order, and leaves the list of those that can move", async ({ page, server }) => {
  const { name: campaign, forces, press } = await openSeat(page, server, demo("peoples-tactics"), "red");
  const orders = forces.getByRole("group", { name: "Orders on offer" });
  // The only other faction is an enemy, with which no sight can be shared.
  await expect(orders.getByRole("button")).toHaveText(["Stance…"]);
  await press(/^Marines/);
  await press("Standing pursue…");
  await expect(orders.getByRole("button", { name: "Light Infantry (8)" })).toBeVisible();
  await expect(orders.getByRole("button", { name: /^Hold|\(21\)/ })).toHaveCount(0);

  await press("All forces");
  await forces.getByLabel("Only those that can still move").check();
  const first = forces.getByRole("list", { name: "Units" }).getByRole("button").first();
  await expect(first).toContainText("(1)");
  // The headquarters has one point, which a step along the road takes.
  await server.call("TurnService/SubmitOrders", { campaign, asFaction: "red", file: { text: "1 move 2,7" } });
  await expect(first).toContainText("(2)");
});

test("a build is offered the places that suit its troops, and only what the draft leaves money for", async ({
  page,
  server,
}) => {
  const { forces, press } = await openSeat(page, server, demo("napoleonic"), "france");
  const target = (name) => forces.getByLabel("Target").getByRole("option", { name });
  await press("Build…");
  await forces.getByLabel("warship").fill("1");
  await expect(target("Brittany")).toHaveCount(1);
  await expect(target("Paris")).toHaveCount(0);
  await forces.getByLabel("warship").fill("0");
  await forces.getByLabel("infantry").fill("80");
  await expect(target("Paris")).toHaveCount(1);
  // France has 80 to build with, and a gun costs 2.
  await forces.getByLabel("artillery").fill("1");
  await expect(forces).toContainText("That is 2 too much.");

  await forces.getByLabel("infantry").fill("76");
  await forces.getByLabel("Target").selectOption("swabia");
  await press("Give order");
  await expect(forces).toContainText("To build with 2, after your draft");
  await press("Build…");
  await expect(forces.getByLabel("infantry")).toHaveAttribute("max", "2");
  await expect(forces.getByLabel("warship")).toHaveCount(0);
});

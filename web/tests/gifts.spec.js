import { BORDER, openOrders, state } from "./drafting.js";
import { expect, press, test } from "./fixtures.js";
import { openSeat } from "./playing.js";

test("a gift is made by buttons, and the game master reads of it in the whole turn's report", async ({
  page,
  server,
}) => {
  const scenario = BORDER.replace('{ id = "russia",', '{ id = "russia", values.treasury = 7,');
  const { name: campaign, forces, dialog, notices } = await openSeat(page, server, scenario, "russia");
  const give = async (order) => {
    await dialog.getByRole("combobox").selectOption("austria");
    await press(dialog, "Give");
    await expect(notices).toContainText(`In your draft: ${order}.`);
  };
  await press(forces, "Give money…");
  await dialog.getByLabel("Amount, up to 7").fill("5");
  await give("give austria treasury=5");
  await forces.getByRole("button", { name: /\(3\)|^3 / }).click();
  await press(forces, "Give away…");
  await give("give austria unit 3");
  await expect(forces.getByRole("button", { name: "Give away…" })).toBeHidden();
  await press(forces, "Cede lithuania…");
  await give("give austria place lithuania");
  await press(forces, "Take back give austria place lithuania");
  await expect(forces.getByRole("button", { name: "Cede lithuania…" })).toBeVisible();
  await openOrders(page);
  await press(page, "Submit");
  await expect(state(page)).toContainText("Sent. The server has what you see");

  await server.call("TurnService/ResolveTurn", { campaign });
  await server.open(page, campaign, server.token);
  await page.getByRole("tab", { name: "Reports" }).click();
  await expect(page.getByRole("list", { name: "Headlines" })).toContainText("russia gave austria 5 from its treasury.");
  await expect(page.getByRole("list", { name: "Orders of russia" }).getByRole("listitem")).toHaveCount(2);
});

/** A table battle that is put off, proposed by a player, and confirmed by the game master in a later turn. */

import { BORDER } from "./drafting.js";
import { expect, press, test } from "./fixtures.js";
import { part, resolve, status, submit, unfold } from "./hosting.js";

test("a battle is put off, and its result is proposed and confirmed", async ({ page, phone, server }) => {
  const { name: campaign, tokens } = await server.create(BORDER);
  await submit(server, campaign, tokens.france, "1 move poland");
  await server.call("TurnService/ResolveTurn", { campaign });
  await server.call("TurnService/AnswerQuestion", { campaign, question: "1-retreat-2", answer: "stand" });
  await server.open(page, campaign, server.token);
  await press(part(page, "Questions"), "Put it off");
  const waiting = part(page, "Waiting battles");
  await expect(waiting).toContainText("france attacks russia at poland. The battle has waited since turn 1.");
  await resolve(page);
  await expect(page.getByRole("banner")).toContainText("Turn 3");

  await server.open(phone, campaign, tokens.russia);
  await phone.getByRole("heading", { name: "1 battle waiting" }).click();
  await press(phone, "Propose a result");
  const form = phone.getByRole("dialog", { name: "The result at poland" });
  await form.getByLabel(/infantry lost by .*\(2\)/).fill("8");
  await form.getByLabel("Winner").selectOption("russia");
  await press(form, "Propose");
  await expect(form.getByRole("alert")).toContainText("The winner must have troops left.");
  await form.getByLabel(/infantry lost by .*\(2\)/).fill("5");
  await form.getByLabel("Winner").selectOption("france");
  await expect(form.getByLabel("retreat to").getByRole("option")).toHaveText(["Wherever the rules say", "lithuania"]);
  await press(form, "Propose");
  await expect(part(phone, "The battle at poland")).toContainText("russia proposes that france wins.");

  await press(waiting, "Confirm the result from russia");
  await expect(waiting).toBeHidden();
  await expect(phone.getByRole("region", { name: "Questions" })).toBeHidden();
  expect((await server.units(campaign))[2]).toMatchObject({ at: "lithuania", troops: { infantry: 3 } });

  const settings = await unfold(page, "Settings");
  await settings.getByLabel("Put off every table battle").check();
  await press(settings, "Save settings");
  await expect.poll(async () => (await status(server, campaign)).settings.putOffBattles).toBe(true);
});

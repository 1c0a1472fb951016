/** The tab "Forces", for the tests that give orders from it. */

import { expect } from "./fixtures.js";

/** Opens a new campaign in a seat, or with none as the host. */
export async function openSeat(page, server, scenario, seat, more) {
  const { name, tokens } = await server.create(scenario, more);
  await server.open(page, name, seat ? tokens[seat] : server.token);
  const [forces, dialog] = [page.getByRole("tabpanel", { name: "Forces" }), page.getByRole("dialog")];
  return {
    name,
    forces,
    dialog,
    preview: page.getByRole("status", { name: "Preview" }),
    notices: page.locator("#notices"),
    press: (name) => forces.getByRole("button", { name }).click(),
    agree: () => dialog.getByRole("button", { name: "Give the order" }).click(),
    expectUnit: (id, facts) => expect.poll(async () => (await server.units(name))[id]).toMatchObject(facts),
  };
}

// Every path, field and enum here is checked against the types that were generated from openapi.json.
import assert from "node:assert/strict";
import createClient from "openapi-fetch";
import type { paths } from "./api.js";

const clientOf = (token?: string) =>
  createClient<paths>({ baseUrl: process.env.DAYMARCH_SERVER, headers: { authorization: `Bearer ${token}` } });

const campaign = "generated";
const created = await clientOf(process.env.DAYMARCH_TOKEN).POST("/daymarch.v1.CampaignService/CreateCampaign", {
  body: {
    name: campaign,
    recipe: { ruleset: "medokh", width: 20, height: 14, factions: 2, units: 4, seed: "7" },
    settings: { resolveWhenReady: true, grace: "90s" },
  },
});
const [own, rival] = created.data?.seats ?? assert.fail(created.error?.error.message);
const player = clientOf(own.token);

const view = await player.POST("/daymarch.v1.MapService/GetView", { body: { campaign } });
const unit = view.data?.units?.find((one) => one.faction === own.faction)?.id;
const reach = await player.POST("/daymarch.v1.MovementService/GetReach", { body: { campaign, unit } });
const to = reach.data?.places?.[0].place;
assert.ok(to);

const submitted = await player.POST("/daymarch.v1.TurnService/SubmitOrders", {
  body: { campaign, turn: 1, orders: [{ unit, move: { to } }] },
});
assert.ok(submitted.data?.orders?.[0].outcome === "OUTCOME_ACCEPTED");
for (const seat of [own, rival]) {
  await clientOf(seat.token).POST("/daymarch.v1.TurnService/MarkReady", { body: { campaign, turn: 1 } });
}

const report = await player.POST("/daymarch.v1.ReportingService/GetReport", { body: { campaign, turn: 1 } });
assert.equal(report.data?.units?.find((one) => one.id === unit)?.at, to);

const refused = await player.POST("/daymarch.v1.TurnService/ResolveTurn", { body: { campaign } });
assert.equal(refused.error?.error.reason, "NOT_ALLOWED");
console.log(`Turn ${report.data?.turn} is played.`);

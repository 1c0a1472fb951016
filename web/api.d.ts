/** The API's methods and messages as JSON has them, from the types that `scripts/npm types` generates. */

import type { DescMessage, Message, MessageJsonType, MessageShape } from "@bufbuild/protobuf";
import type * as pb from "./generated/index.d.ts";

/** JSON leaves out a field at its default, so every field is optional, but for these, which the server always sets. */
type AlwaysSet = Fields<{
  Action: "kind" | "example" | "template";
  "Action.Limit": "word";
  Applicant: "faction";
  Article: "id" | "title";
  AuditEntry: "time";
  Battle: "at";
  "Battle.Fighter": "unit" | "faction";
  CampaignStatus: "name" | "turn" | "firstTurn" | "state";
  "Change.OwnerChange": "place";
  "CheckOrdersResponse.Position": "unit";
  CreateCampaignResponse: "name";
  CreateSeatResponse: "seat";
  CreateWebhookResponse: "webhook";
  Event: "kind";
  Faction: "id";
  Geometry: "directions" | "corners";
  "Geometry.Direction": "word";
  GetCampaignResponse: "status";
  GetPublicCampaignResponse: "summary";
  GetRulesResponse: "orders" | "terrain" | "troops" | "clauses" | "board";
  "GetStepsResponse.Step": "place" | "direction";
  ImportCampaignResponse: "name";
  JoinCampaignResponse: "seat";
  Letter: "id" | "thread" | "from" | "time";
  "ListCampaignsResponse.Summary": "name";
  ListGamesResponse: "games";
  "ListGamesResponse.Game": "id";
  MailContact: "seat";
  Petition: "id" | "faction" | "state";
  Picture: "digest" | "width" | "height";
  Place: "id";
  PublicFaction: "id";
  PublicSummary: "name";
  Question: "id" | "text";
  Reinforcement: "turn" | "unit";
  RenderMapResponse: "lines";
  RenderReportResponse: "lines";
  Roll: "sides";
  Seat: "id" | "role" | "occupant";
  SendLetterResponse: "letter";
  SubmitPetitionResponse: "petition";
  Terrain: "word" | "symbol" | "colour";
  Troop: "word" | "element";
  Unit: "id" | "faction" | "at" | "troops";
  UpdateCampaignResponse: "status";
  UploadResponse: "uploadId";
  UseLinkResponse: "seat";
  ValueRange: "word";
  Verdict: "outcome";
  Waypoint: "place";
}>;

type Generated = (typeof pb)[keyof typeof pb];
type Local<FullName> = FullName extends `daymarch.v1.${infer Name}` ? Name : never;
/** Each message's schema, by its name in the proto. */
type Schemas = { [Schema in Extract<Generated, DescMessage> as Local<Schema["typeName"]>]: Schema };
/** Checks that a table names only messages and fields that exist. */
type Fields<Table extends { [Name in keyof Table]: Name extends keyof Schemas ? keyof Sent<Name> : never }> = Table;

/** A message as a request may have it. */
export type Sent<Name extends keyof Schemas> = MessageJsonType<Schemas[Name]>;
/** A message as the server gives it. */
export type Received<Name extends keyof Schemas> = Narrowed<MessageShape<Schemas[Name]>, Sent<Name>>;

/** Walks a value's decoded type, which names its messages, beside its JSON type. No double is NaN or infinite. */
type Narrowed<Value, Json> = Json extends (infer Item)[]
  ? Narrowed<Extract<Value, unknown[]>[number], Item>[]
  : Value extends Message<`daymarch.v1.${infer Name}`>
    ? Require<{ [Key in keyof Json]: Narrowed<FieldOf<Value, Key>, Json[Key] & {}> }, AlwaysSet[Name & keyof AlwaysSet]>
    : Exclude<Json, "NaN" | "Infinity" | "-Infinity">;
/** A decoded message holds a member of a `oneof` as `{ case, value }`. */
type FieldOf<Value, Key> = Key extends keyof Value
  ? NonNullable<Value[Key]>
  : Extract<Value[keyof Value], { case: Key; value: unknown }>["value"];
type Require<Json, Keys> = Json & Required<Pick<Json, Keys & keyof Json>>;

/** Such as "MapService/GetView". */
export type Method = {
  [Name in keyof typeof pb]: (typeof pb)[Name] extends { method: infer All }
    ? `${Name}/${Capitalize<keyof All & string>}`
    : never;
}[keyof typeof pb];
/** `buf lint` has every method's messages named after it. */
type Named<M, Suffix extends string> = M extends `${string}/${infer Name}` ? `${Name}${Suffix}` & keyof Schemas : never;
export type Request<M extends Method> = Sent<Named<M, "Request">>;
export type Response<M extends Method> = Received<Named<M, "Response">>;

/** An enum without its zero. */
export type Specified<Enum> = Exclude<Enum, `${string}_UNSPECIFIED`>;

export type Action = Received<"Action">;
export type Battle = Received<"Battle">;
export type Faction = Received<"Faction">;
export type Fighter = Received<"Battle.Fighter">;
export type GameEvent = Received<"Event">;
export type Letter = Received<"Letter">;
export type Odds = Received<"GetOddsResponse">;
export type Petition = Received<"Petition">;
export type Place = Received<"Place">;
export type Question = Received<"Question">;
export type Report = Received<"GetReportResponse">;
export type Rules = Received<"GetRulesResponse">;
export type Seat = Received<"Seat">;
export type State = Received<"CampaignStatus">["state"];
export type Step = Received<"GetStepsResponse.Step">;
export type Terrain = Received<"Terrain">;
export type Unit = Received<"Unit">;
export type Verdict = Received<"Verdict">;

/** The intersection of a union's members. */
type AllOf<Union> = (Union extends object ? (one: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;
/** The fields of all kinds of order together. */
export type OrderFields = AllOf<Received<"Order">[keyof Received<"Order">]>;

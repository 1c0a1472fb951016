export { Code } from "@connectrpc/connect";
export { file } from "./calls.js";
export { Client, connect } from "./client.js";
export { ArgumentError, DaymarchError, failedFor } from "./errors.js";
export { Game } from "./game.js";
export * from "./generated/index.js";
export type { CallOptions, ClientSettings } from "./settings.js";

import type { Message } from "@bufbuild/protobuf";
import { Code, ConnectError } from "@connectrpc/connect";
import { ErrorInfoSchema } from "./generated/google/rpc/error_info_pb.js";
import type { Defect } from "./generated/index.js";

/** What Connect makes of HTTP 401, 403 and 404. */
const TURNED_AWAY = [Code.Unauthenticated, Code.PermissionDenied, Code.Unimplemented];
const OUTDATED = [
  "NOT_YOUR_GO",
  "TURN_WAITING",
  "UNKNOWN_QUESTION",
  "UNKNOWN_UNIT",
  "WRONG_REVISION",
  "WRONG_STATE",
  "WRONG_TURN",
];

/** A call has failed. */
export class DaymarchError extends Error {
  override readonly name = "DaymarchError";
  /** What the server had answered before it failed. */
  partial?: Message;

  constructor(
    readonly code: Code,
    /** The stable word to match on: one of the server's, or `UNREACHABLE`, `TIMEOUT` or `NOT_DAYMARCH`. */
    readonly reason: string,
    message: string,
    /** For a refused preview, `rule` has the rulebook's clause. */
    readonly metadata: Record<string, string> = {},
  ) {
    super(message);
  }

  /** What is wrong with the scenario, the ruleset or the edits that were sent. */
  get defects(): Defect[] {
    return this.partial && "defects" in this.partial ? (this.partial.defects as Defect[]) : [];
  }

  /** Whether the same request may succeed a little later. */
  get isTransient(): boolean {
    return this.code === Code.Unavailable || this.reason === "TIMEOUT" || this.reason === "OVERLOADED";
  }

  /** Whether the campaign may have moved on since the request was planned. */
  get isOutdated(): boolean {
    return OUTDATED.includes(this.reason);
  }
}

/** An argument has an unknown key, or a value of the wrong type. Nothing has been sent. */
export class ArgumentError extends TypeError {
  override readonly name = "ArgumentError";

  constructor(
    /** Where the mistake is, such as `request.orders[0].unit`. */
    readonly path: string,
    problem: string,
  ) {
    super(`\`${path}\` ${problem}`.trim());
  }
}

export function failedFor(error: unknown, ...reasons: string[]): error is DaymarchError {
  return error instanceof DaymarchError && reasons.includes(error.reason);
}

/** The server gives a reason with every error, so one without a reason arose on the way. */
export function translate(thrown: unknown, server: string): DaymarchError {
  const error = ConnectError.from(thrown);
  const { code, rawMessage } = error;
  if (code === Code.DeadlineExceeded) return new DaymarchError(code, "TIMEOUT", `${server} did not answer in time.`);
  const [info] = error.findDetails(ErrorInfoSchema);
  if (info) return new DaymarchError(code, info.reason, rawMessage, info.metadata);
  const failure = TURNED_AWAY.includes(code)
    ? new DaymarchError(code, "NOT_DAYMARCH", `${server} does not answer as a Daymarch server: ${rawMessage}`)
    : new DaymarchError(Code.Unavailable, "UNREACHABLE", `${server} cannot be reached: ${rawMessage}`);
  return Object.assign(failure, { cause: error.cause });
}

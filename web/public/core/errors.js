/** How a call fails. */

/** @import * as T from "#api" */

export class ApiError extends Error {
  /**
   * @param {object} body
   * @param {{message: string, reason?: string, metadata?: Record<string, string>}} body.error
   * @param {Partial<T.Response<"CampaignService/CreateCampaign" | "CorrectionService/EditWorld">>} [body.partial]
   */
  constructor({ error, partial }) {
    super(error.message);
    this.reason = error.reason ?? "UNAVAILABLE";
    /** The clause behind a preview's refusal. */
    this.rule = error.metadata?.rule;
    /** What was answered before the failure, such as a file's `defects`. */
    this.partial = partial;
  }

  /** Whether the same request may work a little later. */
  get isTransient() {
    return ["OFFLINE", "SILENT", "UNAVAILABLE", "OVERLOADED", "DISK_FULL", "BACKUP_UNAVAILABLE"].includes(this.reason);
  }
}

/**
 * An error that the page has found, and not the server.
 * @param {string} reason
 * @param {string} message
 */
export const failure = (reason, message) => new ApiError({ error: { reason, message } });

/**
 * @param {unknown} error
 * @returns {error is ApiError}
 */
export const isTransient = (error) => error instanceof ApiError && error.isTransient;

/**
 * @param {unknown} error
 * @param {...string} reasons
 */
export const failedFor = (error, ...reasons) => error instanceof ApiError && reasons.includes(error.reason);

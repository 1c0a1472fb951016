/** The picture under the map. The status names it, and it is fetched only when that changes. */

/** @import { Game } from "../core/game.js" */

import { isTransient } from "../core/errors.js";
import { decode } from "../core/files.js";
import { notify } from "../core/notices.js";

/**
 * Tells of the picture once it has been decoded, and again whenever it is replaced or removed.
 * @param {Game} game
 * @param {(picture: ImageBitmap | undefined) => void} show
 */
export function followPicture(game, show) {
  /** @type {string | undefined} The digest of the one that is shown, or on its way. */
  let wanted;
  const check = async () => {
    const digest = game.status.picture?.digest;
    if (digest === wanted || !game.online) return;
    wanted = digest;
    try {
      const { parts } = digest ? await game.api.call("CampaignService/GetPicture") : { parts: undefined };
      const picture = parts && (await createImageBitmap(new Blob(parts.map(decode))));
      if (digest === wanted) show(picture);
    } catch (error) {
      if (digest !== wanted) return;
      // The next status tries again.
      if (isTransient(error)) return void (wanted = "");
      show(undefined);
      notify("The map's picture cannot be shown. Its file may be damaged.");
    }
  };
  game.on("status", check);
  check();
}

/** The other two engines each play a live turn and a sealed one, by real clicks, behind a proxy. */

import { writeFileSync } from "node:fs";
import { By } from "selenium-webdriver";
import { BROWSERS } from "./browsers.js";
import { BORDER } from "./drafting.js";
import { demo, expect, test } from "./fixtures.js";

/** Runs in the page, before its own scripts. WebKit's driver has no log of errors to read. */
function noteFaults() {
  const faults = (globalThis.faults = []);
  addEventListener("error", (event) => faults.push(event.message ?? event.target.src ?? event.target.href), true);
  addEventListener("unhandledrejection", ({ reason }) => faults.push(String(reason)));
  addEventListener("securitypolicyviolation", (event) => faults.push(event.violatedDirective));
  // What a driver imports for itself may be a second copy.
  globalThis.pageMap = async () => (await import("./main.js")).current().map;
  console.error = (error) => faults.push(String(error));
}

/** Has the proxy add that script to the page, which keeps its security policy. */
async function watchForFaults(server, front) {
  const answer = await fetch(server.url);
  const html = (await answer.text()).replace("<title>", '<script src="faults.js"></script>$&');
  const headers = {
    "content-type": "text/html",
    "content-security-policy": answer.headers.get("content-security-policy"),
  };
  front.faults[""] = (response) => response.writeHead(200, headers).end(html);
  front.faults["faults.js"] = (response) =>
    response.writeHead(200, { "content-type": "text/javascript" }).end(`(${noteFaults})()`);
}

/** What a player does, through WebDriver. */
function player(driver, front) {
  /** Runs a function on the page's map. */
  const onMap = (work, ...values) =>
    driver.executeScript(`return window.pageMap().then((map) => (${work})(map, ...arguments))`, ...values);
  const text = (css) => driver.executeScript((css) => document.querySelector(css)?.textContent ?? "", css);
  const sees = (css, words) => expect.poll(() => text(css)).toContain(words);
  const unblocked = () =>
    expect.poll(() => driver.executeScript(() => !document.querySelector(".click-blocker"))).toBe(true);
  return {
    sees,
    async open(campaign, token) {
      await driver.get(`${front.url}/#${new URLSearchParams({ campaign, token })}`);
      await sees(".bar h1", campaign);
    },
    async press(label) {
      await unblocked();
      await driver.findElement(By.xpath(`//button[normalize-space() = "${label}"]`)).click();
    },
    async clickOn(place) {
      await unblocked();
      const point = await onMap((map, place) => {
        map.centre(place);
        const [{ x, y }, { left, top }] = [map.pointOf(place), map.element.getBoundingClientRect()];
        return { x: Math.round(left + x), y: Math.round(top + y) };
      }, place);
      await driver
        .actions()
        .move({ ...point, duration: 0 })
        .click()
        .perform();
    },
    /** The map has been painted in many colours. The picture is kept, to be looked at. */
    async seesMap(file) {
      const colours = (map) => {
        const canvas = map.element.querySelector("canvas:not([aria-busy])");
        const pixels = canvas?.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        return new Set(new Uint32Array(pixels?.data.buffer)).size;
      };
      await expect.poll(() => onMap(colours)).toBeGreaterThan(100);
      writeFileSync(test.info().outputPath(file), await driver.takeScreenshot(), "base64");
    },
  };
}

for (const [browser, lend] of Object.entries(BROWSERS)) {
  test(`${browser} plays a live turn and a sealed one`, async ({ server, front }) => {
    await watchForFaults(server, front);
    const settings = { resolveWhenReady: true };
    const live = await server.create(demo("peoples-tactics"), { bots: ["blue"], settings });
    const sealed = await server.create(BORDER, { bots: ["russia", "austria"], settings });

    await lend(async (driver) => {
      const { open, sees, press, clickOn, seesMap } = player(driver, front);
      await driver.manage().window().setRect({ width: 1360, height: 900 });
      await open(live.name, live.tokens.red);
      await clickOn("2,7");
      await sees("#panel-forces .forces-subject", "1st Armoured (2)");
      await clickOn("4,7");
      await sees("dialog", "Live moves are final");
      await press("Give the order");
      await sees("#notices", "Done: 2 move 4,7");
      expect((await server.units(live.name))[2].at).toBe("4,7");
      await seesMap("live.png");
      await press("End turn");
      await sees(".bar", "Turn 2");

      await open(sealed.name, sealed.tokens.france);
      await clickOn("warsaw");
      await sees("#panel-forces .forces-subject", "(1)");
      await clickOn("vienna");
      await sees("#notices", "1 move vienna");
      await press("Orders");
      await seesMap("sealed.png");
      await press("Ready");
      await sees(".bar", "Turn 2");
      await press("Reports");
      await sees("#panel-reports", "1 move vienna");
      expect(await driver.executeScript("return window.faults")).toEqual([]);
    });
    expect(front.refused).toEqual([]);
  });
}

/** Firefox and WebKit as a system has them, driven through WebDriver. Playwright drives only its own builds of them. */

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { Builder } from "selenium-webdriver";
import { DriverService } from "selenium-webdriver/remote/index.js";

/** The path of the first of these programs that is installed. */
function find(...names) {
  try {
    return execFileSync("sh", ["-c", names.map((name) => `command -v ${name}`).join(" || ")], {
      encoding: "utf8",
    }).trim();
  } catch {
    throw new Error(
      `${names[0]} is not on the PATH. "Developing the client" in docs/web.md lists what the tests need.`,
    );
  }
}

/** Starts a driver and a browser, and stops both after `use`. */
async function drive(program, environment, capabilities, use) {
  const builder = new DriverService.Builder(find(program)).setHostname("127.0.0.1").setLoopback(true);
  const service = builder.setEnvironment({ ...process.env, ...environment }).build();
  try {
    const driver = await new Builder()
      .usingServer(await service.start())
      .withCapabilities(capabilities)
      .build();
    await use(driver).finally(() => driver.quit());
  } finally {
    await service.kill();
  }
}

/** Each lends its browser to a function. */
export const BROWSERS = {
  Firefox(use) {
    const options = { binary: find("firefox-esr", "firefox"), args: ["-headless"] };
    return drive("geckodriver", {}, { browserName: "firefox", "moz:firefoxOptions": options }, use);
  },

  /** It has no headless mode, so it gets a screen of its own. */
  async WebKit(use) {
    const options = ["-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp"];
    const screen = spawn(find("Xvfb"), options, { stdio: ["ignore", "pipe", "ignore"] });
    try {
      const [display] = await once(createInterface(screen.stdout), "line");
      const environment = { DISPLAY: `:${display}`, GDK_BACKEND: "x11", WEBKIT_DISABLE_COMPOSITING_MODE: "1" };
      await drive("WebKitWebDriver", environment, { browserName: "MiniBrowser" }, use);
    } finally {
      screen.kill();
    }
  },
};

import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const chromium = process.env.CHROMIUM ?? execSync("command -v chromium || command -v chromium-browser").toString();

export default defineConfig({
  testDir: "tests",
  // A test often waits for its server, which is its own.
  workers: 2,
  forbidOnly: true,
  // The limits only turn a hang into a failure.
  timeout: 180_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  use: {
    actionTimeout: 30_000,
    viewport: { width: 1360, height: 850 },
    // Under that name the server is what one on a home network is: plain HTTP, and no secure context.
    launchOptions: {
      executablePath: chromium.trim(),
      args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP daymarch.test 127.0.0.1"],
    },
  },
});

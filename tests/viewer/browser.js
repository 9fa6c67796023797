import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** Calls `use` with a tab that shows `file`. Fails on any console message, error or request. */
export async function with_tab(file, use) {
  const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath });
  try {
    const tab = await browser.newPage({ viewport: { width: 1440, height: 860 }, offline: true });
    const address = pathToFileURL(file).href;
    const complaints = [];
    tab.setDefaultTimeout(120_000);
    tab.on("console", (message) => complaints.push(message.text()));
    tab.on("request", (request) => request.url() !== address && complaints.push(request.url()));
    const crash = new Promise((_, reject) => tab.on("pageerror", reject));
    await Promise.race([tab.goto(address).then(() => use(tab)), crash]);
    assert.deepEqual(complaints, []);
  } finally {
    await browser.close();
  }
}

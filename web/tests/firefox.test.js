// The site and a lesson in Firefox, which Playwright can drive only in a build of its own.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { launch } from "puppeteer-core";

import { runInPage, runNatively, serve, stateWhen, story } from "./support.js";

const { site, server } = await serve();
const executablePath =
  process.env.FIREFOX ??
  execFileSync("sh", ["-c", "command -v firefox-esr || command -v firefox"], { encoding: "utf8" }).trim();
// With no display it has no WebGL.
const browser = await launch({
  browser: "firefox",
  executablePath,
  headless: false,
  defaultViewport: { width: 1000, height: 600 },
});
after(() => browser.close().then(() => server.close()));

/** @param {import("node:test").TestContext} context @param {string} address */
async function visit(context, address) {
  const [page, faults] = [await browser.newPage(), []];
  context.after(() => page.close());
  page.on("console", (it) => it.type() === "error" && faults.push(it.text()));
  page.on("pageerror", (it) => faults.push(it.message));
  await page.goto(address);
  return { page, faults };
}

test("the site plays a battle to the native hash, and draws it", async (context) => {
  const { page, faults } = await visit(context, `${site}?scenario=last-stand&seed=3&speed=16&paused`);
  await page.waitForSelector("#loading", { hidden: true, timeout: 120_000 });
  const field = () => page.screenshot({ clip: { x: 0, y: 150, width: 600, height: 400 }, encoding: "base64" });
  const before = await field();
  await page.focus("canvas");
  await page.keyboard.press(" ");
  const end = await stateWhen(page, (it) => it.ending);
  assert.deepEqual([end.ending, end.hash], ["surrender", runNatively("last-stand", "--seed", "3").state_hash]);
  assert.notEqual(await field(), before);
  const inBouts = await runInPage(page, { name: "delium", seed: "3" });
  assert.equal(inBouts.state_hash, runNatively("delium", "--seed", "3").state_hash);
  assert.deepEqual(faults, []);
});

test("a lesson goes through its chapters, each with a map of its own", async (context) => {
  const { page, faults } = await visit(context, pathToFileURL(story("delium")).href);
  const chapters = await page.$$eval("details h4", (all) => all.map((it) => it.textContent.split(", after")[0]));
  const maps = new Set();
  for (const chapter of chapters) {
    await page.keyboard.press("ArrowRight");
    assert.equal(await page.$eval(".caption h3", (it) => it.textContent), chapter);
    maps.add(await page.$eval("canvas", (it) => it.toDataURL()));
  }
  assert.ok(chapters.length >= 4 && maps.size === chapters.length);
  assert.deepEqual(faults, []);
});

// Plays the page that `warhive story` writes, from a file, with the network off.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { launch, story } from "./support.js";

const PHONE = { viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true };
const DESKTOP = { viewport: { width: 1600, height: 900 } };

const browser = await launch();
after(browser.close);

const cannae = story("cannae");

/** @param {string} path @param {import("playwright-core").BrowserContextOptions} options */
async function open(path, options) {
  const { page, faults } = await browser.fresh({ ...options, offline: true });
  const address = pathToFileURL(path).href;
  await page.goto(address);
  const titles = () => page.locator(".stage:visible .caption h3").allTextContents();
  const map = () =>
    page
      .locator("canvas")
      .first()
      .evaluate((it) => it.toDataURL());
  return { page, titles, map, faults: () => faults.filter((it) => it !== address) };
}

test("Cannae's lesson is under 2 MB", () => assert.ok(statSync(cannae).size < 2e6));

for (const [device, options] of Object.entries({ phone: PHONE, desktop: DESKTOP })) {
  test(`on a ${device}, the keyboard alone goes through every chapter, and nothing is fetched`, async () => {
    const { page, titles, map, faults } = await open(cannae, options);
    assert.ok(await page.getByRole("rowheader", { name: "Numidians" }).isVisible());
    const [seen, maps] = [[], new Set()];
    for (await page.keyboard.press("ArrowRight"); (await titles()).length; await page.keyboard.press("ArrowRight")) {
      seen.push(...(await titles()));
      maps.add(await map());
      const [canvas, caption, next] = await Promise.all(
        ["canvas", ".caption", "#next"].map((it) => page.locator(it).boundingBox()),
      );
      assert.ok(canvas.height > 250 && caption.y + caption.height <= next.y && next.height >= 44);
      assert.ok(next.y + next.height <= options.viewport.height);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), options.viewport.width);
    }
    assert.deepEqual(
      seen,
      (await page.locator("details h4").allTextContents()).map((it) => it.split(", after")[0]),
    );
    assert.ok(seen.length >= 5 && maps.size === seen.length);
    assert.ok(await page.getByText("History gives 48,000 to 74,500").isVisible());

    for (const key of ["Home", "ArrowRight", "ArrowRight"]) await page.keyboard.press(key);
    const views = [];
    for (let presses = 0; presses < 4; presses++, await page.keyboard.press("b")) views.push(await map());
    assert.deepEqual([new Set(views).size, views[3]], [3, views[0]]);

    const clock = await page.locator("#clock").textContent();
    await page.keyboard.press("Space");
    await page.waitForFunction((it) => document.getElementById("clock").textContent !== it, clock);
    await page.keyboard.press("Space");
    assert.equal(await page.locator("#play").textContent(), "Play");
    assert.deepEqual(faults(), []);
  });
}

test("a finger can scrub", async () => {
  const { page, titles } = await open(cannae, PHONE);
  await page.locator("#scrubber").tap();
  assert.notEqual(await page.locator("#clock").textContent(), "0:00");
  assert.equal((await titles()).length, 1);
});

test("a what-if is one battle until the two part, and then two side by side", async () => {
  const whatIf =
    'what_ifs={fall: (title: "<b>He falls", set: {"interventions": [(at: 20, side: defenders, unit: 1, deed: Kill)]})}';
  const path = story("pitched", "--set", whatIf, "--what-if", "fall", "--odds", "2");
  const { page, titles, faults } = await open(path, DESKTOP);
  await page.keyboard.press("ArrowRight");
  assert.deepEqual(await titles(), ["The deployment"]);
  for (const key of ["End", "ArrowLeft"]) await page.keyboard.press(key);
  const [first, second] = await Promise.all([0, 1].map((it) => page.locator("canvas").nth(it).boundingBox()));
  assert.ok(first.y === second.y && first.x + first.width <= second.x);
  assert.ok(await page.locator(".stage").getByText("What if: <b>He falls").isVisible());
  await page.keyboard.press("End");
  assert.equal(await page.getByText("Of 2 seeds").count(), 2);
  assert.deepEqual(faults(), []);
});

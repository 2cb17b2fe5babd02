import assert from "node:assert/strict";
import { readFile, readdir } from "node:fs/promises";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";

import { makeLink } from "../site/links.js";
import { DIST, drag, file, frames, launch, loaded, runInPage, runNatively, stateWhen } from "./support.js";

const { site, fresh, close } = await launch();
after(close);

/**
 * @param {import("node:test").TestContext} context
 * @param {string} link
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
async function visit(context, link, options) {
  const { page, faults } = await fresh(options);
  context.after(() => page.close());
  await page.goto(new URL(link, site).href);
  await loaded(page);
  return { page, faults };
}

test("the download is at most 12 MB gzipped", async () => {
  const files = await Promise.all((await readdir(DIST)).map((name) => readFile(new URL(name, DIST))));
  const size = files.reduce((sum, it) => sum + gzipSync(it).length, 0);
  assert.ok(size > 1e6 && size <= 12e6, `${size} bytes`);
});

test("a link plays to the surrender, rewinds, is edited, and is shared to a fresh profile", async (context) => {
  const { page, faults } = await visit(context, "?scenario=last-stand&seed=3&speed=16");
  const end = await stateWhen(page, (it) => it.ending);
  assert.deepEqual([end.ending, end.hash], ["surrender", runNatively("last-stand", "--seed", "3").state_hash]);

  await page.locator("canvas").press("Space");
  await drag(page, [400, 705]);
  const back = await stateWhen(page, (it) => it.tick < end.tick && it.hash);
  assert.equal(back.hash, runNatively("last-stand", "--seed", "3", "--ticks", String(back.tick)).state_hash);

  await page.getByRole("button", { name: "Scenario text" }).click();
  const box = page.locator("textarea");
  const text = (await box.inputValue())
    .replace("count: 40", "count: 47")
    .replace("The last stand", "<img src=x onerror=alert(1)>");
  const wrong = text.replace("count: 47", "cuont: 47");
  await box.fill(wrong);
  await page.locator("#remarks").getByText("did you mean `count`").waitFor();
  assert.equal(
    await page.locator("#gutter .mistake").innerText(),
    String(wrong.split("\n").findIndex((it) => it.includes("cuont")) + 1),
  );
  await page.reload();
  await loaded(page);
  assert.equal(await box.inputValue(), wrong);
  assert.equal((await stateWhen(page, (it) => it.hash)).hash, back.hash);

  await box.fill(text);
  await box.press("Control+Enter");
  await stateWhen(page, (it) => it.name === "last-stand.ron");
  await page.locator("canvas").press("n");
  const edited = await stateWhen(page, (it) => it.tick > 0 && it.hash);
  await page.getByRole("button", { name: "Share" }).click();
  const other = await visit(context, await page.locator("dialog input").first().inputValue());
  const shared = await stateWhen(other.page, (it) => it.hash);
  const now = await stateWhen(page, (it) => it.hash);
  assert.deepEqual([shared.text, shared.seed, shared.tick, shared.hash], [text, "3", now.tick, now.hash]);
  assert.notEqual(edited.hash, runNatively("last-stand", "--seed", "3", "--ticks", String(edited.tick)).state_hash);
  assert.equal(await other.page.locator("img").count(), 0);
  assert.deepEqual([...faults, ...other.faults], []);
});

test("whole battles have the native hash", async (context) => {
  const { page, faults } = await visit(context, "?scenario=hastings&seed=3&paused&embed");
  const { title, seed } = await stateWhen(page, () => true);
  assert.deepEqual([title.includes("Hastings"), seed, await page.locator("header").isVisible()], [true, "3", false]);
  for (const name of ["raid", "generals", "hastings"]) {
    assert.equal(
      (await runInPage(page, { name, seed: "3" })).state_hash,
      runNatively(name, "--seed", "3").state_hash,
      name,
    );
  }
  assert.deepEqual(faults, []);
});

test("a drawing outlives a lost graphics context, and files go in and out", async (context) => {
  const { page } = await visit(context, "?edit");
  await drag(page, [35, 202]);
  await drag(page, [300, 260], [350, 290], [400, 320]);
  const { text } = await stateWhen(page, (it) => it.text.includes("Forest"));
  await page.evaluate(() =>
    document.querySelector("canvas").getContext("webgl2").getExtension("WEBGL_lose_context").loseContext(),
  );
  await Promise.all([page.waitForEvent("load"), page.getByRole("button", { name: "Go on from here" }).click()]);
  await loaded(page);
  assert.equal((await stateWhen(page, (it) => it.editing)).text, text);

  const grid = `ncols 40\nnrows 30\nxllcorner 0\nyllcorner 0\ncellsize 10\n${Array.from({ length: 1200 }, (_, it) => it % 40).join(" ")}`;
  const scenario = '(name: "Slope", opening: Pitched, map: (size: (300, 200), elevation: (file: "data/slope.asc")))';
  await page.locator("#chosen").setInputFiles([file("slope.ron", scenario), file("slope.asc", grid)]);
  await stateWhen(page, (it) => it.title === "Slope" && it.has_elevation);
  for (const [key, opening] of [
    ["p", /^.PNG/],
    ["Control+s", /^\(name: "Slope".*saved battle/s],
  ]) {
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.locator("canvas").press(key, { delay: 1500 }),
    ]);
    assert.match(await readFile(await download.path(), "latin1"), opening);
  }
});

test("what cannot be shown gets a plain message", async (context) => {
  const huge = await makeLink(new URL(site), {
    name: "huge",
    text: "(defenders: (units: [(role: Militia, count: 150000)]))",
  });
  const { page } = await fresh();
  context.after(() => page.close());
  for (const [link, words] of [
    [huge.href, "too large for a browser"],
    [`${site}?x#v1=abcd`, "damaged"],
    [`${site}?scenario=<b>hastngs</b>`, "`<b>hastngs</b>`"],
  ]) {
    await page.goto(link);
    await page.locator("dialog").getByText(words).waitFor();
  }
  await page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
  await page.goto(site);
  await page.getByText("no WebGL2").waitFor();
});

test("on a tablet it draws a pixel for each of the screen's", async (context) => {
  // An emulated pixel ratio does not reach the canvas, so this is a real one.
  const tablet = await launch("--force-device-scale-factor=2");
  context.after(tablet.close);
  const { page, faults } = await tablet.fresh({
    viewport: { width: 820, height: 1180 },
    deviceScaleFactor: 2,
    hasTouch: true,
  });
  await page.goto(`${tablet.site}?scenario=generals&seed=3&tick=60`);
  await loaded(page);
  await stateWhen(page, (it) => it.hash);
  assert.deepEqual(await page.locator("canvas").evaluate((it) => [it.width, it.clientWidth]), [1640, 820]);
  assert.deepEqual(faults, []);
});

test("fingers pan, zoom and draw", async (context) => {
  const { page, faults } = await visit(context, "?edit", { viewport: { width: 820, height: 480 }, hasTouch: true });
  await frames(page);
  const session = await page.context().newCDPSession(page);
  const touch = async (/** @type {number} */ y, /** @type {number[][]} */ ...moves) => {
    for (const [index, xs] of [...moves, []].entries()) {
      const type = index === 0 ? "touchStart" : xs.length ? "touchMove" : "touchEnd";
      const sent = session.send("Input.dispatchTouchEvent", { type, touchPoints: xs.map((x, id) => ({ x, y, id })) });
      // A finger that rests for a slow frame would be a long press.
      if (index > 0) await sent.then(() => frames(page));
    }
  };
  const scaleBar = () => page.screenshot({ clip: { x: 440, y: 128, width: 115, height: 10 } });
  const map = () => page.screenshot({ clip: { x: 200, y: 250, width: 200, height: 40 } });
  const [scaleBefore, mapBefore] = [await scaleBar(), await map()];
  await touch(200, [400], [385], [370]);
  assert.deepEqual([scaleBefore.equals(await scaleBar()), mapBefore.equals(await map())], [true, false]);
  await touch(200, [300, 400], [290, 410], [275, 425]);
  assert.ok(!scaleBefore.equals(await scaleBar()));
  // The River tool.
  await touch(137, [30]);
  await touch(300, [250], [300], [350]);
  await stateWhen(page, (it) => it.text.includes("Water(Strip"));
  assert.deepEqual(faults, []);
});

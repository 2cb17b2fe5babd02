// Nothing that a person does in the page is lost. The program's own tests try its model at random;
// these try the page and the browser's storage.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, test } from "node:test";

import { drag, file, launch, loaded, stateWhen } from "./support.js";

const { site, fresh, close } = await launch();
after(close);

/** Small, since each frame is drawn in software. */
const SMALL = { viewport: { width: 950, height: 480 } };
const FIELD = "(opening: Pitched, map: (size: (300, 200)))\n";

/** @param {string} name */
const fixture = (name) => readFile(new URL(`../../tests/fixtures/bf6b555/${name}`, import.meta.url), "utf8");

/** @typedef {import("playwright-core").Page} Page */

/**
 * @param {Page} page
 * @param {string} link
 */
async function go(page, link) {
  await page.goto(new URL(link, site).href);
  await loaded(page);
}

/** @param {import("node:test").TestContext} context */
async function profile(context) {
  const { page, faults } = await fresh(SMALL);
  context.after(() => page.context().close());
  return { page, faults };
}

/**
 * @param {Page} page
 * @param {string} name
 */
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

/**
 * As the browser has stored them.
 * @param {Page} page
 * @returns {Promise<Record<string, string>>}
 */
function stored(page) {
  return page.evaluate(async () => {
    const answer = (/** @type {IDBRequest} */ it) =>
      new Promise((resolve) => (it.onsuccess = () => resolve(it.result)));
    const database = await answer(indexedDB.open("warhive"));
    const all = await answer(database.transaction("files").objectStore("files").getAll());
    return Object.fromEntries(all.map((it) => [it.name, new TextDecoder().decode(it.bytes)]));
  });
}

test("two tabs that save one name keep both, even before they have heard of each other", async (context) => {
  const { page: one, faults } = await profile(context);
  await one.context().addInitScript(() => {
    navigator.storage.persist = async () => (globalThis.hasAsked = true);
    // A tab that the browser has put to sleep.
    if (location.search.includes("deaf"))
      globalThis.BroadcastChannel = class {
        postMessage() {}
      };
  });
  const [other, deaf] = [await one.context().newPage(), await one.context().newPage()];
  const tabs = [one, other, deaf];
  for (const [index, page] of tabs.entries()) {
    await go(page, `?scenario=last-stand&paused${page === deaf ? "&deaf" : ""}`);
    await press(page, "Scenario text");
    await page.locator("textarea").fill(`// ${index}\n${FIELD}`);
    await stateWhen(page, (it) => it.is_unsaved);
  }
  for (const page of tabs) {
    await press(page, "Apply");
    if (page === deaf) await page.getByText("Yours is kept as last-stand-3.ron").waitFor();
    else await stateWhen(page, (it) => !it.is_unsaved && it.name.endsWith(".ron"));
  }
  const files = await stored(one);
  const saved = ["last-stand.ron", "last-stand-2.ron", "last-stand-3.ron"].map((it) => files[it]);
  assert.deepEqual(
    saved,
    [0, 1, 2].map((it) => `// ${it}\n${FIELD}`),
  );
  assert.deepEqual(
    [(await stateWhen(deaf, () => true)).is_unsaved, await one.evaluate(() => globalThis.hasAsked)],
    [true, true],
  );
  assert.deepEqual(faults, []);
});

test("each scenario is fought on its own ground, a link says that it lacks it, and a mistake can be mended", async (context) => {
  const { page, faults } = await profile(context);
  await go(page, "?scenario=last-stand&paused");
  const grid = (/** @type {number} */ rise) =>
    `ncols 40\nnrows 30\nxllcorner 0\nyllcorner 0\ncellsize 10\n${Array.from({ length: 1200 }, (_, it) => rise * (it % 40)).join(" ")}`;
  const scenario = (/** @type {string} */ name) =>
    file(name, `(name: "${name}", opening: Pitched, map: (size: (300, 200), elevation: (file: "dem.asc")))`);
  const chosen = page.locator("#chosen");
  await chosen.setInputFiles([scenario("a.ron"), file("dem.asc", grid(1))]);
  await stateWhen(page, (it) => it.title === "a.ron");
  await chosen.setInputFiles([file("dem.asc", grid(2))]);
  await press(page, "Close");
  await chosen.setInputFiles([scenario("b")]);
  const { text, name } = await stateWhen(page, (it) => it.title === "b");
  assert.deepEqual([name, (await stored(page))[/file: "(.*?)"/.exec(text)[1]]], ["b.ron", grid(2)]);

  const question = page.waitForEvent("dialog").then((it) => it.accept().then(() => it.message()));
  await chosen.setInputFiles([scenario("c.ron")]);
  assert.match(await question, /c.ron needs dem.asc/);
  await stateWhen(page, (it) => it.title === "c.ron");

  await press(page, "Share");
  await page.getByRole("button", { name: "Download dem.asc" }).waitFor();
  assert.equal(await page.locator("dialog input").count(), 0);
  await press(page, "Make the link");
  assert.match(await page.locator("dialog input").first().inputValue(), /#v1=/);
  await press(page, "Close");

  await chosen.setInputFiles([file("broken.ron", "(nmae: Mended)")]);
  await press(page, "Close");
  await stateWhen(page, (it) => it.file === "broken.ron");
  assert.equal(await page.locator("textarea").inputValue(), "(nmae: Mended)");
  await page.locator("textarea").fill("(name: Mended)");
  await press(page, "Apply");
  await stateWhen(page, (it) => it.title === "Mended" && it.name === "broken.ron");
  assert.deepEqual(faults, []);
});

test("typing and drawing share one history, which a fight and a reload leave whole", async (context) => {
  const { page, faults } = await profile(context);
  await go(page, "?edit");
  const box = page.locator("textarea");
  await press(page, "Scenario text");
  await box.fill(`// Typed\n${FIELD}`);
  await press(page, "Scenario text");
  await drag(page, [35, 202]);
  await drag(page, [300, 260], [350, 290], [400, 320]);
  const { text } = await stateWhen(page, (it) => it.text.includes("Forest"));
  await page.locator("canvas").press("b", { delay: 500 });
  await stateWhen(page, (it) => !it.editing);
  await page.reload();
  await loaded(page);
  await press(page, "Scenario text");
  assert.deepEqual([await box.inputValue(), text.startsWith("// Typed")], [text, true]);
  await press(page, "Undo");
  await stateWhen(page, (it) => it.text === `// Typed\n${FIELD}`);
  await box.press("Control+y");
  await stateWhen(page, (it) => it.text === text);
  await press(page, "Apply");
  await stateWhen(page, (it) => !it.is_unsaved);
  assert.deepEqual([await stored(page), faults], [{ "mine.ron": text }, []]);
});

test("the links and the storage of release bf6b555 open whole, and a reload keeps the fog", async (context) => {
  const { page, faults } = await profile(context);
  const names = ["skirmish.ron", "skirmish.ron.unsaved", "slope.asc", "slope.prj"];
  const files = await Promise.all(names.map(async (name) => ({ name, text: await fixture(name) })));
  await page.goto(new URL("style.css", site).href);
  await page.evaluate(async (files) => {
    const request = indexedDB.open("warhive", 1);
    request.onupgradeneeded = () => {
      const store = request.result.createObjectStore("files", { keyPath: "name" });
      for (const { name, text } of files) store.put({ name, bytes: new TextEncoder().encode(text) });
    };
    await new Promise((resolve) => (request.onsuccess = resolve));
  }, files);
  await go(page, "?scenario=skirmish.ron&paused");
  await stateWhen(page, (it) => it.has_elevation && it.is_unsaved && it.text.includes("Forest"));

  const [builtIn, played] = (await fixture("links.txt")).split("\n");
  await go(page, "?");
  // As when it is pasted over the address of a page that is open.
  await Promise.all([page.waitForEvent("load"), page.evaluate((it) => (location.hash = it), played)]);
  await loaded(page);
  const linked = await stateWhen(page, (it) => it.hash);
  assert.deepEqual([linked.title, linked.seed, linked.tick], ["Skirmish on a slope", "4", 200]);
  assert.deepEqual(JSON.parse(linked.place).battle.played.inputs, [[0, { TakeCommand: 0 }]]);
  await go(page, builtIn);
  await stateWhen(page, (it) => it.name === "last-stand" && it.seed === "3" && it.tick === 40);

  // Command, and the first side in its menu.
  await drag(page, [735, 50]);
  await drag(page, [760, 82]);
  await stateWhen(page, (it) => it.is_under_fog);
  await page.reload();
  await loaded(page);
  assert.ok((await stateWhen(page, () => true)).is_under_fog);
  assert.deepEqual(
    faults.filter((it) => !it.includes("404")),
    [],
  );
});

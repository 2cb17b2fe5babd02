// What a pupil does on a tablet: commands under fog, tries what-ifs, reads the odds, and draws a battle.
// The window is a canvas, so these touch it where its buttons lie at one size.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { makeLink } from "../site/links.js";
import { frames, launch, loaded, runInPage, runNatively, stateWhen, touch } from "./support.js";

const { site, fresh, close } = await launch();
after(close);

const TABLET = { viewport: { width: 1000, height: 600 }, hasTouch: true };
const ENEMYS_HALF = { x: 350, y: 82, width: 350, height: 460 };

/** In milliseconds. The camera glides by the wall clock, however slow the frames are. */
const GLIDE = 3_000;

const BAR = { battles: [35, 64], play: [260, 64], step: [318, 64], command: [765, 64], firstSide: [800, 97] };
const GALLERY = { commandFirstBattle: [770, 270], firstSide: [790, 300] };
const ORDERS = { truth: [770, 129], thirdBody: [800, 392] };
const WHAT_IF = { tab: [908, 102], asWritten: [750, 129], first: [750, 151], slider: [750, 335] };
const EDITOR = { newBattle: [634, 64], select: [35, 102], place: [35, 486], name: [950, 163], discard: [395, 336] };

/**
 * @param {import("node:test").TestContext} context
 * @param {string | { name: string, text: string }} battle A link, or a file for one to carry.
 */
async function visit(context, battle) {
  const { page, faults } = await fresh({ ...TABLET, permissions: ["clipboard-read", "clipboard-write"] });
  context.after(() => page.context().close());
  const link = typeof battle === "string" ? new URL(battle, site) : await makeLink(new URL(site), battle);
  link.searchParams.set("paused", "");
  await page.goto(link.href);
  await loaded(page);
  await frames(page);
  /** @param {number[][]} points */
  const tap = async (...points) => {
    for (const point of points) await touch(page, point);
  };
  return { page, faults, tap };
}

/** @param {import("../site/main.js").State} state */
const inputs = (state) => JSON.parse(state.place).battle.played.inputs.map(([, input]) => input);

test("the gallery hands over a side, and a finger gives a body its front", async (context) => {
  const { page, faults, tap } = await visit(context, "?scenario=last-stand");
  await tap(BAR.battles, GALLERY.commandFirstBattle, GALLERY.firstSide);
  const { name, tick, paused } = await stateWhen(page, (it) => it.is_under_fog);
  assert.deepEqual([name, tick, paused], ["generals", 0, true]);

  await tap(BAR.play);
  await stateWhen(page, (it) => it.tick >= 80);
  await tap(BAR.play, ORDERS.thirdBody);
  await touch(page, [200, 250], [200, 300], [200, 380]);
  const { post } = inputs(await stateWhen(page, (it) => inputs(it).at(-1).Place)).at(-1).Place;
  assert.ok(post.frontage > 50 && post.facing[0] > 0.99, JSON.stringify(post));
  assert.deepEqual(faults, []);
});

test("under fog an unseen enemy leaves no mark, until the truth is asked for", async (context) => {
  const pictures = [];
  for (const north of [60, 240]) {
    const enemy = `(groups: [(name: Raiders, units: [(role: Militia, count: 30)], at: (500, ${north}))])`;
    const text = `(opening: Pitched, map: (size: (600, 300), line_gap: 400), aggressors: ${enemy})`;
    const { page, tap } = await visit(context, { name: "far", text });
    await tap(BAR.command, BAR.firstSide);
    await stateWhen(page, (it) => it.is_under_fog);
    await page.locator("canvas").press("Home");
    // Two like pictures would not show that the camera is at rest, since it ends by creeping less than a pixel.
    const atRest = async () => {
      await frames(page);
      await sleep(GLIDE);
      await frames(page);
      return page.screenshot({ clip: ENEMYS_HALF });
    };
    const believed = await atRest();
    await tap(ORDERS.truth);
    await stateWhen(page, (it) => !it.is_under_fog);
    pictures.push([believed, await atRest()]);
    await page.close();
  }
  assert.deepEqual(
    [0, 1].map((it) => pictures[0][it].equals(pictures[1][it])),
    [true, false],
  );
});

test("a what-if and a slider each change the battle, and As written puts it back", async (context) => {
  const { page, faults, tap } = await visit(context, "?scenario=hastings");
  const native = (/** @type {string[]} */ ...words) => runNatively("hastings", "--ticks", "1", ...words).state_hash;
  const firstTick = async () => {
    await tap(BAR.step);
    return (await stateWhen(page, (it) => it.tick === 1 && it.hash)).hash;
  };
  await tap(WHAT_IF.tab, WHAT_IF.first);
  assert.equal(await firstTick(), native("--what-if", "hold"));

  await tap(WHAT_IF.asWritten);
  await touch(page, ...[0, 15, 30].map((it) => [WHAT_IF.slider[0] + it, WHAT_IF.slider[1]]));
  const count = /defenders\.groups\.0\.units\.0\.count=\d+/;
  const [setting] = count.exec((await stateWhen(page, (it) => count.test(it.place))).place);
  const tuned = await firstTick();
  assert.equal(tuned, native("--set", setting));

  await tap(WHAT_IF.asWritten);
  assert.equal(await firstTick(), native());
  assert.notEqual(tuned, native());
  assert.deepEqual(faults, []);
});

test("the odds come in, and are those of the first seeds", async (context) => {
  const duel = "(units: [(role: Militia, count: 3)])";
  const text = `(opening: Pitched, map: (size: (120, 60), line_gap: 10), defenders: ${duel}, aggressors: ${duel})`;
  const { page, faults, tap } = await visit(context, { name: "duel", text });
  await tap(WHAT_IF.tab);
  const { odds } = await stateWhen(page, (it) => it.odds?.battles >= 3);
  const winners = [];
  for (let seed = 1; seed <= odds.battles; seed++)
    winners.push((await runInPage(page, { name: "duel", text, seed: String(seed) })).winner);
  const wins = ["defenders", "aggressors"].map((side) => winners.filter((it) => it === side).length);
  assert.deepEqual(odds.by_side, wins);
  assert.ok(wins[0] + wins[1] > 0);
  assert.deepEqual(faults, []);
});

test("the editor copies and pastes names and things, and a label picks its place", async (context) => {
  const { page, faults, tap } = await visit(context, "?edit");
  const keys = async (/** @type {string[]} */ ...all) => {
    for (const key of all) await page.keyboard.press(key, { delay: 600 }).then(() => frames(page));
  };
  const click = (/** @type {number[]} */ [x, y]) => page.mouse.click(x, y).then(() => frames(page));
  await tap(EDITOR.place, [400, 300], EDITOR.select);
  await click(EDITOR.name);
  await keys("Control+a", "Control+c");
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), "Place 1");
  await page.evaluate(() => navigator.clipboard.writeText("Mill"));
  await keys("Control+v", "Enter");
  await stateWhen(page, (it) => it.text.includes('"Mill"'));

  await click([550, 420]);
  await click([400, 319]);
  await keys("Control+c");
  await page.mouse.move(300, 250);
  await keys("Control+v");
  await stateWhen(page, (it) => it.text.includes('"Mill 1"'));

  await tap(EDITOR.newBattle, EDITOR.discard);
  await stateWhen(page, (it) => it.editing && !it.text.includes("Mill"));
  assert.deepEqual(faults, []);
});

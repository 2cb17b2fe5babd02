// Times each battle of the atlas in Chromium: how long it takes to open, to fight to its end unseen,
// and to play there at the top speed. Names on the command line choose only those.

import { readdir, readFile } from "node:fs/promises";

import { launch, loaded, runInPage, stateWhen } from "./support.js";

const SCENARIOS = new URL("../../scenarios/", import.meta.url);

const { site, fresh, close } = await launch();
for (const file of await readdir(SCENARIOS)) {
  if (!(await readFile(new URL(file, SCENARIOS), "utf8")).includes("history:")) continue;
  const name = file.replace(".ron", "");
  if (process.argv.length > 2 && !process.argv.includes(name)) continue;
  const { page } = await fresh();
  const began = Date.now();
  await page.goto(`${site}?scenario=${name}&paused&speed=256`);
  await loaded(page);
  await stateWhen(page, (it) => it.name === name);
  const opening = (Date.now() - began) / 1000;
  const { seconds, wall_seconds } = await runInPage(page, { name, seed: "1" });
  const pressed = Date.now();
  await page.locator("canvas").press("Space");
  await stateWhen(page, (it) => it.ending);
  const playing = (Date.now() - pressed) / 1000;
  console.log(
    `${name}: opens in ${opening.toFixed(1)} s; ${Math.round(seconds / 60)} min are fought in ${wall_seconds.toFixed(1)} s, and played in ${playing.toFixed(0)} s`,
  );
  await page.context().close();
}
await close();

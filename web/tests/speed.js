// Times one battle of 2,000 units in Chromium and natively on one thread, in turn.
// `WARHIVE` must be a release build.

import { mkdtemp, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { launch, loaded, runInPage, runNatively } from "./support.js";

const TICKS = 1200;
const army = (/** @type {string} */ role) => `(units: [(role: ${role}, count: 1000)])`;
const text = `(opening: Pitched, morale: (enabled: true), defenders: ${army("Militia")}, aggressors: ${army("Attacker")})`;
const file = join(await mkdtemp(join(tmpdir(), "warhive-")), "speed.ron");
await writeFile(file, text);

const { site, fresh, close } = await launch();
const { page } = await fresh();
// A paused window leaves the processor to the battle.
await page.goto(`${site}?scenario=last-stand&paused`);
await loaded(page);
const ratios = [];
for (let round = 0; round < 5; round++) {
  const results = [
    await runInPage(page, { name: "speed", text, tick: TICKS }),
    runNatively(file, "--ticks", String(TICKS), "--threads", "1"),
  ];
  const [browser, native] = results.map((it) => it.agent_steps / it.wall_seconds / 1e6);
  console.log(
    `browser ${browser.toFixed(2)}, native ${native.toFixed(2)} million agent-steps a second`,
    ...results.map((it) => it.state_hash),
  );
  ratios.push(browser / native);
}
console.log(`The median ratio is ${ratios.sort()[2].toFixed(2)}.`);
await close();

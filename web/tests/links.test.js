import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { makeLink, readLink } from "../site/links.js";

const PAGE = new URL("https://example.org/games/warhive/?scenario=raid#old");

const read = (/** @type {string} */ rest) => readLink(new URL(rest, PAGE));
const packed = (/** @type {string} */ json) => `#v1=${gzipSync(json).toString("base64url")}`;

test("a built-in has a short link, and any text survives a long one", async () => {
  const short = await makeLink(PAGE, { name: "hastings", seed: "3" });
  assert.equal(short.href, "https://example.org/games/warhive/?scenario=hastings&seed=3");
  const moment = { name: "<b>é&#.ron", text: '(name: "</script>☃")\r\n', seed: "18446744073709551615", tick: 7 };
  assert.deepEqual(await readLink(await makeLink(PAGE, moment)), { ...moment, paused: true, speed: undefined });
});

test("a link of version 1 still opens", async () => {
  const moment = await read(
    "#v1=H4sIAAAAAAAAA6tWykvMTVWyUkrUK8rPU9JRKkmtKFGyUtIoTk1NsVIw0lTSUQIxlayUTEGymcnZSlYmBrUAgMrlWzgAAAA",
  );
  assert.deepEqual([moment.name, moment.text, moment.seed, moment.tick], ["a.ron", "(seed: 2)", "5", 40]);
});

test("a link as it is typed reads like a clean one", async () => {
  assert.deepEqual(
    await read("?Scenario=%20hastings&SEED=3&speed=0,5&utm_source=x"),
    await read("?scenario=hastings&seed=3&speed=0.5"),
  );
});

test("a bad link says what is wrong", async () => {
  const whole = packed('{"name":"a","text":"()","seed":"1","tick":0}');
  for (const [link, words] of [
    [whole.slice(0, -6), /damaged/],
    ["#v1=%%", /damaged/],
    [packed('{"name":1}'), /damaged/],
    [packed(" ".repeat(50_000_000)), /too large/],
    [`#v1=${"A".repeat(600_000)}`, /too large/],
    ["#v2=abc", /newer/],
    ["?scenario=raid&tick=-1", /whole number/],
    ["?scenario=raid&speed=fast", /speed/],
  ]) {
    await assert.rejects(read(link), words);
  }
});

// Serves web/dist from a sub-folder, with no special headers, to a headless Chromium.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { chromium } from "playwright-core";

export const DIST = new URL("../dist/", import.meta.url);

/** In milliseconds. A software adapter is slow. */
const PATIENCE = 60_000;

/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

export async function serve() {
  const server = createServer(async (request, response) => {
    const path = /^\/sub\/folder\/([\w.-]*)$/.exec(request.url.split("?")[0]);
    const name = path && (path[1] || "index.html");
    const content = name && (await readFile(new URL(name, DIST)).catch(() => null));
    response.writeHead(content ? 200 : 404, {
      "Content-Type": TYPES[extname(name ?? "")] ?? "application/octet-stream",
    });
    response.end(content);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return { site: `http://127.0.0.1:${server.address().port}/sub/folder/`, server };
}

/** @param {string[]} flags */
export async function launch(...flags) {
  const { site, server } = await serve();
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({
    executablePath,
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", ...flags],
  });

  /**
   * A page in a fresh profile. `faults` gathers its errors, and its requests to anywhere else.
   * @param {import("playwright-core").BrowserContextOptions} options
   */
  async function fresh(options = {}) {
    const profile = await browser.newContext({ viewport: { width: 1280, height: 720 }, ...options });
    const page = await profile.newPage();
    page.setDefaultTimeout(PATIENCE);
    /** @type {string[]} */
    const faults = [];
    page.on("console", (it) => it.type() === "error" && faults.push(it.text()));
    page.on("pageerror", (it) => faults.push(it.message));
    page.on("request", (it) => it.url().replace("blob:", "").startsWith(new URL(site).origin) || faults.push(it.url()));
    return { page, faults };
  }
  return { site, fresh, close: () => browser.close().then(() => server.close()) };
}

/** @param {import("playwright-core").Page} page */
export function loaded(page) {
  return page.locator("#loading").waitFor({ state: "hidden" });
}

/**
 * @param {import("playwright-core").Page} page
 * @param {(state: import("../site/main.js").State) => unknown} isWanted
 */
export async function stateWhen(page, isWanted) {
  let state;
  for (const deadline = Date.now() + PATIENCE; Date.now() < deadline; await sleep(250)) {
    state = await page.evaluate(async () => (await import("./main.js")).describe());
    if (isWanted(state)) return state;
  }
  throw new Error(`never ${isWanted}: ${JSON.stringify({ ...state, text: "", place: "" })}`);
}

/**
 * @param {import("playwright-core").Page} page
 * @param {import("../site/links.js").Moment} moment
 */
export function runInPage(page, moment) {
  return page.evaluate(async (it) => JSON.parse((await import("./warhive.js")).run(JSON.stringify(it))), moment);
}

/** @param {string[]} words The arguments of `warhive run`. `WARHIVE` is the path of the program. */
export function runNatively(...words) {
  const output = execFileSync(process.env.WARHIVE ?? "warhive", ["run", ...words, "--json"], {
    encoding: "utf8",
    stdio: ["ignore", "pipe", "ignore"],
  });
  return JSON.parse(output);
}

/**
 * Returns the path of a lesson, which lasts as long as this process.
 * @param {string[]} words The arguments of `warhive story`.
 */
export function story(...words) {
  const folder = mkdtempSync(join(tmpdir(), "lesson-"));
  process.on("exit", () => rmSync(folder, { recursive: true }));
  const path = join(folder, "lesson.html");
  execFileSync(process.env.WARHIVE ?? "warhive", ["story", ...words, "--out", path], { stdio: "ignore" });
  return path;
}

/**
 * One finger lands on the first point, goes through the rest, and lifts. With only one, it is a tap.
 * @param {import("playwright-core").Page} page
 * @param {[number, number][]} points
 */
export async function touch(page, ...points) {
  const session = await page.context().newCDPSession(page);
  const sent = [];
  for (const [index, point] of [...points, null].entries()) {
    const type = index === 0 ? "touchStart" : point ? "touchMove" : "touchEnd";
    sent.push(
      session.send("Input.dispatchTouchEvent", { type, touchPoints: point ? [{ x: point[0], y: point[1] }] : [] }),
    );
    // A finger that rests for a slow frame would be a long press.
    if (index > 0) await Promise.all(sent).then(() => frames(page));
  }
}

/**
 * The window reads the pointer once a frame, and its frames are slow here.
 * @param {import("playwright-core").Page} page
 */
export async function frames(page) {
  for (let frame = 0; frame < 2; frame++) await stateWhen(page, () => true);
}

/**
 * @param {import("playwright-core").Page} page
 * @param {[number, number][]} points With only one, it is a click.
 */
export async function drag(page, ...points) {
  for (const [index, point] of points.entries()) {
    await page.mouse.move(...point);
    await frames(page);
    if (index === 0 && points.length > 1) await page.mouse.down();
  }
  await (points.length > 1 ? page.mouse.up() : page.mouse.click(...points[0]));
  await frames(page);
}

/**
 * For the page's file chooser.
 * @param {string} name
 * @param {string} content
 */
export function file(name, content) {
  return { name, mimeType: "text/plain", buffer: Buffer.from(content) };
}

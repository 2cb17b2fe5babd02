// Starts the program at the battle that the link names, and keeps the tab's place in it.

import * as files from "./files.js";
import { BadLink, makeLink, readLink } from "./links.js";
import { hasWebGl2, loadProgram } from "./loading.js";
import { listen } from "./messages.js";
import { find, make, onClick, say } from "./page.js";
import * as textPanel from "./text-panel.js";
import * as warhive from "./warhive.js";

/** @typedef {import("./links.js").Moment} Moment */

/**
 * @typedef {object} State
 * @property {string} name
 * @property {string} title
 * @property {string | null} text
 * @property {string | null} saved A saved battle, if there is more to it than its text and seed.
 * @property {boolean} is_built_in
 * @property {boolean} has_elevation
 * @property {string} seed
 * @property {number} tick
 * @property {string | null} hash Only while it stands still.
 * @property {string | null} ending
 * @property {boolean} paused
 * @property {boolean} editing
 */

/** The milliseconds between notes of the tab's place. */
const NOTING = 1_000;
const PLACE_VERSION = 1;

const url = new URL(location.href);
const isEmbedded = url.searchParams.has("embed");
const encoder = new TextEncoder();

/** @type {((state: State) => void)[]} */
const waiting = [];
let hasStopped = false;

/** @returns {Promise<State>} */
export function describe() {
  if (!waiting.length) warhive.describe();
  return new Promise((resolve) => waiting.push(resolve));
}

/** @param {Moment} moment */
function open(moment) {
  warhive.open(JSON.stringify(moment));
}

/** @param {string} name */
function openFile(name) {
  open({ name: name.replace(/\.unsaved$/, ""), editing: name.endsWith(".unsaved") });
}

/**
 * @param {State} state
 * @returns {Moment}
 */
function momentOf({ name, text, saved, is_built_in, seed, tick, editing }) {
  return { name, seed, tick: editing ? 0 : tick, text: saved ?? (is_built_in ? undefined : (text ?? undefined)) };
}

// The tab's history keeps its place through a reload. Files are kept apart from that.
/** @param {Moment | undefined} moment */
function notePlace(moment) {
  history.replaceState({ version: PLACE_VERSION, moment, unapplied: textPanel.unapplied() }, "");
}

async function keepUp() {
  const state = await describe();
  document.title = `${state.title} · Warhive`;
  if (state.text !== null) textPanel.follow({ name: state.name, text: state.text });
  notePlace({ ...momentOf(state), paused: state.paused, editing: state.editing });
  setTimeout(keepUp, NOTING);
}

/** @param {import("./text-panel.js").Source} source */
async function apply({ name, text }) {
  const { seed, editing, paused, text: before } = await describe();
  const bytes = encoder.encode(text);
  const file =
    files.has(name) || editing
      ? (files.write(name, bytes), name)
      : files.add(name.replace(/(\.ron)?$/i, ".ron"), bytes);
  // The seed stays, unless it is what was edited.
  const seedIn = (/** @type {string | null} */ it) => /\bseed\s*:\s*\d+/i.exec(it ?? "")?.[0];
  if (!editing) open({ name: file, seed: seedIn(text) === seedIn(before) ? seed : undefined, paused });
}

async function share() {
  const state = await describe();
  const link = await makeLink(url, momentOf(state));
  const embed = new URL(link);
  embed.searchParams.set("embed", "1");
  const frame = make("iframe", { width: "960", height: "600", title: state.title, allowFullscreen: true });
  const box = (/** @type {string} */ value) =>
    make("input", { value, readOnly: true, onfocus: () => document.execCommand("selectAll") });
  const copy = make("button", {}, "Copy the link");
  copy.hidden = !navigator.clipboard;
  copy.onclick = () =>
    navigator.clipboard.writeText(link.href).then(
      () => (copy.textContent = "Copied"),
      () => (copy.hidden = true),
    );
  const needs = state.has_elevation ? " Its elevation file is not in the link, so send that too." : "";
  const code = frame.outerHTML.replace("<iframe", `<iframe src="${embed.href.replaceAll("&", "&amp;")}"`);
  say(
    "Share this battle",
    `This link opens it at this moment.${needs}`,
    box(link.href),
    make("p", {}, copy),
    "For a lesson's page:",
    box(code),
  );
}

/** @param {string} why */
function stop(why) {
  if (hasStopped) return;
  hasStopped = true;
  const again = make("button", { onclick: () => location.reload() }, "Go on from here");
  say("The battle has stopped", why, "Your files and your place are kept.", again);
}

/** @param {unknown} error */
function report(error) {
  if (error instanceof BadLink) say("There is a problem with the link", error.message);
  else say("Warhive could not start", String(error));
}

/** @returns {Promise<Moment | undefined>} */
async function firstMoment() {
  const place = history.state?.version === PLACE_VERSION ? history.state : {};
  if (place.unapplied) {
    textPanel.follow(place.unapplied, place.unapplied.typed);
    textPanel.show(true);
  }
  // Unsaved work comes back from its own file, and must still count as unsaved.
  if (place.moment?.editing && files.has(`${place.moment.name}.unsaved`)) delete place.moment.text;
  if (place.moment) return place.moment;
  const moment = await readLink(url);
  // As a file it can be edited, and no file of the reader's is replaced.
  if (moment?.text !== undefined && !isEmbedded) {
    moment.name = files.add(moment.name.replace(/(\.ron)?$/i, ".ron"), encoder.encode(moment.text));
  }
  return moment;
}

function connect() {
  listen("state", (json) => waiting.splice(0).forEach((resolve) => resolve(JSON.parse(json))));
  listen("error", (words) => say("The battle could not be opened", make("pre", {}, words)));
  textPanel.start(apply, () => notePlace(history.state?.moment));
  const chosen = find("#chosen", HTMLInputElement);
  chosen.onchange = () => files.takeIn([...(chosen.files ?? [])], openFile).then(() => (chosen.value = ""));
  document.ondragover = (event) => event.preventDefault();
  document.ondrop = (event) => {
    event.preventDefault();
    files.takeIn([...(event.dataTransfer?.files ?? [])], openFile);
  };
  onClick("#open", () => chosen.click());
  onClick("#files", () => files.list(openFile));
  onClick("#share", () => share().catch(report));
  // A link that differs only in its fragment does not load the page again.
  addEventListener("hashchange", () => location.reload());
  addEventListener("error", (event) => {
    if (event.error instanceof WebAssembly.RuntimeError)
      stop("The program ran out of memory, or met a fault. A smaller battle may work.");
  });
  find("#field", HTMLCanvasElement).addEventListener("webglcontextlost", () =>
    stop("The browser took the graphics adapter away."),
  );
}

async function main() {
  if (!hasWebGl2()) {
    return say(
      "This browser has no WebGL2",
      "Warhive draws with it. Turn on graphics acceleration in the browser's settings, or try a current Chrome, Edge, Firefox or Safari.",
    );
  }
  await loadProgram();
  await files.load();
  connect();
  const moment = await firstMoment().catch((error) => void report(error));
  find("header", HTMLElement).hidden = isEmbedded;
  warhive.start(JSON.stringify({ greets: !moment && !isEmbedded, embedded: isEmbedded }));
  if (moment) open(moment);
  await keepUp();
  find("#loading", HTMLElement).hidden = true;
}

main().catch(report);

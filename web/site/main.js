// Starts the program at the battle that the link names, and keeps the tab's place in it.

import { shareClipboard } from "./clipboard.js";
import * as files from "./files.js";
import { BadLink, readLink } from "./links.js";
import { hasWebGl2, loadProgram } from "./loading.js";
import { listen } from "./messages.js";
import { find, make, onClick, say } from "./page.js";
import { share } from "./share.js";
import * as storage from "./storage.js";
import * as textPanel from "./text-panel.js";
import * as warhive from "./warhive.js";

/**
 * @typedef {object} State
 * @property {string} name
 * @property {string} title
 * @property {string | null} file That of the document, which the editor and the text panel both show.
 * @property {string | null} text
 * @property {number} typings
 * @property {boolean} is_unsaved
 * @property {boolean} can_undo
 * @property {boolean} can_redo
 * @property {boolean} has_elevation
 * @property {string} seed
 * @property {number} tick
 * @property {string | null} hash Only while it stands still.
 * @property {string | null} ending
 * @property {boolean} paused
 * @property {boolean} editing
 * @property {boolean} is_under_fog
 * @property {{ battles: number, by_side: number[] } | null} odds While they are being worked out, or on show.
 * @property {string} place All that a reload must bring back, as JSON that only the program reads.
 */

/** The milliseconds between notes of the tab's place. */
const NOTING = 1_000;
const PLACE_VERSION = 2;

const url = new URL(location.href);
const isEmbedded = url.searchParams.has("embed");

/** @type {((state: State) => void)[]} */
const waiting = [];
/** @type {State | undefined} */
let latest;
let hasStopped = false;

/** @returns {Promise<State>} */
export function describe() {
  if (!waiting.length) warhive.request('"describe"');
  return new Promise((resolve) => waiting.push(resolve));
}

/**
 * @param {string} name
 * @param {boolean} editing
 */
function openFile(name, editing) {
  textPanel.send({ open: { name, editing } });
}

// The tab's history keeps its place through a reload. Files are kept apart from that.
function notePlace() {
  // A link that has just been pasted in has no place yet.
  if (!latest || location.hash !== url.hash) return;
  const [place, typed] = [latest.place, textPanel.typedSince(latest)];
  const hasText = !find("#ron", HTMLElement).hidden;
  const before = history.state ?? {};
  if (place === before.place && typed === before.typed && hasText === before.hasText) return;
  history.replaceState({ version: PLACE_VERSION, place, typed, hasText }, "");
}

/** @param {State} state */
function follow(state) {
  latest = state;
  document.title = `${state.title} · Warhive`;
  textPanel.follow(state);
  waiting.splice(0).forEach((resolve) => resolve(state));
  notePlace();
}

async function keepUp() {
  await describe();
  setTimeout(keepUp, NOTING);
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

/** Asks for the tab's place, or else the battle that the link names. Returns whether there is either. */
async function openTheFirst() {
  const { version, place, typed, hasText, moment, unapplied } = history.state ?? {};
  if (version === PLACE_VERSION) {
    warhive.request(`{"resume":${place}}`);
    if (typed !== undefined) textPanel.type(typed);
    textPanel.show(hasText);
    return true;
  }
  if (version === 1 && moment) {
    if (moment.editing && storage.files.has(`${moment.name}.unsaved`)) delete moment.text;
    textPanel.send({ open: moment });
    if (unapplied) textPanel.type(unapplied.typed);
    textPanel.show(Boolean(unapplied));
    return true;
  }
  const linked = await readLink(url);
  // As a file it can be edited, and no file of the reader's is replaced.
  if (linked?.text !== undefined && !isEmbedded) {
    linked.name = files.addScenario(linked.name.replace(/(\.ron)?$/i, ".ron"), new TextEncoder().encode(linked.text));
    delete linked.text;
  }
  if (linked) textPanel.send({ open: linked });
  return Boolean(linked);
}

function connect() {
  listen("state", (json) => follow(JSON.parse(json)));
  listen("error", (words) => say("That could not be done", make("pre", {}, words)));
  listen("mistake", (words) => {
    textPanel.show(!isEmbedded);
    say("The battle could not be opened", make("pre", {}, words));
  });
  listen("share", (json) => share(JSON.parse(json), report));
  textPanel.start();
  shareClipboard();
  addEventListener("beforeunload", notePlace);
  const chosen = find("#chosen", HTMLInputElement);
  chosen.onchange = () => files.takeIn([...(chosen.files ?? [])], openFile).then(() => (chosen.value = ""));
  document.ondragover = (event) => event.preventDefault();
  document.ondrop = (event) => {
    event.preventDefault();
    files.takeIn([...(event.dataTransfer?.files ?? [])], openFile);
  };
  onClick("#open", () => {
    // Or Space, which pauses the battle, would press this button again.
    find("#field", HTMLCanvasElement).focus();
    chosen.click();
  });
  onClick("#files", () => files.list(openFile));
  onClick("#share", () => textPanel.send("share"));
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
  await storage.load();
  connect();
  const hasBattle = await openTheFirst().catch(report);
  find("header", HTMLElement).hidden = isEmbedded;
  warhive.start(JSON.stringify({ greets: !hasBattle && !isEmbedded, embedded: isEmbedded }));
  await keepUp();
  find("#loading", HTMLElement).hidden = true;
}

main().catch(report);

// The user's files. The program reads them from memory, and IndexedDB keeps them between visits.

import { listen } from "./messages.js";
import { dismiss, download, make, say } from "./page.js";
import * as warhive from "./warhive.js";

const VERSION = 1;
const LARGEST_FILE = 200 * 2 ** 20;

/** @type {Map<string, Uint8Array<ArrayBuffer>>} */
const files = new Map();

/** @type {IDBDatabase | undefined} */
let database;
let hasWarned = false;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function answer(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

function warn() {
  if (!hasWarned)
    say(
      "Your work is not being kept",
      "This browser's storage is full or closed to the page. Download what you want to keep.",
    );
  hasWarned = true;
}

/**
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} [bytes] With none, the file is removed.
 */
function store(name, bytes) {
  if (bytes) files.set(name, bytes);
  else files.delete(name);
  const transaction = database?.transaction("files", "readwrite");
  if (!transaction) return warn();
  transaction.onabort = warn;
  if (bytes) transaction.objectStore("files").put({ name, bytes });
  else transaction.objectStore("files").delete(name);
}

/**
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} [bytes] With none, the file is removed.
 */
export function write(name, bytes) {
  warhive.provide(name, bytes);
  store(name, bytes);
}

/** @param {string} name */
export function has(name) {
  return files.has(name);
}

/**
 * Keeps a file without replacing another, and returns the name that it has.
 * @param {string} wanted
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @returns {string}
 */
export function add(wanted, bytes) {
  const plain = wanted.replace(/^.*[/\\]/s, "").slice(-100);
  for (let number = 1; ; number++) {
    const name = number === 1 ? plain : plain.replace(/(\.[^.]*)?$/, `-${number}$1`);
    const held = files.get(name);
    if (!held && !files.has(`${name}.unsaved`)) write(name, bytes);
    else if (!held || indexedDB.cmp(held, bytes) !== 0) continue;
    return name;
  }
}

/**
 * Takes in files that were chosen or dropped, and opens the scenario among them.
 * @param {File[]} chosen
 * @param {(name: string) => void} open
 */
export async function takeIn(chosen, open) {
  const large = chosen.find((it) => it.size > LARGEST_FILE);
  if (large)
    return say("The file is too large", `${large.name} is over 200 MiB. Crop it, or use the installed program.`);
  const names = [];
  for (const file of chosen) names.push(add(file.name, new Uint8Array(await file.arrayBuffer())));
  const scenario = names.find((it) => /\.(ron|txt)$/i.test(it));
  if (scenario) open(scenario);
  else if (names.length)
    say("Added to your files", `${names.join(", ")}\n\nTo use one, press Edit, and then Browse in the Map tab.`);
}

/** @param {(name: string) => void} open */
export function list(open) {
  const rows = [...files].map(([name, bytes]) => {
    const scenario = /^(.*\.(?:ron|txt))(\.unsaved)?$/i.exec(name);
    const remove = () => {
      if (confirm(`Delete ${name}?`)) write(name);
      list(open);
    };
    const opener = make("button", { onclick: () => (dismiss(), open(name)), hidden: !scenario }, "Open");
    const saver = make("button", { onclick: () => download(name, bytes), hidden: Boolean(scenario?.[2]) }, "Download");
    return make(
      "div",
      { className: "row" },
      make("span", {}, name),
      opener,
      saver,
      make("button", { onclick: remove }, "Delete"),
    );
  });
  say(
    "Your files",
    rows.length ? "They are kept in this browser only." : "What you open or save is kept here, in this browser only.",
    ...rows,
  );
}

export async function load() {
  listen("keep", store);
  listen("forget", (name) => store(name));
  listen("download", download);
  try {
    const request = indexedDB.open("warhive", VERSION);
    request.onupgradeneeded = () => request.result.createObjectStore("files", { keyPath: "name" });
    database = await answer(request);
    for (const { name, bytes } of await answer(database.transaction("files").objectStore("files").getAll())) {
      files.set(name, bytes);
      warhive.provide(name, bytes);
    }
  } catch {
    // The user is told when he first has something to keep.
    database = undefined;
  }
}

// The user's files by name. The program reads them from memory, and IndexedDB keeps them between visits
// and shares them between tabs. No tab replaces what it has not seen.

import { listen, listenAtOnce } from "./messages.js";
import { download, say } from "./page.js";
import * as warhive from "./warhive.js";

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

const VERSION = 1;

/** @type {Map<string, Bytes>} */
export const files = new Map();

/** For each file, how many of this tab's writes the browser has yet to answer. @type {Map<string, number>} */
const writes = new Map();

const otherTabs = new BroadcastChannel("warhive files");

/** @type {IDBDatabase | undefined} */
let database;
let hasWarned = false;
let hasAskedToPersist = false;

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

/**
 * @param {Bytes | undefined} one
 * @param {Bytes | undefined} other
 */
export function areEqual(one, other) {
  return one && other ? indexedDB.cmp(one, other) === 0 : one === other;
}

/**
 * As in `mine-2.ron`. The number goes before all the endings, as the files that describe one need.
 * @param {string} name
 * @param {number} number
 */
export function numbered(name, number) {
  return number === 1 ? name : name.replace(/^[^.]*/, `$&-${number}`);
}

/**
 * @param {string} name
 * @param {Bytes} [bytes]
 */
function remember(name, bytes) {
  if (bytes) files.set(name, bytes);
  else files.delete(name);
}

/** Takes a file in as it is stored. @param {string} name */
async function refresh(name) {
  const held = database && (await answer(database.transaction("files").objectStore("files").get(name)));
  if (writes.get(name) || areEqual(held?.bytes, files.get(name))) return;
  remember(name, held?.bytes);
  warhive.provide(name, held?.bytes);
}

/**
 * Returns the name that it was stored under, which is another if a tab came first.
 * @param {string} name
 * @param {Bytes | undefined} bytes
 * @param {Bytes | undefined} expected
 */
async function commit(name, bytes, expected) {
  if (!database) throw new Error("the storage is closed");
  const transaction = database.transaction("files", "readwrite");
  const done = new Promise((resolve, reject) => Object.assign(transaction, { oncomplete: resolve, onabort: reject }));
  const store = transaction.objectStore("files");
  const write = async () => {
    const held = (await answer(store.get(name)))?.bytes;
    const isOurs = areEqual(held, expected) || areEqual(held, bytes) || !held;
    if (!bytes) return (isOurs && store.delete(name), name);
    const taken = isOurs ? [] : await answer(store.getAllKeys());
    let number = 1;
    while (taken.includes(numbered(name, number))) number++;
    store.put({ name: numbered(name, number), bytes });
    return numbered(name, number);
  };
  return (await Promise.all([write(), done]))[0];
}

/**
 * @param {string} name
 * @param {Bytes} [bytes] With none, the file is removed.
 */
async function store(name, bytes) {
  const expected = files.get(name);
  remember(name, bytes);
  writes.set(name, (writes.get(name) ?? 0) + 1);
  const stored = await commit(name, bytes, expected).catch(() => undefined);
  writes.set(name, (writes.get(name) ?? 1) - 1);
  const isAutomatic = name.endsWith(".unsaved");
  if (stored === undefined) {
    if (!hasWarned || !isAutomatic)
      say(
        "Your work is not being kept",
        "This browser's storage is full or closed to the page. Download what you want to keep.",
      );
    hasWarned = true;
  } else {
    otherTabs.postMessage(stored);
    await Promise.all([refresh(name), refresh(stored)]);
    if (stored !== name && !isAutomatic) say(`Another tab has just saved ${name}`, `Yours is kept as ${stored}.`);
    // Otherwise a browser may clear it when it is short of room. It asks the user, if anyone, so only once there is work.
    if (!hasAskedToPersist) navigator.storage?.persist?.().catch(() => {});
    hasAskedToPersist = true;
  }
  if (!writes.get(name)) warhive.noteStored(name, stored !== undefined);
}

/**
 * @param {string} name
 * @param {Bytes} [bytes] With none, the file is removed.
 */
export function write(name, bytes) {
  warhive.provide(name, bytes);
  store(name, bytes);
}

export async function load() {
  // At once, so that no other tab's file can come between what the program saw and what it wrote.
  listenAtOnce("keep", store);
  listenAtOnce("forget", (name) => store(name));
  listen("download", download);
  otherTabs.onmessage = (event) => refresh(event.data);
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

// Takes files in under names that are free, ties each scenario to its own ground, and lists them all.

import { dismiss, download, make, say } from "./page.js";
import { areEqual, files, numbered, write } from "./storage.js";
import * as warhive from "./warhive.js";

/** @typedef {import("./storage.js").Bytes} Bytes */

const LARGEST_FILE = 200 * 2 ** 20;

/** Elevation files and pictures, and the files that describe one. Anything else may be a scenario. */
const GROUND = /\.(tiff?|hgt|asc|png|jpe?g|zip|gz)$/i;
const DESCRIPTION = /\.(prj|xml|wld|tfw|tif+w|pgw|pngw|acw|ascw)$/i;
const UNSAVED = /(\.\d+)?\.unsaved$/;

/** The names that ground has been given, until a scenario is opened on it. @type {Map<string, string>} */
const unclaimed = new Map();

/** @param {string} name */
const stemOf = (name) => name.split(".")[0].toLowerCase();

/** @param {string} name */
const isScenario = (name) => !GROUND.test(name) && !DESCRIPTION.test(name);

/** @param {string} name */
const plain = (name) => name.replace(/^.*[/\\]/s, "").slice(-100);

/** @param {(number: number) => unknown} isFree */
function firstNumber(isFree) {
  let number = 1;
  while (!isFree(number)) number++;
  return number;
}

/** Those that share a name before its endings. @param {string} name */
function familyOf(name) {
  return [...files.keys()].filter((it) => stemOf(it) === stemOf(name) && (!isScenario(it) || it === name));
}

/**
 * Keeps an elevation file and those that describe it under one name, apart from any other's.
 * @param {Map<string, Bytes>} family
 */
function addGround(family) {
  const [first] = family.keys();
  const hasGround = [...family.keys()].some((it) => !DESCRIPTION.test(it));
  const earlier = [...unclaimed].find(([name]) => stemOf(name) === stemOf(first));
  const fits = (/** @type {number} */ number) => {
    const ours = new Map([...family].map(([name, bytes]) => [numbered(name, number), bytes]));
    if (!hasGround && earlier) return numbered(earlier[0], number) === earlier[1];
    const agrees = (/** @type {string} */ it) => (ours.has(it) ? areEqual(files.get(it), ours.get(it)) : !hasGround);
    return familyOf(numbered(first, number)).every(agrees);
  };
  const number = firstNumber(fits);
  for (const [name, bytes] of family) {
    if (!areEqual(files.get(numbered(name, number)), bytes)) write(numbered(name, number), bytes);
    unclaimed.set(name, numbered(name, number));
  }
}

/**
 * The name here of a file that a scenario needs. If it is not here, it is the name that it will be given.
 * @param {string} needed
 * @param {string} scenario
 * @param {string[]} broughtWith
 */
function nameFor(needed, scenario, broughtWith) {
  const name = unclaimed.get(needed) ?? needed;
  const needsIt = (/** @type {[string, Bytes]} */ [own, bytes]) =>
    isScenario(own) && new TextDecoder().decode(bytes).includes(name);
  const isForIt = broughtWith.includes(needed) || (unclaimed.has(needed) && ![...files].some(needsIt));
  const question = `${scenario} needs ${needed}. Is ${name}, among your files, the right one?`;
  if (files.has(name) && (isForIt || confirm(question))) return name;
  return numbered(
    needed,
    firstNumber((it) => !familyOf(numbered(needed, it)).length),
  );
}

/**
 * Keeps a scenario without replacing another, and returns the name that it has.
 * @param {string} wanted
 * @param {Bytes} written
 * @param {string[]} broughtWith The names of the ground that was opened with it.
 */
export function addScenario(wanted, written, broughtWith = []) {
  const text = new TextDecoder({ 255: "utf-16le", 254: "utf-16be" }[written[0]]).decode(written);
  const names = warhive.filesNeeded(text).map((it) => [it, nameFor(it, wanted, broughtWith)]);
  const bytes = names.every(([needed, name]) => needed === name)
    ? written
    : new TextEncoder().encode(warhive.renameFiles(text, JSON.stringify(Object.fromEntries(names))));
  const own = plain(wanted).includes(".") ? plain(wanted) : `${plain(wanted)}.ron`;
  const isFree = (/** @type {string} */ it) =>
    files.has(it) ? areEqual(files.get(it), bytes) : !files.has(`${it}.unsaved`);
  const name = numbered(
    own,
    firstNumber((it) => isFree(numbered(own, it))),
  );
  if (!files.has(name)) write(name, bytes);
  return name;
}

/**
 * Takes in files that were chosen or dropped, and opens the first scenario among them.
 * @param {File[]} chosen
 * @param {(name: string, isUnsaved: boolean) => void} open
 */
export async function takeIn(chosen, open) {
  const large = chosen.find((it) => it.size > LARGEST_FILE);
  if (large)
    return say("The file is too large", `${large.name} is over 200 MiB. Crop it, or use the installed program.`);
  /** @type {[string, Bytes][]} */
  const read = await Promise.all(chosen.map(async (it) => [plain(it.name), new Uint8Array(await it.arrayBuffer())]));
  // An ASCII grid may have any ending.
  const isAGrid = (/** @type {Bytes} */ it) =>
    /^\s*(ncols|nrows)\s/i.test(new TextDecoder().decode(it.subarray(0, 99)));
  const ground = read.filter(([name, bytes]) => !isScenario(name) || isAGrid(bytes));
  for (const stem of new Set(ground.map(([name]) => stemOf(name))))
    addGround(new Map(ground.filter(([name]) => stemOf(name) === stem)));
  const scenarios = read
    .filter((it) => !ground.includes(it))
    .map(([name, bytes]) =>
      addScenario(
        name,
        bytes,
        ground.map(([it]) => it),
      ),
    );
  if (scenarios.length) {
    unclaimed.clear();
    open(scenarios[0], false);
  } else if (ground.length) {
    const names = ground.map(([name]) => unclaimed.get(name)).join(", ");
    say("Added to your files", `${names}\n\nOpen its scenario now, or press Edit, and then Browse in the Map tab.`);
  }
}

/** @param {(name: string, isUnsaved: boolean) => void} open */
export function list(open) {
  const rows = [...files].map(([name, bytes]) => {
    const remove = () => {
      if (confirm(`Delete ${name}?`)) write(name);
      list(open);
    };
    const openIt = () => (dismiss(), open(name.replace(UNSAVED, ""), UNSAVED.test(name)));
    return make(
      "div",
      { className: "row" },
      make("span", {}, name),
      make("button", { onclick: openIt, hidden: !isScenario(name) }, "Open"),
      make("button", { onclick: () => download(name, bytes), hidden: UNSAVED.test(name) }, "Download"),
      make("button", { onclick: remove }, "Delete"),
    );
  });
  say(
    "Your files",
    rows.length ? "They are kept in this browser only." : "What you open or save is kept here, in this browser only.",
    ...rows,
  );
}

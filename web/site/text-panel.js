// The scenario's text, with its mistakes marked at their lines.

import { download, find, make, onClick } from "./page.js";
import * as warhive from "./warhive.js";

/** @typedef {{ line: number | null, path: string, message: string, is_mistake: boolean }} Remark */
/** @typedef {{ name: string, text: string }} Source */

/** The milliseconds without typing before the text is checked. */
const SETTLING = 350;

const panel = find("#ron", HTMLElement);
const box = find("textarea", HTMLTextAreaElement);
const gutter = find("#gutter", HTMLElement);

/** What the text began as. @type {Source} */
let source = { name: "", text: "" };
let timer = 0;

/** @param {number} line */
function goTo(line) {
  const lines = box.value.split("\n");
  const start = lines.slice(0, line - 1).join("\n").length + (line > 1 ? 1 : 0);
  box.focus();
  box.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
  box.scrollTop = ((line - 4) * box.scrollHeight) / lines.length;
}

/** Returns whether the text is free of mistakes. */
function check() {
  clearTimeout(timer);
  /** @type {Remark[]} */
  const remarks = JSON.parse(warhive.check(source.name, box.value));
  const kind = (/** @type {Remark | undefined} */ it) => (it ? (it.is_mistake ? "mistake" : "warning") : "");
  const numbers = document.createDocumentFragment();
  box.value.split("\n").forEach((_, index) => {
    numbers.append(make("div", { className: kind(remarks.find((it) => it.line === index + 1)) }, String(index + 1)));
  });
  gutter.replaceChildren(numbers);
  gutter.scrollTop = box.scrollTop;
  const item = (/** @type {Remark} */ it) => {
    const words = [it.line && `Line ${it.line}`, it.path, it.message].filter(Boolean).join(": ");
    return make("li", { className: kind(it) }, make("button", { onclick: () => goTo(it.line ?? 1) }, words));
  };
  find("#remarks", HTMLElement).replaceChildren(...remarks.map(item));
  return !remarks.some((it) => it.is_mistake);
}

/** What has been typed and not applied. */
export function unapplied() {
  return box.value === source.text ? undefined : { ...source, typed: box.value };
}

/**
 * Shows the battle's text, unless there is typing to lose.
 * @param {Source} shown
 * @param {string} [typed]
 */
export function follow({ name, text }, typed) {
  const plain = text.replace(/\r\n?/g, "\n");
  if (unapplied() || (name === source.name && plain === source.text)) return;
  source = { name, text: plain };
  box.value = typed ?? plain;
  find("#name", HTMLElement).textContent = name;
  if (!panel.hidden) check();
}

/** @param {boolean} isOpen */
export function show(isOpen) {
  panel.hidden = !isOpen;
  find("#text", HTMLElement).ariaExpanded = String(isOpen);
  if (isOpen) check();
}

/**
 * @param {(source: Source) => void} apply
 * @param {() => void} onTyping
 */
export function start(apply, onTyping) {
  const applyIfSound = () => {
    if (!check()) return;
    source = { ...source, text: box.value };
    apply(source);
  };
  onClick("#text", () => show(Boolean(panel.hidden)));
  onClick("#apply", applyIfSound);
  onClick("#download", () => download(source.name.replace(/(\.ron)?$/i, ".ron"), box.value));
  box.onscroll = () => (gutter.scrollTop = box.scrollTop);
  box.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(() => (check(), onTyping()), SETTLING);
  };
  box.onkeydown = (event) => {
    if (!(event.ctrlKey || event.metaKey) || !["Enter", "s"].includes(event.key)) return;
    event.preventDefault();
    applyIfSound();
  };
}

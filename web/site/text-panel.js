// The document as text, with its mistakes marked at their lines. The program holds the document and its
// undo history: what is typed here is sent there as soon as the typing settles.

import { download, find, make, onClick } from "./page.js";
import * as warhive from "./warhive.js";

/** @typedef {{ line: number | null, path: string, message: string, is_mistake: boolean }} Remark */

/** The milliseconds without typing before the text is sent. */
const SETTLING = 350;

const panel = find("#ron", HTMLElement);
const box = find("textarea", HTMLTextAreaElement);
const gutter = find("#gutter", HTMLElement);

let name = "";
/** How many times text has been sent. A state that has had fewer is out of date. */
let typings = 0;
/** While there is typing that has not been sent. @type {number | undefined} */
let timer;

/** @param {unknown} request */
export function send(request) {
  settle();
  warhive.request(JSON.stringify(request));
}

function settle() {
  if (timer === undefined) return;
  clearTimeout(timer);
  timer = undefined;
  type(box.value);
  check();
}

/** @param {string} text */
export function type(text) {
  typings++;
  warhive.request(JSON.stringify({ type: text }));
}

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
  /** @type {Remark[]} */
  const remarks = JSON.parse(warhive.check(name, box.value));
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

/**
 * What has been typed that a state does not have.
 * @param {import("./main.js").State} state
 */
export function typedSince(state) {
  return timer !== undefined || state.typings < typings ? box.value : undefined;
}

/** @param {import("./main.js").State} state */
export function follow(state) {
  if (typedSince(state) !== undefined) return;
  const text = (state.text ?? "").replace(/\r\n?/g, "\n");
  const isNew = text !== box.value || name !== state.file;
  name = state.file ?? "";
  if (text !== box.value) {
    const { selectionStart, scrollTop } = box;
    Object.assign(box, { value: text, selectionStart, selectionEnd: selectionStart, scrollTop });
  }
  find("#name", HTMLElement).textContent = state.is_unsaved ? `${name} (not saved)` : name;
  find("#undo", HTMLButtonElement).disabled = !state.can_undo;
  find("#redo", HTMLButtonElement).disabled = !state.can_redo;
  if (isNew && !panel.hidden) check();
}

/** @param {boolean} isOpen */
export function show(isOpen) {
  panel.hidden = !isOpen;
  find("#text", HTMLElement).ariaExpanded = String(isOpen);
  if (isOpen) check();
}

export function start() {
  const apply = () => check() && send("apply");
  onClick("#text", () => show(Boolean(panel.hidden)));
  onClick("#apply", apply);
  onClick("#undo", () => send("undo"));
  onClick("#redo", () => send("redo"));
  onClick("#download", () => download(name.replace(/(\.ron)?$/i, ".ron"), box.value));
  box.onscroll = () => (gutter.scrollTop = box.scrollTop);
  box.onblur = settle;
  box.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(settle, SETTLING);
  };
  box.onkeydown = (event) => {
    const undo = () => send(event.shiftKey ? "redo" : "undo");
    const action = { enter: apply, s: apply, z: undo, y: () => send("redo") }[event.key.toLowerCase()];
    if (!(event.ctrlKey || event.metaKey) || !action) return;
    event.preventDefault();
    action();
  };
}

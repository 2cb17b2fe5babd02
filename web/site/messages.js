// What the program tells the page. It calls `tell` in the middle of a frame, and so must not be
// called back until that has returned.

/** @type {Map<string, (text: string, bytes: Uint8Array<ArrayBuffer>) => unknown>} */
const listeners = new Map();

/**
 * @param {string} kind
 * @param {(text: string, bytes: Uint8Array<ArrayBuffer>) => unknown} listener
 */
export function listen(kind, listener) {
  listeners.set(kind, listener);
}

/**
 * @param {string} kind
 * @param {string} text
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export function tell(kind, text, bytes) {
  setTimeout(() => listeners.get(kind)?.(text, bytes));
}

// What the program tells the page. It calls `tell` in the middle of a frame, and so must not be
// called back until that has returned.

/** @typedef {(text: string, bytes: Uint8Array<ArrayBuffer>) => unknown} Listener */

/** @type {Map<string, Listener>} */
const listeners = new Map();

/**
 * @param {string} kind
 * @param {Listener} listener
 */
export function listen(kind, listener) {
  listenAtOnce(kind, (text, bytes) => setTimeout(() => listener(text, bytes)));
}

/**
 * @param {string} kind
 * @param {Listener} listener It must not call the program before it returns, or first waits.
 */
export function listenAtOnce(kind, listener) {
  listeners.set(kind, listener);
}

/**
 * @param {string} kind
 * @param {string} text
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export function tell(kind, text, bytes) {
  listeners.get(kind)?.(text, bytes);
}

// The page's elements and its one dialog. Words are only ever set as text.

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} kind
 * @returns {T}
 */
export function find(selector, kind) {
  const element = document.querySelector(selector);
  if (!(element instanceof kind)) throw new Error(`the page has no ${selector}`);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * @param {string} selector
 * @param {() => unknown} action
 */
export function onClick(selector, action) {
  find(selector, HTMLButtonElement).onclick = action;
}

/**
 * @param {string} title
 * @param {(Node | string)[]} parts
 */
export function say(title, ...parts) {
  find("dialog h2", HTMLElement).textContent = title;
  find("#words", HTMLElement).replaceChildren(...parts.map((it) => (typeof it === "string" ? make("p", {}, it) : it)));
  find("dialog", HTMLDialogElement).showModal();
}

export function dismiss() {
  find("dialog", HTMLDialogElement).close();
}

/**
 * @param {string} name
 * @param {BlobPart} content
 */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

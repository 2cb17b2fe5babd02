// Lets the window's text boxes and the editor copy and paste.

import { find } from "./page.js";

export function shareClipboard() {
  // The window cancels each key that it hears, and the browser would then neither copy nor paste.
  find("#stage", HTMLElement).addEventListener(
    "keydown",
    (event) => {
      if ((event.ctrlKey || event.metaKey) && /^[cvx]$/i.test(event.key)) event.stopPropagation();
    },
    { capture: true },
  );
  // It listens to the whole page, and what is pasted into the page's own boxes is not for it.
  for (const part of ["#ron", "dialog"])
    for (const type of ["copy", "cut", "paste"])
      find(part, HTMLElement).addEventListener(type, (event) => event.stopPropagation());
}

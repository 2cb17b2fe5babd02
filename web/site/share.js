// The dialog that gives a link to the battle.

import { makeLink } from "./links.js";
import { download, make, say } from "./page.js";
import { files } from "./storage.js";

/** @typedef {import("./links.js").Moment & { title: string, needs: string[] }} Shared */

/** @param {Shared} battle */
async function giveLink(battle) {
  const link = await makeLink(new URL(location.href), { ...battle, text: battle.text ?? undefined });
  const embed = new URL(link);
  embed.searchParams.set("embed", "1");
  const frame = make("iframe", { width: "960", height: "600", title: battle.title, allowFullscreen: true });
  const box = (/** @type {string} */ value) =>
    make("input", { value, readOnly: true, onfocus: () => document.execCommand("selectAll") });
  const copy = make("button", {}, "Copy the link");
  copy.hidden = !navigator.clipboard;
  copy.onclick = () =>
    navigator.clipboard.writeText(link.href).then(
      () => (copy.textContent = "Copied"),
      () => (copy.hidden = true),
    );
  const code = frame.outerHTML.replace("<iframe", `<iframe src="${embed.href.replaceAll("&", "&amp;")}"`);
  say(
    "Share this battle",
    "This link opens it at this moment.",
    box(link.href),
    make("p", {}, copy),
    "For a lesson's page:",
    box(code),
  );
}

/**
 * @param {Shared} battle
 * @param {(error: unknown) => void} report
 */
export function share(battle, report) {
  const give = () => giveLink(battle).catch(report);
  if (!battle.needs.length) return give();
  const stems = battle.needs.map((it) => `${it.split(".")[0]}.`.toLowerCase());
  const toSend = [...files].filter(
    ([name]) => stems.some((it) => name.toLowerCase().startsWith(it)) && !/\.(ron|unsaved)$/i.test(name),
  );
  say(
    "A link cannot carry this battle's ground",
    `It needs ${battle.needs.join(" and ")}. Whoever follows the link must open these files in the page too, so send them with it.`,
    ...toSend.map(([name, bytes]) =>
      make("p", {}, make("button", { onclick: () => download(name, bytes) }, `Download ${name}`)),
    ),
    make("p", {}, make("button", { onclick: give }, "Make the link")),
  );
}

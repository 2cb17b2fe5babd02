// Fetches the program, with a progress bar.

import { find } from "./page.js";
import { SIZE } from "./size.js";
import init from "./warhive.js";

export function hasWebGl2() {
  const context = document.createElement("canvas").getContext("webgl2");
  context?.getExtension("WEBGL_lose_context")?.loseContext();
  return Boolean(context);
}

// It is stored gzipped, so that the download is small from a server that compresses nothing.
export async function loadProgram() {
  const response = await fetch("warhive.bin");
  if (!response.ok || !response.body) throw new Error(`warhive.bin could not be fetched (${response.status})`);
  const bar = find("progress", HTMLProgressElement);
  bar.max = SIZE;
  const counted = new TransformStream({
    transform(chunk, out) {
      bar.value += chunk.length;
      out.enqueue(chunk);
    },
  });
  const program = response.body.pipeThrough(counted).pipeThrough(new DecompressionStream("gzip"));
  await init({ module_or_path: new Response(program, { headers: { "Content-Type": "application/wasm" } }) });
}

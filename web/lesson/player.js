// Plays a lesson: the armies, then each chapter, and then the losses. One number is the place in all of it.
/* global BattleMap, mix */

/** The real seconds that the map takes to come to a chapter. It then waits, at so many words a second. */
const TRAVEL = 5;
const WORDS_A_SECOND = 4;

/** @type {(id: string) => HTMLElement} */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {{films: Film[], parting: number | null}} */
const { films, parting } = JSON.parse(element("data").textContent ?? "");
const stages = [...document.querySelectorAll("section")].filter((it) => it.matches(".stage"));
const maps = stages.map((stage, index) => new BattleMap(stage, films[index]));
const scrubber = /** @type {HTMLInputElement} */ (element("scrubber"));
const belief = /** @type {HTMLSelectElement} */ (element("belief"));

/** The second of each chapter of either film. Place 0 is the armies, so the first of these is at place 1. */
const stops = [...new Set(films.flatMap((film) => film.chapters.map((it) => it.seconds)))].sort((a, b) => a - b);
const last = stops.length + 1;

let place = 0;
/** @type {{waits: number, drawn: number} | null} While it plays: the seconds that it has yet to wait, and its last frame. */
let playing = null;

/** @type {(seconds: number) => string} */
function clock(seconds) {
  const [minutes, rest] = [Math.floor(seconds / 60), String(Math.floor(seconds % 60)).padStart(2, "0")];
  if (minutes < 60) return `${minutes}:${rest}`;
  return `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, "0")}:${rest}`;
}

/**
 * The camera comes to a chapter's ground sooner than the clock does, so that what it tells is seen to happen.
 * @type {(index: number, seconds: number, nextStop: number) => void}
 */
function showStage(index, seconds, nextStop) {
  const { chapters } = films[index];
  const at = chapters.findLastIndex((it) => it.seconds <= nextStop);
  const [before, chapter] = [chapters[Math.max(at - 1, 0)], chapters[at]];
  const gone = Math.min((2 * (seconds - before.seconds)) / (chapter.seconds - before.seconds || 1), 1);
  const share = matchMedia("(prefers-reduced-motion)").matches ? 1 : gone * gone * (3 - 2 * gone);
  /** @type {(corner: number) => Point} */
  const corner = (it) => [
    mix(before.shown[it][0], chapter.shown[it][0], share),
    mix(before.shown[it][1], chapter.shown[it][1], share),
  ];
  const believer = belief.value === "" ? null : Number(belief.value);
  maps[index].draw({ seconds, since: before.seconds, shown: [corner(0), corner(1)], named: chapter.named, believer });
  for (const [selector, words] of [
    ["h3", chapter.title],
    ["p", chapter.text],
  ]) {
    const line = stages[index].querySelector(`.caption ${selector}`);
    // A screen reader speaks each change.
    if (line && line.textContent !== words) line.textContent = words;
  }
}

function show() {
  const stop = Math.min(Math.max(place - 1, 0), stops.length - 1);
  const seconds = mix(stops[Math.floor(stop)], stops[Math.ceil(stop)], stop % 1);
  const [isBefore, isAfter] = [place < 1, place > last - 1];
  [element("armies").hidden, element("reckoning").hidden] = [!isBefore, !isAfter];
  element("stages").classList.toggle("away", isBefore || isAfter);
  stages.slice(1).forEach((it) => (it.hidden = parting !== null && seconds <= parting && parting > 0));
  stages.forEach((it, index) => it.hidden || isBefore || isAfter || showStage(index, seconds, stops[Math.ceil(stop)]));
  scrubber.value = String(place);
  scrubber.ariaValueText = element("clock").textContent = clock(seconds);
  element("play").textContent = playing ? "Pause" : "Play";
}

/** @param {number} to */
function goTo(to) {
  [place, playing] = [Math.min(Math.max(to, 0), last), null];
  show();
}

function readingTime() {
  const captions = stages.filter((it) => !it.hidden).map((it) => it.querySelector(".caption p")?.textContent ?? "");
  return Math.max(...captions.map((it) => it.split(" ").length)) / WORDS_A_SECOND;
}

function playOrPause() {
  if (playing) return goTo(place);
  const own = (playing = { waits: 0, drawn: performance.now() });
  if (place < 1 || place > last - 1) {
    place = 1;
    show();
    own.waits = readingTime();
  }
  const advance = () => {
    if (playing !== own) return;
    const seconds = Math.min((performance.now() - own.drawn) / 1000, 0.25);
    own.drawn = performance.now();
    requestAnimationFrame(advance);
    if ((own.waits -= seconds) > 0) return;
    const next = Math.floor(place) + 1;
    if (next === last) return goTo(last);
    place = Math.min(place + seconds / TRAVEL, next);
    show();
    if (place === next) own.waits = Math.max(readingTime() - TRAVEL, 2);
  };
  show();
  requestAnimationFrame(advance);
}

/** @type {Record<string, () => void>} */
const keys = {
  " ": playOrPause,
  ArrowLeft: () => goTo(Math.ceil(place) - 1),
  ArrowRight: () => goTo(Math.floor(place) + 1),
  // A presenter's clicker sends these.
  PageUp: () => keys.ArrowLeft(),
  PageDown: () => keys.ArrowRight(),
  Home: () => goTo(0),
  End: () => goTo(last),
  b: () => {
    belief.selectedIndex = (belief.selectedIndex + 1) % belief.length;
    show();
  },
  f: () => void (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen()),
};

addEventListener("keydown", (event) => {
  const action = keys[event.key.length === 1 ? event.key.toLowerCase() : event.key];
  const isTaken =
    event.key === " " && event.target instanceof Element && event.target.matches("button, select, summary");
  if (!action || isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});
addEventListener("resize", show);
belief.addEventListener("change", show);
scrubber.addEventListener("input", () => goTo(scrubber.valueAsNumber));
element("back").addEventListener("click", keys.ArrowLeft);
element("next").addEventListener("click", keys.ArrowRight);
element("play").addEventListener("click", playOrPause);
scrubber.max = String(last);
show();

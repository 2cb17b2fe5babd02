// Draws one moment of a battle. Places are in tenths of a metre, east and north.
/* exported BattleMap, mix */

/**
 * @typedef {[x: number, y: number]} Point
 * @typedef {[x: number, y: number, degrees: number, halfDepth: number, halfWidth: number]} Block
 * @typedef {[body: number, blocks: Block[], strays: [x: number, y: number, runs: number][]]} Standing
 * @typedef {{seconds: number, bodies: Standing[], generals: [side: number, x: number, y: number][],
 *   believed: [block: Block, men: number, age: number][][]}} Frame
 * @typedef {{seconds: number, title: string, text: string, named: number[], shown: [Point, Point]}} Chapter
 * @typedef {{shrink: number, inks: [fill: string, onFill: string, line: string][], places: [string, Point][],
 *   bodies: {side: number, tag: string, name: string, rides: boolean, shoots: boolean}[], chapters: Chapter[], frames: Frame[]}} Film
 */

const BLACK = "#24201a";
/** The camera never shows less ground than this across. */
const NEAREST = 600;
/** Word of this many seconds is at its faintest. */
const STALE = 120;

/** @type {(a: number, b: number, share: number) => number} */
const mix = (a, b, share) => a + (b - a) * share;

/**
 * A block part of the way to another.
 * @type {(a: Block, b: Block, share: number) => Block}
 */
const between = (a, b, share) => {
  const turned = a[2] + ((b[2] - a[2] + 540) % 360) - 180;
  // One that has faced about is not spun round.
  const degrees = Math.abs(turned - a[2]) > 100 ? (share < 0.5 ? a : b)[2] : mix(a[2], turned, share);
  return [mix(a[0], b[0], share), mix(a[1], b[1], share), degrees, mix(a[3], b[3], share), mix(a[4], b[4], share)];
};

/** @type {(film: Film, seconds: number) => Frame} */
function frameAt({ frames }, seconds) {
  const index = frames.findLastIndex((it) => it.seconds <= seconds);
  const [now, next] = [frames[index], frames[index + 1]];
  if (!next) return now;
  const share = (seconds - now.seconds) / (next.seconds - now.seconds);
  /** @type {(it: Standing) => Standing} */
  const moved = ([body, blocks, strays]) => {
    const later = next.bodies.find((it) => it[0] === body);
    // A body whose stretches have changed in number moves as one.
    /** @type {(all: number[][], axis: number) => number} */
    const middle = (all, axis) => all.reduce((sum, it) => sum + it[axis], 0) / all.length;
    /** @type {(own: number[][], theirs: number[][] | undefined, axis: number) => number} */
    const drift = (own, theirs, axis) => (theirs?.length ? share * (middle(theirs, axis) - middle(own, axis)) : 0);
    const [east, north] = [0, 1].map((axis) => drift(blocks, later?.[1], axis));
    const [awayEast, awayNorth] = [0, 1].map((axis) => drift(strays, later?.[2], axis));
    return [
      body,
      blocks.map((it, at) =>
        later?.[1].length === blocks.length
          ? between(it, later[1][at], share)
          : [it[0] + east, it[1] + north, it[2], it[3], it[4]],
      ),
      strays.map(([x, y, runs]) => [x + awayEast, y + awayNorth, runs]),
    ];
  };
  return { ...now, bodies: now.bodies.map(moved) };
}

class BattleMap {
  /**
   * @param {Element} stage
   * @param {Film} film
   */
  constructor(stage, film) {
    this.film = film;
    this.canvas = /** @type {HTMLCanvasElement} */ (stage.querySelector("canvas"));
    this.pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    this.ground = /** @type {SVGElement} */ (stage.querySelector(".ground"));
    /** From the ground to the canvas. */
    this.view = new DOMMatrix();
    this.scale = 1;
    /** The pixels of a letter, which grow with the screen. */
    this.em = 12;
    /** @type {DOMRect[]} What no label may cover. */
    this.taken = [];
  }

  /**
   * North is up, unless the battle fits far better turned.
   * @param {[Point, Point]} shown
   */
  look([least, most]) {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    [this.canvas.width, this.canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    this.em = 0.8 * parseFloat(getComputedStyle(this.canvas).fontSize);
    const room = [Math.max(width - 7 * this.em, width / 2), Math.max(height - 7 * this.em, height / 2)];
    /** @type {(shown: [Point, Point], turn: number) => number} */
    const fit = ([a, b], turn) => Math.min(...[0, 1].map((it) => room[it ^ turn] / Math.max(b[it] - a[it], NEAREST)));
    const gain = this.film.chapters.reduce((all, it) => all + Math.log(fit(it.shown, 1) / fit(it.shown, 0)), 0);
    const turn = Number(gain > 0.2 * this.film.chapters.length);
    this.scale = fit([least, most], turn);
    this.view = new DOMMatrix()
      .translate(width / 2, height / 2)
      .scale(this.scale, -this.scale)
      .rotate(90 * turn)
      .translate(-mix(least[0], most[0], 0.5), -mix(least[1], most[1], 0.5));
    const pixel = 10 / Number(this.ground.dataset.scale);
    const ground = this.view.translate(0, 10 * Number(this.ground.dataset.north)).scale(pixel, -pixel);
    this.ground.setAttribute(
      "transform",
      `matrix(${["a", "b", "c", "d", "e", "f"].map((it) => Reflect.get(ground, it))})`,
    );
    this.taken = [];
  }

  /** @type {(x: number, y: number) => DOMPoint} */
  at = (x, y) => this.view.transformPoint({ x, y });

  /**
   * One that is too shallow to see grows backwards, so that its front stays true.
   * @param {Block} block
   * @param {(depth: number, width: number) => void} draw From the middle of its front, with its rear to the left.
   */
  within([x, y, degrees, halfDepth, halfWidth], draw) {
    const [east, north] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
    const [middle, front] = [this.at(x, y), this.at(x + east * (halfDepth + 1), y + north * (halfDepth + 1))];
    this.pen.save();
    this.pen.translate(front.x, front.y);
    this.pen.rotate(Math.atan2(front.y - middle.y, front.x - middle.x));
    draw(Math.max(2 * halfDepth * this.scale, this.em / 2), Math.max(2 * halfWidth * this.scale, this.em / 2));
    this.pen.restore();
  }

  /** @type {(points: Point[], colour: string, width: number) => void} */
  line(points, colour, width) {
    const { pen } = this;
    [pen.strokeStyle, pen.lineWidth] = [colour, width];
    pen.beginPath();
    points.forEach((it) => pen.lineTo(...it));
    pen.stroke();
  }

  /** @type {(x: number, y: number, radius: number, fill: string, line: string) => void} */
  dot(x, y, radius, fill, line) {
    const { pen } = this;
    [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [fill, line, 1];
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.fill();
    pen.stroke();
  }

  /** @type {(block: Block, body: {side: number, rides?: boolean, shoots?: boolean}) => void} */
  block(block, { side, rides, shoots }) {
    const [fill, onFill] = this.film.inks[side];
    this.within(block, (depth, width) => {
      [this.pen.fillStyle, this.pen.strokeStyle, this.pen.lineWidth] = [fill, BLACK, 0.7];
      this.pen.fillRect(-depth, -width / 2, depth, width);
      this.pen.strokeRect(-depth, -width / 2, depth, width);
      /** @type {Point} */
      const corner = [0, -width / 2];
      if (rides) this.line([corner, [-depth, width / 2]], onFill, 1.3);
      const dots = shoots ? Math.ceil(width / 8) : 0;
      for (let it = 0; it < dots; it++) this.dot(-depth / 2, width * ((it + 0.5) / dots - 0.5), 0.8, onFill, onFill);
      this.line([corner, [0, width / 2]], BLACK, 2);
      const toCanvas = new DOMMatrix().scale(1 / devicePixelRatio).multiply(this.pen.getTransform());
      const { p1, p2, p3, p4 } = DOMQuad.fromRect({ x: -depth, y: -width / 2, width: depth, height: width });
      this.taken.push(new DOMQuad(...[p1, p2, p3, p4].map((it) => toCanvas.transformPoint(it))).getBounds());
    });
  }

  /**
   * In the nearest clear place to a point, trying behind it first. With none, it is left out.
   * @type {(words: string, from: DOMPoint, behind: number, inks: string[]) => void}
   */
  label(words, from, behind, [fill, onFill, line]) {
    const { pen, em, canvas } = this;
    const [width, height] = [Math.min(pen.measureText(words).width, 12 * em) + em / 2, 1.3 * em];
    const rooms = [0.8, 1.6, 2.6, 4, 6].flatMap((far) =>
      [0, 1, -1, 2, -2, 3, -3, 4].map((it) => {
        const [east, down] = [Math.cos(behind + (it * Math.PI) / 4), Math.sin(behind + (it * Math.PI) / 4)];
        const [x, y] = [from.x + east * (far * em + width / 2), from.y + down * (far * em + height / 2)];
        return new DOMRect(x - width / 2, y - height / 2, width, height);
      }),
    );
    const room = rooms.find(
      (it) =>
        Math.min(it.left, it.top, canvas.clientWidth - it.right, canvas.clientHeight - it.bottom) > 0 &&
        this.taken.every((by) => by.left > it.right || it.left > by.right || by.top > it.bottom || it.top > by.bottom),
    );
    if (!room) return;
    this.taken.push(room);
    /** @type {Point} */
    const middle = [room.x + width / 2, room.y + height / 2];
    this.line([[from.x, from.y], middle], line, 1);
    pen.fillStyle = fill;
    pen.fillRect(room.x, room.y, width, height);
    pen.strokeRect(room.x, room.y, width, height);
    pen.fillStyle = onFill;
    pen.fillText(words, ...middle, 12 * em);
  }

  /** @type {(block: Block) => [DOMPoint, number]} Its middle, and the way to its rear. */
  anchor([x, y, degrees]) {
    const angle = (degrees * Math.PI) / 180;
    const [middle, rear] = [this.at(x, y), this.at(x - Math.cos(angle), y - Math.sin(angle))];
    return [middle, Math.atan2(rear.y - middle.y, rear.x - middle.x)];
  }

  /** @type {(side: number, x: number, y: number) => void} */
  star(side, x, y) {
    const middle = this.at(x, y);
    const points = Array.from({ length: 11 }, (_, it) => {
      const [angle, radius] = [(it * Math.PI) / 5, this.em * (it % 2 ? 0.3 : 0.7)];
      return /** @type {Point} */ ([middle.x + radius * Math.sin(angle), middle.y - radius * Math.cos(angle)]);
    });
    this.line(points, BLACK, 2);
    this.pen.fillStyle = this.film.inks[side][0];
    this.pen.fill();
  }

  scaleAndNorth() {
    const { pen, em, canvas } = this;
    const perMetre = (10 * this.scale) / this.film.shrink;
    const power = 10 ** Math.floor(Math.log10(canvas.clientWidth / 4 / perMetre));
    const metres = power * ([5, 2].find((it) => it * power * perMetre <= canvas.clientWidth / 4) ?? 1);
    const [right, foot] = [em + metres * perMetre, canvas.clientHeight - em];
    // prettier-ignore
    this.line([[em, foot - 5], [em, foot], [right, foot], [right, foot - 5]], BLACK, 2);
    pen.fillStyle = BLACK;
    pen.fillText(metres < 1000 ? `${metres} m` : `${metres / 1000} km`, (em + right) / 2, foot - em);
    pen.fillText(Math.abs(this.view.c) > 1e-9 ? "← N" : "↑ N", canvas.clientWidth - 2 * em, 1.3 * em);
    this.taken.push(new DOMRect(0, foot - 2 * em, right, 3 * em));
    this.taken.push(new DOMRect(canvas.clientWidth - 4 * em, 0, 4 * em, 2 * em));
  }

  /**
   * @param {{seconds: number, since: number, shown: [Point, Point], named: number[], believer: number | null}} moment
   *   Those who are `named` are outlined where they stood at the second `since`.
   */
  draw({ seconds, since, shown, named, believer }) {
    this.look(shown);
    const { pen, film, em } = this;
    [pen.font, pen.textAlign, pen.textBaseline] = [`${em}px system-ui, sans-serif`, "center", "middle"];
    /** @type {(it: Standing) => boolean} */
    const isKnown = (it) => believer === null || film.bodies[it[0]].side === believer;
    const now = frameAt(film, seconds);
    const bodies = now.bodies.filter(isKnown);
    pen.setLineDash([4, 3]);
    for (const it of frameAt(film, since).bodies.filter((it) => named.includes(it[0]) && isKnown(it))) {
      pen.strokeStyle = film.inks[film.bodies[it[0]].side][2];
      it[1].forEach((block) => this.within(block, (depth, width) => pen.strokeRect(-depth, -width / 2, depth, width)));
    }
    pen.setLineDash([]);
    for (const [body, blocks, strays] of bodies) {
      const { side } = film.bodies[body];
      for (const [x, y, runs] of strays) {
        const [fill, , line] = film.inks[side];
        this.dot(this.at(x, y).x, this.at(x, y).y, em / 5, runs ? "white" : fill, line);
      }
      pen.globalAlpha = named.includes(body) || seconds === 0 || !film.bodies[body].shoots ? 1 : 0.45;
      blocks.forEach((it) => this.block(it, film.bodies[body]));
      pen.globalAlpha = 1;
    }
    const believed = believer === null ? [] : now.believed[believer];
    const enemy = 1 - (believer ?? 0);
    for (const [block, , age] of believed) {
      pen.globalAlpha = mix(0.85, 0.25, Math.min(age / STALE, 1));
      this.block(block, { side: enemy });
    }
    pen.globalAlpha = 1;
    now.generals.filter((it) => believer === null || it[0] === believer).forEach((it) => this.star(...it));
    this.scaleAndNorth();
    const namedFirst = bodies.toSorted((a, b) => Number(named.includes(b[0])) - Number(named.includes(a[0])));
    for (const [body, blocks, [stray]] of namedFirst.filter((it) => it[1].length + it[2].length > 0)) {
      const { side, tag, name } = film.bodies[body];
      const anchor = this.anchor(blocks[blocks.length >> 1] ?? [stray[0], stray[1], 0, 0, 0]);
      this.label(
        named.includes(body) && this.canvas.clientWidth > 30 * em ? `${tag} ${name}` : tag,
        ...anchor,
        film.inks[side],
      );
    }
    for (const [block, men] of believed) {
      this.label(`${Number(men.toPrecision(2)).toLocaleString("en")}?`, ...this.anchor(block), film.inks[enemy]);
    }
    for (const [name, place] of film.places) {
      const at = this.at(...place);
      this.label(name, at, 0, ["transparent", "#5c5546", "transparent"]);
    }
  }
}

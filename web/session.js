// All that is on show, and every way to change it. Panels and scripts both go through here.
// It fires "change" when the panels are out of date, and "draw" after each picture.
import * as THREE from "three";
import { Bones } from "./bones.js";
import { complain } from "./dom.js";
import { Figure } from "./figure.js";
import { Stage } from "./stage.js";
import { showWeights } from "./weights.js";

/** @import { Clip, Entry, Joint, Place, State } from "./api.js" */
/** @import { Skinning } from "ossa" */

export class Session extends EventTarget {
  /** @type {State} */
  state = { figures: [], ledgers: [], roles: [], maxUpload: 0 };
  /** @type {Figure[]} */
  figures = [];
  /** @type {Figure | undefined} The one that the panels and the timeline are about. */
  figure;
  /** @type {Joint | undefined} One of its joints or sockets. */
  joint;
  /** Seconds since the clips' start. */
  elapsed = 0;
  playing = false;
  speed = 1;
  show = { body: true, skeleton: false, sockets: false, weights: false };
  /** Whether joints and sockets can be dragged. */
  moving = false;
  /** @type {THREE.Vector3[]} A fault, or where a drag would end, until the pose changes. */
  marks = [];

  #bones = new Bones();
  /** @type {string | undefined} The joint that the camera stays on. */
  #focus;
  /** Where that joint was in the last picture or, with none, how far the figure had walked. */
  #followed = new THREE.Vector3();
  #isDrawDue = false;
  #lastTick = 0;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    super();
    this.stage = new Stage(canvas, () => this.redraw());
    this.stage.overlay.add(this.#bones);
  }

  /** Takes on what the server now has. @param {State} state */
  async sync(state) {
    const before = this.figures;
    /** @type {Figure[]} */
    const figures = [];
    let isResized = false;
    for (const entry of state.figures) {
      const old = before.find((it) => it.entry.id === entry.id);
      const size = old?.size;
      try {
        await old?.update(entry);
        const figure = old ?? (await Figure.load(entry));
        if (figure) figures.push(figure);
      } catch (error) {
        if (old) figures.push(old);
        complain(new Error(`${entry.name} cannot be drawn: ${error}`));
      }
      // Rigging stands a mesh up and brings it to metres.
      if (old && size && Math.abs(Math.log(old.size / size)) > 0.3) isResized = true;
    }
    for (const gone of before) if (!figures.includes(gone)) gone.dispose();
    Object.assign(this, { state, figures });
    this.#lineUp();
    const added = this.figures.filter((it) => !before.includes(it));
    const kept = this.figures.find((it) => it === this.figure);
    this.figure = (before.length > 0 ? added.at(-1) : undefined) ?? kept ?? this.figures[0];
    this.joint = this.figure === kept ? kept?.jointNamed(this.joint?.name) : undefined;
    this.changed();
    if (added.length > 0 || figures.length !== before.length || isResized) this.frame();
  }

  /** A reply can overtake the loading of what it announces. @param {Entry} entry @returns {Promise<Figure | undefined>} */
  async loaded({ id, revision }) {
    while (!this.state.figures.some((it) => it.id === id && it.revision >= revision)) {
      await new Promise((resolve) => this.addEventListener("change", resolve, { once: true }));
    }
    return this.figures.find((it) => it.entry.id === id);
  }

  #lineUp() {
    const row = this.figures.filter((it) => !it.isPlaced);
    const gap = 0.1 * Math.max(...row.map((it) => it.size));
    let edge = 0;
    for (const { root, bounds, left } of row) {
      root.rotation.y = Math.atan2(left.z, left.x); // All face the front, though a VRM 0 faces -Z.
      const { min, max } = bounds.clone().applyMatrix4(new THREE.Matrix4().makeRotationY(root.rotation.y));
      root.position.x = edge - min.x;
      edge += max.x - min.x + gap;
    }
    const first = row[0]?.root.position.x;
    for (const { root } of row) root.position.x -= first;
    for (const { root } of this.figures) this.stage.scene.add(root);
  }

  changed() {
    this.#pose();
    this.dispatchEvent(new Event("change"));
    this.redraw();
  }

  /** @param {Figure} figure @param {Joint} [joint] */
  select(figure, joint) {
    if (figure !== this.figure) Object.assign(this, { moving: false, marks: [] });
    Object.assign(this, { figure, joint });
    if (figure.duration < this.elapsed) this.elapsed %= figure.duration || this.elapsed;
    this.changed();
  }

  /** Those who have a clip of that name play it too, for comparison. @param {Clip | undefined} clip */
  choose(clip) {
    for (const figure of this.figures) {
      const own = figure === this.figure ? clip : clip && figure.clipNamed(clip.name);
      if (own || figure === this.figure) figure.choose(own);
    }
    Object.assign(this, { elapsed: 0, marks: [], playing: this.playing && !!clip, moving: this.moving && !clip });
    this.changed();
  }

  /** The time in the chosen figure's clip, as its file and its checks count it. */
  get time() {
    return (this.figure?.clip?.start ?? 0) + this.elapsed;
  }

  /** @param {number} time */
  seek(time) {
    const { clip, duration = 0 } = this.figure ?? {};
    Object.assign(this, { elapsed: THREE.MathUtils.clamp(time - (clip?.start ?? 0), 0, duration), marks: [] });
    this.play(false);
  }

  /** @param {boolean} playing */
  play(playing) {
    this.playing = playing && !!this.figure?.duration;
    if (this.playing) this.marks = [];
    this.#lastTick = performance.now();
    this.changed();
  }

  /** @returns {Skinning | "both"} */
  get skinning() {
    return this.stage.panes > 1 ? "both" : (this.figure?.skinning ?? "linear");
  }

  /** "both" is linear on the left, and blended on the right. @param {Skinning | "both"} rule */
  setSkinning(rule) {
    const panes = rule === "both" ? 2 : 1;
    if (rule !== "both") for (const figure of this.figures) figure.skinning = rule;
    if (panes !== this.stage.panes) {
      this.stage.panes = panes;
      if (this.#focus === undefined) this.frame();
    }
    this.changed();
  }

  /** Hints are places at rest, in the shape that the file has. @param {boolean} moving */
  async setMoving(moving) {
    if (moving) {
      await this.figure?.setTemplate();
      this.choose(undefined);
    }
    this.moving = moving;
    this.changed();
  }

  get focus() {
    return this.figure?.jointNamed(this.#focus);
  }

  /** Closes in on a joint, and stays with it as it moves. @param {Figure} figure @param {Joint} joint */
  focusOn(figure, joint) {
    this.#focus = joint.name;
    this.select(figure, joint);
    this.#followed = figure.worldOf(joint);
    this.stage.orbit({ target: this.#followed.toArray(), distance: Math.min(this.stage.view.distance, 0.75 * figure.size) });
  }

  /** Steps back to see everyone. */
  frame() {
    this.#focus = undefined;
    this.#pose();
    this.#followed = this.#anchor();
    const box = new THREE.Box3();
    for (const { bounds, root } of this.figures) box.union(bounds.clone().applyMatrix4(root.matrixWorld));
    if (!box.isEmpty()) this.stage.frame(box.translate(this.#followed));
    this.changed();
  }

  /** Shows what a check found, as it was when the check found it. @param {Figure} figure @param {Place} place */
  async visit(figure, { clip, time, joint, position, morph }) {
    await figure.setTemplate();
    if (morph) {
      const mix = new Map(morph.split(",").map((it) => /** @type {[string, string]} */ (it.split("="))));
      figure.setWeights(Object.fromEntries(figure.shapes.map((it) => [it, mix.has(it) ? Number(mix.get(it) ?? 1) : 0])));
    }
    this.choose(clip === null ? undefined : figure.clipNamed(clip));
    this.seek(time ?? 0);
    const culprit = figure.jointNamed(joint);
    if (culprit) this.focusOn(figure, culprit);
    if (!position) return;
    this.marks = [figure.root.localToWorld(new THREE.Vector3().fromArray(position))];
    this.#followed = this.#anchor();
    this.stage.orbit({ target: this.marks[0].toArray(), distance: 0.75 * figure.size });
  }

  /** The joints and sockets that are drawn, and can be picked. */
  get visibleJoints() {
    return this.figures.map((figure) => {
      const isMoving = this.moving && figure === this.figure;
      const skeleton = this.show.skeleton || isMoving || figure.character.parts.length === 0;
      return { figure, joints: figure.entry.joints.filter((it) => it === this.joint || (it.socket ? this.show.sockets || isMoving : skeleton)) };
    });
  }

  /** A picture is drawn only when something has changed. */
  redraw() {
    if (this.#isDrawDue) return;
    this.#isDrawDue = true;
    requestAnimationFrame(() => {
      this.#isDrawDue = false;
      const { clientWidth, clientHeight } = this.stage.canvas;
      if (clientWidth === 0 || clientHeight === 0) return;
      const duration = this.figure?.duration;
      if (this.playing && duration) {
        const now = performance.now();
        this.elapsed = (this.elapsed + (this.speed * (now - this.#lastTick)) / 1000) % duration;
        this.#lastTick = now;
        this.redraw();
      }
      this.draw(Math.round(clientWidth * devicePixelRatio), Math.round(clientHeight * devicePixelRatio));
      this.dispatchEvent(new Event("draw"));
    });
  }

  /** @param {number} width @param {number} height */
  draw(width, height) {
    this.#pose();
    const { figures, figure: chosen, joint, show, stage } = this;
    this.#bones.show(this.visibleJoints, joint, this.marks, stage.view.distance);
    const weighed = joint && !joint.socket ? chosen?.character.nodes[joint.node] : undefined;
    const restorers = show.weights ? figures.map((it) => showWeights(it, (it === chosen && weighed) || null)) : [];
    stage.draw(width, height, (pane) => {
      for (const figure of figures) {
        figure.showBody(show.body);
        figure.character.setSkinning(stage.panes === 1 ? figure.skinning : pane === 0 ? "linear" : "blend");
      }
    });
    for (const restore of restorers) restore();
  }

  #pose() {
    for (const figure of this.figures) figure.pose(this.elapsed);
    const anchor = this.#anchor();
    this.stage.pan(anchor.clone().sub(this.#followed));
    this.#followed = anchor;
  }

  #anchor() {
    const { figure, focus } = this;
    if (figure && focus) return figure.worldOf(focus);
    return figure?.travels ? figure.drift : new THREE.Vector3();
  }
}

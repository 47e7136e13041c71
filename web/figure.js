// One character on the stage. What the user has chosen goes by name, and so outlives a reload.
import * as THREE from "three";
import { disposeModel, loadModel, meshesOf } from "./model.js";
import { player } from "./playback.js";

/** @import { Clip, Entry, Joint, Report } from "./api.js" */
/** @import { Character, Shape, Skinning } from "ossa" */

export class Figure {
  /** Carries the character to its place on the stage. */
  root = new THREE.Group();
  /** Whether a script has placed or turned it. */
  isPlaced = false;
  /** At rest, in the character's own space. */
  bounds = new THREE.Box3();
  /** The level axis of that space that is nearest to its own left. */
  left = new THREE.Vector3(1, 0, 0);
  /** @type {Clip | undefined} None at rest. */
  clip;
  /** Whether the clip takes it out of the picture. */
  travels = false;
  /** @type {Shape} The morphs that the user has set. */
  weights = {};
  /** @type {string | undefined} */
  template;
  /** @type {Set<string>} Gear and other parts that are taken off. */
  off = new Set();
  /** @type {Skinning} */
  skinning;
  /** @type {Report | "running" | undefined} */
  report;

  /** @type {Shape} */
  #shapeInFile = {};
  /** @type {[number[], number[]][]} Each mesh's morph weights, and what they are in the file. */
  #influences = [];
  /** @type {((time: number) => void) | undefined} */
  #play;
  #hipsAtRest = new THREE.Vector3();

  /** @param {Entry} entry */
  static async load(entry) {
    const character = await loadModel(entry);
    if (!character) return undefined;
    const figure = new Figure(entry, character);
    figure.choose(entry.clips.find((it) => /^(.*\|)?idle$/i.test(it.name)) ?? entry.clips[0]);
    return figure;
  }

  /** @param {Entry} entry @param {Character} character */
  constructor(entry, character) {
    this.entry = entry;
    this.character = character;
    this.skinning = character.extras.skinning;
    this.#adopt();
  }

  /** @param {Entry} entry */
  async update(entry) {
    const fresh = entry.revision === this.entry.revision ? undefined : await loadModel(entry);
    if (!fresh && entry.revision !== this.entry.revision) return;
    this.entry = entry;
    if (fresh) {
      disposeModel(this.character);
      this.character = fresh;
      this.report = undefined;
      this.#adopt();
    }
    this.choose(this.clip && (this.clipNamed(this.clip.name) ?? entry.clips[0]));
    if (fresh && this.template !== undefined) await this.#wearTemplate();
  }

  dispose() {
    disposeModel(this.character);
    this.root.removeFromParent();
  }

  #adopt() {
    const { character } = this;
    this.#shapeInFile = { ...character.shape };
    this.#influences = meshesOf(character).flatMap(({ morphTargetInfluences: it }) => (it ? [[it, [...it]]] : []));
    // A capture often rests with its hips at the origin, which is not where it will be seen.
    const [capture] = character.parts.length === 0 ? character.gltf.animations : [];
    if (capture) player(capture, character.gltf.scene)(0);
    character.gltf.scene.updateMatrixWorld(true);
    this.bounds.setFromObject(character.gltf.scene, true);
    for (const joint of this.entry.joints) this.bounds.expandByPoint(this.worldOf(joint));
    if (this.bounds.getSize(new THREE.Vector3()).length() === 0) this.bounds.set(new THREE.Vector3(-0.5, 0, -0.5), new THREE.Vector3(0.5, 1, 0.5));
    if (this.hips) this.#hipsAtRest = this.worldOf(this.hips);
    const [left, right] = ["leftUpperLeg", "rightUpperLeg"].map((role) => this.entry.joints.find((it) => it.role === role));
    const { x, z } = left && right ? this.worldOf(left).sub(this.worldOf(right)) : this.left;
    if (Math.abs(z) > Math.abs(x)) this.left.set(0, 0, Math.sign(z));
    else this.left.set(Math.sign(x) || 1, 0, 0);
    this.root.add(character.gltf.scene);
    this.showParts({});
  }

  get size() {
    return Math.max(...this.bounds.getSize(new THREE.Vector3()));
  }

  /** Of a creature, the first joint at which the skeleton forks. @returns {Joint | undefined} */
  get hips() {
    const { joints } = this.entry;
    return joints.find((it) => it.role === "hips") ?? joints.find(({ node }) => joints.filter((it) => it.parent === node).length > 1);
  }

  /** @param {string} name */
  clipNamed(name) {
    return this.entry.clips.find((it) => it.name === name);
  }

  /** @param {string | null | undefined} name A joint's or a socket's, or a role. */
  jointNamed(name) {
    const { joints } = this.entry;
    return joints.find((it) => it.name === name) ?? joints.find((it) => name && it.role === name);
  }

  /** @param {Joint} joint */
  worldOf(joint) {
    return this.character.nodes[joint.node].getWorldPosition(new THREE.Vector3());
  }

  /** In the character's own space. @param {Joint} joint */
  placeOf(joint) {
    return this.root.worldToLocal(this.worldOf(joint));
  }

  /** How far the clip has carried it over the ground. */
  get drift() {
    const { hips } = this;
    return hips ? this.placeOf(hips).sub(this.#hipsAtRest).setY(0).applyQuaternion(this.root.quaternion) : new THREE.Vector3();
  }

  /** @param {Clip | undefined} clip */
  choose(clip) {
    this.clip = clip;
    const { gltf } = this.character;
    const animation = clip && gltf.animations.find((it) => it.name === String(this.entry.clips.indexOf(clip)));
    this.#play = animation && player(animation, gltf.scene);
    this.travels = [0, 0.25, 0.5, 0.75, 1].some((share) => {
      this.pose(share * this.duration);
      return this.#play && this.drift.length() > 0.4 * this.size;
    });
    this.#reshape();
  }

  get duration() {
    return this.clip ? this.clip.end - this.clip.start : 0;
  }

  /** @param {number} elapsed Seconds since the clip's start; past its end, it starts again. */
  pose(elapsed) {
    const { clip, duration } = this;
    // In a GLB no clip starts before zero.
    if (clip) this.#play?.(Math.max(0, clip.start) + (elapsed <= duration + 1e-6 ? elapsed : elapsed % duration || 0));
    for (const [name, weight] of Object.entries(this.weights)) {
      if (Object.hasOwn(this.#shapeInFile, name)) continue;
      for (const { morphTargetDictionary: targets, morphTargetInfluences: influences } of meshesOf(this.character)) {
        if (influences && targets && Object.hasOwn(targets, name)) influences[targets[name]] = weight;
      }
    }
    this.root.updateMatrixWorld(true);
  }

  /** The morphs that move joints too. */
  get shapes() {
    return Object.keys(this.#shapeInFile);
  }

  /** The other morphs that a person would set: no corrective, and no in-between. */
  get expressions() {
    const { parts, extras } = this.character;
    const names = parts.flatMap(({ meshes, targets }) => {
      const isManaged = (/** @type {number} */ index) => targets.some((it) => it.target === index && (it.fullAt !== undefined || extras.morphs[it.morph].kind !== "expression"));
      return Object.entries(meshes[0]?.morphTargetDictionary ?? {}).flatMap(([name, index]) => (isManaged(index) ? [] : name));
    });
    return [...new Set(names)];
  }

  /** @param {string} name */
  weightOf(name) {
    if (Object.hasOwn(this.weights, name)) return this.weights[name];
    return Object.hasOwn(this.#shapeInFile, name) ? this.#shapeInFile[name] : 0;
  }

  /** Other morphs keep their weights. @param {Shape} weights */
  setWeights(weights) {
    this.weights = { ...this.weights, ...weights };
    this.#reshape();
  }

  /** With no name, it goes back to how the file has it. @param {string} [name] */
  async setTemplate(name) {
    const template = this.character.extras.templates.find((it) => it.name === name);
    this.weights = template ? Object.fromEntries(this.shapes.map((it) => [it, template.shape?.[it] ?? 0])) : {};
    const hadImages = this.template !== undefined;
    this.template = name;
    if (template || hadImages) await this.#wearTemplate();
    else this.#reshape();
  }

  async #wearTemplate() {
    const { templates } = this.character.extras;
    if (!templates.some((it) => it.name === this.template)) this.template = undefined;
    const loading = this.character.setTemplate(this.template);
    this.#reshape();
    await loading;
  }

  /** Also stands it at rest, so that nothing is left of an earlier clip. */
  #reshape() {
    for (const [influences, inFile] of this.#influences) influences.splice(0, inFile.length, ...inFile);
    this.character.setShape(Object.fromEntries(this.shapes.map((it) => [it, this.weightOf(it)])));
    this.character.rest();
  }

  /** @param {Record<string, boolean>} wanted By the name of an item of gear, or of any other mesh. */
  showParts(wanted) {
    for (const [name, shown] of Object.entries(wanted)) this.off[shown ? "delete" : "add"](name);
    for (const { name } of this.character.gear) this.character.showGear(name, !this.off.has(name));
  }

  /** By layer, since an invisible mesh would take what hangs from it along. @param {boolean} shown */
  showBody(shown) {
    for (const { name, meshes, wear } of this.character.parts) {
      for (const mesh of meshes) mesh.layers.set(wear || (shown && !this.off.has(name)) ? 0 : 1);
    }
  }
}

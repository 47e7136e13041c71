// What scripts can ask of the page; docs/workbench.md lists the keys. An order is checked whole
// before any of it is carried out.
import * as THREE from "three";
import { post } from "./api.js";

/** @import { Figure } from "./figure.js" */
/** @import { Session } from "./session.js" */
/**
 * Gives the value if it is of its kind, and otherwise throws.
 * @template T @typedef {(value: unknown) => T} Kind
 */

/** @param {string} expected @returns {never} */
function refuse(expected) {
  throw new Error(`it must be ${expected}`);
}

/** @returns {Kind<number>} */
const number = (least = -1e9, most = 1e9) => (it) => (typeof it === "number" && it >= least && it <= most ? it : refuse(`a number from ${least} to ${most}`));
/** @type {Kind<boolean>} */
const flag = (it) => (typeof it === "boolean" ? it : refuse("true or false"));
/** @type {Kind<number[]>} */
const point = (it) => (Array.isArray(it) && it.length === 3 ? it.map(number()) : refuse("[x, y, z]"));
/** @template T @param {Kind<T>} kind @returns {Kind<T | null>} */
const orNull = (kind) => (it) => (it === null ? null : kind(it));
/** @template {string} T @param {readonly T[]} names @returns {Kind<T>} */
const oneOf = (names) => (it) => names.find((name) => name === it) ?? refuse(`one of: ${names.join(", ") || "(there are none)"}`);
/** @param {Figure} figure @returns {Kind<import("./api.js").Joint>} */
const jointOf = (figure) => (it) => figure.jointNamed(String(it)) ?? refuse(`a joint, role or socket of ${figure.entry.name}`);

/**
 * @template {Record<string, Kind<unknown>>} Kinds
 * @param {Kinds} kinds @returns {Kind<{[Key in keyof Kinds]?: ReturnType<Kinds[Key]>}>}
 */
const record = (kinds) => (given) => {
  if (typeof given !== "object" || given === null) return refuse("an object");
  const entries = Object.entries(given).map(([key, value]) => {
    if (!Object.hasOwn(kinds, key)) throw new Error(`"${key}" is not known; there are: ${Object.keys(kinds).join(", ") || "none"}`);
    try {
      return [key, kinds[key](value)];
    } catch (cause) {
      throw new Error(`${key}: ${/** @type {Error} */ (cause).message}`, { cause });
    }
  });
  return Object.fromEntries(entries);
};

/** @template T @param {string[]} names @param {Kind<T>} kind */
const byName = (names, kind) => /** @type {Kind<Record<string, T>>} */ (record(Object.fromEntries(names.map((it) => [it, kind]))));

/** @param {Session} session @param {Figure} figure */
function describe(session, figure) {
  const { position, rotation } = figure.root;
  return {
    figure: figure.entry.id,
    clip: figure.clip?.name ?? null,
    time: session.time,
    playing: session.playing,
    joint: session.joint?.name ?? null,
    focus: session.focus?.name ?? null,
    ...session.stage.view,
    ...session.show,
    skinning: session.skinning,
    gear: Object.fromEntries(figure.character.parts.map((it) => [it.name, !figure.off.has(it.name)])),
    template: figure.template ?? null,
    morphs: Object.fromEntries([...figure.shapes, ...figure.expressions].map((it) => [it, figure.weightOf(it)])),
    position: position.toArray(),
    turn: THREE.MathUtils.radToDeg(rotation.y),
  };
}

/** @type {Record<string, (session: Session, figure: Figure, given: object) => Promise<object | void>>} */
const VERBS = {
  async look(session, figure, given) {
    const { clip, time, playing, joint, focus, skinning, gear, yaw, pitch, distance, target, ...show } = record({
      clip: orNull(oneOf(figure.entry.clips.map((it) => it.name))),
      time: number(),
      playing: flag,
      joint: orNull(jointOf(figure)),
      focus: orNull(jointOf(figure)),
      skinning: oneOf(/** @type {const} */ (["linear", "blend", "dual", "both"])),
      gear: byName(figure.character.parts.map((it) => it.name), flag),
      yaw: number(),
      pitch: number(-90, 90),
      distance: number(1e-3),
      target: point,
      body: flag,
      skeleton: flag,
      sockets: flag,
      weights: flag,
    })(given);
    if (figure !== session.figure) session.select(figure);
    Object.assign(session.show, show);
    if (gear) figure.showParts(gear);
    if (skinning) session.setSkinning(skinning);
    if (clip !== undefined) session.choose(clip === null ? undefined : figure.clipNamed(clip));
    if (time !== undefined) session.seek(time);
    if (playing !== undefined) session.play(playing);
    if (focus) session.focusOn(figure, focus);
    if (focus === null) session.frame();
    if (joint !== undefined) session.select(figure, joint ?? undefined);
    session.stage.orbit({ yaw, pitch, distance, target });
  },

  async shape(_, figure, given) {
    const { template, morphs } = record({
      template: orNull(oneOf(figure.character.extras.templates.map((it) => it.name))),
      morphs: byName([...figure.shapes, ...figure.expressions], number(-2, 2)),
    })(given);
    if (template !== undefined) await figure.setTemplate(template ?? undefined);
    if (morphs) figure.setWeights(morphs);
  },

  async place(_, figure, given) {
    const { joint, position, turn } = record({ joint: jointOf(figure), position: point, turn: number() })(given);
    if (joint) {
      if (!position || turn !== undefined) throw new Error("a joint or socket takes a position, and no turn");
      await post(`figures/${figure.entry.id}/pins`, { [joint.name]: position });
      return { figure: figure.entry.id, joint: joint.name, position };
    }
    if (position) figure.root.position.fromArray(position);
    if (turn !== undefined) figure.root.rotation.y = THREE.MathUtils.degToRad(turn);
    figure.isPlaced ||= !!position || turn !== undefined;
  },

  async pose(session, figure, given) {
    record({})(given);
    figure.pose(session.elapsed);
    const joints = figure.entry.joints.map((it) => {
      const pixel = session.stage.project(figure.worldOf(it))?.toArray() ?? null;
      return { node: it.node, name: it.name, role: it.role, position: figure.placeOf(it).toArray(), pixel };
    });
    return { figure: figure.entry.id, clip: figure.clip?.name ?? null, time: session.time, joints };
  },

  async screenshot(session, _, given) {
    const { canvas } = session.stage;
    const side = number(16, 4096);
    const { width = canvas.clientWidth || 960, height = canvas.clientHeight || 720 } = record({ width: side, height: side })(given);
    session.draw(Math.round(width), Math.round(height));
    const png = canvas.toDataURL().split(",")[1];
    session.redraw();
    return { png };
  },
};

/** @param {Session} session @param {string} verb @param {Record<string, unknown>} order */
export async function obey(session, verb, { figure: wanted, ...given }) {
  const { figures } = session;
  const figure = wanted === undefined ? session.figure : figures.find(({ entry }) => entry.id === wanted || entry.name === wanted);
  if (!figure) throw new Error(`there is no such figure; there are: ${figures.map(({ entry }) => `${entry.id} (${entry.name})`).join(", ") || "none"}`);
  const asksOnly = verb === "look" && figure === session.figure && Object.keys(given).length === 0;
  if (asksOnly) return describe(session, figure);
  const result = await VERBS[verb](session, figure, given);
  if (result) return result;
  session.changed();
  return describe(session, figure);
}

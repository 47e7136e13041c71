// Body shapes, sockets, gear and blended skinning for a glTF that Ossa wrote.
//
//   const hero = await openCharacter(await new GLTFLoader().loadAsync("hero.glb"));
//   hero.setShape({ heavy: 0.5 });
//   hero.socket("socket.hand.R")?.add(sword);
//   hero.showGear("coat", false);
//   hero.setSkinning("blend");
//
// Open a character before an AnimationMixer plays its clips. docs/gltf.md lists the extras.
import * as THREE from "three";

/**
 * @typedef {import("three/addons/loaders/GLTFLoader.js").GLTF} GLTF
 * @typedef {"linear" | "dual" | "blend"} Skinning
 * @typedef {Record<string, number>} Shape Weights by morph name.
 * @typedef {{node: number, offset: number[]}} JointOffset In the space of the node's parent.
 * @typedef {{name: string, kind: string, weight?: number, jointOffsets?: JointOffset[]}} Morph
 * @typedef {{material: string, slot: keyof typeof SLOTS, image: number}} TemplateTexture
 * @typedef {{name: string, shape?: Shape, textures?: TemplateTexture[]}} Template
 * @typedef {{kind: string, layer: number, socket?: string, hides?: string[]}} Wear
 * @typedef {{target: number, morph: number, fullAt?: number}} Target
 * @typedef {{name: string, meshes: THREE.Mesh[], targets: Target[], wear?: Wear, shown: boolean}} Part
 * @typedef {object} Extras
 * @property {number} version 0 if Ossa did not write the file.
 * @property {Skinning} skinning
 * @property {Record<string, {node: number}>} humanBones
 * @property {string[]} patches
 * @property {Morph[]} morphs
 * @property {Template[]} templates
 */

const EXTRAS_VERSION = 1;

/** The maps of a material that each slot of a template fills. */
const SLOTS = /** @type {const} */ ({
  base_color: ["map"],
  normal: ["normalMap"],
  metallic_roughness: ["metalnessMap", "roughnessMap"],
  occlusion: ["aoMap"],
  emissive: ["emissiveMap"],
});

/** @param {GLTF} gltf @returns {Extras} */
export function readExtras(gltf) {
  const stated = gltf.parser.json.extras?.ossa ?? {};
  if (stated.version > EXTRAS_VERSION) {
    throw new Error(`Ossa's extras are version ${stated.version}; this module reads ${EXTRAS_VERSION}`);
  }
  return { version: 0, skinning: "linear", humanBones: {}, patches: [], morphs: [], templates: [], ...stated };
}

/** @param {GLTF} gltf */
export async function openCharacter(gltf) {
  return new Character(gltf, await gltf.parser.getDependencies("node"));
}

export class Character {
  /** @type {Map<string, THREE.Object3D>} By the name in the file, which three.js may have altered. */
  sockets = new Map();
  /** @type {Part[]} Every node that has a mesh. */
  parts = [];
  /** @type {Shape} The present weight of every shape. */
  shape = {};
  /** @type {Skinning} */
  skinning = "linear";

  /** @type {Map<THREE.Object3D, THREE.Vector3>} How far the shape moves each node from the file's. */
  #shifts = new Map();
  /** @type {Map<THREE.BufferGeometry, number[]>} */
  #allCorners = new Map();
  /** @type {Map<THREE.MeshStandardMaterial, THREE.MeshStandardMaterial>} As they were before a template. */
  #plainMaterials = new Map();
  /** @type {{position: THREE.Vector3, quaternion: THREE.Quaternion, scale: THREE.Vector3}[]} */
  #rest;
  /** @type {Binding[]} */
  #bindings;

  /** @param {GLTF} gltf @param {THREE.Object3D[]} nodes By their index in the file. */
  constructor(gltf, nodes) {
    this.gltf = gltf;
    this.nodes = nodes;
    this.extras = readExtras(gltf);
    const { json } = gltf.parser;
    nodes.forEach((node, index) => {
      const { name = "", mesh, extras } = json.nodes[index];
      if (extras?.ossa?.socket) this.sockets.set(name, node);
      if (mesh === undefined) return;
      const { targets = [], wear } = json.meshes[mesh].extras?.ossa ?? {};
      const primitives = [node, ...node.children.filter((it) => !nodes.includes(it))];
      const meshes = primitives.filter((it) => it instanceof THREE.Mesh);
      this.parts.push({ name: json.meshes[mesh].name ?? name, meshes, targets, wear, shown: true });
    });
    for (const { name, kind, weight = 0 } of this.extras.morphs) {
      if (kind === "shape") this.shape[name] = weight;
    }
    this.#rest = nodes.map((it) => ({
      position: it.position.clone(),
      quaternion: it.quaternion.clone(),
      scale: it.scale.clone(),
    }));
    this.#bindings = [...new Set(this.skinnedMeshes.map((it) => it.skeleton))].map(bindingOf);
    // Tracks that were read from one accessor share an array, and shapes write to them.
    for (const track of gltf.animations.flatMap((it) => it.tracks)) track.values = track.values.slice();
    this.#hidePatches();
    if (this.extras.skinning !== "linear") this.setSkinning(this.extras.skinning);
  }

  get gear() {
    return this.parts.filter((it) => it.wear);
  }

  get skinnedMeshes() {
    return this.parts.flatMap((it) => it.meshes).filter((it) => it instanceof THREE.SkinnedMesh);
  }

  /** Also finds one that `--target threejs` has respelt. @param {string} name */
  socket(name) {
    return this.sockets.get(name) ?? this.sockets.get(THREE.PropertyBinding.sanitizeNodeName(name));
  }

  /** The joint with a VRM 1.0 role, such as "leftHand". @param {string} role */
  joint(role) {
    return this.nodes.at(this.extras.humanBones[role]?.node ?? this.nodes.length);
  }

  /**
   * Gives the named shapes those weights and the others 0. Skin, joints, sockets, inverse binds and
   * the file's clips all follow, even while a clip plays.
   * @param {Shape} shape
   */
  setShape(shape) {
    const unknown = Object.keys(shape).find((name) => !Object.hasOwn(this.shape, name));
    if (unknown) throw new Error(`no shape "${unknown}"; there are: ${Object.keys(this.shape).join(", ")}`);
    /** @type {Map<THREE.Object3D, THREE.Vector3>} */
    const shifts = new Map();
    this.extras.morphs.forEach(({ name, kind, weight: inFile = 0, jointOffsets = [] }, morph) => {
      if (kind !== "shape") return;
      const weight = (this.shape[name] = shape[name] ?? 0);
      for (const part of this.parts) this.#setMorph(part, morph, weight);
      for (const { node, offset } of jointOffsets) {
        const shift = shifts.get(this.nodes[node]) ?? new THREE.Vector3();
        shifts.set(this.nodes[node], shift.addScaledVector(new THREE.Vector3().fromArray(offset), weight - inFile));
      }
    });
    for (const [node, shift] of shifts) {
      const step = shift.clone().sub(this.#shifts.get(node) ?? new THREE.Vector3());
      node.position.add(step);
      this.#editKeys(node, "position", (key) => step.toArray().forEach((by, axis) => (key[axis] += by)));
    }
    this.#shifts = shifts;
    for (const binding of this.#bindings) rebind(binding, shifts);
    // Bounds are measured again when next needed.
    for (const mesh of this.skinnedMeshes) Object.assign(mesh, { boundingBox: null, boundingSphere: null });
  }

  /**
   * Sets a template's shape at once, and its images when they have loaded.
   * @param {string} [name] With none, every shape is 0 and the materials are the file's.
   */
  async setTemplate(name) {
    const template = name === undefined ? { shape: {}, textures: [] } : this.extras.templates.find((it) => it.name === name);
    if (!template) throw new Error(`no template "${name}"`);
    this.setShape(template.shape ?? {});
    const { parser } = this.gltf;
    const uses = template.textures ?? [];
    const images = await Promise.all(uses.map((it) => parser.loadImageSource(it.image, parser.textureLoader)));
    for (const [material, plain] of this.#plainMaterials) material.copy(plain).needsUpdate = true;
    for (const material of new Set(this.parts.flatMap((it) => it.meshes).flatMap((it) => it.material))) {
      uses.forEach((use, index) => {
        if (use.material !== material.name || !(material instanceof THREE.MeshStandardMaterial)) return;
        if (!this.#plainMaterials.has(material)) this.#plainMaterials.set(material, material.clone());
        setMap(material, use.slot, images[index]);
      });
    }
  }

  /** Stands the body at rest in its present shape. A stopped mixer restores the shape that it began with. */
  rest() {
    this.nodes.forEach((node, index) => {
      const { position, quaternion, scale } = this.#rest[index];
      node.position.copy(position).add(this.#shifts.get(node) ?? new THREE.Vector3());
      node.quaternion.copy(quaternion);
      node.scale.copy(scale);
    });
    this.setShape({ ...this.shape });
  }

  /** Puts an item on or takes it off, hiding or baring the skin under it. @param {string} name */
  showGear(name, shown = true) {
    const items = this.gear.filter((it) => it.name === name);
    if (items.length === 0) throw new Error(`no gear "${name}"`);
    for (const item of items) {
      item.shown = shown;
      for (const mesh of item.meshes) mesh.visible = shown;
    }
    this.#hidePatches();
  }

  /**
   * "blend" needs the shares that `--skinning blend` writes; a mesh without them stays linear.
   * A material that replaces a mesh's own afterwards needs `blendMaterial`.
   * @param {Skinning} rule
   */
  setSkinning(rule) {
    this.skinning = rule;
    for (const mesh of this.skinnedMeshes) setSkinning(mesh, rule);
  }

  /** @param {Part} part @param {number} morph @param {number} weight */
  #setMorph({ meshes, targets }, morph, weight) {
    const own = targets.filter((it) => it.morph === morph);
    const stops = [0, ...own.map((it) => it.fullAt ?? 1)];
    for (const { target, fullAt = 1 } of own) {
      // An in-between peaks at its own stop and is gone by the next on either side.
      const next = weight < fullAt ? Math.max(...stops.filter((it) => it < fullAt)) : Math.min(...stops.filter((it) => it > fullAt));
      const value = fullAt === 1 ? weight : Math.max(0, 1 - (weight - fullAt) / (next - fullAt));
      for (const mesh of meshes) {
        if (mesh.morphTargetInfluences) mesh.morphTargetInfluences[target] = value;
        // glTF keys all of a mesh's targets or none, so a clip may be holding the old weight.
        this.#editKeys(mesh, "morphTargetInfluences", (key) => (key[target] = value));
      }
    }
  }

  /** @param {THREE.Object3D} node @param {string} property @param {(key: Float32Array) => void} edit */
  #editKeys(node, property, edit) {
    const name = `${node.name || node.uuid}.${property}`;
    for (const track of this.gltf.animations.flatMap((clip) => clip.tracks.filter((it) => it.name === name))) {
      const width = property === "position" ? 3 : /** @type {THREE.Mesh} */ (node).morphTargetInfluences?.length;
      const stride = track.getValueSize();
      // A cubic key has its value between two tangents.
      for (let at = stride === width ? 0 : stride / 3; at < track.values.length; at += stride) {
        edit(track.values.subarray(at));
      }
    }
  }

  #hidePatches() {
    const names = new Set(this.gear.flatMap((it) => (it.shown && it.wear?.hides) || []));
    const hidden = this.extras.patches.map((name) => names.has(name));
    for (const { geometry } of this.parts.flatMap((it) => (it.wear ? [] : it.meshes))) {
      const patch = geometry.getAttribute("_patch");
      if (!patch || !geometry.index) continue;
      let corners = this.#allCorners.get(geometry);
      if (!corners) {
        this.#allCorners.set(geometry, (corners = Array.from(geometry.index.array)));
        geometry.setIndex(corners);
      }
      let count = 0;
      for (let first = 0; first < corners.length; first += 3) {
        const face = corners.slice(first, first + 3);
        if (face.every((vertex) => hidden[patch.getX(vertex)])) continue;
        geometry.index.set(face, count);
        count += 3;
      }
      geometry.index.needsUpdate = true;
      geometry.setDrawRange(0, count);
    }
  }
}

/** @param {THREE.MeshStandardMaterial} material @param {keyof typeof SLOTS} slot @param {THREE.Texture} image */
function setMap(material, slot, image) {
  const old = material[SLOTS[slot][0]];
  const texture = image.clone();
  Object.assign(texture, { flipY: false, channel: old?.channel ?? 0, needsUpdate: true });
  texture.wrapS = old?.wrapS ?? THREE.RepeatWrapping;
  texture.wrapT = old?.wrapT ?? THREE.RepeatWrapping;
  if (slot === "base_color" || slot === "emissive") texture.colorSpace = THREE.SRGBColorSpace;
  // A factor that stood in for a missing map would tint the new one.
  if (!old && slot === "base_color") material.color.setScalar(1);
  if (!old && slot === "emissive") material.emissive.setScalar(1);
  if (!old && slot === "metallic_roughness") material.roughness = 1;
  for (const map of SLOTS[slot]) material[map] = texture;
  material.needsUpdate = true;
}

// Inverse binds. A shape's targets put the skin where it belongs, so its joints must be bound
// where the shape moves them, or the skin would be moved twice.

/**
 * @typedef {object} Binding A skin as the file has it.
 * @property {THREE.Skeleton} skeleton
 * @property {THREE.Matrix4[]} inverses
 * @property {Map<THREE.Object3D, THREE.Matrix3>} parentAxes Of each joint and its ancestors, as bound, in the skin's space.
 */

/** @param {THREE.Object3D} node @returns {THREE.Object3D[]} From the root down to the node. */
const lineOf = (node) => (node.parent ? [...lineOf(node.parent), node] : [node]);

/** @param {THREE.Skeleton} skeleton @returns {Binding} */
function bindingOf(skeleton) {
  const inverses = skeleton.boneInverses.map((it) => it.clone());
  const axesOf = (/** @type {THREE.Matrix4} */ matrix) => new THREE.Matrix3().setFromMatrix4(matrix);
  // Exporters leave the identity on joints that move no vertex.
  const bound = new Map(
    skeleton.bones.flatMap((bone, j) =>
      inverses[j].equals(new THREE.Matrix4()) ? [] : [[/** @type {THREE.Object3D} */ (bone), axesOf(inverses[j]).invert()]],
    ),
  );
  // The skin's space is the world's but for scale and quarter turns, which the top joint reveals.
  const [top] = [...bound.keys()].sort((a, b) => lineOf(a).length - lineOf(b).length);
  const fromWorld = new THREE.Matrix3();
  if (top) {
    top.updateWorldMatrix(true, false);
    fromWorld.multiplyMatrices(bound.get(top) ?? fromWorld, axesOf(top.matrixWorld).invert());
    for (const first of [0, 3, 6]) {
      const column = fromWorld.elements.slice(first, first + 3);
      const longest = Math.max(...column.map(Math.abs));
      column.forEach((it, row) => {
        fromWorld.elements[first + row] = Math.abs(it) === longest ? Math.sign(it) * Math.hypot(...column) : 0;
      });
    }
  }
  const parentAxes = new Map();
  for (const bone of skeleton.bones) {
    let axes = fromWorld;
    for (const node of lineOf(bone)) {
      parentAxes.set(node, axes);
      node.updateMatrix();
      axes = bound.get(node) ?? axes.clone().multiply(axesOf(node.matrix));
    }
  }
  return { skeleton, inverses, parentAxes };
}

/** @param {Binding} binding @param {Map<THREE.Object3D, THREE.Vector3>} shifts */
function rebind({ skeleton, inverses, parentAxes }, shifts) {
  skeleton.bones.forEach((bone, j) => {
    const back = new THREE.Vector3();
    for (const node of lineOf(bone)) {
      const [shift, axes] = [shifts.get(node), parentAxes.get(node)];
      if (shift && axes) back.sub(shift.clone().applyMatrix3(axes));
    }
    skeleton.boneInverses[j].multiplyMatrices(inverses[j], new THREE.Matrix4().makeTranslation(back));
  });
}

// Blended skinning: each vertex lies between linear and dual-quaternion skinning, by its share.

const [posed, stretch, turn] = [new THREE.Matrix4(), new THREE.Matrix4(), new THREE.Matrix4()];
const [pivot, carried, moved, size] = [0, 0, 0, 0].map(() => new THREE.Vector3());
const [real, dual] = [new THREE.Quaternion(), new THREE.Quaternion()];

/**
 * Keeps two more matrices a bone, counted back from the end of the bone texture so that the shader
 * needs no uniform: the bone's scale, and then its dual quaternion with the rule. Scale goes first,
 * each joint's about itself (Kavan et al., 2008, section 4.2).
 */
class BlendedSkeleton extends THREE.Skeleton {
  /** @param {THREE.Skeleton} skeleton Shares its bones and inverse binds. @param {Skinning} rule */
  constructor({ bones, boneInverses }, rule) {
    super(bones, boneInverses);
    this.rule = rule;
    const slots = bones.map((bone, slot) => {
      const above = lineOf(bone).map((node) => bones.findIndex((it) => it === node));
      return { slot, depth: above.length, parent: above.slice(0, -1).filter((it) => it >= 0).pop() };
    });
    this.parentsFirst = slots.sort((a, b) => a.depth - b.depth);
    this.computeBoneTexture();
  }

  /** @override */
  computeBoneTexture() {
    const side = 4 * Math.ceil(Math.sqrt(12 * this.bones.length) / 4);
    this.boneMatrices = new Float32Array(4 * side * side);
    this.boneTexture = new THREE.DataTexture(this.boneMatrices, side, side, THREE.RGBAFormat, THREE.FloatType);
    this.update();
    return this;
  }

  /** @override */
  update() {
    super.update();
    const data = /** @type {Float32Array} */ (this.boneMatrices);
    const placeOf = (/** @type {number} */ slot) => data.length - 32 * (slot + 1);
    for (const { slot, parent } of this.parentsFirst) {
      const at = placeOf(slot);
      posed.fromArray(data, 16 * slot).decompose(moved, real, size);
      stretch.multiplyMatrices(turn.makeRotationFromQuaternion(real.normalize()).transpose(), posed).setPosition(0, 0, 0);
      pivot.setFromMatrixPosition(turn.copy(this.boneInverses[slot]).invert());
      carried.copy(pivot).applyMatrix4(parent === undefined ? stretch : turn.fromArray(data, placeOf(parent)));
      stretch.setPosition(moved.copy(pivot).applyMatrix4(stretch).negate().add(carried)).toArray(data, at);
      moved.copy(pivot).applyMatrix4(posed).sub(carried.applyQuaternion(real)).divideScalar(2);
      real.toArray(data, at + 16);
      dual.set(moved.x, moved.y, moved.z, 0).multiply(real).toArray(data, at + 20);
      data[at + 24] = Number(this.rule === "dual");
      data[at + 25] = Number(this.rule === "blend");
    }
  }
}

const BLEND_FUNCTIONS = /* glsl */ `
#include <skinning_pars_vertex>
#ifdef USE_SKINNING
  attribute float _dual_share;

  // Takes a point (w = 1) or a direction (w = 0) of the mesh, and the same as skinned linearly.
  vec3 blendSkinning(vec4 modelled, vec3 linear) {
    ivec2 size = textureSize(boneTexture, 0);
    vec4 place = float(size.x * size.y / 4 - 2) - 2.0 * skinIndex;
    int heaviest = 0;
    for (int i = 1; i < 4; i++) if (skinWeight[i] > skinWeight[heaviest]) heaviest = i;
    mat4 lead = getBoneMatrix(place[heaviest] + 1.0);
    float share = lead[2].x + lead[2].y * _dual_share;
    if (share == 0.0) return linear;

    vec4 bound = bindMatrix * modelled, real = vec4(0.0), dual = vec4(0.0);
    vec3 p = vec3(0.0);
    for (int i = 0; i < 4; i++) {
      p += skinWeight[i] * (getBoneMatrix(place[i]) * bound).xyz;
      mat4 rigid = getBoneMatrix(place[i] + 1.0);
      float weight = dot(rigid[0], lead[0]) < 0.0 ? -skinWeight[i] : skinWeight[i];
      real += weight * rigid[0];
      dual += weight * rigid[1];
    }
    dual *= modelled.w;
    vec3 travel = cross(real.xyz, cross(real.xyz, p) + real.w * p + dual.xyz) + real.w * dual.xyz - dual.w * real.xyz;
    p += 2.0 * travel / dot(real, real);
    return mix(linear, (bindMatrixInverse * vec4(p, modelled.w)).xyz, share);
  }
#endif`;

/** Wraps one of three.js's linear chunks. @param {string} chunk @param {string} variable @param {string} w */
const blended = (chunk, variable, w) => /* glsl */ `
  vec4 ${variable}Modelled = vec4(${variable}, ${w});
  #include <${chunk}>
  #ifdef USE_SKINNING
    ${variable} = blendSkinning(${variable}Modelled, ${variable});
  #endif`;

/** @type {WeakSet<THREE.Material>} */
const blendedMaterials = new WeakSet();
/** @type {WeakMap<THREE.Skeleton, BlendedSkeleton>} */
const blendedSkeletons = new WeakMap();

/**
 * Makes a material follow the rule of `setSkinning`, which each skinned mesh that uses it must have had.
 * @template {THREE.Material} M @param {M} material
 */
export function blendMaterial(material) {
  if (blendedMaterials.has(material)) return material;
  blendedMaterials.add(material);
  const [compile, key] = [material.onBeforeCompile, material.customProgramCacheKey()];
  material.onBeforeCompile = (shader, renderer) => {
    compile.call(material, shader, renderer);
    shader.vertexShader = shader.vertexShader
      .replace("#include <skinning_pars_vertex>", BLEND_FUNCTIONS)
      .replace("#include <skinnormal_vertex>", blended("skinnormal_vertex", "objectNormal", "0.0"))
      .replace("#include <skinning_vertex>", blended("skinning_vertex", "transformed", "1.0"));
  };
  material.customProgramCacheKey = () => `${key} ossa`;
  material.needsUpdate = true;
  return material;
}

/** Sets the rule for a mesh, its shadow, and the meshes that share its skin. @param {THREE.SkinnedMesh} mesh @param {Skinning} rule */
export function setSkinning(mesh, rule) {
  const { skeleton: old, geometry } = mesh;
  const skeleton = old instanceof BlendedSkeleton ? old : (blendedSkeletons.get(old) ?? new BlendedSkeleton(old, rule));
  blendedSkeletons.set(old, skeleton);
  skeleton.rule = rule;
  mesh.skeleton = skeleton;
  if (!geometry.hasAttribute("_dual_share")) {
    geometry.setAttribute("_dual_share", new THREE.Float32BufferAttribute(geometry.attributes.position.count, 1));
  }
  mesh.customDepthMaterial ??= new THREE.MeshDepthMaterial();
  mesh.customDistanceMaterial ??= new THREE.MeshDistanceMaterial();
  [mesh.material, mesh.customDepthMaterial, mesh.customDistanceMaterial].flat().forEach(blendMaterial);
}

// Skin weights as colours: one joint's as heat, or every joint's in a hue of its own.
import * as THREE from "three";
import { blendMaterial } from "ossa";
import { meshesOf } from "./model.js";

/** @import { Figure } from "./figure.js" */

const HEAT = [0x707a94, 0x2f6fdb, 0x3fbf8f, 0xf2d24b, 0xe8402f].map((it) => new THREE.Color(it));
const GOLDEN_TURN = 0.381966;

const material = new THREE.MeshLambertMaterial({ side: THREE.DoubleSide });
// An attribute of its own leaves the mesh's vertex colours alone.
material.onBeforeCompile = (shader) => {
  shader.vertexShader = `attribute vec3 heat;\nvarying vec3 vHeat;\n${shader.vertexShader}`.replace("#include <color_vertex>", "vHeat = heat;");
  shader.fragmentShader = `varying vec3 vHeat;\n${shader.fragmentShader}`.replace("#include <color_fragment>", "diffuseColor.rgb = vHeat;");
};
blendMaterial(material);

/** @type {WeakMap<THREE.Mesh, THREE.Object3D | null>} The joint whose weights each mesh now holds. */
const painted = new WeakMap();

/** @param {Figure} figure @param {THREE.Mesh} mesh @param {THREE.Object3D | null} joint */
function paint({ entry, character }, mesh, joint) {
  const { geometry } = mesh;
  const { position, skinIndex, skinWeight } = geometry.attributes;
  const joints = entry.joints.flatMap((it) => (it.socket ? [] : character.nodes[it.node]));
  /** @type {THREE.Object3D | null} A rigid part is all on the joint that it hangs from. */
  let carrier = mesh;
  while (carrier && !joints.includes(carrier)) carrier = carrier.parent;
  const isSkinned = mesh instanceof THREE.SkinnedMesh;
  const movers = isSkinned ? mesh.skeleton.bones : [carrier];
  const hues = movers.map((it) => (it ? new THREE.Color().setHSL(joints.indexOf(it) * GOLDEN_TURN, 0.7, 0.55, THREE.SRGBColorSpace) : HEAT[0]));

  if (!geometry.hasAttribute("heat")) geometry.setAttribute("heat", new THREE.Float32BufferAttribute(3 * position.count, 3));
  const { heat } = geometry.attributes;
  const [colour, part] = [new THREE.Color(), new THREE.Color()];
  for (let vertex = 0; vertex < position.count; vertex++) {
    let share = 0;
    colour.setScalar(0);
    for (let i = 0; i < (isSkinned ? 4 : 1); i++) {
      const [slot, weight] = isSkinned ? [skinIndex.getComponent(vertex, i), skinWeight.getComponent(vertex, i)] : [0, 1];
      if (movers[slot] === joint) share += weight;
      colour.add(part.copy(hues[slot]).multiplyScalar(weight));
    }
    const step = Math.min(share, 0.9999) * (HEAT.length - 1);
    if (joint) colour.lerpColors(HEAT[Math.floor(step)], HEAT[Math.floor(step) + 1], step % 1);
    heat.setXYZ(vertex, colour.r, colour.g, colour.b);
  }
  heat.needsUpdate = true;
  painted.set(mesh, joint);
}

/**
 * Dresses a figure in its weights.
 * @param {Figure} figure @param {THREE.Object3D | null} joint
 * @returns {() => void} Gives it back its own materials.
 */
export function showWeights(figure, joint) {
  const meshes = meshesOf(figure.character);
  const own = meshes.map((it) => it.material);
  for (const mesh of meshes) {
    if (painted.get(mesh) !== joint) paint(figure, mesh, joint);
    mesh.material = material;
  }
  return () => meshes.forEach((it, i) => (it.material = own[i]));
}

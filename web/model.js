// Loading a character's GLB, and letting go of it.
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { openCharacter } from "ossa";
import { fileOf } from "./api.js";

/** @typedef {import("ossa").Character} Character */

/** With no surroundings to mirror, a pure metal would be black. */
const MOST_METALNESS = 0.5;

// There is no transcoder here, so a KTX2 image is left out and its mesh still shown.
const loader = new GLTFLoader().register(() => ({ name: "KHR_texture_basisu" }));

/** @param {Character} character */
export const meshesOf = (character) => character.parts.flatMap((it) => it.meshes);

/** Nothing if the entry is out of date. @param {import("./api.js").Entry} entry */
export async function loadModel(entry) {
  const bytes = await (await fileOf(entry, "model.glb"))?.arrayBuffer();
  if (!bytes) return undefined;
  const character = await openCharacter(await loader.parseAsync(bytes, ""));
  for (const mesh of meshesOf(character)) {
    Object.assign(mesh, { castShadow: true, frustumCulled: false });
    if (mesh.material instanceof THREE.MeshStandardMaterial) mesh.material.metalness = Math.min(mesh.material.metalness, MOST_METALNESS);
  }
  // The file's own lights would fall on its neighbours too.
  character.gltf.scene.traverse((it) => it instanceof THREE.Light && it.layers.disableAll());
  character.setSkinning(character.extras.skinning);
  return character;
}

/** @param {Character} character */
export function disposeModel(character) {
  character.gltf.scene.removeFromParent();
  for (const mesh of meshesOf(character)) {
    mesh.geometry.dispose();
    if (mesh instanceof THREE.SkinnedMesh) mesh.skeleton.dispose();
    for (const material of [mesh.material].flat()) {
      for (const it of Object.values(material)) if (it instanceof THREE.Texture) it.dispose();
      material.dispose();
    }
  }
}

// Runs in a browser: draws each vertex as one pixel that holds its skinned position.
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { blendMaterial, openCharacter } from "../../examples/engines/three/ossa.js";

const SIDE = 256;

const material = new THREE.MeshBasicMaterial();
material.onBeforeCompile = (shader) => {
  shader.vertexShader = `varying vec3 vPlace;\n${shader.vertexShader}`.replace(
    "#include <fog_vertex>",
    `vPlace = (modelMatrix * vec4(transformed, 1.0)).xyz;
     gl_Position = vec4((vec2(gl_VertexID % ${SIDE}, gl_VertexID / ${SIDE}) + 0.5) / ${SIDE / 2}.0 - 1.0, 0.0, 1.0);
     gl_PointSize = 1.0;`,
  );
  shader.fragmentShader = "varying vec3 vPlace; void main() { gl_FragColor = vec4(vPlace, 1.0); }";
};

/** @param {THREE.WebGLRenderer} renderer @param {THREE.SkinnedMesh} mesh */
function readBack(renderer, mesh) {
  const points = Object.assign(mesh.clone(false), { isMesh: false, isPoints: true, frustumCulled: false });
  points.geometry = mesh.geometry.clone().setIndex(null);
  points.geometry.setDrawRange(0, Infinity);
  points.material = blendMaterial(material);
  const target = new THREE.WebGLRenderTarget(SIDE, SIDE, { type: THREE.FloatType });
  renderer.setRenderTarget(target);
  renderer.render(points, new THREE.PerspectiveCamera());
  const pixels = new Float32Array(4 * SIDE * SIDE);
  renderer.readRenderTargetPixels(target, 0, 0, SIDE, SIDE, pixels);
  return Array.from({ length: mesh.geometry.attributes.position.count }, (_, v) => [...pixels.subarray(4 * v, 4 * v + 3)]);
}

/** @param {string} url @param {number} time @param {import("../../examples/engines/three/ossa.js").Skinning[]} rules */
export async function skinOnGpu(url, time, rules) {
  const gltf = await new GLTFLoader().loadAsync(url);
  const hero = await openCharacter(gltf);
  const mixer = new THREE.AnimationMixer(gltf.scene);
  mixer.clipAction(gltf.animations[0]).play();
  mixer.setTime(time);
  const renderer = new THREE.WebGLRenderer();
  return rules.map((rule) => {
    hero.setSkinning(rule);
    // The character's own materials must compile too.
    renderer.setRenderTarget(null);
    renderer.render(gltf.scene, new THREE.PerspectiveCamera().translateZ(5));
    return hero.skinnedMeshes.flatMap((mesh) => readBack(renderer, mesh));
  });
}

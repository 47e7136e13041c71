// Reads {path, shape, gear, times}, drives the three.js example, and prints what it shows.
import { readFileSync } from "node:fs";
import { AnimationMixer, Vector3 } from "three";
import { openCharacter } from "../../examples/engines/three/ossa.js";
import { load } from "../oracles/load.mjs";

/** @type {{path: string, shape: Record<string, number>, gear: string, times: number[]}} */
const job = JSON.parse(readFileSync(0, "utf8"));
const gltf = await load(job.path);
const hero = await openCharacter(gltf);
const meshes = hero.parts.flatMap((part) => part.meshes);

/** @param {import("three").Object3D} node */
const placeOf = (node) => node.getWorldPosition(new Vector3()).toArray();
/** @param {import("three").Mesh} mesh */
const verticesOf = (mesh) =>
  Array.from({ length: mesh.geometry.attributes.position.count }, (_, v) =>
    mesh.localToWorld(mesh.getVertexPosition(v, new Vector3())).toArray(),
  );
/** @param {import("three").Mesh} mesh */
const facesOf = ({ geometry }) => Math.min(geometry.drawRange.count, geometry.index?.count ?? 0) / 3;
const countFaces = () => meshes.reduce((sum, mesh) => sum + facesOf(mesh), 0);

// The shape changes twice, and while the clip plays.
const mixer = new AnimationMixer(gltf.scene);
mixer.clipAction(gltf.animations[0]).play();
hero.setShape({});
mixer.update(0.1);
hero.setShape(job.shape);
const moments = job.times.map((time) => {
  mixer.setTime(time);
  gltf.scene.updateMatrixWorld(true);
  return { nodes: hero.nodes.map(placeOf), vertices: meshes.flatMap(verticesOf) };
});
const dressed = countFaces();
hero.showGear(job.gear, false);
const hand = hero.nodes.findIndex((node) => node === hero.socket("socket.hand.R"));
console.log(JSON.stringify({ moments, hand, dressed, bare: countFaces() }));

// Times three.js on the clip that ossa_bench samples: every joint turning and the first travelling.
// Usage: node three_sample.mjs JOINTS FRAMES ROUNDS. Prints each round's processor seconds a pose.
import process from "node:process";
import * as THREE from "three";

const [joints, frames, rounds] = process.argv.slice(2).map(Number);
const POSES = 20000;

const times = Array.from({ length: frames }, (_, frame) => frame / 30);
const root = new THREE.Object3D();
const path = times.flatMap((time) => [0, 0, time]);
const tracks = [new THREE.VectorKeyframeTrack("joint0.position", times, path)];
for (let joint = 0; joint < joints; ++joint) {
  const bone = new THREE.Bone();
  bone.name = `joint${joint}`;
  root.add(bone);
  const axis = new THREE.Vector3(Math.sin(joint), Math.cos(joint), 0.5).normalize();
  const keys = times.flatMap((_, frame) =>
    new THREE.Quaternion().setFromAxisAngle(axis, 0.5 * Math.sin(0.3 * frame + joint)).toArray(),
  );
  tracks.push(new THREE.QuaternionKeyframeTrack(`${bone.name}.quaternion`, times, keys));
}
const mixer = new THREE.AnimationMixer(root);
mixer.clipAction(new THREE.AnimationClip("busy", -1, tracks)).play();
mixer.update(0.004);

function round() {
  const before = process.cpuUsage();
  for (let pose = 0; pose < POSES; ++pose) mixer.update(1 / 60);
  const { user, system } = process.cpuUsage(before);
  return ((user + system) * 1e-6) / POSES;
}

round(); // Lets the compiler warm up.
process.stdout.write(JSON.stringify(Array.from({ length: rounds }, round)));

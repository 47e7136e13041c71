import * as THREE from "three";

/**
 * Sets a pose from a time alone. An AnimationMixer remembers what it last wrote, which a change of
 * shape makes untrue.
 * @param {THREE.AnimationClip} clip @param {THREE.Object3D} root
 * @returns {(time: number) => void}
 */
export function player(clip, root) {
  const channels = clip.tracks.map((track) => ({
    // three.js's types leave out both of these members.
    curve: /** @type {{createInterpolant(): THREE.Interpolant}} */ (/** @type {unknown} */ (track)).createInterpolant(),
    target: /** @type {{setValue(values: ArrayLike<number>, offset: number): void}} */ (/** @type {unknown} */ (new THREE.PropertyBinding(root, track.name))),
  }));
  return (time) => channels.forEach(({ curve, target }) => target.setValue(curve.evaluate(time), 0));
}

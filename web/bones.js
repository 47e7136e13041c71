// Skeletons, sockets and marks, drawn over the characters.
import * as THREE from "three";

/** @import { Joint } from "./api.js" */
/** @import { Figure } from "./figure.js" */

const COLOURS = { left: 0x78aaff, right: 0xff8f7a, middle: 0xe8e2d4, other: 0x8a93a5, socket: 0x7fe0d0, chosen: 0xffc94d, mark: 0xff4d4d };
const UP = new THREE.Vector3(0, 1, 0);
const AXES = [new THREE.Vector3(1, 0, 0), UP, new THREE.Vector3(0, 0, 1)];
const AXIS_COLOURS = [0xf05a5a, 0x6fd66f, 0x5a8cff];

/** @param {Joint} joint */
function colourOf({ role, socket }) {
  if (!role) return socket ? COLOURS.socket : COLOURS.other;
  return role.startsWith("left") ? COLOURS.left : role.startsWith("right") ? COLOURS.right : COLOURS.middle;
}

/** Many copies of one shape, listed anew for each picture. */
class Batch extends THREE.Group {
  #mesh;

  /** @param {THREE.BufferGeometry} geometry */
  constructor(geometry) {
    super();
    this.#mesh = new THREE.InstancedMesh(geometry, new THREE.MeshLambertMaterial({ flatShading: true }), 0);
  }

  /** @param {{matrix: THREE.Matrix4, colour: number}[]} copies */
  show(copies) {
    if (copies.length > this.#mesh.instanceMatrix.count) {
      this.#mesh.dispose();
      this.#mesh = new THREE.InstancedMesh(this.#mesh.geometry, this.#mesh.material, copies.length);
      this.clear().add(Object.assign(this.#mesh, { frustumCulled: false }));
    }
    const mesh = this.#mesh;
    copies.forEach(({ matrix, colour }, i) => {
      mesh.setMatrixAt(i, matrix);
      mesh.setColorAt(i, new THREE.Color(colour));
    });
    Object.assign(mesh, { count: copies.length, visible: copies.length > 0 });
    for (const data of [mesh.instanceMatrix, mesh.instanceColor]) if (data) data.needsUpdate = true;
  }
}

/** @param {THREE.Vector3} at @param {number} radius @param {number} colour */
const ball = (at, radius, colour) => ({ matrix: new THREE.Matrix4().makeScale(radius, radius, radius).setPosition(at), colour });

/** @param {THREE.Vector3} from @param {THREE.Vector3} along @param {number} radius @param {number} colour */
function spike(from, along, radius, colour) {
  const turn = new THREE.Quaternion().setFromUnitVectors(UP, along.clone().normalize());
  return { matrix: new THREE.Matrix4().compose(from, turn, new THREE.Vector3(radius, along.length(), radius)), colour };
}

export class Bones extends THREE.Group {
  #balls = new Batch(new THREE.IcosahedronGeometry(1, 1));
  #spikes = new Batch(new THREE.LatheGeometry([new THREE.Vector2(0, 0), new THREE.Vector2(1, 0.15), new THREE.Vector2(0, 1)], 4));

  constructor() {
    super();
    this.add(this.#balls, this.#spikes);
  }

  /**
   * @param {{figure: Figure, joints: Joint[]}[]} shown
   * @param {Joint | undefined} chosen
   * @param {THREE.Vector3[]} marks
   * @param {number} distance From the camera, which keeps the balls small in a close view.
   */
  show(shown, chosen, marks, distance) {
    const balls = marks.map((it) => ball(it, distance / 190, COLOURS.mark));
    const spikes = [];
    for (const { figure, joints } of shown) {
      const radius = Math.min(figure.size / 190, distance / 330);
      const byNode = new Map(joints.map((it) => [it.node, it]));
      for (const joint of joints) {
        const at = figure.worldOf(joint);
        balls.push(joint === chosen ? ball(at, 1.8 * radius, COLOURS.chosen) : ball(at, radius, colourOf(joint)));
        const parent = byNode.get(joint.parent ?? -1);
        if (joint.socket) {
          const turn = figure.character.nodes[joint.node].getWorldQuaternion(new THREE.Quaternion());
          spikes.push(...AXES.map((axis, i) => spike(at, axis.clone().applyQuaternion(turn).setLength(16 * radius), 1.1 * radius, AXIS_COLOURS[i])));
        } else if (parent) {
          const from = figure.worldOf(parent);
          const along = at.clone().sub(from);
          const thickness = Math.min(along.length() / 9, (parent.role && joint.role ? 3 : 1.2) * radius);
          if (thickness > 0) spikes.push(spike(from, along, thickness, parent === chosen ? COLOURS.chosen : colourOf(joint.role ? parent : joint)));
        }
      }
    }
    this.#balls.show(balls);
    this.#spikes.show(spikes);
  }
}

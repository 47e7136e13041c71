// Moving joints and sockets. The server fits the rig anew to each move.
import { post } from "./api.js";
import { attempt } from "./dom.js";

/** @import { Vector3 } from "three" */
/** @import { Joint } from "./api.js" */
/** @import { Figure } from "./figure.js" */

export const pinning = { mirror: true };

/** @param {Joint} joint */
export const canMove = ({ socket, role }) => socket || (!!role && !/^jaw$|Eye$/.test(role));

/** @param {Figure} figure @param {Joint} joint */
function twinOf(figure, { socket, name, role }) {
  const other = socket
    ? name.replace(/\.[LR]$/, (it) => (it === ".L" ? ".R" : ".L"))
    : role?.replace(/^(left|right)/, (it) => (it === "left" ? "right" : "left"));
  return other === (socket ? name : role) ? undefined : figure.jointNamed(other);
}

/** The joint, and its twin if that follows, with their places in the figure's space. @param {Figure} figure @param {Joint} joint @param {Vector3} place */
export function movesFor(figure, joint, place) {
  const moves = new Map([[joint, place]]);
  const twin = pinning.mirror && twinOf(figure, joint);
  const step = place.clone().sub(figure.placeOf(joint));
  if (twin) moves.set(twin, figure.placeOf(twin).add(step.reflect(figure.left)));
  return moves;
}

/** @param {Figure} figure @param {Map<Joint, Vector3>} moves */
export function pin(figure, moves) {
  const pins = Object.fromEntries([...moves].map(([joint, place]) => [joint.role ?? joint.name, place.toArray()]));
  return attempt("Fitting the rig", () => post(`figures/${figure.entry.id}/pins`, pins));
}

// The server's routes. Every address is relative, and so carries the run's token.

/**
 * @typedef {{node: number, name: string, parent: number | null, role: string | null, socket: boolean}} Joint
 * @typedef {{role: string, start: number, end: number}} Contact
 * @typedef {{name: string, start: number, end: number, rate: number, contacts: Contact[]}} Clip
 * @typedef {object} Entry A character as the server has it.
 * @property {number} id
 * @property {number} revision
 * @property {string} name
 * @property {string} problem
 * @property {string[]} warnings
 * @property {boolean} bare
 * @property {boolean} fitted
 * @property {boolean} edited
 * @property {string} roleProblem
 * @property {string[]} pins
 * @property {Joint[]} joints
 * @property {Clip[]} clips
 */
/**
 * @typedef {Record<"time" | "video" | "outcome" | "reason" | "clip", string> & {hasClip: boolean, hasReview: boolean}} Row
 * @typedef {{name: string, problem: string, rows: Row[]}} Ledger
 * @typedef {{figures: Entry[], ledgers: Ledger[], roles: string[], maxUpload: number}} State
 * @typedef {object} Place
 * @property {string} what
 * @property {string} status
 * @property {string | null} clip
 * @property {number | null} time
 * @property {string | null} joint
 * @property {number[] | null} position
 * @property {string} [morph]
 */
/**
 * @typedef {{name: string, status: string, summary: string, remedy: string, places: Place[]}} Check
 * @typedef {{verdict: string, checks: Check[]}} Report
 */

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {string} route @param {RequestInit} [options] */
async function request(route, options) {
  const response = await fetch(`api/${route}`, options);
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

/** Nothing if the figure has since been changed or closed. @param {Entry} entry @param {string} file */
export async function fileOf({ id, revision }, file) {
  const response = await request(`figures/${id}/${file}?revision=${revision}`);
  return response.status === 204 ? undefined : response;
}

/** @param {string} route @param {object} [body] @returns {Promise<{figure?: Entry, ambiguous?: boolean}>} */
export async function post(route, body = {}) {
  const isFile = body instanceof File;
  const query = isFile ? `?name=${encodeURIComponent(body.name)}` : "";
  return (await request(route + query, { method: "POST", body: isFile ? body : JSON.stringify(body) })).json();
}

/**
 * Follows the server. Messages are dealt with one at a time, so an order finds every earlier change
 * loaded.
 * @param {object} listener
 * @param {(state: State) => Promise<void>} listener.onState
 * @param {(verb: string, given: Record<string, unknown>) => Promise<object>} listener.onOrder
 * @param {(error: unknown) => void} listener.onError
 */
export function listen({ onState, onOrder, onError }) {
  const socket = new WebSocket(new URL("api/socket", location.href.replace(/^http/, "ws")));
  /** @param {{state: State} | {order: number, verb: string, with: Record<string, unknown>}} message */
  const handle = async (message) => {
    if ("state" in message) return onState(message.state);
    const outcome = await onOrder(message.verb, message.with).then(
      (result) => ({ result }),
      (error) => ({ error: messageOf(error) }),
    );
    socket.send(JSON.stringify({ order: message.order, ...outcome }));
  };
  let queue = Promise.resolve();
  socket.onmessage = ({ data }) => (queue = queue.then(() => handle(JSON.parse(data))).catch(onError));
  socket.onclose = () => onError(new Error("ossa view has stopped. Start it again, and open the address that it prints."));
}

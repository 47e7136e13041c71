// Files that are dropped on the page, or chosen with its buttons.
import { post } from "./api.js";
import { ask, attempt, byId } from "./dom.js";

/** @import { Session } from "./session.js" */

/** @param {Session} session @param {File} file @param {"figure" | "clips" | "drop"} kind */
async function upload(session, file, kind) {
  const { figure, state } = session;
  if (file.size > state.maxUpload) throw new Error(`${file.name} is over the limit of ${state.maxUpload / 2 ** 20} MiB; raise it with --max-upload, or name the file on the command line`);
  const known = figure?.entry;
  const reply = await post(known && kind !== "figure" ? `figures/${known.id}/${kind}` : "figures", file);
  // A mesh that could not be rigged is shown all the same.
  if (reply.figure?.bare && reply.figure.id !== known?.id) throw new Error(reply.figure.warnings.at(-1));
  if (!figure || !known) return;
  const { id, name, clips } = known;
  if (reply.ambiguous) {
    const answer = await ask(`${file.name} has both a body and clips.`, [`Retarget its clips onto ${name}`, "Add it as a character"]);
    if (answer >= 0) await upload(session, file, answer === 0 ? "clips" : "figure");
  } else if (reply.figure?.id === id) {
    await session.loaded(reply.figure);
    session.select(figure);
    session.choose(figure.entry.clips[clips.length]);
    session.play(true);
  }
}

/** @param {Session} session */
export function takeUploads(session) {
  /** @param {File[]} files @param {"figure" | "clips" | "drop"} kind */
  const send = async (files, kind) => {
    for (const file of files) await attempt(`Working on ${file.name}`, () => upload(session, file, kind));
  };
  for (const [id, kind] of /** @type {const} */ ([["add-figure", "figure"], ["add-clip", "clips"]])) {
    const input = byId(id, HTMLInputElement);
    input.onchange = () => {
      send([...(input.files ?? [])], kind);
      input.value = ""; // So that the same file can be chosen again.
    };
  }
  const veil = byId("drop");
  addEventListener("dragover", (event) => {
    event.preventDefault();
    veil.hidden = !event.dataTransfer?.types.includes("Files");
  });
  addEventListener("dragleave", (event) => (veil.hidden ||= !event.relatedTarget));
  addEventListener("drop", (event) => {
    event.preventDefault();
    veil.hidden = true;
    send([...(event.dataTransfer?.files ?? [])], "drop");
  });
}

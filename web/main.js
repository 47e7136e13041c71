import { listen } from "./api.js";
import { showCast } from "./cast.js";
import { byId, complain, prose, refill, toggle } from "./dom.js";
import { showLedgers } from "./ledger.js";
import { obey } from "./orders.js";
import { checksPanel } from "./panel_checks.js";
import { jointsPanel } from "./panel_joints.js";
import { rigPanel } from "./panel_rig.js";
import { shapePanel } from "./panel_shape.js";
import { watchPointer } from "./pointer.js";
import { Session } from "./session.js";
import { showClock, showTimeline, wireTimeline } from "./timeline.js";
import { showLabels, showToolbar } from "./toolbar.js";
import { takeUploads } from "./uploads.js";

const PANELS = { Joints: jointsPanel, Shape: shapePanel, Checks: checksPanel, Rig: rigPanel };
const PAGES = { Stage: byId("workbench"), Ledger: byId("ledgers") };

const session = new Session(byId("canvas", HTMLCanvasElement));
/** @type {{panel?: keyof typeof PANELS, page?: keyof typeof PAGES}} Until the user chooses, each suits what is on show. */
const chosen = {};

/** @template {string} Name @param {Record<Name, unknown>} all @param {Name} current @param {(name: Name) => void} choose */
const tabs = (all, current, choose) =>
  /** @type {Name[]} */ (Object.keys(all)).map((name) =>
    toggle(name, name === current, () => {
      choose(name);
      session.changed();
    }),
  );

function showAll() {
  const { figure, state } = session;
  const page = chosen.page ?? (!figure && state.ledgers.length > 0 ? "Ledger" : "Stage");
  for (const [name, main] of Object.entries(PAGES)) main.hidden = name !== page;
  refill(byId("pages"), state.ledgers.length > 0 && tabs(PAGES, page, (it) => (chosen.page = it)));
  document.title = figure ? `${figure.entry.name} · Ossa` : "Ossa";
  byId("empty").hidden = !!figure;

  const panel = chosen.panel ?? (figure?.entry.bare || figure?.entry.fitted ? "Rig" : "Joints");
  refill(byId("panels"), tabs(PANELS, panel, (it) => (chosen.panel = it)));
  const problem = figure?.entry.problem;
  refill(byId("panel"), problem && prose(`This is the file as it last could be read. ${problem}`, "note fail"), figure && PANELS[panel](session, figure));
  showCast(session);
  showToolbar(session);
  showTimeline(session);
}

/** @param {import("./api.js").Entry} entry */
async function stageClip(entry) {
  const figure = await session.loaded(entry);
  chosen.page = "Stage";
  if (figure) session.select(figure);
  session.frame();
}

// One action may change several things, and the panels are built once for them all.
let isOutOfDate = false;
session.addEventListener("change", () => {
  if (isOutOfDate) return;
  isOutOfDate = true;
  queueMicrotask(() => {
    isOutOfDate = false;
    showAll();
  });
});
session.addEventListener("draw", () => {
  showLabels(session);
  showClock(session);
});
addEventListener("error", (event) => complain(event.message));

wireTimeline(session);
watchPointer(session);
takeUploads(session);
listen({
  async onState(state) {
    await session.sync(state);
    showLedgers(state.ledgers, stageClip);
  },
  onOrder: (verb, given) => obey(session, verb, given),
  onError: complain,
});

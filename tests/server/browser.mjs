// One Chromium page on the workbench at OSSA_URL. A test fails if the page logs an error.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, afterEach } from "node:test";
import { chromium } from "playwright-core";

const url = process.env.OSSA_URL ?? "";
const browser = await chromium.launch({ executablePath: process.env.OSSA_CHROMIUM, args: ["--enable-unsafe-swiftshader"] });
// Without a GPU, every pixel counts.
export const page = await browser.newPage({ viewport: { width: 860, height: 480 }, deviceScaleFactor: 0.25 });
page.setDefaultTimeout(120_000);

/** @type {string[]} */
export const errors = [];
page.on("console", (it) => it.type() === "error" && errors.push(it.text()));
page.on("pageerror", (it) => errors.push(it.stack ?? it.message));
page.on("request", (it) => [url, "blob:", "data:"].some((own) => it.url().startsWith(own)) || errors.push(`it asked for ${it.url()}`));
afterEach(async () => assert.deepEqual([...errors.splice(0), ...(await page.getByRole("alert").allTextContents())], []));
after(() => browser.close());
await page.goto(url);

/** @param {string} route @param {object} [body] */
export const send = (route, body = {}) => fetch(`${url}api/${route}`, { method: "POST", body: body instanceof Buffer ? body : JSON.stringify(body) });

/** @param {string} route @param {object} [body] */
export async function api(route, body) {
  const reply = await (await send(route, body)).json();
  assert.ok(reply.ok, reply.error);
  return reply;
}

/** Runs `work` with one more file on the stage. @param {string} file @param {(figure: any) => Promise<void>} work */
export async function withFile(file, work) {
  const { figure } = await api(`figures?name=${file}`, readFileSync(file));
  try {
    await work(figure);
  } finally {
    await api(`figures/${figure.id}/close`);
  }
}

/** @param {number[]} a @param {number[]} b */
export const distance = (a, b) => Math.hypot(...a.map((it, i) => it - b[i]));

/**
 * The farthest that the page has a joint from where Ossa has it, at rest and during clips.
 * @param {number} figure @param {string} model A GLB that Ossa wrote, with its poses beside it.
 */
export async function worstGapMm(figure, model) {
  const bytes = readFileSync(model);
  const { nodes, animations } = JSON.parse(bytes.subarray(20, 20 + bytes.readUInt32LE(12)).toString());
  const gaps = [];
  for (const { clip, time, nodes: ours } of JSON.parse(readFileSync(model.replace(/glb$/, "poses.json"), "utf8"))) {
    await api("look", { figure, clip: clip < 0 ? null : (animations[clip].name ?? ""), time });
    for (const { name, position } of (await api("pose", { figure })).joints) {
      const namesakes = Object.keys(ours).filter((it) => (nodes[it].name || `#${it}`) === name);
      gaps.push(1000 * Math.min(...namesakes.map((it) => distance(ours[it], position))));
    }
  }
  assert.ok(gaps.length > 0, "it has no joint");
  return Math.max(...gaps);
}

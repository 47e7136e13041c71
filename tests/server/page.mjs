// Each feature of the workbench, used as a person or a script uses it. test_page.py makes the files.
import assert from "node:assert/strict";
import { appendFileSync, copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { beforeEach, test } from "node:test";
import { api, distance, errors, page, send, withFile, worstGapMm } from "./browser.mjs";

const [HERO, POPPED] = [1, 2];

/** @param {string} name @param {string} [within] */
const press = (name, within = "body") => page.locator(within).getByRole("button", { name, exact: true }).click();
const view = () => api("look");
/** @param {string} name A joint's, a socket's, or a role. */
const joint = async (name) => (await api("pose")).joints.find((it) => it.name === name || it.role === name);
const settled = () => page.locator("#status span").waitFor({ state: "detached" });

/** The stage as rows of [red, green, blue]. */
async function picture(width = 160, height = 120) {
  const png = Buffer.from(await (await send("screenshot", { width, height })).arrayBuffer());
  return page.evaluate(async (base64) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (it) => it.charCodeAt(0))]));
    const paper = new OffscreenCanvas(image.width, image.height).getContext("2d");
    paper.drawImage(image, 0, 0);
    return Array.from(paper.getImageData(0, 0, image.width, image.height).data).join();
  }, png.toString("base64")).then((text) => {
    const bytes = text.split(",").map(Number);
    assert.equal(bytes.length, 4 * width * height);
    return Array.from({ length: width * height }, (_, i) => bytes.slice(4 * i, 4 * i + 3));
  });
}
/** @param {number[][]} a @param {number[][]} b How many pixels differ. */
const changed = (a, b) => a.filter((it, i) => distance(it, b[i]) > 24).length;
/** @param {number[][]} pixels How many are the red of full weight. */
const hot = (pixels) => pixels.filter(([r, g, b]) => r > 100 && r > 3 * g && r > 3 * b).length;
/** @param {number[][]} pixels How many are the green of the hero's vest. */
const vested = (pixels) => pixels.filter(([r, g, b]) => g > 80 && g > 2 * r && g > 2 * b).length;

/** @param {string} name @param {Buffer} bytes */
async function drop(name, bytes = readFileSync(name)) {
  const dataTransfer = await page.evaluateHandle(([name, base64]) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([Uint8Array.from(atob(base64), (it) => it.charCodeAt(0))], name));
    return transfer;
  }, [name, bytes.toString("base64")]);
  await page.dispatchEvent("#canvas", "drop", { dataTransfer });
}

/** Where the pointer must be to touch a joint. @param {string} name */
async function screenOf(name) {
  await page.evaluate(() => new Promise(requestAnimationFrame));
  const [{ pixel }, box] = [await joint(name), await page.locator("#canvas").boundingBox()];
  return [box.x + pixel[0], box.y + pixel[1]];
}

/** @param {number[]} from @param {number} right @param {number} down */
async function drag([x, y], right, down) {
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + right, y + down);
  await page.mouse.up();
  await settled();
}

/** @param {string} label */
async function save(label) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name: label }).click()]);
  await download.saveAs(download.suggestedFilename());
  return readFileSync(download.suggestedFilename(), "utf8");
}

beforeEach(async () => {
  await api("shape", { figure: HERO, template: null });
  await api("look", { figure: HERO, clip: null, focus: null, joint: null, yaw: 0, pitch: 0, body: true, skeleton: false, sockets: false, weights: false, skinning: "linear" });
});

test("characters stand side by side", async () => {
  assert.deepEqual(await page.locator("#figures .name").allTextContents(), ["hero.glb", "popped.bvh"]);
  const hero = await screenOf("rightHand").then(async (right) => [right, await screenOf("leftHand")]);
  await press("popped.bvh");
  assert.equal((await view()).figure, POPPED);
  assert.ok((await screenOf("rightHand"))[0] > Math.max(hero[0][0], hero[1][0]));
  await page.mouse.click(...hero[0]);
  assert.equal((await view()).figure, HERO);
});

test("joints are within 1 mm of Ossa's, in any shape and under any kind of key", async (context) => {
  const gaps = [await worstGapMm(HERO, "hero.glb")];
  assert.ok((await worstGapMm(HERO, "shaped.glb")) > 50, "the measure must see a wrong shape");
  await api("shape", { morphs: { tall: 0.6 } });
  gaps.push(await worstGapMm(HERO, "shaped.glb"));
  await withFile("random.glb", async ({ id }) => void gaps.push(await worstGapMm(id, "random.glb")));
  context.diagnostic(gaps.map((it) => `${it.toFixed(4)} mm`).join(", "));
  assert.ok(Math.max(...gaps) < 1);
});

test("the clip list and the timeline", async () => {
  const rest = await joint("leftFoot");
  await page.locator("#clips").getByRole("button", { name: "walk" }).click();
  await page.locator("#clock").filter({ hasNotText: /^(0\.00|At rest)/ }).waitFor();
  await press("Pause");
  await page.getByLabel("Time").fill("0.5");
  await page.keyboard.press("ArrowRight");
  const { clip, time, playing } = await view();
  assert.deepEqual([clip, playing], ["walk", false]);
  assert.ok(time > 0.5 && time < 0.55);
  assert.ok((await page.locator("#spans .left").count()) > 0);
  assert.ok(distance((await joint("leftFoot")).position, rest.position) > 0.05);
  await press("Rest pose");
  assert.deepEqual((await joint("leftFoot")).position, rest.position);
});

test("nothing is drawn while nothing changes", async () => {
  await screenOf("hips");
  const draws = await page.evaluate(async () => {
    let count = 0;
    new MutationObserver(() => count++).observe(document.getElementById("clock"), { childList: true });
    for (let frame = 0; frame < 10; frame++) await new Promise(requestAnimationFrame);
    return count;
  });
  assert.equal(draws, 0);
});

test("the camera orbits, and stays on a joint", async () => {
  const before = await view();
  await drag(await screenOf("head"), -40, 0);
  assert.ok((await view()).yaw > 10);
  await press("Joints");
  await page.locator("#panel").getByRole("button", { name: "rightHand" }).click();
  const after = await api("look", { clip: "point", time: 1 });
  assert.ok(after.distance < before.distance);
  assert.ok(distance(after.target, (await joint("rightHand")).position) < 1e-4);
  await press("Fit");
  assert.equal((await view()).focus, null);
  await page.mouse.dblclick(...(await screenOf("head")));
  assert.equal((await view()).focus, "head");
});

test("skeleton, sockets and a hidden body", async () => {
  await api("look", { focus: "chest" });
  let last = await picture();
  for (const layer of ["Skeleton", "Sockets", "Body"]) {
    await press(layer, "#toolbar");
    const now = await picture();
    assert.ok(changed(last, now) > 15, layer);
    last = now;
  }
  assert.ok(vested(last) > 100, "the vest stays");
  await page.locator("#labels").getByText("back", { exact: true }).waitFor();
});

test("a joint's weights are hot where it moves the skin", async () => {
  await press("Weights");
  await api("look", { focus: "head" });
  assert.ok(hot(await picture()) > 100);
  await api("look", { joint: "leftFoot" });
  assert.equal(hot(await picture()), 0);
});

test("linear against blended skinning", async () => {
  await api("look", { focus: "leftLowerLeg", yaw: 90, distance: 0.5 });
  const pictures = async () => [await press("Linear").then(() => picture()), await press("Blended").then(() => picture())];
  assert.equal(changed(...(await pictures())), 0, "they agree at rest");
  await api("look", { clip: "walk", time: 0.8 });
  const [linear, blended] = await pictures();
  assert.ok(changed(linear, blended) > 0);
  await press("Compare");
  const both = await picture(320, 120);
  assert.equal(changed(both.filter((_, i) => i % 320 < 160), linear), 0);
  assert.equal(changed(both.filter((_, i) => i % 320 >= 160), blended), 0);
});

test("shape sliders and templates", async () => {
  const height = async () => (await joint("head")).position[1];
  const plain = await height();
  await press("Shape");
  await press("tall", "#panel");
  const tall = await height();
  assert.ok(tall > plain + 0.1);
  await page.getByRole("slider", { name: "tall" }).fill("0.5");
  assert.ok(Math.abs((await height()) - (plain + tall) / 2) < 1e-3);
  await press("Reset");
  assert.ok(Math.abs((await height()) - plain) < 1e-6);
});

test("an expression's slider, whose name stays text", () =>
  withFile("face.gltf", async () => {
    await view();
    await press("Shape");
    const before = await picture();
    await page.getByRole("slider", { name: "<b>smile" }).fill("1");
    assert.ok(changed(before, await picture()) > 15);
    assert.equal(await page.locator("b").count(), 0);
  }));

test("gear comes off and bares the skin", async () => {
  await api("look", { focus: "chest" });
  await press("Shape");
  const vest = page.getByRole("checkbox", { name: "chest_sleeveless" });
  assert.ok(vested(await picture()) > 100);
  await vest.uncheck();
  const bare = await picture();
  assert.equal(vested(bare), 0);
  assert.ok(bare[60 * 160 + 80][0] > 100, "there is skin at the middle of the chest");
  await vest.check();
});

test("a check's result jumps to its frame", async () => {
  await press("popped.bvh");
  await press("Checks");
  await page.locator("#panel details[open] button").first().click();
  const { clip, time, focus } = await view();
  assert.ok(clip && focus);
  assert.match(await page.locator("#clock").textContent(), /frame 1[123]$/, `${time} s`);
  assert.ok((await page.locator("#spans .fail").count()) > 0);
  await press("Joints");
});

test("a dropped clip is retargeted", async () => {
  await drop("run.bvh");
  await press("Pause");
  assert.deepEqual(await view().then((it) => [it.figure, it.clip]), [HERO, "run"]);
  await press("Rig");
  await press("Undo all");
  await page.locator("#clips").getByRole("button", { name: "run" }).waitFor({ state: "detached" });
});

test("a dropped file with a body and clips is asked about", async () => {
  await drop("later.glb");
  await press("Add it as a character");
  await press("Close later.glb");
  await settled();
});

test("a bad drop says why", async () => {
  await drop("broken.bvh", Buffer.from("HIERARCHY\nnonsense"));
  assert.match(await page.getByRole("alert").textContent(), /^broken\.bvh: /);
  await press("Dismiss");
  assert.match(errors.splice(0).join(), /^Failed to load resource.* 400 [^,]*$/);
  await drop("face.gltf");
  assert.match(await page.getByRole("alert").textContent(), /^face\.gltf: /);
  await press("Dismiss");
  await press("Close face.gltf");
  await settled();
});

test("a dropped mesh is rigged, and dragged joints and sockets are saved as hints", async () => {
  await drop("bare.obj");
  await press("bare.obj");
  await press("Rig");
  await press("Move");
  const [left, right] = [await joint("leftLowerLeg"), await joint("rightLowerLeg")];
  await api("look", { focus: "leftLowerLeg", distance: 2 });
  await drag(await screenOf("leftLowerLeg"), 0, -12);
  const rise = (await joint("leftLowerLeg")).position[1] - left.position[1];
  const metresAPixel = (2 * 2 * Math.tan(Math.PI / 12)) / (await page.locator("#canvas").boundingBox()).height;
  assert.ok(Math.abs(rise - 12 * metresAPixel) < 0.002, `${rise} m`);
  assert.ok(Math.abs((await joint("rightLowerLeg")).position[1] - right.position[1] - rise) < 0.002);

  const hat = await api("look", { focus: "socket.head" }).then(() => joint("socket.head"));
  await drag(await screenOf("socket.head"), 20, 0);
  assert.ok((await joint("socket.head")).position[0] > hat.position[0] + 0.02);
  assert.match(await save("Save hints"), /^calf_l = .*\ncalf_r = .*\n\n\[sockets]\n"socket.head" = /m);
  await press("Close bare.obj");
  await settled();
});

test("a corrected role is saved as a map", async () => {
  await press("Rig");
  const { name } = await joint("upperChest");
  await page.getByLabel("chest", { exact: true }).selectOption("");
  await settled().then(view);
  await page.getByLabel("chest", { exact: true }).selectOption({ label: name });
  await settled();
  assert.equal((await joint("chest")).name, name);
  assert.match(await save("Save map"), new RegExp(`^chest = "${name}"`, "m"));
  await api(`figures/${HERO}/revert`);
});

test("the page keeps up with a script that does not wait for it", async () => {
  await press("Checks");
  for (let round = 0; round < 3; round++) await withFile("face.gltf", async ({ id }) => void (await api(`figures/${id}/revert`)));
  await view().then(settled);
  assert.deepEqual(await page.locator("#figures .name").allTextContents(), ["hero.glb", "popped.bvh"]);
  await press("Joints");
});

test("scripts place a figure or a socket, and are told what is wrong", async () => {
  const before = await picture();
  const placed = await api("place", { position: [0, 0, -1], turn: 90 });
  assert.deepEqual([placed.position, placed.turn], [[0, 0, -1], 90]);
  assert.ok(changed(before, await picture()) > 50);
  await api("place", { position: [0, 0, 0], turn: 0 });
  await api("place", { joint: "socket.back", position: [0, 1.3, -0.3] });
  assert.ok(distance((await joint("socket.back")).position, [0, 1.3, -0.3]) < 1e-4);
  await api(`figures/${HERO}/revert`);

  const keys = "version ok figure clip time playing joint focus yaw pitch distance target body skeleton sockets weights skinning gear template morphs position turn";
  assert.equal(Object.keys(placed).join(" "), keys);
  for (const [verb, order, said] of [
    ["look", { skeleton: true, clip: "fly" }, /clip: .*walk, point/],
    ["look", { zoom: 2 }, /"zoom" is not known/],
    ["look", { figure: 99 }, /1 \(hero.glb\)/],
    ["shape", { morphs: { tall: "very" } }, /morphs: tall: .*number/],
    ["place", { joint: "head" }, /takes a position/],
    ["screenshot", { width: 1e6 }, /width: .*4096/],
  ]) {
    assert.match((await (await send(verb, order)).json()).error, said);
  }
  assert.equal((await view()).skeleton, false);
});

test("a changed file is reloaded in the same view, and a broken one is not", async () => {
  await api("shape", { morphs: { tall: 0.4 } });
  const before = await api("look", { clip: "walk", time: 0.3, yaw: 50, gear: { chest_sleeveless: false } });
  writeFileSync("hero.glb", "glTF");
  await page.locator("#figures").getByText("stale").waitFor();
  copyFileSync("later.glb", "hero.glb");
  await page.locator("#clips").getByRole("button", { name: "nod" }).waitFor();
  const after = await view();
  for (const key of ["clip", "time", "gear", "morphs"]) assert.deepEqual(after[key], before[key]);
  assert.ok(Math.abs(after.yaw - 50) < 1e-6);
});

test("the ledger lists arrivals, plays their reviews and opens their clips", async () => {
  await press("Ledger");
  await press("Review");
  await page.locator("video").evaluate((it) => it.readyState || new Promise((onloadedmetadata, onerror) => Object.assign(it, { onloadedmetadata, onerror })));
  assert.equal(await page.locator("video").evaluate((it) => (it.pause(), it.videoWidth)), 64);
  appendFileSync("inbox/ledger.tsv", "2026-03-01T09:31:00Z\t<b>cat.mov\trejected\tno person was seen\t\t\t\t1\n");
  await page.getByRole("row", { name: "<b>cat.mov rejected no person was seen" }).waitFor();
  await press("Open clip");
  await page.locator("#figures").getByRole("button", { name: "run.bvh", pressed: true }).waitFor();
});

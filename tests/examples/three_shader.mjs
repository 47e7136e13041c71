// Reads {chromium, path, time, rules}, and prints for each rule where the example's shader puts
// every vertex. The page gets its files from here, with no server.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const ROOT = new URL("../../", import.meta.url);
const IMPORTS = { three: "/node_modules/three/build/three.module.js", "three/addons/": "/node_modules/three/examples/jsm/" };
const PAGE = `<script type="importmap">${JSON.stringify({ imports: IMPORTS })}</script>`;

/** @type {{chromium: string, path: string, time: number, rules: string[]}} */
const job = JSON.parse(readFileSync(0, "utf8"));
const browser = await chromium.launch({ executablePath: job.chromium, args: ["--enable-unsafe-swiftshader"] });
try {
  const page = await browser.newPage();
  /** @type {string[]} */
  const errors = [];
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  await page.route("**/*", (route) => {
    const { pathname } = new URL(route.request().url());
    if (pathname === "/") return route.fulfill({ contentType: "text/html", body: PAGE });
    return route.fulfill({ path: pathname === "/hero.glb" ? job.path : fileURLToPath(new URL(`.${pathname}`, ROOT)) });
  });
  await page.goto("http://example.test/");
  const vertices = await page.evaluate(
    async ({ time, rules, module }) => (await import(module)).skinOnGpu("/hero.glb", time, rules),
    { ...job, module: "/tests/examples/three_readback.mjs" },
  );
  console.log(JSON.stringify({ vertices, errors }));
} finally {
  await browser.close();
}

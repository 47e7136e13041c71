// Every GLB of the working folder loads with no error, and is posed as Ossa poses it.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { send, withFile, worstGapMm } from "./browser.mjs";

for (const model of readdirSync(".").filter((it) => it.endsWith(".glb"))) {
  test(model, (context) =>
    withFile(model, async ({ id }) => {
      assert.ok((await send("screenshot", { width: 64, height: 64 })).ok);
      const gap = await worstGapMm(id, model);
      context.diagnostic(`${gap.toFixed(4)} mm`);
      assert.ok(gap < 1);
    }),
  );
}

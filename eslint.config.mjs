import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { ignores: ["web/**"], languageOptions: { globals: globals.node } },
  { files: ["web/**/*.js", "tests/server/*.mjs"], languageOptions: { globals: globals.browser } },
];

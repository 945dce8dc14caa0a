import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv/", ".tools/", "build/", "**/client/types/"] },
  js.configs.recommended,
  { files: ["{service,examples,tests}/**/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["{examples,tests}/**/*.mjs"], languageOptions: { globals: globals.node } },
  { files: ["benchmarks/**/*.js"], languageOptions: { globals: globals.node, sourceType: "commonjs" } },
];

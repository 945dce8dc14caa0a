import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv/", ".tools/", "build/"] },
  js.configs.recommended,
  { files: ["service/**/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["benchmarks/**/*.js"], languageOptions: { globals: globals.node, sourceType: "commonjs" } },
];

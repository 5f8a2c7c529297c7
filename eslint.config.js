import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default [
  { ignores: ["build/", "dist/"] },
  js.configs.recommended,
  ...typescript.configs.recommended.map((config) => ({ ...config, files: ["js/**/*.{ts,tsx}"] })),
  { rules: { eqeqeq: "error", "prefer-const": "error" } },
  { ignores: ["js/src/**", "js/examples/*.js"], languageOptions: { globals: globals.node } },
  { files: ["js/examples/*.js"], languageOptions: { globals: globals.browser } },
  // Functions that these tests hand to the page run there.
  {
    files: ["tests/js/browser/**", "tests/docs/tutorial.test.mjs"],
    languageOptions: { globals: { ...globals.browser, example: "readonly", skip: "readonly" } },
  },
];

// Its patterns count from the root of the checkout, where tools/check runs ESLint.

import eslint from "@eslint/js";
import globals from "globals";

const markup_setters = ["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
  property,
  message: "A trace's texts must stay text: use drawing/elements.js.",
}));

export default [
  eslint.configs.recommended,
  {
    // A test's functions run in the browser too.
    languageOptions: { globals: globals.browser },
    rules: {
      complexity: ["error", 12],
      curly: "error",
      eqeqeq: "error",
      "max-lines-per-function": ["error", 50],
      "no-eval": "error",
      "no-restricted-properties": ["error", ...markup_setters],
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  { files: ["tests/**"], languageOptions: { globals: globals.node } },
];

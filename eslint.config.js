import js from "@eslint/js";

const MARKUP = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "srcdoc"];

export default [
  js.configs.recommended,
  {
    rules: {
      // TypeScript's checker does this, and knows the browser's names.
      "no-undef": "off",
      eqeqeq: "error",
      "max-len": ["error", 160],
      "no-eval": "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": ["error", { destructuring: "all" }],
      "no-restricted-properties": ["error", ...MARKUP.map((property) => ({ property, message: "Data must stay text: use element()." }))],
      // The command joins the scripts into one module by dropping each line that starts with `import {`.
      "object-curly-newline": ["error", { ImportDeclaration: "never" }],
      "no-restricted-syntax": ["error", "ImportDefaultSpecifier", "ImportNamespaceSpecifier"],
    },
  },
];

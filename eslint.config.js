import js from "@eslint/js";
import tseslint from "typescript-eslint";

export default tseslint.config(
  {
    ignores: [
      "dist/",
      "target/",
      "packages/typescript/{component,dist}/",
      "pi/{component,countersign}/",
    ],
  },
  js.configs.recommended,
  tseslint.configs.strict,
  // tsc checks the names in these.
  { files: ["extension/{panel,review}/*.js"], rules: { "no-undef": "off" } },
  {
    files: [
      "extension/**/*.ts",
      "examples/**/*.ts",
      "pi/src/**/*.ts",
      "packages/typescript/{src,examples}/**/*.ts",
    ],
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
    },
  },
);

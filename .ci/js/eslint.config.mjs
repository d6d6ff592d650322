import js from "@eslint/js";

// The page's scripts share one scope. TypeScript sees all of them, so it is what finds a name that is not defined.
const rules = { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }], eqeqeq: "error" };

// A method that is there to be overridden names its parameters, and uses none.
const kit = { files: ["bots/kits/**"], languageOptions: { sourceType: "module" }, rules: { "no-unused-vars": ["error", { args: "none" }] } };

export default [js.configs.recommended, { languageOptions: { sourceType: "script" }, rules }, kit];

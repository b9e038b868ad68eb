import { createRequire } from "node:module";

// The recommended rules come with eslint, which npx keeps outside this tree.
const { configs } = createRequire(process.argv[1])("@eslint/js");

const MARKUP = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
    configs.recommended,
    {
        rules: {
            "no-undef": "off", // tsc knows the globals of pages and of workers
            "eqeqeq": "error",
            "max-len": ["error", 100],
            "no-eval": "error",
            "no-new-func": "error",
            "no-restricted-properties": [
                "error",
                ...MARKUP.map((property) => ({ property, message: "Text must stay text." })),
            ],
            "no-shadow": "error",
            "no-var": "error",
            "prefer-const": "error",
        },
    },
];

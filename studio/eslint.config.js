import js from "@eslint/js";
import hooks from "eslint-plugin-react-hooks";
import typescript from "typescript-eslint";

const MARKUP = "/^(dangerouslySetInnerHTML|innerHTML|outerHTML|insertAdjacentHTML)$/";

export default typescript.config(
    { ignores: ["dist", "test-results"] },
    js.configs.recommended,
    typescript.configs.strict,
    {
        plugins: { "react-hooks": hooks },
        rules: {
            "react-hooks/rules-of-hooks": "error",
            "react-hooks/exhaustive-deps": "error",
            "no-restricted-syntax": [
                "error",
                { selector: `:matches(Identifier, JSXIdentifier)[name=${MARKUP}]`, message: "Show text as text." },
            ],
        },
    },
);

import type { ReactNode } from "react";
import { Debugger } from "../debugger/Debugger";
import { Editors } from "../editors/Editors";
import { TextPane } from "../text/TextPane";

export function App(): ReactNode {
    return (
        <>
            <Editors />
            <TextPane />
            <Debugger />
        </>
    );
}

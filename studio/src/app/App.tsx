import { useEffect, type ReactNode } from "react";
import { Editors } from "../editors/Editors";
import { useLayout, useTheme } from "../state/layout";
import { TextPane } from "../text/TextPane";
import { Guarded } from "../widgets/Guarded";
import { Split } from "../widgets/Split";
import { WorldPanel } from "../world/WorldPanel";
import { Banners } from "./Banners";
import { Help, Hints } from "./Help";
import { Notices } from "./Notices";
import { useOpening } from "./start";
import { Tabs } from "./Tabs";
import { Toolbar } from "./Toolbar";
import "./app.css";

const ONLY_SIDE = { blocks: 0, both: undefined, text: 1 } as const;

function Panel({ name, children }: { name: string; children: ReactNode }): ReactNode {
    return (
        <section className="app-panel" aria-label={name}>
            <Guarded>{children}</Guarded>
        </section>
    );
}

function Workspace(): ReactNode {
    const view = useLayout((layout) => layout.view);
    const largeWorld = useLayout((layout) => layout.largeWorld);
    return (
        <Split
            name="Between the program and the world"
            direction="row"
            initial={0.66}
            only={largeWorld ? 1 : undefined}
        >
            <Split name="Between blocks and text" direction="column" initial={0.68} only={ONLY_SIDE[view]}>
                <Panel name="Blocks">
                    <Editors />
                </Panel>
                <Panel name="Text">
                    <TextPane />
                </Panel>
            </Split>
            <Split
                name={largeWorld ? "Beside the world" : "Under the world"}
                direction={largeWorld ? "row" : "column"}
                initial={largeWorld ? 0.7 : 0.52}
            >
                <Panel name="World">
                    <WorldPanel />
                </Panel>
                <Panel name="Details">
                    <Tabs />
                </Panel>
            </Split>
        </Split>
    );
}

export function App(): ReactNode {
    const theme = useTheme();
    const opened = useOpening((opening) => opening.opened);
    const failure = useOpening((opening) => opening.failure);
    useEffect(() => {
        document.documentElement.dataset.theme = theme;
    }, [theme]);
    return (
        <div className="app">
            <Toolbar />
            <Banners />
            <Hints />
            <main>{opened ? <Workspace /> : <p className="empty">{failure}</p>}</main>
            <Notices />
            <Help />
        </div>
    );
}

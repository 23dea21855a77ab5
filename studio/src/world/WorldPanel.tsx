import { LocateFixed, Maximize2, Minimize2, Plus, Scan, ZoomIn, ZoomOut } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useLayout } from "../state/layout";
import { IconButton } from "../widgets/IconButton";
import { counted } from "../widgets/words";
import { SpawnDialog, usePlacing } from "./SpawnDialog";
import { useWorld } from "./store";
import { Transport } from "./Transport";
import { fit, useCamera, zoom, ZOOM_STEP } from "./view/camera";
import { Roster } from "./view/Roster";
import { WorldCanvas } from "./view/WorldCanvas";
import "./world.css";

function CameraButtons(): ReactNode {
    const isFollowing = useCamera(({ mode }) => mode === "follow");
    const canFollow = useWorld(({ agent }) => Boolean(agent?.body));
    return (
        <>
            <IconButton icon={ZoomOut} label="Zoom out" onClick={() => zoom(1 / ZOOM_STEP)} />
            <IconButton icon={ZoomIn} label="Zoom in" onClick={() => zoom(ZOOM_STEP)} />
            <IconButton icon={Scan} label="Show the whole world" onClick={fit} />
            <IconButton
                icon={LocateFixed}
                label="Follow the selected agent"
                aria-pressed={isFollowing}
                disabled={!canFollow}
                onClick={() => useCamera.setState({ mode: isFollowing ? "free" : "follow" })}
            />
        </>
    );
}

function Header({ hasPicture }: { hasPicture: boolean }): ReactNode {
    const population = useWorld((world) => world.population);
    const hasKinds = useWorld(({ description }) => description.kinds.length > 0);
    const largeWorld = useLayout((layout) => layout.largeWorld);
    const [adding, setAdding] = useState(false);
    return (
        <header className="row world-bar">
            <strong>World</strong>
            <span className="grow clipped muted">{counted(population, "agent")}</span>
            <button className="quiet" disabled={!hasKinds} onClick={() => setAdding(true)}>
                <Plus />
                Add agents
            </button>
            {hasPicture && <CameraButtons />}
            <IconButton
                icon={largeWorld ? Minimize2 : Maximize2}
                label={largeWorld ? "Show the program again" : "Make the world large"}
                onClick={() => useLayout.setState({ largeWorld: !largeWorld })}
            />
            {adding && <SpawnDialog onClose={() => setAdding(false)} />}
        </header>
    );
}

export function WorldPanel(): ReactNode {
    const hasWorld = useWorld((world) => world.hasWorld);
    const placing = usePlacing();
    const hasPicture = useWorld(({ bounds }) => bounds !== null) || placing !== null;
    return (
        <>
            <Header hasPicture={hasPicture} />
            <div className="world-stage">
                <WorldCanvas />
                {!hasPicture && (
                    <div className="world-cover">
                        {hasWorld ? (
                            <Roster />
                        ) : (
                            <p className="empty">The world starts when the program has no errors.</p>
                        )}
                    </div>
                )}
                {placing && (
                    <div className="row world-placing">
                        Click to add {placing.kind}
                        <button onClick={() => usePlacing.setState(null)}>Done</button>
                    </div>
                )}
            </div>
            <Transport />
        </>
    );
}

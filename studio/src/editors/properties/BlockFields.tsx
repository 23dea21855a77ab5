import type { ReactNode } from "react";
import { blockTitle, givenName } from "../circuit/names";
import { perform } from "../engine/edits";
import type { Block, Choice, Port } from "../engine/types";
import { bindings, Field, namesOf } from "./Field";

/** Blocks of one title are told apart by a number. */
function labelOf(block: Block): string {
    const alike = block.owner.blocks.filter((other) => !givenName(other) && blockTitle(other) === blockTitle(block));
    return (
        givenName(block) ?? (alike.length > 1 ? `${blockTitle(block)} ${alike.indexOf(block) + 1}` : blockTitle(block))
    );
}

function PortField({ port, choices }: { port: Port; choices: Choice[] }): ReactNode {
    const { block, index, source } = port;
    const at = { target: block, index };
    const sources = block.owner.blocks.filter(
        (other) => other.sort !== "output" && other !== source && (other !== block || block.isDelayed),
    );
    const wires = sources.map((other) => ({
        label: labelOf(other),
        group: "Wire from",
        gives: { action: "connect" as const, ...at, source: other },
    }));
    const cutting = source ? [{ label: "No wire", gives: { action: "disconnect" as const, ...at } }] : [];
    const removing = block.takesMore && block.ports.length > 2 ? [{ label: "Remove this input", gives: "" }] : [];
    const picks = port.takesWire
        ? [...cutting, ...removing, ...wires, ...bindings(choices, undefined)]
        : namesOf(choices, port.name === "of" ? "field" : port.name.toLowerCase());
    const placeholder = source ? `← ${labelOf(source)}` : port.initial;
    return (
        <Field
            name={port.name}
            type={port.type}
            text={port.text ?? ""}
            placeholder={placeholder}
            editFor={(text) => ({ action: "set port", ...at, text })}
            picks={picks}
        />
    );
}

export function BlockFields({ block, choices }: { block: Block; choices: Choice[] }): ReactNode {
    return (
        <>
            {block.ports.map((port) => (
                <PortField key={port.index} port={port} choices={choices} />
            ))}
            {block.takesMore && (
                <button
                    type="button"
                    onClick={() =>
                        void perform(
                            { action: "set port", target: block, index: block.ports.length },
                            "No input can be added",
                        )
                    }
                >
                    Add an input
                </button>
            )}
            {block.sort === "operation" && (
                <>
                    <Field
                        name="name"
                        text={givenName(block) ?? ""}
                        placeholder="none"
                        editFor={(text) => ({ action: "name block", target: block, text })}
                    />
                    <label className="row" title="It gives the value of the tick before, so wires may lead back to it.">
                        <input
                            type="checkbox"
                            checked={block.isDelayed}
                            onChange={() =>
                                void perform({ action: "delay block", target: block }, "That cannot be changed")
                            }
                        />
                        Delay by one tick
                    </label>
                </>
            )}
        </>
    );
}

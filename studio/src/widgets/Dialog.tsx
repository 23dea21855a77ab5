import { X } from "lucide-react";
import { useEffect, useRef, type ReactNode } from "react";
import { IconButton } from "./IconButton";
import "./widgets.css";

interface Props {
    title: string;
    onClose: () => void;
    children: ReactNode;
}

export function Dialog({ title, onClose, children }: Props): ReactNode {
    const dialog = useRef<HTMLDialogElement>(null);
    useEffect(() => dialog.current?.showModal(), []);
    return (
        <dialog ref={dialog} className="dialog" aria-label={title} onClose={onClose} closedby="any">
            <header>
                <h2>{title}</h2>
                <IconButton icon={X} label="Close" onClick={() => dialog.current?.close()} />
            </header>
            {children}
        </dialog>
    );
}

import { useState, type ReactNode, type SubmitEvent } from "react";
import { Dialog } from "../widgets/Dialog";

interface Props {
    title: string;
    onSubmit: (form: FormData) => Promise<void> | void;
    onClose: () => void;
    children: ReactNode;
}

/** Closes once `onSubmit` succeeds. If that throws, the reason is shown and all that was typed stays. */
export function DialogForm({ title, onSubmit, onClose, children }: Props): ReactNode {
    const [refusal, setRefusal] = useState("");

    async function submit(event: SubmitEvent<HTMLFormElement>): Promise<void> {
        event.preventDefault();
        try {
            await onSubmit(new FormData(event.currentTarget, event.nativeEvent.submitter));
            onClose();
        } catch (error) {
            setRefusal((error as Error).message);
        }
    }

    return (
        <Dialog title={title} onClose={onClose}>
            {refusal && (
                <p className="world-refusal" role="alert">
                    {refusal}
                </p>
            )}
            <form className="world-form" onSubmit={submit}>
                {children}
            </form>
        </Dialog>
    );
}

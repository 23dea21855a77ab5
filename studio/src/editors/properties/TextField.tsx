import { useState, type ComponentProps, type KeyboardEvent, type ReactNode } from "react";
import { flushSync } from "react-dom";
import { focusPicture } from "../canvas/keys";
import type { Outcome } from "../engine/edits";

interface Props extends ComponentProps<"input"> {
    text: string;
    onCommit: (text: string) => Promise<Outcome>;
}

/** Commits on Enter or on leaving. A text that is refused stays, to be put right; Escape drops it. */
export function TextField({ text, onCommit, ...rest }: Props): ReactNode {
    const [draft, setDraft] = useState<{ text: string; over: string; state: "typed" | "sent" | "refused" } | null>(
        null,
    );
    const typed = draft?.over === text ? draft : null;

    async function commit(): Promise<void> {
        if (typed?.state !== "typed") return;
        if (typed.text === text) return setDraft(null);
        const sent = { ...typed, state: "sent" as const };
        setDraft(sent);
        const { refusal } = await onCommit(typed.text);
        setDraft((now) => (now !== sent ? now : refusal ? { ...sent, state: "refused" } : null));
    }
    function takeKey(event: KeyboardEvent): void {
        if (event.key === "Enter") void commit();
        if (event.key !== "Escape") return;
        flushSync(() => setDraft(null));
        focusPicture();
    }

    return (
        <input
            value={typed?.text ?? text}
            title={text}
            spellCheck={false}
            autoComplete="off"
            aria-invalid={typed?.state === "refused"}
            onChange={({ target }) => setDraft({ text: target.value, over: text, state: "typed" })}
            onFocus={({ target }) => target.select()}
            onBlur={() => void commit()}
            onKeyDown={takeKey}
            {...rest}
        />
    );
}

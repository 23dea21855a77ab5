import { useEffect, useRef, useState } from "react";

/**
 * The latest answer of `ask`, which is asked again whenever `ask` (keep it in `useCallback`) or `beat` changes. One
 * question is out at a time, so a slow server is never flooded. It is null before the first answer and after a failure.
 */
export function useAnswer<Answer>(ask: () => Promise<Answer | null>, beat?: unknown): Answer | null {
    const [answer, setAnswer] = useState<Answer | null>(null);
    const line = useRef<{ busy: boolean; next: typeof ask | null }>({ busy: false, next: null });
    useEffect(() => {
        const queue = line.current;
        async function drain(): Promise<void> {
            queue.busy = true;
            while (queue.next) {
                const question = queue.next;
                queue.next = null;
                setAnswer(await question().catch(() => null));
            }
            queue.busy = false;
        }
        queue.next = ask;
        if (!queue.busy) void drain();
    }, [ask, beat]);
    return answer;
}

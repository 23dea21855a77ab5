/** Short messages that come and go at the foot of the page. */
import { create } from "zustand";

export interface Notice {
    text: string;
    tone: "info" | "error";
}

const SHOWN_MILLISECONDS = 7000;
const MOST_SHOWN = 3;

export const useNotices = create<{ notices: Notice[] }>(() => ({ notices: [] }));

export function dismiss(notice: Notice): void {
    useNotices.setState(({ notices }) => ({ notices: notices.filter((other) => other !== notice) }));
}

export function notify(text: string, tone: Notice["tone"] = "info"): void {
    const notice = { text, tone };
    useNotices.setState(({ notices }) => ({
        notices: [...notices.filter((other) => other.text !== text), notice].slice(-MOST_SHOWN),
    }));
    setTimeout(() => dismiss(notice), SHOWN_MILLISECONDS);
}

/** For `promise.catch(report)`. */
export function report(error: unknown): void {
    notify(error instanceof Error ? error.message : String(error), "error");
}

/** How the page is arranged. The browser remembers it. */
import { create } from "zustand";
import { persist } from "zustand/middleware";

export type Theme = "light" | "dark";

interface Layout {
    /** Null follows the system. */
    theme: Theme | null;
    view: "blocks" | "both" | "text";
    /** The open tab under the world. */
    tab: "agent" | "debugger" | "plots" | "log" | "problems";
    /** The world takes the room of the editors. */
    largeWorld: boolean;
    hintsSeen: boolean;
    /** By the name of each divider, the share of its space that lies before it. */
    shares: Record<string, number>;
}

export const useLayout = create<Layout>()(
    persist(
        (): Layout => ({ theme: null, view: "both", tab: "agent", largeWorld: false, hintsSeen: false, shares: {} }),
        {
            name: "etho.layout",
        },
    ),
);

export function showView(view: Layout["view"]): void {
    useLayout.setState({ view, largeWorld: false });
}

export function useTheme(): Theme {
    return useLayout(({ theme }) => theme) ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
}

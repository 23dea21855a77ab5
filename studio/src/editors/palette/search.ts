import type { Offer } from "../engine/types";

/** Lower is better: the name itself, its start, any of it, and last the category or description. */
function rank({ name, category, description }: Offer, wanted: string): number {
    const lower = name.toLowerCase();
    if (lower.includes(wanted)) return lower === wanted ? 0 : lower.startsWith(wanted) ? 1 : 2;
    const about = `${lower} ${category} ${description}`.toLowerCase();
    return wanted.split(/\s+/).every((word) => about.includes(word)) ? 3 : Infinity;
}

/** With nothing typed, by category; otherwise in one list, the best first. */
export function search(offers: Offer[], typed: string): Map<string, Offer[]> {
    const wanted = typed.trim().toLowerCase();
    if (!wanted) return Map.groupBy(offers, ({ category }) => category || "Game");
    const found = offers
        .filter((offer) => rank(offer, wanted) < Infinity)
        .sort((a, b) => rank(a, wanted) - rank(b, wanted));
    return new Map(found.length ? [["Found", found]] : []);
}

import { create } from "zustand";
import type { Offer } from "../engine/types";

/** A drag's own data cannot be read until the drop, but the picture shows where it would land before that. */
export const useDraggedOffer = create<{ offer: Offer | null }>(() => ({ offer: null }));

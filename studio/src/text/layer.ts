/** Ranges that come from outside the editor. Until the next set arrives, they move with the text. */
import { RangeSet, StateEffect, StateField, type Range, type RangeValue } from "@codemirror/state";

export class Layer<Value extends RangeValue> {
    private readonly replacement = StateEffect.define<RangeSet<Value>>();

    readonly field = StateField.define<RangeSet<Value>>({
        create: () => RangeSet.of<Value>([]),
        update: (ranges, { changes, effects }) =>
            effects.find((effect) => effect.is(this.replacement))?.value ?? ranges.map(changes),
    });

    set(ranges: Range<Value>[]): StateEffect<RangeSet<Value>> {
        return this.replacement.of(RangeSet.of(ranges, true));
    }
}

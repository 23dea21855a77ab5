import { ChartLine, X } from "lucide-react";
import { useCallback, type ReactNode } from "react";
import { create } from "zustand";
import { ask } from "../../api/ask";
import { useAnswer } from "../../api/useAnswer";
import type { Series } from "../../api/world";
import { useClock } from "../../state/clock";
import { useLayout } from "../../state/layout";
import { IconButton } from "../../widgets/IconButton";
import { useWorld } from "../store";
import { Chart } from "./Chart";
import { canPlot } from "./values";

interface Plot {
    title: string;
    series: Series;
}

/** As many as the server samples. The oldest gives way. */
const MOST_PLOTS = 8;

const usePlots = create<{ plots: Plot[] }>(() => ({ plots: [] }));

function removePlot(title: string): void {
    usePlots.setState(({ plots }) => ({ plots: plots.filter((plot) => plot.title !== title) }));
}

function addPlot(plot: Plot): void {
    removePlot(plot.title);
    usePlots.setState(({ plots }) => ({ plots: [plot, ...plots].slice(0, MOST_PLOTS) }));
    useLayout.setState({ tab: "plots" });
}

export function PlotButton(plot: Plot): ReactNode {
    return <IconButton icon={ChartLine} label={`Plot ${plot.title}`} onClick={() => addPlot(plot)} />;
}

function CrowdPlots(): ReactNode {
    const choices = useWorld(({ description }) => description.kinds).flatMap(({ name: kind, variables }): Plot[] => [
        { title: `how many ${kind}`, series: { kind } },
        ...variables
            .filter(canPlot)
            .map(({ name }) => ({ title: `average ${name} of ${kind}`, series: { kind, variable: name } })),
    ]);
    return (
        <select
            className="world-attach"
            aria-label="Plot a crowd"
            value=""
            onChange={({ target }) => addPlot(choices[Number(target.value)])}
        >
            <option value="" disabled>
                Plot a crowd…
            </option>
            {choices.map(({ title }, index) => (
                <option key={title} value={index}>
                    {title}
                </option>
            ))}
        </select>
    );
}

export function PlotsTab(): ReactNode {
    const { plots } = usePlots();
    const beat = useClock((clock) => (plots.length ? clock.beat : 0));
    const sample = useCallback(async () => {
        const answer = await ask("world/plots", { series: plots.map(({ series }) => series) });
        return new Map(plots.map(({ title }, index) => [title, answer.plots[index]]));
    }, [plots]);
    const samples = useAnswer(sample, beat);
    return (
        <div className="world-list">
            <CrowdPlots />
            {plots.length === 0 && (
                <p className="empty">
                    To watch a number change, press <ChartLine aria-label="Plot" /> beside it in the Agent tab.
                </p>
            )}
            {plots.map(({ title }) => (
                <Chart key={title} title={title} {...(samples?.get(title) ?? { first: 0, values: [] })}>
                    <IconButton icon={X} label={`Remove the plot of ${title}`} onClick={() => removePlot(title)} />
                </Chart>
            ))}
        </div>
    );
}

import { Component, type ReactNode } from "react";

/** Keeps a view that throws from taking the page, and the way to save, with it. */
export class Guarded extends Component<{ children: ReactNode }, { failure: string }> {
    state = { failure: "" };

    static getDerivedStateFromError(error: unknown): { failure: string } {
        return { failure: String(error) };
    }

    componentDidCatch(error: unknown): void {
        reportError(error);
    }

    render(): ReactNode {
        if (!this.state.failure) return this.props.children;
        return (
            <div className="empty" role="alert">
                <p>This view has stopped, but your program is safe. {this.state.failure}</p>
                <button onClick={() => this.setState({ failure: "" })}>Show it again</button>
            </div>
        );
    }
}

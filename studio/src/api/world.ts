/** The requests for the running world. Values go both ways as text, written as in `etho run --send`. */
import type { CompileMessage, Sources } from "./files";

/** An agent's id; -1 is the world itself. */
export type AgentId = number;

export interface Status {
    /** False until the program has first compiled. */
    hasWorld: boolean;
    /** A game owns the world: it cannot be restarted, and runs no faster than the game. */
    isGame: boolean;
    tick: number;
    playing: boolean;
    /** Times real time. */
    speed: number;
    /** Ticks a second at speed 1. */
    rate: number;
    population: number;
    /** The ticks that `world/seek` can go to. Playing from before `last` replays; a change forgets what came later. */
    history: { first: number; last: number };
    /** Rises when the program changes, also by rewinding past an edit, and when a game has let the page go: ask for `world/describe` again. */
    revision: number;
    /** What paused the world: a breakpoint's own object, or `{error}` if a tick could not run. */
    stop: Record<string, unknown> | null;
}

/** The part of the world that a canvas of `columns` by `rows` pixels shows. */
export interface View {
    left: number;
    top: number;
    width: number;
    height: number;
    columns: number;
    rows: number;
}

/** Red, green, blue and alpha, a byte each, from the highest byte down. */
export type Colour = number;

/**
 * In world units and painting order. A `width` of 0 fills a circle or box, and makes a line a pixel wide.
 * Text of `height` 0 has the page's own size.
 */
export type Shape =
    | [figure: "circle", colour: Colour, x: number, y: number, radius: number, width: number]
    | [figure: "box", colour: Colour, x: number, y: number, w: number, h: number, angle: number, width: number]
    | [figure: "line", colour: Colour, x: number, y: number, toX: number, toY: number, width: number]
    | [figure: "text", colour: Colour, x: number, y: number, height: number, text: string]
    /** `files/sprite` has its image, in which frames of this shape stand side by side. A size of 0 means its own. */
    | [
          figure: "sprite",
          colour: Colour,
          x: number,
          y: number,
          w: number,
          h: number,
          angle: number,
          frame: number,
          name: string,
      ]
    /** A picture in the frame's bytes: `columns` by `rows` pixels of RGBA from `offset`, stretched over that area. */
    | [figure: "image", offset: number, columns: number, rows: number, left: number, top: number, w: number, h: number];

export interface LogLine {
    /** Counts up from 1, and never repeats. */
    serial: number;
    tick: number;
    agent: AgentId;
    kind: string;
    isEvent: boolean;
    text: string;
}

export interface Fault {
    file: string | null;
    line: number;
    column: number;
    message: string;
    tick: number;
    count: number;
    agent: AgentId | null;
    kind: string;
}

export interface Variable {
    /** As `world/set` and plots take it: `fuel`, or `Tank.fuel` for a behaviour's. */
    name: string;
    /** bool, int, float, double, vec2, vec3, text, enum, agent or handle. */
    sort: string;
    isList: boolean;
    /** Of an enum variable. */
    members?: string[];
}

export interface Agent {
    id: AgentId;
    kind: string;
    behaviours: string[];
    variables: (Variable & { value: string })[];
    /** Where to draw the ring around it, if it has a body. */
    body: { x: number; y: number; radius: number } | null;
}

/** One agent's variable; with `kind`, the mean over that kind; with `kind` alone, how many there are. */
export type Series = { agent: AgentId; variable: string } | { kind: string; variable?: string };

/**
 * The reply to `world/frame` is binary: the length of this JSON in 4 bytes, little-endian; the JSON; then the bytes
 * of its images. Ask for the next frame when the last has come. Its size does not grow with the number of agents:
 * fields, and crowds of more than a few thousand shapes, come as images.
 */
export interface Frame extends Status {
    kinds: { name: string; count: number }[];
    /** The whole world: its size, or else the area around all that is drawn. Null if nothing has a place. */
    bounds: { left: number; top: number; width: number; height: number } | null;
    /** Empty without a `view`. */
    shapes: Shape[];
    /** The one asked for; null if it is not alive. */
    agent: Agent | null;
    /** The newest 200 or fewer after `logAfter`. Drop kept lines whose tick is later than `history.last`. */
    log: LogLine[];
    faults: Fault[];
}

export interface Description {
    kinds: { name: string; variables: Variable[] }[];
    behaviours: string[];
    events: { name: string; fields: Variable[] }[];
    /** The texts that are running, which after a rewind may be older than the page's. Libraries are left out. */
    sources: Sources;
}

export interface Reloaded {
    /** False if there are errors, or if `losses` could not be undone by rewinding and `allowLoss` was not given. */
    applied: boolean;
    messages: CompileMessage[];
    /** The stored values that the edit drops, as in "Guard.hp (removed)"; or "". */
    losses: string;
    /** How many running branches lost their place. */
    restarted: number;
}

type Nothing = Record<string, never>;

export interface WorldRequests {
    "world/frame": { body: { view?: View; agent?: AgentId | null; logAfter?: number }; reply: Frame };
    "world/describe": { body: Nothing; reply: Description };
    "world/play": { body: Nothing; reply: Status };
    "world/pause": { body: Nothing; reply: Status };
    /** Pauses, and runs one tick. */
    "world/step": { body: Nothing; reply: Status };
    /** From 0.01 to 1000. */
    "world/speed": { body: { speed: number }; reply: Status };
    /** Pauses at that tick. */
    "world/seek": { body: { tick: number }; reply: Status };
    /** Lets a game run on at once, as it does anyway after 10 seconds with no request. */
    "world/leave": { body: Nothing; reply: Nothing };
    /** A new world of the running program. */
    "world/restart": { body: Nothing; reply: Status };
    /** Compiles, and applies the result to the running world; or makes the first world. */
    "world/reload": { body: { sources: Sources; allowLoss?: boolean }; reply: Reloaded };
    /** The agent drawn nearest to that point, if it is within `reach` of its edge. */
    "world/pick": { body: { x: number; y: number; reach: number }; reply: { agent: AgentId | null } };
    /** At most 200 of a kind, by id. */
    "world/agents": { body: { kind: string; skip?: number }; reply: { agents: AgentId[]; count: number } };
    /** `values` is as in `hp: 3, name: "Ann"`. `at` places a kind that has a body. */
    "world/spawn": {
        body: { kind: string; count?: number; values?: string; at?: [number, number] };
        reply: { first: AgentId };
    };
    "world/destroy": { body: { agent: AgentId }; reply: Nothing };
    /** A text variable takes `value` as it is, without quotes. */
    "world/set": { body: { agent: AgentId; variable: string; value: string }; reply: Nothing };
    "world/attach": { body: { agent: AgentId; behaviour: string; values?: string }; reply: Nothing };
    "world/detach": { body: { agent: AgentId; behaviour: string }; reply: Nothing };
    /** To an agent, or to all of the kind of that name. `values` is as in `2, loud: true`. */
    "world/send": { body: { event: string; values?: string; to: AgentId | string }; reply: Nothing };
    /**
     * A series is sampled at every tick from when it is first asked for; at most 8 are, and the last 600 ticks are kept.
     * `values[i]` is of tick `first + i`, and null where there was no number. A vector gives its length.
     */
    "world/plots": { body: { series: Series[] }; reply: { plots: { first: number; values: (number | null)[] }[] } };
}

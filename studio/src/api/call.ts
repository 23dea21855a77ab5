/** Requests to the program that serves this page. */
import { create } from "zustand";

const token = new URLSearchParams(location.search).get("token") ?? "";

/** The server answered, and said no. The message is fit to show. */
export class Refusal extends Error {
    constructor(
        message: string,
        readonly status: number,
    ) {
        super(message);
    }
}

/** The server did not answer. */
export class Unreachable extends Error {}

/** "replaced": another run of Etho has the port, and does not know this page's token. */
type Connection = "open" | "lost" | "replaced";

const FORBIDDEN = 403;

export const useConnection = create<Connection>(() => "open");

function post(name: string, body: object, keepalive = false): Promise<Response> {
    const headers = { "Content-Type": "application/json", "X-Etho-Token": token };
    return fetch(`api/${name}`, { method: "POST", headers, body: JSON.stringify(body), keepalive });
}

export function callOnLeaving(name: string): void {
    addEventListener("pagehide", () => void post(name, {}, true));
}

/** Throws a `Refusal` or an `Unreachable`. */
export async function callForBytes(name: string, body: object = {}): Promise<ArrayBuffer> {
    let response: Response, bytes: ArrayBuffer;
    try {
        response = await post(name, body);
        bytes = await response.arrayBuffer();
    } catch {
        useConnection.setState("lost");
        throw new Unreachable("Etho is not answering.");
    }
    useConnection.setState(response.status === FORBIDDEN ? "replaced" : "open");
    if (!response.ok) throw new Refusal(parse<{ error: string }>(bytes).error, response.status);
    return bytes;
}

export async function call<Answer>(name: string, body: object = {}): Promise<Answer> {
    return parse<Answer>(await callForBytes(name, body));
}

export function parse<Answer>(bytes: AllowSharedBufferSource): Answer {
    return JSON.parse(new TextDecoder().decode(bytes)) as Answer;
}

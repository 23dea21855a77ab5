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

export const useConnection = create(() => ({ connected: true }));

function setConnected(connected: boolean): void {
    if (useConnection.getState().connected !== connected) useConnection.setState({ connected });
}

/** Throws a `Refusal` or an `Unreachable`. */
export async function callForBytes(name: string, body: object = {}): Promise<ArrayBuffer> {
    let response: Response, bytes: ArrayBuffer;
    try {
        response = await fetch(`api/${name}`, {
            method: "POST",
            headers: { "Content-Type": "application/json", "X-Etho-Token": token },
            body: JSON.stringify(body),
        });
        bytes = await response.arrayBuffer();
    } catch {
        setConnected(false);
        throw new Unreachable("Etho is not answering.");
    }
    setConnected(true);
    if (!response.ok) throw new Refusal(parse<{ error: string }>(bytes).error, response.status);
    return bytes;
}

export async function call<Answer>(name: string, body: object = {}): Promise<Answer> {
    return parse<Answer>(await callForBytes(name, body));
}

export function parse<Answer>(bytes: AllowSharedBufferSource): Answer {
    return JSON.parse(new TextDecoder().decode(bytes)) as Answer;
}

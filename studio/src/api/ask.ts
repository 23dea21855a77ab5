/** The requests for files and the world, with their types. */
import { call, callForBytes, parse } from "./call";
import type { FileRequests } from "./files";
import type { WorldRequests } from "./world";

type Requests = FileRequests & WorldRequests;
export type RequestName = keyof Requests;
export type Body<Name extends RequestName> = Requests[Name]["body"];
export type Reply<Name extends RequestName> = Requests[Name]["reply"];

export function ask<Name extends RequestName>(name: Name, body: Body<Name>): Promise<Reply<Name>> {
    return call(name, body);
}

/** For a reply that has bytes after its JSON. */
export async function askWithBytes<Name extends RequestName>(
    name: Name,
    body: Body<Name>,
): Promise<{ reply: Reply<Name>; bytes: ArrayBuffer }> {
    const whole = await callForBytes(name, body);
    const length = new DataView(whole).getUint32(0, true);
    return { reply: parse(new Uint8Array(whole, 4, length)), bytes: whole.slice(4 + length) };
}

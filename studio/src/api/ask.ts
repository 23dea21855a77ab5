/** The requests for files and the world, with their types. */
import { call, callForBytes, parse } from "./call";
import type { FileRequests } from "./files";
import type { Frame, WorldRequests } from "./world";

type Requests = FileRequests & WorldRequests;
export type RequestName = keyof Requests;
export type Body<Name extends RequestName> = Requests[Name]["body"];
export type Reply<Name extends RequestName> = Requests[Name]["reply"];

export function ask<Name extends RequestName>(name: Name, body: Body<Name>): Promise<Reply<Name>> {
    return call(name, body);
}

/** `pixels` holds the frame's images. */
export async function askFrame(body: Body<"world/frame">): Promise<{ frame: Frame; pixels: ArrayBuffer }> {
    const bytes = await callForBytes("world/frame", body);
    const length = new DataView(bytes).getUint32(0, true);
    return { frame: parse(new Uint8Array(bytes, 4, length)), pixels: bytes.slice(4 + length) };
}

export function Debugger(): null {
    return null;
}

export function Editors(): null {
    return null;
}

export function TextPane(): null {
    return null;
}

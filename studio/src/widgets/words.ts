/** Such as "1 agent" and "1,200 agents". */
export function counted(count: number, noun: string): string {
    return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** To so many digits, though never fewer than it has before the point. */
export function rounded(number: number, digits = 4): string {
    return String(Math.abs(number) >= 10 ** digits ? Math.round(number) : Number(number.toPrecision(digits)));
}

/** Rounds each fraction in the text of a value, such as a vector: 0.30000001 becomes 0.3. */
export function withRoundNumbers(value: string, digits?: number): string {
    return value.replace(/\d+\.\d+(e[-+]?\d+)?/g, (number) => rounded(Number(number), digits));
}

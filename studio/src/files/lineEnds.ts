/** The page edits text with "\n" line ends and no byte order mark, and a file gets its own back when it is saved. */

const BYTE_ORDER_MARK = "\uFEFF";

const withoutMark = (text: string): string => (text.startsWith(BYTE_ORDER_MARK) ? text.slice(1) : text);

export function plain(text: string): string {
    return withoutMark(text).replaceAll("\r\n", "\n");
}

/** Where ends are mixed, a line that `model` has keeps its own, and any other takes that of the line before. */
export function styledLike(model: string, text: string): string {
    const mark = model.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
    const old = withoutMark(model).split(/(?<=\n)/);
    const lines = text.split(/(?<=\n)/);
    const tail: string[] = [];
    while (old.length && lines.length && plain(old[old.length - 1]) === lines.at(-1)) {
        tail.push(...old.splice(-1));
        lines.pop();
    }
    const unused = Map.groupBy(old.toReversed(), plain);
    let end = endOf(model) ?? "\n";
    const head = lines.map((line) => {
        end = endOf(unused.get(line)?.pop() ?? "") ?? end;
        return line.replace("\n", end);
    });
    return mark + head.join("") + tail.reverse().join("");
}

function endOf(text: string): string | undefined {
    return /\r?\n/.exec(text)?.[0];
}

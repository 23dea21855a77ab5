/** What users wrote goes in as text, never as markup. */
export function element(className: string, ...content: (string | Node)[]): HTMLElement {
    const made = document.createElement("span");
    made.className = className;
    made.append(...content);
    return made;
}

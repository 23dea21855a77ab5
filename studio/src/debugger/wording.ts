/** Says in plain words what an agent did at each step. */
import { inSourceOrder, isBuiltIn, shownValue, type Step } from "./steps";

export type Tone = "running" | "yes" | "no" | "failed" | "stopped" | "done";

/** A line of the story: `lead`, then a piece of the program, then `verdict`; and under it what led to that. */
export interface Telling {
    tone: Tone;
    lead: string;
    subject: string;
    verdict: string;
    formula?: string;
    facts: Step[];
}

const OPERATOR_WORDS: Record<string, string> = {
    "<": "is less than",
    "<=": "is at most",
    ">": "is more than",
    ">=": "is at least",
    "==": "is",
    "!=": "is not",
};

const ENDINGS: Record<NonNullable<Step["outcome"]>, { tone: Tone; verdict: string }> = {
    running: { tone: "running", verdict: "" },
    succeeded: { tone: "done", verdict: "" },
    failed: { tone: "failed", verdict: "(failed)" },
    aborted: { tone: "stopped", verdict: "(cut short)" },
    refused: { tone: "no", verdict: "" },
};

/** What a statement does, by its form. The rest of the text follows as the subject. */
const LEADS: Partial<Record<string, string>> = {
    "on late tick": "Late in every tick",
    "on tick": "On every tick",
    "on spawn": "When it was born",
    "on destroy": "When it was removed",
    on: "When it got",
    tree: "Its tree",
    circuit: "Its circuit, which reads the values from before this tick",
    machine: "Its machine",
    timeline: "Its timeline",
    select: "Takes the first choice that holds",
    utility: "Takes the choice with the best score",
    fallback: "Tries these until one works",
    "reactive sequence": "Does these in order, starting again on every tick",
    "reactive fallback": "Tries these until one works, starting again on every tick",
    timeout: "For at most",
    cooldown: "No more often than every",
    parallel: "Does these side by side:",
    race: "Does these side by side until one ends",
    choose: "Picks one of these at random",
    loop: "Repeats these",
    idle: "Stays here",
    wait: "Waits",
    "wait for": "Waits for",
    "wait until": "Waits until",
    log: "Writes",
    send: "Sends",
    spawn: "Creates",
    clone: "Makes a copy of itself",
    destroy: "Removes",
    take: "Tries to take",
    goto: "Goes to the state",
    score: "The choice scored by",
};

/** What leads in to the test of a node that has one. */
const TEST_LEADS: Partial<Record<string, string>> = {
    check: "Checks:",
    guard: "Only while:",
    "wait until": "Waits until:",
    until: "Repeats until:",
    while: "Repeats while:",
};

/** What goes before the variable of an assignment, and before the value. */
const CHANGES: Partial<Record<string, [lead: string, link: string]>> = {
    "+=": ["Changes", "by"],
    "-=": ["Lowers", "by"],
    "*=": ["Multiplies", "by"],
    "/=": ["Divides", "by"],
    "max=": ["Raises", "to at least"],
    "min=": ["Lowers", "to at most"],
};

function leadAndSubject({ form, text }: Step): [lead: string, subject: string] {
    const lead = LEADS[form];
    return lead ? [lead, text.slice(form.length).trim()] : ["", text];
}

/** Quoted text is matched only to be left alone. */
export function inWords(source: string): string {
    return source.replace(/"(?:\\.|[^"\\])*"| ([<>]=?|[=!]=) /g, (whole, operator?: string) =>
        operator ? ` ${OPERATOR_WORDS[operator]} ` : whole,
    );
}

export function valueInWords(step: Step): string {
    const value = shownValue(step) ?? "";
    return step.value?.form === "truth" ? (value === "true" ? "yes" : "no") : value;
}

/** The inner parts of a func or of a query are not written here, or have a value for each neighbour. */
function partsOf(value: Step): Step[] {
    const isWithin = (part: Step): boolean => part.text !== value.text && value.text.includes(part.text);
    return value.values.filter((part) => part.visits <= value.visits && (isWithin(part) || value.text.endsWith("...")));
}

const PLAIN_VECTOR = /^vec[23]\([-\d., ]*\)$/;

/** The names, calls and comparisons among these values and their parts, each once. Sums and products add little. */
function factsAmong(values: Step[]): Step[] {
    const facts = new Map<string, Step>();
    function add(value: Step): void {
        const isWorthSaying = !value.name || value.name in OPERATOR_WORDS;
        if (value.value && isWorthSaying && !PLAIN_VECTOR.test(value.text)) facts.set(value.text, value);
        if (value.form !== "query") partsOf(value).forEach(add);
    }
    values.forEach(add);
    return [...facts.values()];
}

function reasonsFor(value: Step): Step[] {
    return factsAmong([value]).filter((fact) => fact !== value);
}

function tellTest(step: Step, test: Step, lead: string, ifYes = "", ifNo = ""): Telling {
    const holds = test.value?.text === "true";
    const { tone, verdict } = ENDINGS[step.outcome ?? "succeeded"];
    const answer = `${holds ? `Yes${ifYes}` : `No${ifNo}`}.${step.outcome === "aborted" ? ` ${verdict}` : ""}`;
    const shownTone = tone === "running" ? tone : holds ? "yes" : "no";
    return { tone: shownTone, lead, subject: `${inWords(test.text)}?`, verdict: answer, facts: reasonsFor(test) };
}

function tellDecision(step: Step, test: Step): Telling | undefined {
    if (step.sort === "transition") return tellTest(step, test, `To go to ${step.name}:`, ", so it went");
    if (step.sort === "branch") return tellTest(step, test, "Choice:", ", so this one");
    if (step.sort === "member") return tellTest(step, test, `Rule ${step.name}:`, ", so it ran");
    const lead = TEST_LEADS[step.form];
    return lead ? tellTest(step, test, lead) : undefined;
}

function tellAssignment(step: Step): Partial<Telling> {
    const [value] = step.values;
    if (!value?.value) return { lead: "Sets", subject: step.text };
    const [lead, link] = CHANGES[step.form] ?? ["Sets", "to"];
    const verdict = `${link} ${valueInWords(value)}`;
    const formula = value.name === "literal" ? undefined : value.text;
    return { lead, subject: step.name, verdict, formula, facts: reasonsFor(value) };
}

function tellAction(step: Step): Partial<Telling> {
    if (step.sort === "assignment") return tellAssignment(step);
    if (step.sort === "state")
        return { lead: step.outcome === "running" ? "In the state" : "Left", subject: step.name };
    if (!step.text) return { lead: { else: "Otherwise", finally: "To clean up" }[step.form] ?? "In order" };
    if (step.sort === "branch" && step.outcome === "running" && !step.visits && !step.values.length)
        return { lead: "Chosen earlier:", subject: inWords(step.text) };
    const [lead, subject] = leadAndSubject(step);
    if (step.form === "destroy" && !subject) return { lead: "Removes itself" };
    if (step.form !== "score" || !step.values.length) return { lead, subject };
    const verdict = `got ${valueInWords(step.values[0])}${step.outcome === "refused" ? ", and lost" : ""}.`;
    return { lead, subject, verdict, facts: reasonsFor(step.values[0]) };
}

export function tell(step: Step): Telling {
    const [test] = step.values;
    const isTest = step.sort !== "assignment" && test?.value?.form === "truth";
    const ending = ENDINGS[step.outcome ?? "succeeded"];
    const plain = { ...ending, lead: "", subject: "", facts: factsAmong(step.values), ...tellAction(step) };
    return (isTest && tellDecision(step, test)) || plain;
}

/** What runs on every tick without deciding anything is seldom the answer, so it comes last. */
export function membersToTell(members: Step[]): Step[] {
    const isChore = ({ form }: Step): number => Number(form === "on tick" || form === "on late tick");
    return stepsToTell(members).sort((one, other) => isChore(one) - isChore(other));
}

/** The steps to show under one. Those that add nothing to the story give way to their own. */
export function stepsToTell(steps: Step[]): Step[] {
    const shown = steps.filter((step) => step.outcome && !isBuiltIn(step));
    if (shown.every(({ file }) => file === shown[0].file)) shown.sort(inSourceOrder);
    return shown.flatMap((step) => {
        const isCalledBody = step.sort === "member" && step.parent >= 0 && !step.values.length;
        const isIf = step.form === "if" && step.steps.length > 0;
        const isEntryNotDue = step.outcome === "refused" && step.form === "at";
        return isCalledBody || isIf || isEntryNotDue ? stepsToTell(step.steps) : [step];
    });
}

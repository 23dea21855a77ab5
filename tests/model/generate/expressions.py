"""Random expressions, from templates in which `$type` stands for a smaller expression."""

import random
import re
from itertools import count

from .context import Context, Reach

LITERALS = {
    "int": ["0", "1", "2", "3", "5", "7", "(-1)", "(-4)", "33", "739982445", "2147483647", "LIMIT"],
    "float": ["0.0", "0.1", "0.5", "1.5", "2.5", "(-0.75)", "3.3", "100.25", "16777216.0", "0.0000001", "HALF"],
    "bool": ["true", "false"],
    "vec2": ["vec2(0, 0)", "vec2(3, 4)", "vec2(0.1, -2.5)"],
    "vec3": ["vec3(0, 0, 0)", "vec3(1, 2, 0.3)"],
    "text": ['"red"', '"blue"', '"n1"'],
    "Mood": ["Mood.calm", "Mood.wary", "Mood.angry"],
}
SAFE = {
    "int": """($int + $int); ($int - $int); ($int * $int); ($int & $int); ($int | $int); ($int ^ $int); ($int + 1);
        ($int << $int); ($int >> $int); ($int % 7); ($int % -3); ($int // 4); ($int // -3); ($int % ($small + 1));
        (-$int); abs($int); min($int, $int); max($int, $int); clamp($int, -5, 20); int($float); int($double);
        len($list); len($text); sign($int); mix($int, $int); (if $bool then $int else $int); $small;
        ($int // ($varying | 1));
        (if len(@list) > 0 then @list[$int % len(@list)] else $int)""",
    "float": """($float + $float); ($float - $float); ($float * $float); ($float / $float); ($float * 0.5);
        ($float + $small); ($int * $float); ($small / 3); float($int); float($double); (-$float); abs($float);
        min($float, $float); max($float, $float); clamp($float, -8.0, 8.0); floor($float); ceil($float);
        round($float); fract($float); sqrt(abs($float)); sqrt($float); lerp($float, $float, $float); ($float // 0.75);
        ($float % 2.5); length($vec2); length($vec3); distance($vec2, $vec2); dot($vec2, $vec2); dot($vec3, $vec3);
        @vec2.x; @vec2.y; @vec3.z; time; dt; blend($float, $small); (if $bool then $float else $float);
        (if $bool then $small else $float); sign($float)""",
    "double": """($double + $double); ($double * $double); ($double - 0.1); ($double * 1.1); ($double / 3); (-$double);
        ($double + $int); ($double + @float); sqrt(abs($double)); floor($double); min($double, $double);
        clamp($double, -1000.5, 1000.5); (if $bool then $double else $double)""",
    "bool": """$often; $often; $often; ($int < $int); ($int >= 3); ($int == $int); ($int % 2 != 0); ($float > $float);
        ($float <= 1.5); ($float == $float); ($float != $float); ($small < $float); ($double < $double); (not $bool);
        ($bool and $bool); ($bool or $bool); ($bool == $bool); (@Mood == $Mood); (@text == $text); (@text != $text);
        (@int != 0 and $int // @int > 1); (len(@list) < 2 or @list[1] > $int)""",
    "vec2": """vec2($float, $float); vec2($small, $float); ($vec2 + $vec2); ($vec2 - $vec2); ($vec2 * $vec2); (-$vec2);
        ($vec2 * $float); ($float * $vec2); ($vec2 / 3); normalize($vec2); (if $bool then $vec2 else $vec2)""",
    "vec3": "vec3($float, $float, $small); ($vec3 + $vec3); ($vec3 * $float); normalize($vec3); ($vec3 - $vec3)",
    "text": '"n{$small}"; "{@Mood}"; (if $often then $text else $text)',
    "Mood": "(if $bool then $Mood else $Mood)",
    "list": "@list",
}
FAULTY = {
    "int": "($int // $small); ($int % $small); @list[$small]; @list[$small - 1]",
    "float": "($float // float($small)); ($float % float($small))",
    "bool": "(6 // $small > 2); ($often or @list[$small] > 1); ($often and 5 % $small == 1)",
}
UNCERTAIN = {
    "int": "random_int(0, 9); random_int(-3, $small); random_int(1, 6)",
    "float": """random(); random(-2, $float); sin($float); cos($float * 90); atan2($float, $float); exp($float);
        ln($float); pow($float, $float); tan($float); asin($float); acos($float); atan($float)""",
    "bool": "(random() < 0.5); ($often or random() < 0.3)",
}
AMONG_AGENTS = {
    "int": "world.total; world.most; (if @Unit != none then @Unit.a else $int); (if @Pet == none then 0 else @Pet.b)",
    "float": "world.peak; (if @Unit != none then @Unit.f + @Unit.spot.y else $float)",
    "bool": """heard(Ping); heard(Echo); heard(Alarm); (@agent is Unit); (@agent is Pet); (@Unit has Arm);
        (@agent == @Unit); (@Pet != none and @Pet.flag); (@Tool has Tool and @Tool.tool_sum > $int)""",
    "text": "(if @Unit != none then @Unit.label else $text)",
}
FAULTY_AMONG_AGENTS = {
    "int": "@Unit.a; @Unit.core_sum; @Pet.b; @Tool.tool_sum; @Unit.peer.b; len(@Unit.items); @Unit.items[$small]",
    "double": "@Unit.d",
    "bool": "@Pet.flag; ($often and @Unit.flag)",
}


def templates(table: dict[str, str], key: str) -> list[str]:
    return [template.strip() for template in table.get(key, "").split(";") if template]


class ExpressionWriter:
    """In a template, `@type` is one name of that type, the same throughout."""

    def __init__(self, seed: str, uncertain: bool) -> None:
        self.random = random.Random(seed)
        self.uncertain = uncertain
        self.numbers = count(1)

    def odds(self, probability: float) -> bool:
        return self.random.random() < probability

    def fresh(self, prefix: str) -> str:
        return f"{prefix}{next(self.numbers)}"

    def usable(self, choices: list[str], context: Context) -> list[str]:
        """The templates for which there are names; doubles and lists have no literal to fall back on."""
        known = {name.type for name in context.names}
        return [choice for choice in choices if known.issuperset(re.findall(r"(?:@|\$(?=double|list))(\w+)", choice))]

    def fill(self, template: str, context: Context, depth: int = 2) -> str:
        chosen = {of: self.random.choice(context.of_type(of)) for of in re.findall(r"@(\w+)", template)}
        named = re.sub(r"@(\w+)", lambda match: chosen[match[1]], template)
        return re.sub(r"\$(\w+)", lambda match: self.expression(match[1], context, depth), named)

    def varying(self, context: Context) -> str:
        if context.owner == "world":
            return self.random.choice(["tick", "(tick // 2)"])
        return self.random.choice(
            ["(tick + id)", "(tick + id * 3)", "(tick // 2 + id)", "(tick - id // 2)", "(tick + id // 50)", "tick"]
        )

    def often(self, context: Context) -> str:
        """A condition that holds for anything from a few agents to nearly all, and changes with time."""
        period = self.random.choice([2, 3, 4, 5, 7, 16])
        comparison = self.random.choice(["<", ">=", "==", "!="])
        return f"({self.varying(context)} % {period} {comparison} {self.random.randrange(1, period)})"

    def small(self, context: Context) -> str:
        """From 0 to 3, and never a constant."""
        source = self.varying(context) if self.odds(0.7) else self.random.choice(context.of_type("int"))
        return f"({source} % {self.random.choice([3, 4, 4])})"

    def leaf(self, of: str, context: Context) -> str:
        names = context.of_type(of)
        if names and (of not in LITERALS or self.odds(0.7)):
            return self.random.choice(names)
        return self.random.choice(LITERALS[of])

    def choices(self, of: str, context: Context) -> list[str]:
        social = context.reach > Reach.NOTHING
        for table, allowed, probability in (
            (FAULTY, context.may_fault, 0.08),
            (FAULTY_AMONG_AGENTS, context.may_fault and social, 0.08),
            (UNCERTAIN, self.uncertain, 0.25),
            (AMONG_AGENTS, social, 0.25),
        ):
            if allowed and self.odds(probability) and (found := self.usable(templates(table, of), context)):
                return found
        return self.usable(templates(SAFE, of), context)

    def expression(self, of: str, context: Context, depth: int = 2) -> str:
        if of in ("varying", "often", "small"):
            return getattr(self, of)(context)
        if depth == 0 or self.odds(0.2):
            return self.often(context) if of == "bool" and self.odds(0.7) else self.leaf(of, context)
        return self.fill(self.random.choice(self.choices(of, context)), context, depth - 1)

    def condition(self, context: Context) -> str:
        if self.odds(0.4):
            return self.often(context)
        if context.owner in ("Unit", "Pet") and self.odds(0.08):
            return "ready(gun)"
        # Whether a behaviour counts as attached in the middle of its attach or detach is left open.
        if context.owner != "world" and context.reach >= Reach.LIFE and self.odds(0.1):
            return f"has({self.random.choice(['Bag', 'Arm', 'Tool'])})"
        return self.expression("bool", context)

    def duration(self, context: Context) -> str:
        forms = ["1 tick", "2 ticks", "3 ticks", "$small ticks", "$small ticks", "$int % 4 ticks", "$small - 1 ticks"]
        return self.fill(self.random.choice([*forms, "50ms", "0.1s", "$small * 0.03125 seconds"]), context, 1)

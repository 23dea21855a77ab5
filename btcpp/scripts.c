/* Translates a script in one pass. Assignments become lines, and all else an expression. */
#include "importer.h"

enum { MAX_SCRIPT_NESTING = 64, LONG_EXPRESSION = 160 };

typedef struct parser {
    importer *im;
    scope *scope;
    const attribute *script;
    const char *at;
    unsigned nesting;
    bool failed;
} parser;

static value parse_expression(parser *p);

static value fail(parser *p, const char *expected) {
    if (!p->failed && *p->at) {
        COMPLAIN(p->im, p->script->at, "in the script '%s': expected %s at character %u, before \"%.*s\"",
                 p->script->name, expected, (unsigned)(p->at - p->script->value + 1),
                 (int)MIN(strcspn(p->at, "\r\n"), 20), p->at);
    } else if (!p->failed) {
        COMPLAIN(p->im, p->script->at, "in the script '%s': expected %s at its end", p->script->name, expected);
    }
    p->failed = true;
    p->at = "";
    return etho_bt_number(p->im, 0);
}

static value fail_nesting(parser *p) {
    return fail(p, etho_bt_say(p->im, "less nesting, as the limit is %d levels,", MAX_SCRIPT_NESTING));
}

static void skip_blanks(parser *p) { p->at += strspn(p->at, " \t\r\n"); }

static size_t operator_length(const char *at) {
    static const char pairs[] = ":=+=-=*=/===!=<=>=&&||..";
    for (const char *pair = pairs; *pair; pair += 2) {
        if (at[0] == pair[0] && at[1] == pair[1]) return 2;
    }
    return *at != 0;
}

/* Takes the next operator if it is one of those in `wanted`, each of which ends with a space. */
static const char *accept(parser *p, const char *wanted) {
    skip_blanks(p);
    size_t length = operator_length(p->at);
    for (size_t size; *wanted; wanted += size + 1) {
        size = strcspn(wanted, " ");
        if (size != length || strncmp(p->at, wanted, length) != 0) continue;
        p->at += length;
        return etho_bt_say(p->im, "%.*s", (int)length, wanted);
    }
    return NULL;
}

static const char *number_of(parser *p, value of) { return etho_bt_as_number(p->im, of, p->script); }
static const char *truth_of(parser *p, value of) { return etho_bt_as_truth(p->im, of, p->script); }

/* Long ones get a name, which keeps lines readable and the work linear. */
static value made(parser *p, value_sort sort, const char *code) {
    value result = {.sort = sort, .code = code};
    return strlen(code) > LONG_EXPRESSION ? etho_bt_pin(p->im, result) : result;
}

static value parse_number(parser *p) {
    static const char hex[] = "0123456789abcdef0123456789ABCDEF";
    double number = 0;
    size_t length = 2;
    if (p->at[0] == '0' && (p->at[1] == 'x' || p->at[1] == 'X') && strspn(p->at + 2, hex)) {
        for (; length < 18 && p->at[length] && strchr(hex, p->at[length]); length++)
            number = number * 16 + (double)((strchr(hex, p->at[length]) - hex) % 16);
    } else if (!etho_bt_scan_number(p->at, &number, &length)) {
        return fail(p, "a smaller number");
    }
    p->at += length;
    return is_letter(*p->at) || is_digit(*p->at) ? fail(p, "an operator") : etho_bt_number(p->im, number);
}

static const char *accept_name(parser *p) {
    skip_blanks(p);
    const char *start = p->at;
    if (!is_letter(start[*start == '@'])) return NULL;
    for (p->at++; is_letter(*p->at) || is_digit(*p->at);) p->at++;
    return etho_bt_say(p->im, "%.*s", (int)(p->at - start), start);
}

static bool is_constant(parser *p, const char *name) {
    return same_text(name, "true") || same_text(name, "false") || etho_map_get(&p->im->enums, name);
}

static value parse_primary(parser *p) {
    const char *name = accept_name(p);
    if (name && is_constant(p, name)) return etho_bt_literal(p->im, etho_bt_literal(p->im, name).code);
    if (name) return etho_bt_read(p->im, etho_bt_entry(p->im, p->scope, name), p->script->at);
    if (is_digit(*p->at)) return parse_number(p);
    if (*p->at == '\'' || *p->at == '"') {
        const char *start = p->at + 1, *end = strchr(start, *p->at);
        if (!end) return fail(p, "text with a closing quote");
        p->at = end + 1;
        return etho_bt_text(p->im, etho_bt_say(p->im, "%.*s", (int)(end - start), start));
    }
    if (!accept(p, "( ")) return fail(p, "a value");
    value inner = parse_expression(p);
    return accept(p, ") ") ? inner : fail(p, "')'");
}

static value parse_prefix(parser *p) {
    const char *sign = accept(p, "- ! ~ ");
    if (!sign) return parse_primary(p);
    value operand = ++p->nesting > MAX_SCRIPT_NESTING ? fail_nesting(p) : parse_prefix(p);
    p->nesting--;
    double number;
    if (*sign == '!') return made(p, VALUE_TRUTH, etho_bt_say(p->im, "(not %s)", truth_of(p, operand)));
    if (operand.literal && etho_bt_parse_number(p->im, operand.literal, &number))
        return etho_bt_number(p->im, *sign == '-' ? -number : -1 - number);
    return made(p, VALUE_NUMBER, etho_bt_say(p->im, *sign == '-' ? "(-%s)" : "(-1 - %s)", number_of(p, operand)));
}

static value combine(parser *p, value left, const char *sign, value right) {
    importer *im = p->im;
    if (*sign == '.' || (*sign == '+' && left.sort == VALUE_TEXT && right.sort == VALUE_TEXT)) {
        const char *first = etho_bt_as_piece(im, left), *second = etho_bt_as_piece(im, right);
        return made(p, VALUE_TEXT, etho_bt_say(im, "\"%s%s\"", first, second));
    }
    if (same_text(sign, "&&") || same_text(sign, "||")) {
        const char *first = truth_of(p, left), *second = truth_of(p, right);
        return made(p, VALUE_TRUTH, etho_bt_say(im, "(%s %s %s)", first, *sign == '&' ? "and" : "or", second));
    }
    const char *first = right.literal ? etho_bt_as_double(im, left, p->script) : number_of(p, left);
    const char *second = number_of(p, right);
    const char *bitwise = *sign == '&' ? "and" : *sign == '|' ? "or" : *sign == '^' ? "xor" : NULL;
    return made(p, VALUE_NUMBER,
                bitwise ? etho_bt_say(im, "bit_%s(%s, %s)", bitwise, first, second)
                        : etho_bt_say(im, "(%s %c %s)", first, *sign, second));
}

static const char *const levels[] = {"|| ", "&& ", "== != < > <= >= ", "| ^ ", "& ", "+ - .. ", "* / "};
enum { COMPARISON_LEVEL = 2 };

static value parse_binary(parser *p, size_t level);

/* If the right operand writes lines, they may assign to what the left one reads, so that is computed before them. */
static value parse_right(parser *p, size_t level, value *left) {
    size_t before = etho_bt_reserve_line(p->im), written = p->im->written_lines;
    value right = parse_binary(p, level + 1);
    if (p->im->written_lines != written && !left->literal) {
        const char *name = etho_bt_temporary(p->im);
        etho_bt_fill_line(p->im, before, etho_bt_say(p->im, "let %s = %s", name, left->code));
        left->code = name;
    }
    return right;
}

static value parse_binary(parser *p, size_t level) {
    if (level == COUNT_OF(levels)) return parse_prefix(p);
    value left = parse_binary(p, level + 1), chain = {0};
    for (const char *sign; (sign = accept(p, levels[level]));) {
        value right = parse_right(p, level, &left);
        if (level == COMPARISON_LEVEL) {
            value link = etho_bt_compare(p->im, left, sign, right, p->script);
            chain = chain.code ? combine(p, chain, "&&", link) : made(p, VALUE_TRUTH, link.code);
            left = right;
        } else {
            left = combine(p, left, sign, right);
        }
    }
    return chain.code ? chain : left;
}

/* Neither conversion can fail or needs a line of its own, as a branch may not be taken. */
static const char *branch_code(parser *p, value of, value other, value_sort sort) {
    /* Beside a double, a whole literal needs no help to become one. */
    if (sort == VALUE_NUMBER && !other.literal && !strpbrk(of.code, ".e")) return number_of(p, of);
    if (sort == VALUE_NUMBER) return etho_bt_as_double(p->im, of, p->script);
    if (sort == of.sort || of.literal) return sort == VALUE_TEXT ? etho_bt_as_text(p->im, of) : of.code;
    return etho_bt_say(p->im, "\"{%s}\"", number_of(p, of));
}

static value parse_choice(parser *p) {
    importer *im = p->im;
    value test = parse_binary(p, 0);
    if (!accept(p, "? ")) return test;
    const char *truth = etho_bt_bare(im, truth_of(p, test));
    size_t declaration = etho_bt_reserve_line(im), opening = etho_bt_reserve_line(im), written = im->written_lines;
    value yes = parse_expression(p);
    size_t yes_end = etho_bt_reserve_line(im), between = etho_bt_reserve_line(im);
    value no = accept(p, ": ") ? parse_expression(p) : fail(p, "':'");
    value_sort sort = yes.sort == no.sort                               ? yes.sort
                      : yes.sort == VALUE_TEXT || no.sort == VALUE_TEXT ? VALUE_TEXT
                                                                        : VALUE_NUMBER;
    const char *yes_code = etho_bt_bare(im, branch_code(p, yes, no, sort));
    const char *no_code = etho_bt_bare(im, branch_code(p, no, yes, sort));
    if (im->written_lines == written)
        return made(p, sort, etho_bt_say(im, "(if %s then %s else %s)", truth, yes_code, no_code));

    static const char *const zeroes[] = {"double(0)", "false", "\"\""};
    const char *name = etho_bt_temporary(im);
    etho_bt_fill_line(im, declaration, etho_bt_say(im, "let %s = %s", name, zeroes[sort]));
    etho_bt_fill_line(im, opening, etho_bt_say(im, "if %s {", truth));
    etho_bt_fill_line(im, yes_end, etho_bt_say(im, "%s = %s", name, yes_code));
    etho_bt_fill_line(im, between, "} else {");
    etho_bt_line(im, "%s = %s", name, no_code);
    etho_bt_line(im, "}");
    return (value){.sort = sort, .code = name};
}

static value parse_assignment(parser *p) {
    const char *start = p->at, *name = accept_name(p);
    const char *sign = name ? accept(p, ":= = += -= *= /= ") : NULL;
    if (!sign || is_constant(p, name)) {
        p->at = start;
        return parse_choice(p);
    }
    entry *target = etho_bt_entry(p->im, p->scope, name);
    value given = parse_expression(p);
    if (*sign == '=' && given.literal && target && !is_text_entry(target))
        given = etho_bt_literal(p->im, given.literal);
    if (*sign != '=' && *sign != ':') given = combine(p, etho_bt_read(p->im, target, p->script->at), sign, given);
    etho_bt_assign(p->im, target, given, p->script);
    return etho_bt_read(p->im, target, p->script->at);
}

static value parse_expression(parser *p) {
    value result = ++p->nesting > MAX_SCRIPT_NESTING ? fail_nesting(p) : parse_assignment(p);
    p->nesting--;
    return result;
}

value etho_bt_script(importer *im, scope *in, const attribute *script) {
    parser p = {.im = im, .scope = in, .script = script, .at = script->value};
    value last;
    do {
        last = parse_expression(&p);
        while (accept(&p, "; ")) continue;
    } while (*p.at);
    return last;
}

const char *etho_bt_test(importer *im, scope *in, const attribute *script) {
    return etho_bt_as_truth(im, etho_bt_script(im, in, script), script);
}

bool etho_bt_is_pure(importer *im, scope *in, const attribute *script) {
    size_t count = im->lines.count, written = im->written_lines;
    bool was_muted = im->is_muted;
    im->is_muted = true;
    etho_bt_test(im, in, script);
    bool is_pure = im->written_lines == written;
    im->is_muted = was_muted;
    im->lines.count = count;
    im->written_lines = written;
    return is_pure;
}

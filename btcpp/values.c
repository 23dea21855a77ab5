/* Turns the loosely typed values of scripts and ports into Etho expressions of a fixed type. */
#include <math.h>
#include <stdlib.h>

#include "base/decimal.h"
#include "base/numbers.h"
#include "importer.h"

enum { MOST_PARTS = 1024 };

value etho_bt_number(importer *im, double number) {
    char digits[NUMBER_TEXT_MAX];
    etho_format_double(number, digits);
    /* Without a point, Etho would read it as an int, which has only 32 bits. */
    bool needs_point = fabs(number) > INT32_MAX && !strpbrk(digits, ".e");
    const char *literal = etho_bt_say(im, "%s", digits);
    return (value){VALUE_NUMBER, needs_point ? etho_bt_say(im, "%s.0", digits) : literal, literal, NULL};
}

value etho_bt_text(importer *im, const char *text) {
    return (value){VALUE_TEXT, etho_bt_say(im, "\"%s\"", etho_bt_escape(im, text)), text, NULL};
}

bool etho_bt_scan_number(const char *text, double *number, size_t *length) {
    *length = decimal_length(text);
    if (!*length) return false;
    *number = etho_parse_double(text, *length);
    return isfinite(*number);
}

static bool parse_word(importer *im, const char *text, double *number) {
    static const char *const truths[] = {"false", "true", "False", "True", "FALSE", "TRUE"};
    const etho_btcpp_enum *member = etho_map_get(&im->enums, text);
    if (member) *number = member->value;
    for (size_t i = 0; !member && i < COUNT_OF(truths); i++) {
        *number = (double)(i % 2);
        if (same_text(text, truths[i])) return true;
    }
    return member;
}

bool etho_bt_parse_number(importer *im, const char *text, double *number) {
    size_t length;
    return parse_word(im, text, number) || (etho_bt_scan_number(text, number, &length) && !text[length]);
}

value etho_bt_literal(importer *im, const char *text) {
    double number;
    if (!etho_bt_parse_number(im, text, &number)) return etho_bt_text(im, text);
    value made = etho_bt_number(im, number);
    made.literal = text;
    return made;
}

value etho_bt_spelt(importer *im, entry *to, const char *text) {
    value made = etho_bt_literal(im, text);
    if (to && made.sort == VALUE_NUMBER && !etho_map_get(&im->enums, text) && !same_text(made.code, text))
        learn(im, &to->has_spelling);
    return made;
}

value etho_bt_pin(importer *im, value of) {
    if (of.literal) return of;
    const char *name = etho_bt_temporary(im);
    etho_bt_line(im, "let %s = %s", name, etho_bt_bare(im, of.code));
    return (value){.sort = of.sort, .code = name};
}

static value named(importer *im, value of) { return of.entry ? of : etho_bt_pin(im, of); }

const char *etho_bt_as_number(importer *im, value of, const attribute *from) {
    if (of.sort == VALUE_NUMBER) return of.code;
    if (of.sort == VALUE_TRUTH) return etho_bt_say(im, "double(%s)", of.code);
    double number = 0;
    if (of.literal) {
        if (!etho_bt_parse_number(im, of.literal, &number))
            COMPLAIN(im, from->at, "'%s' needs a number here, but has the text '%s'", from->name, of.literal);
        return etho_bt_number(im, number).code;
    }
    const char *text = named(im, of).code;
    const char *read = etho_bt_pin(im, (value){.code = etho_bt_say(im, "number_in(%s)", text)}).code;
    const char *cause =
        etho_bt_say(im, "'%s' needs a number, but has the text '{%s}'", etho_bt_escape(im, from->name), text);
    span outer = im->place;
    im->place = from->at;
    etho_bt_line(im, "if %s != %s { BT_Throw(\"%s\") }", read, read, cause);
    im->place = outer;
    return read;
}

const char *etho_bt_as_live_number(importer *im, value of, const attribute *from) {
    if (of.sort == VALUE_TEXT && !of.literal) return etho_bt_say(im, "number_in(%s)", of.code);
    return etho_bt_as_number(im, of, from);
}

const char *etho_bt_as_double(importer *im, value of, const attribute *from) {
    const char *number = etho_bt_as_number(im, of, from);
    return of.literal ? etho_bt_say(im, "double(%s)", number) : number;
}

const char *etho_bt_as_truth(importer *im, value of, const attribute *from) {
    if (of.sort == VALUE_TRUTH) return of.code;
    const char *number = etho_bt_as_number(im, of, from);
    if (of.literal) return same_text(number, "0") || same_text(number, "-0") ? "false" : "true";
    return etho_bt_say(im, "(%s != 0)", number);
}

const char *etho_bt_as_piece(importer *im, value of) {
    if (of.literal) return etho_bt_escape(im, of.literal);
    if (of.entry && of.entry->has_spelling) learn(im, &of.entry->holds_text);
    if (of.sort == VALUE_TRUTH) of = (value){.code = etho_bt_say(im, "int(%s)", of.code)};
    return etho_bt_say(im, "{%s}", named(im, of).code);
}

const char *etho_bt_as_text(importer *im, value of) {
    return of.sort == VALUE_TEXT ? of.code : etho_bt_say(im, "\"%s\"", etho_bt_as_piece(im, of));
}

bool etho_bt_is_script_type(const char *type) {
    return same_text(type, "text") || same_text(type, "double") || same_text(type, "float") || same_text(type, "int") ||
           same_text(type, "bool");
}

const char *etho_bt_zero(importer *im, const char *type) {
    if (same_text(type, "text")) return "\"\"";
    if (same_text(type, "bool")) return "false";
    if (etho_bt_is_script_type(type)) return "0";
    if (strncmp(type, "list<", strlen("list<")) == 0) return "[]";
    /* A handle has no literal, but a variable that nothing sets holds the zero of any type. */
    return etho_bt_kept(im, NULL, etho_bt_say(im, "blank_%s", type), type);
}

/* The parts of a literal such as 1;2;3, with commas between them. */
static const char *parts_as(importer *im, const char *text, const char *type, const attribute *from, unsigned *count) {
    const char *parts = "";
    for (size_t length; *text && ++*count <= MOST_PARTS; text += length + (text[length] != 0)) {
        if (!same_text(type, "text")) text += strspn(text, " ");
        length = strcspn(text, ";");
        value part = etho_bt_text(im, etho_bt_say(im, "%.*s", (int)length, text));
        parts = etho_bt_say(im, "%s%s%s", parts, *count > 1 ? ", " : "", etho_bt_as_type(im, part, type, from));
    }
    return parts;
}

static const char *as_compound(importer *im, const char *text, const char *type, const attribute *from) {
    static const char list[] = "list<";
    unsigned count = 0;
    if (same_text(type, "vec2") || same_text(type, "vec3")) {
        const char *parts = parts_as(im, text, "float", from, &count);
        if (count == (unsigned)(type[3] - '0')) return etho_bt_say(im, "%s(%s)", type, parts);
    } else if (strncmp(type, list, strlen(list)) == 0 && strchr(type, ',')) {
        const char *item = type + strlen(list), *comma = strchr(type, ',');
        const char *parts = parts_as(im, text, etho_bt_say(im, "%.*s", (int)(comma - item), item), from, &count);
        if (count <= MIN(strtoul(comma + 1, NULL, 10), MOST_PARTS)) return etho_bt_say(im, "[%s]", parts);
    }
    COMPLAIN(im, from->at, "'%s' needs a %s, which the text '%s' is not", from->name, type, text);
    return "0";
}

const char *etho_bt_as_type(importer *im, value of, const char *type, const attribute *from) {
    if (same_text(type, "text")) return etho_bt_as_text(im, of);
    if (same_text(type, "bool")) return etho_bt_as_truth(im, of, from);
    if (!etho_bt_is_script_type(type)) {
        if (of.literal) return as_compound(im, of.literal, type, from);
        COMPLAIN(im, from->at, "'%s' needs a %s, as a literal or in an entry that holds nothing else", from->name,
                 type);
        return "0";
    }
    const char *number = etho_bt_as_number(im, of, from);
    bool fits = same_text(type, "double") || (of.literal && (same_text(type, "float") || !strpbrk(number, ".e")));
    return fits ? number : etho_bt_say(im, "%s(%s)", type, etho_bt_bare(im, number));
}

/* An entry is text if it is compared with words, or with any text while the tree never writes it. */
static void infer_text(importer *im, value of, value other) {
    double number;
    if (!of.entry || other.sort != VALUE_TEXT) return;
    if (other.literal ? !etho_bt_parse_number(im, other.literal, &number) : !of.entry->is_written)
        learn(im, &of.entry->holds_text);
}

value etho_bt_compare(importer *im, value left, const char *relation, value right, const attribute *from) {
    infer_text(im, left, right);
    infer_text(im, right, left);
    bool is_equality = relation[0] == '=' || relation[0] == '!';
    value made = {.sort = VALUE_TRUTH};
    if (left.sort == VALUE_TEXT && right.sort == VALUE_TEXT) {
        made.code = is_equality ? etho_bt_say(im, "(%s %s %s)", left.code, relation, right.code)
                                : etho_bt_say(im, "(text_order(%s, %s) %s 0)", left.code, right.code, relation);
        return made;
    }
    const char *a = right.literal ? etho_bt_as_double(im, left, from) : etho_bt_as_number(im, left, from);
    const char *b = etho_bt_as_number(im, right, from);
    made.code = !is_equality         ? etho_bt_say(im, "(%s %s %s)", a, relation, b)
                : relation[0] == '=' ? etho_bt_say(im, "same(%s, %s)", a, b)
                                     : etho_bt_say(im, "(not same(%s, %s))", a, b);
    return made;
}

/* Turns the loosely typed values of scripts and ports into Etho expressions of a fixed type. */
#include <math.h>

#include "base/decimal.h"
#include "base/numbers.h"
#include "importer.h"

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

value etho_bt_pin(importer *im, value of) {
    if (of.literal) return of;
    const char *name = etho_bt_temporary(im);
    etho_bt_line(im, "let %s = %s", name, of.code);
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
    const char *cause = etho_bt_say(im, "'%s' needs a number, but has the text '{%s}'", from->name, text);
    etho_bt_line(im, "if %s != %s { %s }", read, read, etho_bt_throw(im, from->at, cause));
    return read;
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
    if (of.sort == VALUE_TRUTH) of = (value){.code = etho_bt_say(im, "int(%s)", of.code)};
    return etho_bt_say(im, "{%s}", named(im, of).code);
}

const char *etho_bt_as_text(importer *im, value of) {
    return of.sort == VALUE_TEXT ? of.code : etho_bt_say(im, "\"%s\"", etho_bt_as_piece(im, of));
}

/* An entry is text if it is compared with words, or with any text while the tree never writes it. */
static void infer_text(importer *im, value of, value other) {
    double number;
    if (!of.entry || other.sort != VALUE_TEXT) return;
    if (other.literal ? !etho_bt_parse_number(im, other.literal, &number) : !of.entry->is_written)
        learn(im, &of.entry->is_text);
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

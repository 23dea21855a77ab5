/* Values as a log shows them, and the services that make text. */
#include "base/numbers.h"
#include "run/api/values.h"
#include "run/budget.h"
#include "run/services/services.h"

#include <stdio.h>

void etho_print_text(printer *to, const char *text) {
    size_t length = strlen(text);
    if (to->length < to->capacity) memcpy(to->text + to->length, text, MIN(length, to->capacity - to->length));
    to->length += length;
}

const char *etho_kind_of_reference(const etho_world *world, uint64_t agent) {
    const table *in = locate(world, agent).table;
    return in ? kind_name_of(in) : NULL;
}

static void print_reference(printer *to, uint64_t agent, const char *kind) {
    char digits[NUMBER_TEXT_MAX];
    etho_print_text(to, kind ? kind : "none");
    if (!kind || agent == THE_WORLD) return;
    etho_format_int((int64_t)(agent - 1), digits);
    etho_print_text(to, "#");
    etho_print_text(to, digits);
}

static void print_vector(printer *to, const float *parts, uint32_t count) {
    char digits[NUMBER_TEXT_MAX];
    for (uint32_t i = 0; i < count; i++) {
        etho_format_float(parts[i], digits);
        etho_print_text(to, i ? ", " : "(");
        etho_print_text(to, digits);
    }
    etho_print_text(to, ")");
}

static void print_item(printer *to, const etho_world *world, etho_value value, const uint32_t **kinds) {
    char digits[NUMBER_TEXT_MAX] = "";
    const char *text = digits;
    switch (value.sort) {
    case ETHO_BOOL: text = value.as.truth ? "true" : "false"; break;
    case ETHO_INT: etho_format_int(value.as.integer, digits); break;
    case ETHO_FLOAT: etho_format_float(value.as.real, digits); break;
    case ETHO_DOUBLE: etho_format_double(value.as.wide, digits); break;
    case ETHO_HANDLE: snprintf(digits, sizeof digits, "%llu", (unsigned long long)value.as.handle); break;
    case ETHO_VEC2:
    case ETHO_VEC3: print_vector(to, value.as.vector, sort_words(value.sort)); break;
    case ETHO_TEXT: text = value.as.text ? value.as.text : ""; break;
    case ETHO_ENUM:
        etho_format_int(value.as.member.index, digits);
        if (value.as.member.name) text = value.as.member.name;
        break;
    case ETHO_AGENT:
        print_reference(to, value.as.agent.bits,
                        kinds ? read_kind_name(*kinds) : etho_kind_of_reference(world, value.as.agent.bits));
        if (kinds) *kinds += KIND_NAME_WORDS;
        break;
    default: break;
    }
    etho_print_text(to, text);
}

void etho_print_words(printer *to, etho_world *world, value_type type, const uint32_t *words, size_t stride,
                      const uint32_t **kinds) {
    if (type.capacity) etho_print_text(to, "[");
    for (uint32_t i = 0; i < item_count(type, words); i++) {
        if (i) etho_print_text(to, ", ");
        print_item(to, world, etho_item_read(world, type, item_words(type, words, stride, i), stride), kinds);
    }
    if (type.capacity) etho_print_text(to, "]");
}

size_t etho_world_format(etho_world *world, etho_value value, char *text, size_t capacity) {
    if (!text) capacity = 0;
    printer to = {text, capacity, 0};
    if (world && value.sort == ETHO_LIST) {
        etho_print_text(&to, "[");
        for (uint32_t i = 0; value.as.list.items && i < value.as.list.count; i++) {
            if (i) etho_print_text(&to, ", ");
            print_item(&to, world, value.as.list.items[i], NULL);
        }
        etho_print_text(&to, "]");
    } else if (world) {
        print_item(&to, world, value, NULL);
    }
    if (capacity) text[MIN(to.length, capacity - 1)] = 0;
    return to.length;
}

void etho_print_pieces(printer *to, worker *with, const site *at, uint32_t row) {
    for (uint32_t i = 0; i < at->argument_count && to->length <= MAX_TEXT_BYTES; i++) {
        const site_argument *piece = &at->arguments[i];
        if (piece->text) {
            etho_print_text(to, piece->text);
        } else {
            space value = space_at(with, piece->at);
            etho_print_words(to, with->world, piece->type, value.words + row, value.stride, NULL);
        }
    }
}

/* False if a count of digits is out of range. */
static bool print_fixed(printer *to, worker *with, const site *at, uint32_t row) {
    uint32_t counts[2] = {0};
    for (uint32_t i = 1; i < at->argument_count; i++) counts[i - 1] = space_at(with, at->arguments[i].at).words[row];
    if (MAX(counts[0], counts[1]) > FIXED_DIGITS_MAX) return false;
    space held = space_at(with, at->arguments[0].at);
    etho_value number = etho_item_read(with->world, at->arguments[0].type, held.words + row, held.stride);
    bool is_float = number.sort == ETHO_FLOAT;
    double value = number.sort == ETHO_INT ? (double)number.as.integer : is_float ? number.as.real : number.as.wide;
    char digits[FIXED_TEXT_MAX];
    etho_format_fixed(value, is_float, (int)counts[0], (int)counts[1], digits);
    etho_print_text(to, digits);
    return true;
}

/* Gives the fault, or NULL. */
static const char *format_row(worker *with, const site *at, uint32_t row, double price, uint32_t *number) {
    char text[MAX_TEXT_BYTES];
    printer to = {text, sizeof text, 0};
    if (at->service == SERVE_FORMAT)
        etho_print_pieces(&to, with, at, row);
    else if (!print_fixed(&to, with, at, row))
        return "'fixed' takes from 0 to 20 digits on each side of the point";
    if (to.length > sizeof text) return "the text is longer than 4096 bytes";
    uint32_t *budget = &space_at(with, at->count).words[row];
    double cost = (double)to.length * price;
    if (cost >= 1.0 + (int32_t)*budget + at->number)
        return "the agent has made too much text in this tick: its share of the limit on memory (memory_bytes)";
    *budget -= (uint32_t)cost;
    granted(with->world, etho_text_intern(with->world, text, to.length, number));
    return NULL;
}

void etho_serve_format(worker *with, const site *at, const uint16_t *rows, uint32_t count) {
    uint32_t *result = space_at(with, at->result).words, *ok = space_at(with, at->ok).words;
    bool full = with->world->stepping && with->unit->may_make_no_text;
    double price = etho_text_price(with->unit, with->table, at->number);
    for (uint32_t i = 0; i < count; i++) {
        const char *fault = full ? TOO_MUCH_MEMORY : format_row(with, at, rows[i], price, &result[rows[i]]);
        if (fault) etho_fault_rows(&with->runner, at, &rows[i], 1, fault);
        ok[rows[i]] = !fault;
    }
}

void etho_serve_literal(worker *with, const site *at, const uint16_t *rows, uint32_t count) {
    text_literal literal = with->unit->program->literals.items[at->number];
    uint32_t number, *result = space_at(with, at->result).words;
    granted(with->world, etho_text_intern(with->world, literal.text, literal.length, &number));
    for (uint32_t i = 0; i < count; i++) result[rows[i]] = number;
}

/* The services that look inside a text. */
#include "base/decimal.h"
#include "base/float_bits.h"
#include "base/numbers.h"
#include "run/api/values.h"
#include "run/services/services.h"

static text_literal argument_text(worker *with, const site *at, uint32_t index, uint32_t row) {
    return etho_text_at(with->world, space_at(with, at->arguments[index].at).words[row]);
}

void etho_serve_text_order(worker *with, const site *at, const uint16_t *rows, uint32_t count) {
    uint32_t *result = space_at(with, at->result).words;
    for (uint32_t i = 0; i < count; i++) {
        int order = strcmp(argument_text(with, at, 0, rows[i]).text, argument_text(with, at, 1, rows[i]).text);
        result[rows[i]] = (uint32_t)((order > 0) - (order < 0));
    }
}

void etho_serve_text_number(worker *with, const site *at, const uint16_t *rows, uint32_t count) {
    const uint64_t not_a_number = (uint64_t)0x7FF8 << 48;
    space result = space_at(with, at->result);
    for (uint32_t i = 0; i < count; i++) {
        text_literal spelt = argument_text(with, at, 0, rows[i]);
        bool is_number = spelt.length && decimal_length(spelt.text) == spelt.length;
        uint64_t bits = is_number ? double_bits(etho_parse_double(spelt.text, spelt.length)) : not_a_number;
        result.words[rows[i]] = (uint32_t)bits;
        result.words[result.stride + rows[i]] = (uint32_t)(bits >> 32);
    }
}

void etho_serve_text_length(worker *with, const site *at, const uint16_t *rows, uint32_t count) {
    uint32_t *result = space_at(with, at->result).words;
    for (uint32_t i = 0; i < count; i++) {
        text_literal text = argument_text(with, at, 0, rows[i]);
        uint32_t characters = 0;
        /* Each has one byte that is no UTF-8 continuation. */
        for (uint32_t k = 0; k < text.length; k++) characters += (text.text[k] & 0xC0) != 0x80;
        result[rows[i]] = characters;
    }
}

/* Writing values. Nothing that depends on threads, code paths or the machine is written: no stale word, no number of a
 * text, no NaN but one. */
#include "run/api/values.h"
#include "run/storage/hash.h"
#include "store/encode.h"

enum { MOST_ITEM_BYTES = MAX(NUMBER_BYTES, MAX_ITEM_WORDS * sizeof(uint32_t)), ROWS_WITH_ONE_ROOM = 512 };

void etho_encode_type(encoder *with, value_type type) {
    etho_put_number(with->to, type.sort);
    etho_put_number(with->to, type.capacity);
}

static void encode_text(encoder *with, uint32_t number) {
    uint32_t *known = &with->text_numbers[number <= with->world->texts.by_number.count ? number : 0];
    text_literal text = *known || !number ? (text_literal){0} : etho_text_at(with->world, number);
    if (text.length) *known = ++with->text_count;
    etho_put_number(with->to, *known);
    if (text.length) etho_put_text(with->to, text.text, text.length);
}

/* Of any sort but text. */
static inline unsigned char *lay_item(unsigned char *room, etho_sort sort, const uint32_t *words, size_t stride) {
    switch (sort) {
    case ETHO_BOOL:
    case ETHO_ENUM: return lay_number(room, *words);
    case ETHO_INT: return lay_fixed(room, *words, 4);
    case ETHO_AGENT: return lay_number(room, read_wide(words, stride));
    case ETHO_HANDLE: return lay_fixed(room, read_wide(words, stride), 8);
    case ETHO_DOUBLE: return lay_fixed(room, plain_double_bits(read_wide(words, stride)), 8);
    default:
        for (uint32_t i = 0; i < sort_words(sort); i++) room = lay_fixed(room, plain_float_bits(words[i * stride]), 4);
        return room;
    }
}

static void encode_item(encoder *with, etho_sort sort, const uint32_t *words, size_t stride) {
    if (sort == ETHO_TEXT) {
        encode_text(with, *words);
        return;
    }
    unsigned char *room = etho_put_room(with->to, MOST_ITEM_BYTES);
    if (room) put_no_more(with->to, lay_item(room, sort, words, stride));
}

void etho_encode_value(encoder *with, value_type type, const uint32_t *words, size_t stride) {
    uint32_t count = item_count(type, words);
    if (type.capacity) etho_put_number(with->to, count);
    for (uint32_t i = 0; i < count; i++) encode_item(with, type.sort, item_words(type, words, stride, i), stride);
}

void etho_encode_rows(encoder *with, value_type type, const uint32_t *column, size_t stride, uint32_t count) {
    if (type.capacity || type.sort == ETHO_TEXT) {
        for (uint32_t row = 0; row < count; row++) etho_encode_value(with, type, column + row, stride);
        return;
    }
    for (uint32_t row = 0; row < count;) {
        uint32_t end = row + MIN(count - row, ROWS_WITH_ONE_ROOM);
        unsigned char *room = etho_put_room(with->to, (size_t)(end - row) * MOST_ITEM_BYTES);
        if (!room) return;
        for (; row < end; row++) room = lay_item(room, type.sort, column + row, stride);
        put_no_more(with->to, room);
    }
}

/* Reading values, and checking them against their types. */
#include "etho/assist.h"
#include "store/decode.h"

value_type etho_decode_type(decoder *with) {
    value_type type = plain_type((etho_sort)etho_get_number(with->in, ETHO_HANDLE, "a type"));
    type.capacity = (uint32_t)etho_get_number(with->in, MAX_LIST_CAPACITY, "the capacity of a list");
    return type;
}

static bool is_valid_text(text_literal text) {
    if (!text.length || text.length > MAX_TEXT_BYTES) return false;
    for (uint32_t at = 0, size, code_point; at < text.length; at += size) {
        size = etho_read_character(text.text + at, text.length - at, &code_point);
        if (!size || !code_point) return false;
    }
    return true;
}

static inline uint64_t get_at_most(decoder *with, uint64_t most, const char *name) {
    uint64_t number = etho_get_number(with->in, UINT64_MAX, "a number");
    if (number <= most) return number;
    etho_refuse_data(with->in, "'%s.%s' holds a value that its type does not allow", with->owner_name, name);
    return 0;
}

static uint32_t decode_text(decoder *with, const char *name) {
    uint32_t known = (uint32_t)get_at_most(with, with->texts.count + 1, name), number = 0;
    if (known <= with->texts.count) return known ? with->texts.items[known - 1] : 0;
    text_literal text = etho_get_text(with->in);
    if (!is_valid_text(text)) return etho_refuse_data(with->in, "'%s.%s' holds no valid text", with->owner_name, name);
    reader_granted(with->in, etho_text_intern(with->world, text.text, text.length, &number) &&
                                 PUSH(&with->world->allocator, with->texts, number));
    return number;
}

/* Of the sorts for which any bits will do. */
static inline void decode_words(reader *in, size_t each, uint32_t *column, size_t stride, size_t rows) {
    const unsigned char *bytes = etho_get_bytes(in, (uint64_t)rows * each * sizeof(uint32_t));
    for (size_t word = 0; bytes && word < each; word++) {
        for (size_t row = 0; row < rows; row++)
            column[word * stride + row] = little_word(bytes + (row * each + word) * sizeof(uint32_t));
    }
}

static inline void decode_item(decoder *with, const char *name, value_type type, uint32_t *words, size_t stride) {
    switch (type.sort) {
    case ETHO_BOOL: *words = (uint32_t)get_at_most(with, 1, name); break;
    case ETHO_ENUM:
        *words = (uint32_t)get_at_most(with, type.enumeration ? type.enumeration->count - 1 : UINT32_MAX, name);
        break;
    case ETHO_TEXT: *words = decode_text(with, name); break;
    case ETHO_AGENT: write_wide(words, stride, get_at_most(with, with->world->next_id, name)); break;
    default: decode_words(with->in, sort_words(type.sort), words, stride, 1);
    }
}

void etho_decode_value(decoder *with, const char *name, value_type type, uint32_t *words, size_t stride) {
    uint32_t count = type.capacity ? (uint32_t)get_at_most(with, type.capacity, name) : 1, skipped[MAX_ITEM_WORDS];
    if (words && type.capacity) {
        *words = count;
        words += stride;
    }
    for (uint32_t i = 0; i < count && !with->in->status; i++)
        decode_item(with, name, type, words ? words + i * sort_words(type.sort) * stride : skipped, words ? stride : 1);
}

void etho_decode_rows(decoder *with, const char *name, value_type type, uint32_t *column, size_t stride,
                      uint32_t count) {
    if (!column || type.capacity) {
        for (uint32_t row = 0; row < count && !with->in->status; row++)
            etho_decode_value(with, name, type, column ? column + row : NULL, stride);
    } else if (type.sort == ETHO_BOOL || type.sort == ETHO_ENUM || type.sort == ETHO_TEXT || type.sort == ETHO_AGENT) {
        for (uint32_t row = 0; row < count && !with->in->status; row++)
            decode_item(with, name, type, column + row, stride);
    } else {
        decode_words(with->in, sort_words(type.sort), column, stride, count);
    }
}

/* What surrounds the contents of a file: its magic, version, size, sections and checksum. */
#include "base/hash.h"
#include "store/bytes.h"

/* Each step is one-to-one in both the sum and the word, so no change within one word goes unnoticed. */
uint64_t etho_checksum(const unsigned char *bytes, size_t size) {
    uint64_t sum = size;
    for (; size >= 8; bytes += 8, size -= 8)
        sum = hash_add(sum, (uint64_t)little_word(bytes + 4) << 32 | little_word(bytes));
    return hash_add(sum, little_endian(bytes, size));
}

static void write_size(writer *to, size_t at, uint64_t size) {
    if (!to->failed) lay_fixed(to->bytes.items + at, size, SIZE_BYTES);
}

size_t etho_open_file(writer *to, const file_sort *sort) {
    size_t start = to->bytes.count;
    etho_put_bytes(to, sort->magic, MAGIC_BYTES);
    etho_put_fixed(to, sort->version, VERSION_BYTES);
    etho_put_fixed(to, 0, SIZE_BYTES);
    return start;
}

void etho_close_file(writer *to, size_t opened) {
    size_t size = to->bytes.count - opened;
    write_size(to, opened + MAGIC_BYTES + VERSION_BYTES, size + CHECKSUM_BYTES);
    if (!to->failed) etho_put_fixed(to, etho_checksum(to->bytes.items + opened, size), CHECKSUM_BYTES);
}

size_t etho_open_section(writer *to, const char tag[4]) {
    etho_put_bytes(to, tag, TAG_BYTES);
    etho_put_fixed(to, 0, SIZE_BYTES);
    return to->bytes.count;
}

void etho_close_section(writer *to, size_t opened) { write_size(to, opened - SIZE_BYTES, to->bytes.count - opened); }

static bool frame_is_whole(reader *in, const file_sort *sort) {
    size_t size = (size_t)(in->end - in->at);
    if (!size || memcmp(in->at, sort->magic, MIN(size, (size_t)MAGIC_BYTES)) != 0)
        return etho_refuse_data(in, "it is not an Etho %s", sort->name);
    if (size < HEADER_BYTES + CHECKSUM_BYTES) return etho_refuse_data(in, "the %s is cut short", sort->name);
    uint64_t stated = little_endian(in->at + MAGIC_BYTES + VERSION_BYTES, SIZE_BYTES);
    if (stated != size) {
        return etho_refuse_data(in, "the %s is %s: it has %llu bytes, and should have %llu", sort->name,
                                size < stated ? "cut short" : "damaged", (unsigned long long)size,
                                (unsigned long long)stated);
    }
    return etho_checksum(in->at, size - CHECKSUM_BYTES) == little_endian(in->end - CHECKSUM_BYTES, CHECKSUM_BYTES) ||
           etho_refuse_data(in, "the %s is damaged: its checksum is wrong", sort->name);
}

uint32_t etho_enter_file(reader *in, const file_sort *sort) {
    if (!frame_is_whole(in, sort)) return 0;
    uint32_t version = (uint32_t)little_endian(in->at + MAGIC_BYTES, VERSION_BYTES);
    if (!version || version > sort->version) {
        etho_refuse_data(in, "the %s has format version %lu, and this Etho reads up to %lu", sort->name,
                         (unsigned long)version, (unsigned long)sort->version);
    }
    in->at += HEADER_BYTES;
    in->end -= CHECKSUM_BYTES;
    return version;
}

/* A section whose tag starts with a small letter can be done without. */
static void skip_optional(reader *in) {
    while (!in->status && in->at < in->end && *in->at >= 'a' && *in->at <= 'z') {
        etho_get_bytes(in, TAG_BYTES);
        etho_get_bytes(in, etho_get_fixed(in, SIZE_BYTES));
    }
}

bool etho_at_section(reader *in, const char tag[4]) {
    skip_optional(in);
    return !in->status && in->end - in->at >= TAG_BYTES && !memcmp(in->at, tag, TAG_BYTES);
}

const unsigned char *etho_enter_section(reader *in, const char tag[4]) {
    const unsigned char *outer_end = in->end;
    if (!etho_at_section(in, tag)) etho_refuse_data(in, "its section %.4s is missing", tag);
    etho_get_bytes(in, TAG_BYTES);
    const unsigned char *start = etho_get_bytes(in, etho_get_fixed(in, SIZE_BYTES));
    if (!start) return outer_end;
    in->end = in->at;
    in->at = start;
    return outer_end;
}

void etho_leave_section(reader *in, const unsigned char *outer_end) {
    if (in->at != in->end) etho_refuse_data(in, "a section has bytes left over");
    in->end = outer_end;
}

void etho_leave_file(reader *in) {
    skip_optional(in);
    if (in->at != in->end) etho_refuse_data(in, "it has a section that this Etho does not know");
    if (!in->status) in->at = in->end += CHECKSUM_BYTES;
}

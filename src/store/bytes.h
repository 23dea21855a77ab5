/* Writing and reading the pieces that snapshots and recordings are made of. docs/snapshot-format.md describes them. */
#ifndef ETHO_STORE_BYTES_H
#define ETHO_STORE_BYTES_H

#include "etho/snapshot.h"
#include "store/catalogue.h"

/* A refused allocation sets `failed`, and later writing does nothing. */
typedef struct writer {
    etho_allocator allocator;
    ARRAY(unsigned char) bytes;
    bool failed;
} writer;

/* The first failure stays, and later reading gives zeros. */
typedef struct reader {
    const unsigned char *at, *end;
    etho_status status;
    etho_reason *reason;
} reader;

/* Tells which sort of file it is, and which version of it is written. */
typedef struct file_sort {
    char magic[9];
    const char *name;
    uint32_t version;
} file_sort;

etho_status etho_explain(etho_reason *reason, etho_status status, const char *format, ...) PRINTF_LIKE(3, 4);
static inline etho_status explain_status(etho_reason *reason, etho_status status) {
    return etho_explain(reason, status, "%s", etho_status_text(status));
}

static inline reader reader_over(const unsigned char *bytes, size_t size, etho_reason *reason) {
    return (reader){bytes, bytes + size, ETHO_OK, reason};
}

/* NULL when memory is refused. Like the others that run for each value of each agent, it is inline for speed. */
static inline unsigned char *etho_put_room(writer *to, size_t size) {
    to->failed = to->failed || !RESERVE(&to->allocator, to->bytes, to->bytes.count + size + 1);
    if (to->failed) return NULL;
    to->bytes.count += size;
    return to->bytes.items + to->bytes.count - size;
}

void etho_put_bytes(writer *to, const void *bytes, size_t size);

/* Gives back the room after `end`. */
static inline void put_no_more(writer *to, const unsigned char *end) {
    to->bytes.count = (size_t)(end - to->bytes.items);
}

enum { NUMBER_BYTES = 10 };

/* These two fill room that has been made, and return where they end. This one takes `size` bytes, the lowest first. */
static inline unsigned char *lay_fixed(unsigned char *room, uint64_t number, unsigned size) {
    for (unsigned i = 0; i < size; i++) room[i] = (unsigned char)(number >> 8 * i);
    return room + size;
}

static inline unsigned char *lay_number(unsigned char *room, uint64_t number) {
    for (; number >= 0x80; number >>= 7) *room++ = (unsigned char)(number | 0x80);
    return lay_fixed(room, number, 1);
}

static inline void etho_put_fixed(writer *to, uint64_t number, unsigned size) {
    unsigned char *room = etho_put_room(to, size);
    if (room) lay_fixed(room, number, size);
}

static inline void etho_put_number(writer *to, uint64_t number) {
    unsigned char *room = etho_put_room(to, NUMBER_BYTES);
    if (room) put_no_more(to, lay_number(room, number));
}

void etho_put_text(writer *to, const char *text, size_t length);
static inline void put_name(writer *to, const char *name) { etho_put_text(to, name, strlen(name)); }
/* Accepts NULL. */
void etho_put_title(writer *to, const title *of);
void etho_put_host_value(writer *to, etho_value value);

enum { MAGIC_BYTES = 8, VERSION_BYTES = 4, SIZE_BYTES = 8, TAG_BYTES = 4, CHECKSUM_BYTES = 8 };
enum { HEADER_BYTES = MAGIC_BYTES + VERSION_BYTES + SIZE_BYTES };

uint64_t etho_checksum(const unsigned char *bytes, size_t size);

/* Each opening returns what its closing needs. */
size_t etho_open_file(writer *to, const file_sort *sort);
void etho_close_file(writer *to, size_t opened);
size_t etho_open_section(writer *to, const char tag[4]);
void etho_close_section(writer *to, size_t opened);

/* Fails the reader as damaged, and gives false. */
bool etho_refuse_data(reader *in, const char *format, ...) PRINTF_LIKE(2, 3);
/* Passes on whether the status is ETHO_OK, and fails the reader with it if not. */
bool etho_reader_accepts(reader *in, etho_status status);
static inline bool reader_granted(reader *in, bool allocated) {
    return etho_reader_accepts(in, allocated ? ETHO_OK : ETHO_ERR_MEMORY);
}

static inline uint64_t little_endian(const unsigned char *bytes, size_t size) {
    uint64_t number = 0;
    for (size_t i = 0; i < size; i++) number |= (uint64_t)bytes[i] << 8 * i;
    return number;
}

/* Written out, so that compilers make it one load. */
static inline uint32_t little_word(const unsigned char *bytes) {
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

/* NULL after a failure. */
static inline const unsigned char *etho_get_bytes(reader *in, uint64_t size) {
    if (size > (uint64_t)(in->end - in->at)) etho_refuse_data(in, "a part of it ends too soon");
    if (in->status) return NULL;
    in->at += size;
    return in->at - size;
}

static inline uint64_t etho_get_fixed(reader *in, unsigned size) {
    const unsigned char *bytes = etho_get_bytes(in, size);
    return bytes ? little_endian(bytes, size) : 0;
}

uint64_t etho_get_long_number(reader *in, uint64_t most, const char *what);

/* `what` names it, should it be above `most`. */
static inline uint64_t etho_get_number(reader *in, uint64_t most, const char *what) {
    bool is_one_byte = !in->status && in->at < in->end && *in->at < 0x80 && *in->at <= most;
    return is_one_byte ? *in->at++ : etho_get_long_number(in, most, what);
}

/* Of items that each take a byte or more. */
uint32_t etho_get_count(reader *in, const char *what);
/* It lies in the reader's bytes, with no zero byte after it. */
text_literal etho_get_text(reader *in);
/* Never NULL. */
const char *etho_get_name(reader *in, arena *into);
/* NULL if that was written, or after a failure. */
const title *etho_get_title(reader *in, const catalogue *among, arena *scratch);
etho_value etho_get_host_value(reader *in, arena *into);

/* Checks the frame and the checksum, and leaves the reader at the sections. Returns the version. */
uint32_t etho_enter_file(reader *in, const file_sort *sort);
/* Narrows the reader to the next section, which must have that tag. Returns what leaving it needs. */
const unsigned char *etho_enter_section(reader *in, const char tag[4]);
void etho_leave_section(reader *in, const unsigned char *outer_end);
bool etho_at_section(reader *in, const char tag[4]);
void etho_leave_file(reader *in);

/* files.c */
etho_status etho_write_file(const char *path, const void *bytes, size_t size, etho_reason *reason);
/* Appends to `into`, and stops early if the file does not start with the magic of that sort. */
etho_status etho_read_file(const char *path, const file_sort *sort, writer *into, etho_reason *reason);

#endif

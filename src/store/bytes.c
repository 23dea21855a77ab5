#include "store/bytes.h"

#include "base/float_bits.h"

#include <stdio.h>

enum { MAX_NAME_BYTES = 1 << 24 };

etho_status etho_explain(etho_reason *reason, etho_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (reason) vsnprintf(reason->text, sizeof reason->text, format, arguments);
    va_end(arguments);
    return status;
}

void etho_put_bytes(writer *to, const void *bytes, size_t size) {
    unsigned char *room = etho_put_room(to, size);
    if (room && size) memcpy(room, bytes, size);
}

void etho_put_text(writer *to, const char *text, size_t length) {
    etho_put_number(to, length);
    etho_put_bytes(to, text, length);
}

void etho_put_title(writer *to, const title *of) {
    etho_put_number(to, of ? of->role : ROLE_NONE);
    if (!of) return;
    etho_put_number(to, of->slot);
    etho_put_number(to, of->repeat);
    put_name(to, of->name);
}

static void put_optional_name(writer *to, const char *name) {
    etho_put_number(to, name != NULL);
    if (name) put_name(to, name);
}

/* A list inside a list fits no variable, so its items do not matter. */
static void put_host_item(writer *to, etho_value value) {
    etho_sort sort = (unsigned)value.sort <= ETHO_LIST ? value.sort : (etho_sort)0;
    etho_put_number(to, sort);
    switch (sort) {
    case ETHO_BOOL: etho_put_number(to, value.as.truth); break;
    case ETHO_INT: etho_put_fixed(to, (uint32_t)value.as.integer, 4); break;
    case ETHO_FLOAT: etho_put_fixed(to, float_bits(value.as.real), 4); break;
    case ETHO_DOUBLE: etho_put_fixed(to, double_bits(value.as.wide), 8); break;
    case ETHO_VEC2:
    case ETHO_VEC3:
        for (uint32_t i = 0; i < sort_words(sort); i++) etho_put_fixed(to, float_bits(value.as.vector[i]), 4);
        break;
    case ETHO_TEXT: put_optional_name(to, value.as.text); break;
    case ETHO_ENUM:
        put_optional_name(to, value.as.member.name);
        etho_put_fixed(to, value.as.member.name ? 0 : (uint32_t)value.as.member.index, 4);
        break;
    case ETHO_AGENT: etho_put_number(to, value.as.agent.bits); break;
    case ETHO_HANDLE: etho_put_fixed(to, value.as.handle, 8); break;
    default: break;
    }
}

void etho_put_host_value(writer *to, etho_value value) {
    put_host_item(to, value);
    if (value.sort != ETHO_LIST) return;
    uint32_t count = value.as.list.items ? value.as.list.count : 0;
    etho_put_number(to, count);
    for (uint32_t i = 0; i < count; i++) put_host_item(to, value.as.list.items[i]);
}

bool etho_refuse_data(reader *in, const char *format, ...) {
    if (in->status) return false;
    va_list arguments;
    va_start(arguments, format);
    if (in->reason) vsnprintf(in->reason->text, sizeof in->reason->text, format, arguments);
    va_end(arguments);
    in->status = ETHO_ERR_DATA;
    return false;
}

bool etho_reader_accepts(reader *in, etho_status status) {
    if (status && !in->status) in->status = explain_status(in->reason, status);
    return !in->status;
}

uint64_t etho_get_long_number(reader *in, uint64_t most, const char *what) {
    uint64_t number = 0;
    for (unsigned i = 0; i < NUMBER_BYTES; i++) {
        uint64_t byte = etho_get_fixed(in, 1);
        number |= (byte & 0x7F) << 7 * i;
        if (byte < 0x80 && number <= most) return in->status ? 0 : number;
        if (byte < 0x80) break;
    }
    etho_refuse_data(in, "%s is out of range", what);
    return 0;
}

uint32_t etho_get_count(reader *in, const char *what) {
    return (uint32_t)etho_get_number(in, MIN((uint64_t)(in->end - in->at), (uint64_t)INT32_MAX), what);
}

text_literal etho_get_text(reader *in) {
    uint32_t length = etho_get_count(in, "the length of a text");
    const char *text = (const char *)etho_get_bytes(in, length);
    return text ? (text_literal){text, length} : (text_literal){"", 0};
}

const char *etho_get_name(reader *in, arena *into) {
    text_literal text = etho_get_text(in);
    if (text.length > MAX_NAME_BYTES || memchr(text.text, 0, text.length)) etho_refuse_data(in, "a name is not valid");
    const char *name = in->status ? "" : etho_arena_text(into, text.text, text.length);
    return reader_granted(in, name != NULL) ? name : "";
}

const title *etho_get_title(reader *in, const catalogue *among, arena *scratch) {
    title wanted = {.role = (role)etho_get_number(in, ROLE_SPONSORS, "the sort of a declaration")};
    if (!wanted.role) return NULL;
    wanted.slot = (uint32_t)etho_get_number(in, MAX_SLOTS - 1, "the number of a program");
    wanted.repeat = (uint32_t)etho_get_number(in, UINT32_MAX, "the number of a declaration");
    wanted.name = etho_get_name(in, scratch);
    const title *found = in->status ? NULL : etho_catalogue_find(among, &wanted);
    if (!found) etho_refuse_data(in, "it names '%s', which its program does not declare", wanted.name);
    return found;
}

static const char *get_optional_name(reader *in, arena *into) {
    return etho_get_number(in, 1, "a flag") ? etho_get_name(in, into) : NULL;
}

static etho_value get_host_item(reader *in, arena *into) {
    etho_value value = etho_list(NULL, 0);
    value.sort = (etho_sort)etho_get_number(in, ETHO_LIST, "the type of a value");
    switch (value.sort) {
    case ETHO_BOOL: value.as.truth = etho_get_number(in, 1, "a bool"); break;
    case ETHO_INT: value.as.integer = (int32_t)(uint32_t)etho_get_fixed(in, 4); break;
    case ETHO_FLOAT: value.as.real = float_from_bits((uint32_t)etho_get_fixed(in, 4)); break;
    case ETHO_DOUBLE: value.as.wide = double_from_bits(etho_get_fixed(in, 8)); break;
    case ETHO_VEC2:
    case ETHO_VEC3:
        for (uint32_t i = 0; i < sort_words(value.sort); i++)
            value.as.vector[i] = float_from_bits((uint32_t)etho_get_fixed(in, 4));
        break;
    case ETHO_TEXT: value.as.text = get_optional_name(in, into); break;
    case ETHO_ENUM:
        value.as.member.name = get_optional_name(in, into);
        value.as.member.index = (int32_t)(uint32_t)etho_get_fixed(in, 4);
        break;
    case ETHO_AGENT: value.as.agent.bits = etho_get_number(in, UINT64_MAX, "a reference"); break;
    case ETHO_HANDLE: value.as.handle = etho_get_fixed(in, 8); break;
    default: break;
    }
    return value;
}

etho_value etho_get_host_value(reader *in, arena *into) {
    etho_value value = get_host_item(in, into);
    if (value.sort != ETHO_LIST) return value;
    uint32_t count = etho_get_count(in, "the length of a list");
    etho_value *items = ARENA_NEW(into, etho_value, count);
    if (!reader_granted(in, items != NULL)) return value;
    for (uint32_t i = 0; i < count; i++) items[i] = get_host_item(in, into);
    return etho_list(items, count);
}

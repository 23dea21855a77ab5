/* Values between the host's form and words. */
#include "run/api/values.h"
#include "base/float_bits.h"
#include "base/nearest.h"

/* Callers copy the result 16 bytes at a time, and that stalls the processor unless one store has written them. */
static inline etho_value number_value(etho_sort sort, uint32_t bits) {
#ifdef __GNUC__
    uint32_t head __attribute__((vector_size(16))) = {sort};
#else
    uint32_t head[4] = {sort};
#endif
    etho_value value = {0};
    head[offsetof(etho_value, as) / sizeof bits] = bits;
    memcpy(&value, &head, sizeof head);
    return value;
}

etho_value etho_bool(bool truth) { return (etho_value){ETHO_BOOL, {.truth = truth}}; }
etho_value etho_int(int32_t integer) { return number_value(ETHO_INT, (uint32_t)integer); }
etho_value etho_float(float real) { return number_value(ETHO_FLOAT, float_bits(real)); }
etho_value etho_double(double wide) { return (etho_value){ETHO_DOUBLE, {.wide = wide}}; }
etho_value etho_vec2(float x, float y) { return (etho_value){ETHO_VEC2, {.vector = {x, y, 0}}}; }
etho_value etho_vec3(float x, float y, float z) { return (etho_value){ETHO_VEC3, {.vector = {x, y, z}}}; }
etho_value etho_text(const char *text) { return (etho_value){ETHO_TEXT, {.text = text}}; }
etho_value etho_member(const char *name) { return (etho_value){ETHO_ENUM, {.member = {0, name}}}; }
etho_value etho_reference(etho_agent agent) { return (etho_value){ETHO_AGENT, {.agent = agent}}; }
etho_value etho_handle(uint64_t handle) { return (etho_value){ETHO_HANDLE, {.handle = handle}}; }
etho_value etho_list(const etho_value *items, uint32_t count) {
    return (etho_value){ETHO_LIST, {.list = {items, count}}};
}

static inline void read_item(etho_world *world, value_type type, const uint32_t *words, size_t stride,
                             etho_value *value) {
    *value = (etho_value){.sort = type.sort};
    switch (type.sort) {
    case ETHO_BOOL: value->as.truth = words[0] != 0; break;
    case ETHO_INT: value->as.integer = (int32_t)words[0]; break;
    case ETHO_FLOAT: value->as.real = float_from_bits(words[0]); break;
    case ETHO_DOUBLE: value->as.wide = double_from_bits(read_wide(words, stride)); break;
    case ETHO_TEXT: value->as.text = etho_text_at(world, words[0]).text; break;
    case ETHO_AGENT: value->as.agent.bits = read_wide(words, stride); break;
    case ETHO_HANDLE: value->as.handle = read_wide(words, stride); break;
    case ETHO_ENUM:
        value->as.member.index = (int32_t)(words[0] < type.enumeration->count ? words[0] : 0);
        value->as.member.name = type.enumeration->members[value->as.member.index];
        break;
    default:
        value->as.vector[2] = 0;
        for (uint32_t i = 0; i < sort_words(type.sort); i++) value->as.vector[i] = float_from_bits(words[i * stride]);
    }
}

etho_value etho_item_read(etho_world *world, value_type type, const uint32_t *words, size_t stride) {
    etho_value value;
    read_item(world, type, words, stride, &value);
    return value;
}

void etho_items_read(etho_world *world, value_type type, const uint32_t *words, size_t stride, etho_value *items) {
    for (uint32_t i = 0, count = item_count(type, words); i < count; i++) {
        read_item(world, type, item_words(type, words, stride, i), stride, &items[i]);
        if (type.sort == ETHO_AGENT && !locate(world, items[i].as.agent.bits).table) items[i].as.agent.bits = 0;
    }
}

etho_value etho_value_read(etho_world *world, value_type type, const uint32_t *words, size_t stride,
                           etho_value *items) {
    etho_value single;
    etho_items_read(world, type, words, stride, type.capacity ? items : &single);
    return type.capacity ? etho_list(items, item_count(type, words)) : single;
}

static const char *sort_phrase(etho_sort sort) {
    static const char *const phrases[] = {
        "a value with no sort", "a bool",      "an int",   "a float", "a double", "a vec2", "a vec3", "a text",
        "a member of an enum",  "a reference", "a handle", "a list"};
    return phrases[(size_t)sort < COUNT_OF(phrases) ? sort : 0];
}

static etho_status mismatch(etho_world *world, const char *name, etho_sort wanted, etho_sort given) {
    return etho_fail(world, ETHO_ERR_TYPE, "'%s' needs %s, not %s", name, sort_phrase(wanted), sort_phrase(given));
}

static etho_status encode_text(etho_world *world, const char *name, const char *text, uint32_t *words) {
    if (!text) return etho_fail_null(world);
    size_t length = 0;
    for (uint32_t code_point; text[length] && length <= MAX_TEXT_BYTES;) {
        unsigned bytes = etho_utf8_decode(text + length, &code_point);
        if (!bytes) return etho_fail(world, ETHO_ERR_TYPE, "the text for '%s' is not valid UTF-8", name);
        length += bytes;
    }
    if (length > MAX_TEXT_BYTES) {
        return etho_fail(world, ETHO_ERR_TYPE, "the text for '%s' is longer than %d bytes", name, MAX_TEXT_BYTES);
    }
    return etho_text_intern(world, text, length, words) ? ETHO_OK : etho_fail_memory(world);
}

static etho_status encode_member(etho_world *world, const enumeration *of, etho_value value, uint32_t *words) {
    const char *name = value.as.member.name;
    if (!name) {
        *words = (uint32_t)value.as.member.index;
        if (*words < of->count) return ETHO_OK;
        return etho_fail(world, ETHO_ERR_TYPE, "'%s' has no member with the index %d", of->name,
                         (int)value.as.member.index);
    }
    for (*words = 0; *words < of->count; ++*words) {
        if (!strcmp(of->members[*words], name)) return ETHO_OK;
    }
    nearest search = etho_nearest_start(name);
    for (uint32_t i = 0; i < of->count; i++) etho_nearest_offer(&search, of->members[i]);
    return etho_fail_name(world, "member of that enum", &search);
}

/* Whether an agent has a behaviour is tested at each read, so only kinds are tested here. */
static etho_status encode_reference(etho_world *world, const char *name, value_type type, uint64_t agent,
                                    uint32_t *words) {
    if (agent == THE_WORLD) agent = 0;
    write_wide(words, 1, agent);
    if (!agent) return ETHO_OK;
    const table *in = locate(world, agent).table;
    if (!in) return etho_fail_gone(world, agent);
    if (!type.owner || type.owner->sort != OWNER_KIND || type.owner == in->kind->owner) return ETHO_OK;
    return etho_fail(world, ETHO_ERR_TYPE, "'%s' refers to '%s', not '%s'", name, type.owner->name, kind_name_of(in));
}

static etho_value converted(etho_value number, etho_sort to) {
    if (to != ETHO_FLOAT && to != ETHO_DOUBLE) return number;
    if (number.sort != ETHO_INT && number.sort != ETHO_FLOAT && number.sort != ETHO_DOUBLE) return number;
    float_mode host_mode = float_mode_enter();
    /* Volatile keeps the arithmetic between the two changes of mode. */
    volatile etho_value given = number;
    double wide = given.sort == ETHO_INT     ? given.as.integer
                  : given.sort == ETHO_FLOAT ? (double)given.as.real
                                             : given.as.wide;
    volatile etho_value result = to == ETHO_FLOAT ? etho_float((float)wide) : etho_double(wide);
    float_mode_leave(host_mode);
    return result;
}

static etho_status encode_item(etho_world *world, const char *name, value_type type, etho_value value,
                               uint32_t *words) {
    if (value.sort != type.sort) value = converted(value, type.sort);
    if (value.sort != type.sort) return mismatch(world, name, type.sort, value.sort);
    switch (type.sort) {
    case ETHO_BOOL: words[0] = value.as.truth; break;
    case ETHO_INT: words[0] = (uint32_t)value.as.integer; break;
    case ETHO_FLOAT: words[0] = float_bits(value.as.real); break;
    case ETHO_DOUBLE: write_wide(words, 1, double_bits(value.as.wide)); break;
    case ETHO_HANDLE: write_wide(words, 1, value.as.handle); break;
    case ETHO_TEXT: return encode_text(world, name, value.as.text, words);
    case ETHO_ENUM: return encode_member(world, type.enumeration, value, words);
    case ETHO_AGENT: return encode_reference(world, name, type, value.as.agent.bits, words);
    default:
        for (uint32_t i = 0; i < sort_words(type.sort); i++) words[i] = float_bits(value.as.vector[i]);
    }
    return ETHO_OK;
}

static etho_status write_list(etho_world *world, const char *name, value_type type, etho_value value, uint32_t *words,
                              size_t stride) {
    if (value.sort != ETHO_LIST) return mismatch(world, name, ETHO_LIST, value.sort);
    uint32_t count = value.as.list.count, each = sort_words(type.sort);
    if (count && !value.as.list.items) return etho_fail_null(world);
    if (count > type.capacity) {
        return etho_fail(world, ETHO_ERR_TYPE, "'%s' has room for %u items, not %u", name, type.capacity, count);
    }
    if (!RESERVE(&world->allocator, world->words, type_words(type))) return etho_fail_memory(world);
    uint32_t *encoded = world->words.items;
    encoded[0] = count;
    for (size_t i = 0; i < count; i++) {
        etho_status status = encode_item(world, name, type, value.as.list.items[i], encoded + 1 + i * each);
        if (status) return status;
    }
    copy_words(words, stride, encoded, 1, used_words(type, encoded));
    return ETHO_OK;
}

etho_status etho_value_write(etho_world *world, const char *name, value_type type, etho_value value, uint32_t *words,
                             size_t stride) {
    if (type.capacity) return write_list(world, name, type, value, words, stride);
    uint32_t encoded[MAX_ITEM_WORDS] = {0};
    etho_status status = encode_item(world, name, type, value, encoded);
    if (!status) copy_words(words, stride, encoded, 1, sort_words(type.sort));
    return status;
}

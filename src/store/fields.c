/* The cells of a world's fields, as they are copied, written, read and migrated. */
#include "run/space/fields.h"
#include "store/decode.h"
#include "store/encode.h"
#include "store/migration.h"

static uint32_t field_count(const etho_world *of) { return of->base->program->space.field_count; }
static size_t cell_bytes(const field_state *it) { return field_cells(it->of) * sizeof(uint32_t); }

static void copy_field(field_state *to, const field_state *from) {
    memcpy(to->cells, from->cells, cell_bytes(to));
    if (to->frozen != to->cells) memcpy(to->frozen, from->frozen, cell_bytes(to));
    to->changed = from->changed;
    to->stale = from->stale;
}

void etho_copy_fields(etho_world *to, const etho_world *from) {
    for (uint32_t i = 0; i < field_count(to); i++) copy_field(&to->fields[i], &from->fields[i]);
}

static void encode_cells(encoder *with, const field *of, const uint32_t *cells) {
    for (uint32_t i = 0; i < field_cells(of); i++) etho_encode_value(with, of->variable.type, cells + i, 1);
}

void etho_encode_fields(encoder *with) {
    for (uint32_t i = 0; i < field_count(with->world); i++) {
        const field_state *each = &with->world->fields[i];
        size_t section = etho_open_section(with->to, "CELL");
        put_name(with->to, each->of->variable.name);
        encode_cells(with, each->of, each->cells);
        if (!each->of->goals) encode_cells(with, each->of, each->frozen);
        etho_close_section(with->to, section);
    }
}

static void decode_cells(reader *in, const field *of, uint32_t *cells) {
    for (uint32_t i = 0; i < field_cells(of) && !in->status; i++) cells[i] = (uint32_t)etho_get_fixed(in, 4);
}

/* All count as changed, so distances are measured again, to the same result, when they are next due. */
void etho_decode_fields(decoder *with) {
    for (uint32_t i = 0; i < field_count(with->world); i++) {
        field_state *each = &with->world->fields[i];
        const unsigned char *outer = etho_enter_section(with->in, "CELL");
        if (strcmp(etho_get_name(with->in, &with->scratch), each->of->variable.name) != 0)
            etho_refuse_data(with->in, "the field '%s' is missing", each->of->variable.name);
        decode_cells(with->in, each->of, each->cells);
        if (!each->of->goals) decode_cells(with->in, each->of, each->frozen);
        etho_leave_section(with->in, outer);
    }
}

static field_state *namesake(const etho_world *in, const field *of) {
    for (uint32_t i = 0; i < field_count(in); i++) {
        if (!strcmp(in->fields[i].of->variable.name, of->variable.name)) return &in->fields[i];
    }
    return NULL;
}

static bool same_cells(const field *one, const field *other) {
    return one->columns == other->columns && one->rows == other->rows && !one->goals == !other->goals &&
           one->variable.type.sort == other->variable.type.sort;
}

void etho_survey_fields(migration *it) {
    for (uint32_t i = 0; i < field_count(it->from); i++) {
        const field *old = it->from->fields[i].of;
        const field_state *heir = namesake(it->to, old);
        if (!old->goals && (!heir || !same_cells(old, heir->of)))
            etho_note_loss(it, "world", old->variable.name, heir ? "its cells change" : "removed");
    }
}

void etho_move_fields(migration *it) {
    if (it->to->fields) etho_freeze_fields(it->to, true);
    for (uint32_t i = 0; i < field_count(it->from); i++) {
        const field_state *old = &it->from->fields[i];
        field_state *heir = namesake(it->to, old->of);
        if (!heir || !same_cells(old->of, heir->of)) continue;
        copy_field(heir, old);
        etho_field_changed(heir);
    }
}

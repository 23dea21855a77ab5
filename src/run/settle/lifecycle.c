/* Attaching, detaching and destroying, for a batch of rows. */
#include "run/world.h"

static void run_moment(worker *with, const segment *member, moment at, const uint16_t *rows, uint32_t count) {
    etho_run_member(with, member, member->link->owner->routines[at], rows, count);
}

static void zero_rows(uint32_t *column, const uint16_t *rows, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) column[rows[i]] = 0;
}

/* Those for this behaviour alone: one that is needed and attached already keeps its values. */
static void apply_arguments(worker *with, const site_link *link, const segment *to, const uint16_t *rows,
                            uint32_t count) {
    const uint32_t *payloads = with->world->settling.messages.words.items;
    for (uint32_t index = 0; index < link->site->argument_count; index++) {
        const variable *started = link->site->arguments[index].variable;
        for (uint32_t word = 0; started->owner == to->link->owner && word < type_words(started->type); word++) {
            uint32_t *column = segment_column(to, started->word + word) + with->first;
            for (uint32_t i = 0; i < count; i++) column[rows[i]] = payloads[with->notes.record[rows[i]]->at + word];
        }
        payloads += type_words(started->type);
    }
}

static void attach_one(worker *with, const site_link *link, segment *member, const uint16_t *rows, uint32_t count) {
    const owner_link *of = member->link;
    for (uint32_t word = 0; word < of->owner->words; word++) {
        if (!of->is_tick_word || !of->is_tick_word[word])
            zero_rows(segment_column(member, word) + with->first, rows, count);
    }
    run_moment(with, member, AT_INIT, rows, count);
    apply_arguments(with, link, member, rows, count);
    for (uint32_t i = 0; i < count; i++) bit_set(member->rows, with->first + rows[i]);
    etho_count_rows(member, count);
    if (!of->owner->routines[AT_ATTACH]) return;
    zero_rows(column_at(&with->runner, (place){SPACE_SCRATCH, INPUT_CLONED}, 0), rows, count);
    run_moment(with, member, AT_ATTACH, rows, count);
}

void etho_carry_out_attach(worker *with, const site_link *link, uint16_t *rows, uint32_t count) {
    const owner *asked = link->owner->owner;
    for (uint32_t i = 0; i <= asked->behaviour_count; i++) {
        const owner *next = i < asked->behaviour_count ? asked->behaviours[i] : asked;
        segment *member = find_segment(with->table, link_of_owner(link->owner->unit, next));
        uint32_t lacking = select_rows(with, member->rows, false, rows, count, with->notes.chosen);
        if (lacking) attach_one(with, link, member, with->notes.chosen, lacking);
    }
}

static void take_out(worker *with, segment *member, const uint16_t *rows, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) bit_clear(member->rows, with->first + rows[i]);
    etho_count_rows(member, -(int64_t)count);
}

static void detach_one(worker *with, segment *member, const uint16_t *rows, uint32_t count) {
    uint16_t *attached = with->notes.chosen;
    count = select_rows(with, member->rows, true, rows, count, attached);
    if (!count) return;
    run_moment(with, member, AT_ABORT, attached, count);
    run_moment(with, member, AT_DETACH, attached, count);
    take_out(with, member, attached, count);
}

void etho_carry_out_detach(worker *with, const owner_link *behaviour, uint16_t *rows, uint32_t count) {
    const table *in = with->table;
    for (size_t i = in->members.count - 1; i-- && in->members.items[i]->link->order >= behaviour->order;) {
        segment *member = in->members.items[i];
        if (member->link == behaviour || has_or_needs(member->link, behaviour)) detach_one(with, member, rows, count);
    }
}

static void release_sponsors(worker *with, const uint16_t *rows, uint32_t count) {
    const etho_world *world = with->world;
    const segment *sponsors = find_segment(with->table, &world->sponsors);
    for (uint32_t i = 0; sponsors && i < count; i++) {
        uint32_t number = sponsors->words[with->first + rows[i]];
        unit *sponsor = number ? world->units.items[number % MAX_SLOTS].unit : NULL;
        if (sponsor && sponsor_number(sponsor) == number) counter_add(&sponsor->agents, -1);
    }
}

void etho_carry_out_destroy(worker *with, uint16_t *rows, uint32_t count) {
    table *in = with->table;
    for (size_t i = 0; i < in->members.count; i++) {
        const segment *member = in->members.items[i];
        if (!member->link->owner->routines[AT_DESTROY]) continue;
        uint32_t attached = select_rows(with, member->rows, true, rows, count, with->notes.chosen);
        run_moment(with, member, AT_DESTROY, with->notes.chosen, attached);
    }
    run_moment(with, in->own, AT_ABORT, rows, count);
    for (size_t i = in->members.count - 1; i--;) detach_one(with, in->members.items[i], rows, count);
    take_out(with, in->own, rows, count);
    for (unit *each = in->kind->unit; each; each = each->base) counter_add(&each->agents, -(int64_t)count);
    release_sponsors(with, rows, count);
}

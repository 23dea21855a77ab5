/* What a new part brings along: a declaration, a member, a behaviour. */
#include <string.h>

#include "edit/draft.h"

static bool is_kind(const etho_part *part, const char *kind) { return !strcmp(part->kind, kind); }

/* After the last of the parts that open the slot and are of one of two kinds. */
static uint32_t index_after(const etho_slot *slot, const char *one, const char *other) {
    uint32_t index = 0;
    while (index < slot->part_count && (is_kind(&slot->parts[index], one) || is_kind(&slot->parts[index], other)))
        index++;
    return index;
}

static bool needs_member(const etho_part *owner, etho_extras extras) {
    return extras.member || (extras.behaviour && is_kind(owner, "agent"));
}

void etho_open_up_for_extras(draft *d, uint32_t part, etho_extras extras) {
    if (extras.declaration) etho_open_up_slot(d, 0, 0);
    const etho_part *owner = outermost_part(part_now(d, part)->shown);
    if (needs_member(owner, extras) && etho_part_slot(owner, "members")) etho_open_up_slot(d, owner->id, 0);
}

static void note_member(draft *d, const etho_part *owner, const char *text, const char *after) {
    const etho_slot *members = etho_part_slot(owner, "members");
    if (members)
        etho_note_insert(d, part_now(d, owner->id), 0, index_after(members, "has", after), text);
    else
        etho_draft_refuse(d, "this needs a variable; give the tree a 'ref' parameter first");
}

static void note_behaviour(draft *d, const etho_part *owner, const char *name) {
    const setting *needs = etho_find_setting(part_now(d, owner->id), "needs");
    if (is_kind(owner, "agent"))
        note_member(d, owner, JOINED(d->memory, "has ", name), "has");
    else if (needs)
        etho_note_setting(d, needs, needs->shown.text ? JOINED(d->memory, needs->shown.text, ", ", name) : name);
    else
        etho_draft_refuse(d, JOINED(d->memory, "this is for an agent that has '", name, "'"));
}

void etho_note_extras(draft *d, const etho_part *part, etho_extras extras) {
    size_t first = d->pending.count;
    const part_source *file = part_now(d, 0);
    if (extras.declaration)
        etho_note_insert(d, file, 0, index_after(file->shown->slots, "use", "use"), extras.declaration);
    if (extras.behaviour) note_behaviour(d, outermost_part(part), extras.behaviour);
    if (extras.member) note_member(d, outermost_part(part), extras.member, "var");
    for (size_t i = first; i < d->pending.count; i++) d->pending.items[i].focus = NO_FOCUS;
}

/* An edit in progress. It is made in steps: each notes some replacements, and then commits them and reads the text
 * again. A step that only changes blanks leaves every id as it was. After a refusal, steps do nothing. */
#ifndef ETHO_EDIT_DRAFT_H
#define ETHO_EDIT_DRAFT_H

#include <string.h>

#include "edit/structure.h"

#define NO_FOCUS UINT32_MAX

typedef struct replacement {
    range at;
    const char *text;
    uint32_t order; /* Those at one place stay in the order of noting. */
    uint32_t focus; /* In `text`, or NO_FOCUS. */
} replacement;

typedef struct draft {
    arena *memory;
    const etho_structure *original;
    const etho_structure *now; /* It may have errors that hide types, so take those from the original. */
    const uint32_t *origins;   /* For each byte of `now`, its place in the original; NULL while they are the same. */
    ARRAY(replacement) pending;
    ARRAY(etho_structure *) steps;
    const char *newline, *indent; /* As the file writes them. */
    const char *refusal;
    /* Places that are followed through the commits. Text that is inserted at one goes before it. */
    uint32_t focus, marks[2];
    /* Some edits can be made in several ways, which are tried in turn until one compiles. */
    uint32_t way, way_count;
} draft;

/* draft.c */
draft etho_draft_start(arena *memory, const etho_structure *original, uint32_t way);
void etho_draft_end(draft *d);
static inline bool is_stopped(const draft *d) { return d->refusal || d->memory->failed; }
static inline const document *text_of(const draft *d) { return &d->now->text; }
static inline const part_source *part_now(const draft *d, uint32_t id) { return d->now->parts.items[id]; }
static inline const char *copy_of(draft *d, range at) { return etho_text_in(d->memory, text_of(d), at); }
void etho_draft_refuse(draft *d, const char *reason);
void etho_draft_replace(draft *d, range at, const char *text);
/* The same, and the focus goes `skip` bytes into the new text. */
void etho_draft_focus_on(draft *d, range at, const char *text, size_t skip);
/* False if the draft is stopped. */
bool etho_draft_commit(draft *d);
/* Fills in the text and the replacements. */
void etho_draft_describe(draft *d, etho_change *change);

/* layout.c */
const char *etho_indent_at(draft *d, uint32_t inside);
/* With the file's line ends and indent, and `indent` before each line but the first. */
const char *etho_indented(draft *d, const char *text, const char *indent);
/* Without the indent of its first line. */
const char *etho_dedented(arena *memory, const document *in, range at);
/* The part, with the comments above it and the one that ends its line. */
range etho_with_comments(const document *in, const etho_part *part);
/* Gives the part a line of its own, and so those around it. */
void etho_open_up_around(draft *d, uint32_t part);
/* Writes the slot if it is left out, and gives each thing in its braces a line of its own. */
void etho_open_up_slot(draft *d, uint32_t part, uint32_t slot);

/* lists.c. The first two only note replacements, in a slot that has been opened up. */
void etho_note_insert(draft *d, const part_source *part, uint32_t slot, uint32_t index, const char *text);
void etho_note_removal(draft *d, const etho_part *part);
void etho_edit_insert(draft *d, const etho_edit *edit);
void etho_edit_delete(draft *d, const etho_edit *edit);
void etho_edit_move(draft *d, const etho_edit *edit);
static inline uint32_t slot_number(const etho_part *part, const char *name) {
    return (uint32_t)(etho_part_slot(part, name) - part->slots);
}
/* An `if` has no such slot until it has two branches. */
static inline bool starts_chain(const etho_part *part, const char *slot) {
    return slot && !strcmp(slot, "branches") && !strcmp(part->kind, "if");
}

/* wrapping.c */
void etho_edit_wrap(draft *d, const etho_edit *edit);
void etho_edit_unwrap(draft *d, const etho_edit *edit);

/* extras.c: what an insert into `part` brings along. */
void etho_open_up_for_extras(draft *d, uint32_t part, etho_extras extras);
void etho_note_extras(draft *d, const etho_part *part, etho_extras extras);

/* settings.c */
void etho_edit_set(draft *d, const etho_edit *edit);
/* Without blanks at its ends; NULL if nothing is left. */
const char *etho_trimmed(draft *d, const char *text);
/* Notes that it becomes `text`, or is left out. Gives where the text will be, if nothing else changes. */
range etho_note_setting(draft *d, const setting *of, const char *text);

/* names.c */
/* `name`, or if the stretch already uses that, the first of name_2, name_3 and so on that it does not. */
const char *etho_free_name(draft *d, range scope, const char *name);
/* `text`, with new names for those that it declares and `scope` uses. */
const char *etho_with_free_names(draft *d, range scope, const char *text);
/* Refuses what is no name, or one that `scope` uses. */
bool etho_check_new_name(draft *d, range scope, const char *text);
/* Before any commit. */
void etho_rename(draft *d, const part_source *part, const setting *name, const char *text);

/* wires.c and blocks.c */
void etho_edit_connect(draft *d, const etho_edit *edit);
void etho_edit_disconnect(draft *d, const etho_edit *edit);
void etho_edit_set_port(draft *d, const etho_edit *edit);
void etho_edit_delete_block(draft *d, const etho_edit *edit);
void etho_edit_name_block(draft *d, const etho_edit *edit);
void etho_edit_delay_block(draft *d, const etho_edit *edit);

#endif

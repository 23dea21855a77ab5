/* Setting a property. */
#include <string.h>

#include "edit/draft.h"

range etho_note_setting(draft *d, const setting *of, const char *text) {
    if (!text) {
        if (!of->shown.is_optional)
            etho_draft_refuse(d, JOINED(d->memory, "'", of->shown.name, "' cannot be left out"));
        if (of->shown.text) etho_draft_replace(d, of->clause.at, "");
        return range_at(of->clause.at.start);
    }
    clause around = of->shown.text ? (clause){range_within(of->shown.at), "", ""} : of->clause;
    etho_draft_replace(d, around.at, JOINED(d->memory, around.before, text, around.after));
    uint32_t start = around.at.start + (uint32_t)strlen(around.before);
    return (range){start, start + (uint32_t)strlen(text)};
}

const char *etho_trimmed(draft *d, const char *text) {
    if (!text) return NULL;
    text += strspn(text, " \t\r\n");
    size_t length = strlen(text);
    while (length && (is_blank(text[length - 1]) || is_line_end(text[length - 1]))) length--;
    return length ? etho_arena_text(d->memory, text, length) : NULL;
}

static bool has_setting_at(const part_source *part, range at) {
    for (size_t i = 0; i < part->settings.count; i++) {
        if (same_range(range_within(part->settings.items[i].shown.at), at)) return true;
    }
    return false;
}

void etho_edit_set(draft *d, const etho_edit *edit) {
    const part_source *part = part_now(d, edit->part);
    const setting *of = etho_find_setting(part, edit->name);
    const char *text = etho_trimmed(d, edit->text);
    if (of->shown.sort == ETHO_PROPERTY_NAME && of->shown.text && text) {
        etho_rename(d, part, of, text);
        return;
    }
    range written = etho_note_setting(d, of, text);
    uint32_t start = d->focus;
    if (!etho_draft_commit(d) || d->now->file->has_errors) return;
    d->focus = start;
    /* Such a text as `1; halt` parses, but is more than a value. */
    if (d->now->parts.count != d->original->parts.count || (text && !has_setting_at(part_now(d, edit->part), written)))
        etho_draft_refuse(d, JOINED(d->memory, "this is not one value for '", of->shown.name, "'"));
}

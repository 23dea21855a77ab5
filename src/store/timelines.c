#include "store/timelines.h"

const outline *etho_timeline_of(const meaning *slot_means) {
    if (!slot_means || slot_means->sort != MEANS_NUMBER) return NULL;
    const outline *node = slot_means->node;
    return node->form == NODE_TIMELINE ? node : node->parent->form == NODE_TIMELINE ? node->parent : NULL;
}

bool etho_has_fixed_schedule(const outline *timeline) {
    for (uint32_t i = 0; i < timeline->child_count; i++) {
        if (!timeline->children[i].timing.is_fixed) return false;
    }
    return true;
}

static uint32_t firings(const entry_timing *of, uint32_t age) {
    uint32_t due = age < of->at ? 0 : (age - of->at) / of->every + 1;
    return MIN(MIN(due, age), of->times);
}

static uint32_t open_entries(const outline *timeline, uint32_t age) {
    uint32_t count = 0;
    for (const outline *each = timeline->children; each < timeline->children + timeline->child_count; each++)
        count += firings(&each->timing, age) < each->timing.times;
    return count;
}

uint32_t etho_timeline_word(const meaning *slot_means, uint32_t age, uint32_t clock) {
    const entry_timing *entry = &slot_means->node->timing;
    switch (slot_means->which) {
    case TIMELINE_OPEN: return open_entries(slot_means->node, age);
    case TIMELINE_AGE: return age;
    case TIMELINE_CLOCK: return clock;
    case ENTRY_EVERY: return entry->every;
    case ENTRY_DUE: return clock - age + entry->at + firings(entry, age) * entry->every;
    default: return entry->times - firings(entry, age);
    }
}

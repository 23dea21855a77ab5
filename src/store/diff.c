/* Where two worlds, or two recordings, part. Hashes find the agent, and then its state is compared piece by piece. */
#include "run/api/values.h"
#include "run/space/fields.h"
#include "run/storage/hash.h"
#include "run/storage/walk.h"
#include "store/meanings.h"
#include "store/recording.h"

#include <stdio.h>

#define SAY(text, ...) snprintf(text, sizeof(text), __VA_ARGS__)

/* A position, or a value that a node holds. */
typedef struct piece {
    uint64_t key, hash;
    const position *position;
    value_type type;
    const uint32_t *words; /* NULL for a position. */
} piece;

/* One agent's segment in one of the worlds. */
typedef struct side {
    visitor visitor;
    etho_world *world;
    location at;
    const segment *segment;
    ARRAY(piece) pieces;
    bool failed;
} side;

static void print_value(const side *in, value_type type, const uint32_t *words, char text[256]) {
    printer to = {text, 255, 0};
    etho_print_words(&to, in->world, type, words, in->segment->stride, NULL);
    text[MIN(to.length, to.capacity)] = 0;
}

static uint64_t agent_hash(const side *of) {
    return etho_hash_agents(of->world, of->at.table, of->at.row, of->at.row + 1);
}

static uint64_t value_hash(const side *in, value_type type, const uint32_t *words) {
    return etho_hash_value(in->world, type, words, in->segment->stride);
}

static bool variables_differ(const side sides[2], etho_difference *into) {
    const owner *one = sides[0].segment->link->owner, *other = sides[1].segment->link->owner;
    for (const variable *each = one->variables; each < one->variables + one->variable_count; each++) {
        const variable *same = other->variables;
        while (same < other->variables + other->variable_count && strcmp(same->name, each->name) != 0) same++;
        if (same == other->variables + other->variable_count) continue;
        const uint32_t *mine = segment_column(sides[0].segment, each->word) + sides[0].at.row;
        const uint32_t *theirs = segment_column(sides[1].segment, same->word) + sides[1].at.row;
        if (value_hash(&sides[0], each->type, mine) == value_hash(&sides[1], same->type, theirs)) continue;
        SAY(into->what, "%s.%s", one->name, each->name);
        print_value(&sides[0], each->type, mine, into->values[0]);
        print_value(&sides[1], same->type, theirs, into->values[1]);
        return true;
    }
    return false;
}

static void add_value(visitor *it, uint64_t key, value_type type, const uint32_t *words, size_t stride) {
    side *in = (side *)it;
    const owner *of = in->segment->link->owner;
    if ((size_t)(words - in->segment->words) / stride < of->variable_words) return;
    in->failed |=
        !PUSH(&in->world->allocator, in->pieces, (piece){key, value_hash(in, type, words), NULL, type, words});
}

static void add_position(visitor *it, uint64_t key, const position *at) {
    side *in = (side *)it;
    in->failed |=
        !PUSH(&in->world->allocator, in->pieces, (piece){.key = key, .hash = at ? at->key : 0, .position = at});
}

static const char *form_name(node_form form) {
    static const char *const names[NODE_HOST + 1] = {
        [NODE_IDLE] = "idle",         [NODE_WAIT] = "wait",       [NODE_WAIT_UNTIL] = "wait until",
        [NODE_WAIT_FOR] = "wait for", [NODE_UNTIL] = "until",     [NODE_PARALLEL] = "parallel",
        [NODE_RACE] = "race",         [NODE_LOOP] = "loop",       [NODE_TIMEOUT] = "timeout",
        [NODE_COOLDOWN] = "cooldown", [NODE_ONCE] = "once",       [NODE_TIMELINE] = "timeline",
        [NODE_CIRCUIT] = "circuit",   [NODE_MACHINE] = "machine", [NODE_GOTO] = "goto",
        [NODE_TAKE] = "take",         [NODE_CLAIM] = "claim",     [NODE_HOST] = "host node",
        [NODE_LET] = "let",           [NODE_REPEAT] = "repeat",   [NODE_SEQUENCE] = "block"};
    return names[form] ? names[form] : "statement";
}

static void name_node(side *in, const piece *of, char text[256]) {
    meanings known;
    in->failed |= !etho_meanings_open(&known, &in->world->allocator, in->segment->link->owner);
    const meaning *means = !of ? NULL : of->words ? slot_meaning(&known, of->key) : position_meaning(&known, of->hash);
    if (means) {
        snprintf(text, 256, "%s at %s:%lu",
                 means->sort == MEANS_ENDED ? "the end of the state" : form_name(means->node->form),
                 means->node->source.file, (unsigned long)means->node->source.line);
    } else {
        snprintf(text, 256, "%s",
                 !of         ? "nothing"
                 : of->words ? in->segment->link->owner->name
                             : "a branch that has ended");
    }
    etho_meanings_close(&known);
}

static const piece *next_piece(const side *in, size_t *index, bool is_value) {
    while (*index < in->pieces.count && (in->pieces.items[*index].words != NULL) != is_value) ++*index;
    return *index < in->pieces.count ? &in->pieces.items[(*index)++] : NULL;
}

/* Values are compared once the positions are known to agree. */
static bool pieces_differ(side sides[2], bool of_values, etho_difference *into) {
    const piece *both[2];
    for (size_t next[2] = {0, 0};;) {
        for (int i = 0; i < 2; i++) both[i] = next_piece(&sides[i], &next[i], of_values);
        if (of_values ? !both[0] || !both[1] : !both[0] && !both[1]) return false;
        if (of_values && both[0]->key != both[1]->key) continue;
        if (!both[0] || !both[1] || both[0]->hash != both[1]->hash) break;
    }
    char node[256];
    for (int i = 0; i < 2; i++) {
        if (of_values)
            print_value(&sides[i], both[i]->type, both[i]->words, into->values[i]);
        else
            name_node(&sides[i], both[i], into->values[i]);
    }
    if (of_values) name_node(&sides[0], both[0], node);
    SAY(into->what, "the %s of %.200s", of_values ? "state" : "running node",
        of_values ? node : sides[0].segment->link->owner->name);
    return true;
}

static const segment *namesake(const side *in, const segment *other) {
    for (size_t i = 0; i < in->at.table->segments.count; i++) {
        const segment *each = in->at.table->segments.items[i];
        if (each->link->name_hash == other->link->name_hash && etho_holds_state(each, in->at.row)) return each;
    }
    return NULL;
}

static bool segments_differ(side sides[2], const segment *either, etho_difference *into) {
    bool has[2];
    for (int i = 0; i < 2; i++) {
        sides[i].segment = namesake(&sides[i], either);
        has[i] = sides[i].segment && (!sides[i].segment->is_member || bit_at(sides[i].segment->rows, sides[i].at.row));
    }
    if (has[0] != has[1]) {
        SAY(into->what, "%s", either->link->owner->name);
        for (int i = 0; i < 2; i++)
            SAY(into->values[i], "%s%s", has[i] ? "" : "not ", either->is_member ? "attached" : "used");
        return true;
    }
    if (!sides[0].segment || !sides[1].segment) return false;
    for (int i = 0; i < 2; i++) {
        sides[i].pieces.count = 0;
        etho_walk_row(&sides[i].visitor, sides[i].segment, sides[i].at.row);
    }
    return variables_differ(sides, into) || pieces_differ(sides, false, into) || pieces_differ(sides, true, into);
}

static bool agents_differ(side sides[2], uint64_t agent, etho_difference *into) {
    const char *kinds[2];
    for (int i = 0; i < 2; i++) {
        sides[i].at = locate_living(sides[i].world, as_target(agent));
        kinds[i] = sides[i].at.table ? kind_name_of(sides[i].at.table) : "none";
    }
    *into = (etho_difference){.found = true, .tick = sides[0].world->tick, .agent = {as_target(agent)}};
    SAY(into->kind, "%s", kinds[!sides[0].at.table]);
    if (!sides[0].at.table || !sides[1].at.table || strcmp(kinds[0], kinds[1]) != 0) {
        SAY(into->what, "existence");
        for (int i = 0; i < 2; i++) SAY(into->values[i], "%s", kinds[i]);
        return true;
    }
    if (agent_hash(&sides[0]) == agent_hash(&sides[1])) return false;
    for (int i = 0; i < 2; i++) {
        for (size_t k = 0; k < sides[i].at.table->segments.count; k++) {
            const segment *each = sides[i].at.table->segments.items[k];
            if (etho_holds_state(each, sides[i].at.row) && segments_differ(sides, each, into)) return true;
        }
    }
    return false;
}

/* An agent that both have is compared from the first world. */
static void find_first_agent(side sides[2], etho_difference *into) {
    uint64_t least = UINT64_MAX;
    etho_difference found;
    for (int i = 0; i < 2; i++) {
        for (size_t slot = 0; slot < sides[i].world->tables.count; slot++) {
            const table *each = sides[i].world->tables.items[slot];
            for (uint32_t row = 0; each && row < each->count; row++) {
                uint64_t agent = agent_at(each, row);
                if (!is_alive(each, row) || agent >= least ||
                    (i && locate_living(sides[0].world, as_target(agent)).table))
                    continue;
                if (!agents_differ(sides, agent, &found)) continue;
                least = agent;
                *into = found;
            }
        }
    }
}

static void compare_numbers(etho_difference *into, const char *what, const char *prefix, uint64_t one, uint64_t other) {
    if (into->found || one == other) return;
    into->found = true;
    SAY(into->what, "%s", what);
    SAY(into->values[0], "%s%llu", prefix, (unsigned long long)one);
    SAY(into->values[1], "%s%llu", prefix, (unsigned long long)other);
}

etho_status etho_world_diff(etho_world *one, etho_world *other, etho_difference *difference) {
    etho_status status = etho_put_in_order(one);
    if (!status) status = etho_put_in_order(other);
    if (status) return status;
    if (!difference) return etho_fail_null(one);
    side sides[2] = {{.visitor = {add_value, add_position}, .world = one},
                     {.visitor = {add_value, add_position}, .world = other}};
    *difference = (etho_difference){.tick = one->tick};
    compare_numbers(difference, "the tick", "", one->tick, other->tick);
    if (!difference->found) find_first_agent(sides, difference);
    compare_numbers(difference, "the fields", "hash ", etho_fields_hash(one, 0), etho_fields_hash(other, 0));
    compare_numbers(difference, "the next id", "", one->next_id, other->next_id);
    compare_numbers(difference, "the messages", "hash ", etho_hash_messages(one, 0), etho_hash_messages(other, 0));
    for (int i = 0; i < 2; i++) ARRAY_FREE(&sides[i].world->allocator, sides[i].pieces);
    return sides[0].failed || sides[1].failed ? etho_fail_memory(one) : ETHO_OK;
}

/* Where there is a snapshot it is taken, since it tells what really happened on the machine that recorded it. */
static etho_status advance(etho_recording *from, etho_world *world, uint64_t tick, bool is_first) {
    size_t offset = from->step_ends.items[tick - from->first_tick];
    if (is_first || keyframe_before(from, offset)->offset == offset) return etho_recording_seek(from, tick, world);
    return etho_recording_replay(from, world);
}

etho_status etho_recording_diff(etho_recording *one, etho_recording *other, etho_difference *difference,
                                etho_reason *reason) {
    if (!one || !other || !difference) return explain_status(reason, ETHO_ERR_ARGUMENT);
    etho_recording *both[2] = {one, other};
    etho_world *worlds[2] = {NULL, NULL};
    uint64_t first = MAX(one->first_tick, other->first_tick);
    uint64_t last = MIN(etho_recording_last_tick(one), etho_recording_last_tick(other));
    etho_status status = ETHO_OK;
    *difference = (etho_difference){.tick = first};
    if (first > last) compare_numbers(difference, "the first tick", "", one->first_tick, other->first_tick);
    for (int i = 0; i < 2 && !status; i++) {
        etho_world_def def = etho_quiet_def(&both[i]->entries.allocator);
        def.logs = false;
        status = explain_status(reason, etho_recording_load(both[i], &def, &worlds[i]));
    }
    for (uint64_t tick = first; tick <= last && !status && !difference->found; tick++) {
        for (int i = 0; i < 2 && !status; i++) {
            status = advance(both[i], worlds[i], tick, tick == first);
            if (status) etho_explain(reason, status, "%s", etho_world_error(worlds[i]));
        }
        if (!status) status = explain_status(reason, etho_world_diff(worlds[0], worlds[1], difference));
    }
    if (!difference->found) difference->tick = last + 1;
    compare_numbers(difference, "the last tick", "", etho_recording_last_tick(one), etho_recording_last_tick(other));
    for (int i = 0; i < 2; i++) etho_discard(worlds[i]);
    return status;
}

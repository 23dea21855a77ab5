#include "driver/compare.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_VARIABLES = 32, MAX_WORDS = 3 * MAX_VARIABLES };

/* The variables of a kind that are compared: its ints, floats and vectors. */
typedef struct layout {
    etho_variable variables[MAX_VARIABLES];
    uint32_t sizes[MAX_VARIABLES], count;
    const char *word_names[MAX_WORDS];
    bool word_is_int[MAX_WORDS];
    uint32_t words;
} layout;

typedef struct snapshot {
    layout shape;
    uint32_t *words;
    size_t agents;
} snapshot;

static uint32_t words_of(const etho_variable_info *info) {
    if (info->capacity) return 0;
    switch (info->sort) {
    case ETHO_INT:
    case ETHO_FLOAT: return 1;
    case ETHO_VEC2: return 2;
    case ETHO_VEC3: return 3;
    default: return 0;
    }
}

static layout layout_of(session *s, etho_kind kind, uint32_t most) {
    etho_variable variables[MAX_VARIABLES];
    size_t count = etho_kind_variables(s->world, kind, variables, MAX_VARIABLES);
    if (count > MAX_VARIABLES) stop("too many variables to compare");
    layout made = {0};
    for (size_t i = 0; i < count && made.count < most; i++) {
        etho_variable_info info;
        require(s, etho_describe(s->world, variables[i], &info));
        uint32_t words = words_of(&info);
        if (!words) continue;
        made.variables[made.count] = variables[i];
        made.sizes[made.count++] = words;
        for (; words--; made.words++) {
            made.word_names[made.words] = info.name;
            made.word_is_int[made.words] = info.sort == ETHO_INT;
        }
    }
    return made;
}

size_t variable_bytes(session *s) { return layout_of(s, s->kind, MAX_VARIABLES).words * sizeof(uint32_t); }

static uint32_t *row_of(const snapshot *of, size_t agent) { return of->words + agent * of->shape.words; }

static void read_agent(session *s, etho_agent agent, const layout *shape, uint32_t *row) {
    for (uint32_t i = 0; i < shape->count; row += shape->sizes[i++]) {
        etho_value value;
        require(s, etho_get(s->world, agent, shape->variables[i], &value));
        memcpy(row, &value.as, shape->sizes[i] * sizeof *row);
    }
}

static void read_kind(session *s, etho_kind kind, uint32_t variables, snapshot *into) {
    size_t count = etho_kind_agents(s->world, kind, NULL, 0);
    if (!count || kind.bits == etho_world_kind(s->world).bits) return;
    layout shape = layout_of(s, kind, variables);
    if (shape.words != into->shape.words) stop("kinds differ in their variables");
    etho_agent *agents = allocate_items(count, sizeof *agents);
    etho_kind_agents(s->world, kind, agents, count);
    for (size_t i = 0; i < count; i++) read_agent(s, agents[i], &shape, row_of(into, into->agents++));
    free(agents);
}

static snapshot empty_snapshot(session *s, uint32_t variables) {
    snapshot made = {.shape = layout_of(s, s->kind, variables)};
    made.words = allocate_items(etho_world_population(s->world) * made.shape.words, sizeof *made.words);
    return made;
}

static snapshot read_world(session *s, uint32_t variables) {
    snapshot made = empty_snapshot(s, variables);
    size_t count = etho_kinds(s->world, NULL, 0);
    etho_kind *kinds = allocate_items(count, sizeof *kinds);
    etho_kinds(s->world, kinds, count);
    for (size_t i = 0; i < count; i++) read_kind(s, kinds[i], variables, &made);
    free(kinds);
    return made;
}

static snapshot read_baseline(session *s, const baseline *code, uint32_t variables) {
    snapshot made = empty_snapshot(s, variables);
    uint64_t population = etho_world_population(s->world);
    for (const void *agent; (agent = code->agent((uint32_t)made.agents)); made.agents++) {
        if (made.agents == population) stop("mismatch: C has more agents than Etho's %zu", made.agents);
        memcpy(row_of(&made, made.agents), agent, made.shape.words * sizeof *made.words);
    }
    if (made.agents != population) stop("mismatch: C has only %zu of Etho's agents", made.agents);
    return made;
}

static double float_at(const snapshot *of, size_t agent, uint32_t word) {
    float number;
    memcpy(&number, row_of(of, agent) + word, sizeof number);
    return number;
}

static void compare_bits(const snapshot *etho, const snapshot *c) {
    for (size_t agent = 0; agent < etho->agents; agent++)
        for (uint32_t word = 0; word < etho->shape.words; word++)
            if (row_of(etho, agent)[word] != row_of(c, agent)[word])
                stop("mismatch: '%s' of agent %zu is 0x%08x (%.9g) in Etho, and 0x%08x (%.9g) in C",
                     etho->shape.word_names[word], agent, row_of(etho, agent)[word], float_at(etho, agent, word),
                     row_of(c, agent)[word], float_at(c, agent, word));
}

static uint64_t hash_of(const uint32_t *words, uint32_t count) {
    uint64_t hash = 1;
    for (uint32_t word = 0; word < count; word++) {
        hash = (hash ^ words[word]) * 0x9E3779B97F4A7C15u;
        hash ^= hash >> 32;
    }
    return hash;
}

static uint64_t sum_of_agent_hashes(const snapshot *of) {
    uint64_t sum = 0;
    for (size_t agent = 0; agent < of->agents; agent++) sum += hash_of(row_of(of, agent), of->shape.words);
    return sum;
}

static void compare_in_any_order(const snapshot *etho, const snapshot *c) {
    if (sum_of_agent_hashes(etho) != sum_of_agent_hashes(c)) stop("mismatch: Etho and C hold different agents");
}

static double moment(const snapshot *of, uint32_t word, int power) {
    double sum = 0;
    for (size_t agent = 0; agent < of->agents; agent++) {
        double product = 1;
        for (int i = 0; i < power; i++) product *= float_at(of, agent, word);
        sum += product;
    }
    return sum / (double)of->agents;
}

/* Means and mean squares must agree within five standard errors of their difference. */
static void compare_statistics(const snapshot *etho, const snapshot *c) {
    for (uint32_t word = 0; word < etho->shape.words; word++) {
        for (int power = 1; power <= 2 && !etho->shape.word_is_int[word]; power++) {
            double found = moment(etho, word, power), expected = moment(c, word, power);
            double variance = moment(c, word, 2 * power) - expected * expected;
            if (!(fabs(found - expected) <= 5 * sqrt(2 * variance / (double)c->agents)))
                stop("mismatch: moment %d of '%s' is %g in Etho, and %g in C", power, etho->shape.word_names[word],
                     found, expected);
        }
    }
}

void compare(session *s, const baseline *expected, const char *how) {
    snapshot etho = read_world(s, MAX_VARIABLES), c = read_baseline(s, expected, MAX_VARIABLES);
    if (strcmp(how, "bits") == 0)
        compare_bits(&etho, &c);
    else if (strcmp(how, "bits-in-any-order") == 0)
        compare_in_any_order(&etho, &c);
    else if (strcmp(how, "statistics") == 0)
        compare_statistics(&etho, &c);
    else
        stop("no comparison is called '%s'", how);
    free(etho.words);
    free(c.words);
}

static bool are_close(const snapshot *etho, const snapshot *c, size_t agent) {
    for (uint32_t word = 0; word < etho->shape.words; word++) {
        if (row_of(etho, agent)[word] == row_of(c, agent)[word]) continue;
        if (etho->shape.word_is_int[word] || !(fabs(float_at(etho, agent, word) - float_at(c, agent, word)) < 1e-3))
            return false;
    }
    return true;
}

/* Rounding can put a neighbour on the other side of a range, so one agent in 200 may differ. */
void compare_closely(session *s, const baseline *expected, uint32_t variables) {
    snapshot etho = read_world(s, variables), c = read_baseline(s, expected, variables);
    size_t different = 0;
    for (size_t agent = 0; agent < etho.agents; agent++) different += !are_close(&etho, &c, agent);
    if (different > etho.agents / 200) stop("mismatch: %zu of %zu agents differ from the C's", different, etho.agents);
    free(etho.words);
    free(c.words);
}

size_t compare_pairs(session *s, const baseline *expected) {
    const etho_pair *pairs;
    size_t count;
    require(s, etho_touching_pairs(s->world, &pairs, &count));
    uint64_t difference = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t ids[2] = {(uint32_t)etho_agent_id(pairs[i].first), (uint32_t)etho_agent_id(pairs[i].second)};
        difference += hash_of(ids, 2);
    }
    uint32_t expected_count = 0;
    for (const void *ids; (ids = expected->agent(expected_count)); expected_count++) difference -= hash_of(ids, 2);
    if (difference) stop("mismatch: Etho's %zu touching pairs are not the C's %u", count, expected_count);
    return count;
}

/* Numbers that are sampled after every tick, for the page's plots. */
#include "world/routes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The mean of a larger kind is that of agents spread evenly over it. */
enum { MOST_PLOTS = 8, PLOT_TICKS = 600, MOST_SAMPLED = 2048 };

typedef struct plot {
    json_t *series;
    uint64_t first, end;
    double values[PLOT_TICKS]; /* By tick, going round. */
} plot;

typedef struct plots {
    plot each[MOST_PLOTS];
    etho_world *world;
} plots;

static double number_of(etho_world *world, etho_agent agent, etho_variable variable) {
    etho_value value;
    if (etho_get(world, agent, variable, &value)) return NAN;
    const float *parts = value.as.vector;
    switch (value.sort) {
    case ETHO_BOOL: return value.as.truth;
    case ETHO_INT: return value.as.integer;
    case ETHO_FLOAT: return value.as.real;
    case ETHO_DOUBLE: return value.as.wide;
    case ETHO_VEC2: return hypotf(parts[0], parts[1]);
    case ETHO_VEC3: return hypotf(hypotf(parts[0], parts[1]), parts[2]);
    case ETHO_ENUM: return value.as.member.index;
    case ETHO_LIST: return value.as.list.count;
    default: return NAN;
    }
}

static double mean_of(etho_world *world, etho_kind kind, etho_variable variable) {
    size_t count = etho_kind_agents(world, kind, NULL, 0), stride = count / MOST_SAMPLED + 1, sampled = 0;
    etho_agent *agents = malloc((count + 1) * sizeof *agents);
    if (!agents) return NAN;
    etho_kind_agents(world, kind, agents, count);
    double sum = 0;
    for (size_t i = 0; i < count; i += stride) {
        double number = number_of(world, agents[i], variable);
        sum += isnan(number) ? 0 : number;
        sampled += !isnan(number);
    }
    free(agents);
    return sampled ? sum / (double)sampled : NAN;
}

/* Names are looked up each time, so a plot goes on through edits. */
static double measure(etho_world *world, const json_t *series) {
    const char *kind_name = json_string_value(json_object_get(series, "kind"));
    const char *name = json_string_value(json_object_get(series, "variable"));
    etho_agent agent = etho_agent_from_json(json_object_get(series, "agent"));
    etho_variable variable;
    etho_kind kind;
    if (!kind_name) return etho_variable_of(world, agent, name, &variable) ? NAN : number_of(world, agent, variable);
    if (etho_find_kind(world, kind_name, &kind)) return NAN;
    if (!name) return (double)etho_kind_agents(world, kind, NULL, 0);
    return etho_find_variable(world, kind, name, &variable) ? NAN : mean_of(world, kind, variable);
}

static void sample(plot *it, etho_world *world) {
    uint64_t tick = etho_world_tick(world);
    if (it->first == it->end || tick < it->first || tick >= it->end + PLOT_TICKS) it->first = it->end = tick;
    while (it->end <= tick) it->values[it->end++ % PLOT_TICKS] = NAN;
    if (it->end - it->first > PLOT_TICKS) it->first = it->end - PLOT_TICKS;
    it->values[tick % PLOT_TICKS] = measure(world, it->series);
}

static json_t *sample_all(void *state, etho_world *world) {
    plots *all = state;
    for (plot *each = all->each; each < all->each + MOST_PLOTS; each++)
        if (each->series) sample(each, world);
    return NULL;
}

static void drop(plot *it) {
    json_decref(it->series);
    it->series = NULL;
    it->first = it->end = 0;
}

static bool is_among(const json_t *series, const json_t *wanted) {
    for (size_t i = 0; i < json_array_size(wanted); i++)
        if (json_equal(series, json_array_get(wanted, i))) return true;
    return false;
}

/* There is room, since those that are not wanted have been dropped. */
static plot *find_or_start(plots *all, const json_t *series, etho_world *world) {
    plot *found = all->each;
    for (plot *each = all->each; each < all->each + MOST_PLOTS; each++) {
        if (json_equal(each->series, series)) {
            found = each;
            break;
        }
        if (!each->series) found = each;
    }
    if (!found->series) found->series = json_deep_copy(series);
    if (found->first == found->end) sample(found, world);
    return found;
}

/* Samples after the history's end are of a future that was given up. */
static json_t *pack_plot(const plot *it, uint64_t last_tick) {
    json_t *values = json_array();
    for (uint64_t tick = it->first; tick < it->end && tick <= last_tick; tick++) {
        double value = it->values[tick % PLOT_TICKS];
        json_array_append_new(values, isfinite(value) ? json_real(value) : json_null());
    }
    return json_pack("{sI so}", "first", (json_int_t)it->first, "values", values);
}

static json_t *list_plots(etho_request *request) {
    plots *all = request->state;
    const json_t *wanted = json_object_get(request->body, "series");
    if (json_array_size(wanted) > MOST_PLOTS) return etho_refuse(request, "there can be at most %d plots", MOST_PLOTS);
    for (plot *each = all->each; each < all->each + MOST_PLOTS; each++)
        if (!is_among(each->series, wanted)) drop(each);
    uint64_t last_tick = etho_history_last(&etho_playback_of(request)->history, request->world);
    json_t *list = json_array();
    for (size_t i = 0; i < json_array_size(wanted); i++)
        json_array_append_new(list,
                              pack_plot(find_or_start(all, json_array_get(wanted, i), request->world), last_tick));
    return json_pack("{so}", "plots", list);
}

static void forget_other_world(void *state, etho_world *world) {
    plots *all = state;
    for (size_t i = 0; world != all->world && i < MOST_PLOTS; i++) all->each[i].first = all->each[i].end = 0;
    all->world = world;
}

static void drop_all(void *state, etho_world *world) {
    plots *all = state;
    (void)world;
    for (size_t i = 0; i < MOST_PLOTS; i++) drop(&all->each[i]);
}

static const etho_route routes[] = {{"world/plots", list_plots, ETHO_NEEDS_WORLD}, {0}};

const etho_service etho_plot_service = {.routes = routes,
                                        .state_size = sizeof(plots),
                                        .after_tick = sample_all,
                                        .world_changed = forget_other_world,
                                        .page_left = drop_all};

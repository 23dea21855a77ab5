/* The C side of each line of python_rows/calls.py. It is loaded into Python's process, and calls the same library. */
#include "etho/etho.h"

#include <stdlib.h>
#include <string.h>

typedef struct scene {
    etho_status status; /* The first failure. */
    etho_program *program;
    etho_world *world;
    etho_snapshot *saved;
    uint32_t count;
    etho_kind unit;
    etho_behaviour hat;
    etho_event poke;
    etho_variable x, wide, name, friend, bag;
    etho_agent *born, *others;
    etho_value *names, *friends, *items;
    uint32_t *lengths;
    float *floats;
} scene;

enum { BAG_ITEMS = 2 };

static const etho_argument HAT_SIZE = {"size", {ETHO_INT, {.integer = 2}}}, AMOUNT = {NULL, {ETHO_INT, {.integer = 1}}};

static void keep(scene *in, etho_status status) {
    if (!in->status) in->status = status;
}

static void *array(scene *in, size_t item_size) {
    void *made = calloc(in->count, item_size);
    keep(in, made ? ETHO_OK : ETHO_ERR_MEMORY);
    return made;
}

static void find_names(scene *in) {
    keep(in, etho_find_kind(in->world, "Unit", &in->unit));
    keep(in, etho_find_behaviour(in->world, "Hat", &in->hat));
    keep(in, etho_find_event(in->world, "Poke", &in->poke));
    keep(in, etho_find_variable(in->world, in->unit, "x", &in->x));
    keep(in, etho_find_variable(in->world, in->unit, "wide", &in->wide));
    keep(in, etho_find_variable(in->world, in->unit, "name", &in->name));
    keep(in, etho_find_variable(in->world, in->unit, "friend", &in->friend));
    keep(in, etho_find_variable(in->world, in->unit, "bag", &in->bag));
}

static void make_arrays(scene *in) {
    in->born = array(in, sizeof *in->born);
    in->others = array(in, sizeof *in->others);
    in->names = array(in, sizeof *in->names);
    in->friends = array(in, sizeof *in->friends);
    in->items = array(in, BAG_ITEMS * sizeof *in->items);
    in->lengths = array(in, sizeof *in->lengths);
    in->floats = array(in, sizeof *in->floats);
    for (uint32_t i = 0; !in->status && i < in->count; i++) {
        in->born[i] = etho_agent_from_id(i);
        in->names[i] = etho_text("a");
        in->friends[i] = etho_reference(in->born[i]);
        in->floats[i] = 1;
    }
}

scene *scene_open(const char *source, uint32_t count) {
    scene *in = calloc(1, sizeof *in);
    if (!in) return NULL;
    in->count = count;
    keep(in, etho_compile_text(NULL, "calls", source, strlen(source), &in->program, NULL));
    keep(in, etho_world_create(in->program, NULL, &in->world));
    find_names(in);
    make_arrays(in);
    keep(in, etho_spawn(in->world, in->unit, count, NULL, 0, NULL));
    keep(in, etho_world_save(in->world, &in->saved));
    return in;
}

void scene_close(scene *it) {
    void *arrays[] = {it->born, it->others, it->names, it->friends, it->items, it->lengths, it->floats};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) free(arrays[i]);
    etho_snapshot_free(it->saved);
    etho_world_destroy(it->world);
    etho_program_release(it->program);
    free(it);
}

etho_status scene_repeat(scene *in, void (*job)(scene *), uint32_t times) {
    while (!in->status && times--) job(in);
    return in->status;
}

void job_step(scene *in) { keep(in, etho_world_step(in->world)); }
void job_tick(scene *in) { etho_world_tick(in->world); }
void job_count(scene *in) { etho_kind_agents(in->world, in->unit, NULL, 0); }
void job_ids(scene *in) { etho_kind_agents(in->world, in->unit, in->others, in->count); }
void job_last(scene *in) { keep(in, etho_agent_at(in->world, in->unit, in->count - 1, in->others)); }

void job_living(scene *in) {
    for (uint32_t i = 0, living = 0; i < in->count; i++) {
        if (etho_alive(in->world, in->born[i])) in->others[living++] = in->born[i];
    }
}

void job_column(scene *in) { keep(in, etho_get_column(in->world, in->unit, in->x, &(etho_column){0})); }
void job_wide_column(scene *in) { keep(in, etho_get_column(in->world, in->unit, in->wide, &(etho_column){0})); }

void job_write_column(scene *in) {
    etho_column column;
    keep(in, etho_get_column(in->world, in->unit, in->x, &column));
    if (!in->status) memcpy(column.parts[0], in->floats, column.count * sizeof *in->floats);
}

static void read_each(scene *in, etho_variable variable) {
    keep(in, etho_get_each(in->world, in->born, in->count, variable, in->items, in->lengths));
}

void job_names(scene *in) { read_each(in, in->name); }
void job_friends(scene *in) { read_each(in, in->friend); }
void job_bags(scene *in) { read_each(in, in->bag); }
void job_write_names(scene *in) { keep(in, etho_set_each(in->world, in->born, in->count, in->name, in->names, 1)); }

void job_write_friends(scene *in) {
    keep(in, etho_set_each(in->world, in->born, in->count, in->friend, in->friends, 1));
}

void job_get(scene *in) { keep(in, etho_get(in->world, in->born[0], in->x, in->items)); }
void job_set(scene *in) { keep(in, etho_set(in->world, in->born[0], in->x, etho_float(1))); }

void job_attach(scene *in) {
    keep(in, etho_attach(in->world, in->born[0], in->hat, &HAT_SIZE, 1, NULL));
    keep(in, etho_detach(in->world, in->born[0], in->hat));
}

void job_attach_each(scene *in) {
    keep(in, etho_attach_each(in->world, in->born, in->count, in->hat, &HAT_SIZE, 1));
    keep(in, etho_detach_each(in->world, in->born, in->count, in->hat));
}

void job_send(scene *in) { keep(in, etho_send(in->world, in->born[0], in->poke, &AMOUNT, 1)); }
void job_send_all(scene *in) { keep(in, etho_send_all(in->world, in->unit, in->poke, &AMOUNT, 1)); }
void job_send_each(scene *in) { keep(in, etho_send_each(in->world, in->born, in->count, in->poke, &AMOUNT, 1)); }

void job_spawn(scene *in) {
    keep(in, etho_spawn(in->world, in->unit, 1, &(etho_argument){"x", etho_float(1)}, 1, in->others));
    keep(in, etho_destroy(in->world, in->others[0]));
}

void job_spawn_each(scene *in) {
    etho_series x = {"x", in->floats, NULL};
    keep(in, etho_spawn_each(in->world, in->unit, in->count, NULL, 0, &x, 1, in->others));
    for (uint32_t i = 1; i < in->count; i++) in->others[i].bits = in->others[0].bits + i;
    keep(in, etho_destroy_each(in->world, in->others, in->count));
}

void job_addon(scene *in) {
    static const char source[] = "agent Pet { }";
    etho_compile_def def = etho_compile_def_default();
    etho_program *program;
    etho_addon addon = {0};
    def.base = in->program;
    keep(in, etho_compile_text(&def, "addon", source, sizeof source - 1, &program, NULL));
    keep(in, etho_world_add(in->world, program, NULL, &addon));
    keep(in, etho_world_drop(in->world, addon));
    etho_program_release(program);
}

void job_output(scene *in) { keep(in, etho_world_take_output(in->world, &(const etho_output *){0}, &(size_t){0})); }
void job_field(scene *in) { keep(in, etho_get_field(in->world, 0, &(etho_field){0})); }

void job_touching(scene *in) {
    etho_area circle = {.x = 5, .y = 5, .radius = 5};
    keep(in, etho_touching_area(in->world, circle, &(const etho_agent *){0}, &(size_t){0}));
}

void job_pairs(scene *in) { keep(in, etho_touching_pairs(in->world, &(const etho_pair *){0}, &(size_t){0})); }
void job_draw(scene *in) { keep(in, etho_world_draw(in->world, &(const etho_drawing *){0}, &(size_t){0})); }
void job_hash(scene *in) { etho_world_hash(in->world); }
void job_restore(scene *in) { keep(in, etho_world_restore(in->world, in->saved)); }

/* The same program keeps its names' places, but not their handles. */
void job_reload(scene *in) {
    keep(in, etho_world_reload(in->world, in->program, NULL));
    find_names(in);
}

static etho_snapshot *saved_now(scene *in) {
    etho_snapshot *made = NULL;
    keep(in, etho_world_save(in->world, &made));
    return made;
}

static void load_and_free(scene *in, etho_snapshot *snapshot) {
    etho_world *twin;
    keep(in, etho_world_load(snapshot, NULL, &twin));
    etho_snapshot_free(snapshot);
    etho_world_destroy(twin);
}

void job_save(scene *in) { etho_snapshot_free(saved_now(in)); }
void job_copy(scene *in) { load_and_free(in, saved_now(in)); }

void job_through_bytes(scene *in) {
    etho_snapshot *written = saved_now(in), *read = NULL;
    const void *bytes = NULL;
    size_t size = 0;
    keep(in, etho_snapshot_encode(written, &bytes, &size));
    keep(in, etho_snapshot_decode(NULL, bytes, size, &read, NULL));
    etho_snapshot_free(written);
    load_and_free(in, read);
}

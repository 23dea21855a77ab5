/* A game with no window, which the studio can debug: open the address that it prints.
 *
 *     game [TICKS [FRAMES_A_SECOND [wait]]]     with `wait`, it starts only when a page says so
 */
#include <etho/inspector.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct game {
    etho_world *world;
    etho_kind hen;
    etho_event grain;
    etho_variable wind;
    uint64_t eggs;
} game;

/* Also called after each edit and rewind. If an edit has removed a name, the calls with its handle fail harmlessly. */
static void look_up(void *context, etho_world *world) {
    game *it = context;
    etho_find_kind(world, "Hen", &it->hen);
    etho_find_event(world, "Grain", &it->grain);
    etho_find_variable(world, etho_world_kind(world), "wind", &it->wind);
}

static void after_tick(game *it) {
    const etho_output *lines;
    size_t count = 0;
    etho_world_take_output(it->world, &lines, &count);
    for (size_t i = 0; i < count; i++) it->eggs += lines[i].event && strcmp(lines[i].event, "Egg") == 0;

    uint64_t tick = etho_world_tick(it->world);
    etho_argument at = {"at", etho_vec2((float)(10 + tick % 41), (float)(10 + tick % 23))};
    if (tick % 90 == 1) etho_send_all(it->world, it->hen, it->grain, &at, 1);
    etho_set(it->world, etho_the_world(), it->wind, etho_float(tick % 600 < 300 ? 0.5f : -0.5f));
}

static etho_status play(game *it, etho_inspector *inspector, uint64_t last_tick, uint64_t frames_a_second) {
    const struct timespec frame = {0, (long)(1000000000 / (frames_a_second + 1))};
    etho_status status = ETHO_OK;
    while (status == ETHO_OK && etho_world_tick(it->world) < last_tick) {
        bool stepped;
        status = etho_inspector_step(inspector, it->world, &stepped);
        if (stepped) after_tick(it);
        nanosleep(&frame, NULL);
    }
    return status;
}

/* The game runs as well without one. */
static etho_inspector *open_inspector(game *it, bool waits) {
    etho_inspector_def def = etho_inspector_def_default();
    def.world = it->world;
    def.changed = look_up;
    def.context = it;
    def.paused = waits;
    etho_inspector *inspector;
    etho_reason reason;
    puts(etho_inspector_open(&def, &inspector, &reason) == ETHO_OK ? etho_inspector_address(inspector) : reason.text);
    fflush(stdout);
    return inspector;
}

int main(int argc, char **argv) {
    game it = {0};
    etho_program *program;
    etho_status status = etho_compile_file(NULL, "hens.etho", &program, NULL);
    if (status == ETHO_OK) status = etho_world_create(program, NULL, &it.world);
    etho_program_release(program);
    if (status == ETHO_OK) {
        look_up(&it, it.world);
        etho_inspector *inspector = open_inspector(&it, argc > 3);
        status = play(&it, inspector, argc > 1 ? strtoull(argv[1], NULL, 10) : UINT64_MAX,
                      argc > 2 ? strtoull(argv[2], NULL, 10) : etho_world_rate(it.world));
        etho_inspector_close(inspector);
    }
    if (status == ETHO_OK)
        printf("%" PRIu64 " eggs, hash %016" PRIx64 "\n", it.eggs, etho_world_hash(it.world));
    else
        fprintf(stderr, "hens.etho: %s\n", etho_status_text(status));
    etho_world_destroy(it.world);
    return status == ETHO_OK ? 0 : 1;
}

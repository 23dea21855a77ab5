/* A small host. It compiles a program, supplies a host node, sends an event, and prints what comes back.
 *
 *     cc examples/embed.c -Iinclude build/libetho.a -lm -pthread -o embed && ./embed
 */
#include <etho/etho.h>

#include <inttypes.h>
#include <stdio.h>

static const char source[] = "event Knock(times: int)\n"
                             "agent Dog {\n"
                             "    var barks = 0\n"
                             "    tree {\n"
                             "        wait for Knock(times)\n"
                             "        repeat times { PlaySound(\"bark\"); barks += 1; wait 0.1s }\n"
                             "        log \"lies down\"\n"
                             "    }\n"
                             "}\n";

static etho_outcome play_sound(etho_call *call) {
    printf("sound: %s\n", etho_call_get(call, 0).as.text);
    return ETHO_SUCCESS;
}

static etho_program *compile(void) {
    static const etho_parameter name = {.name = "name", .type = "text"};
    etho_node_def node = {
        .size = sizeof node,
        .info = {.name = "PlaySound", .sort = ETHO_INSTANT_ACTION, .parameters = &name, .parameter_count = 1},
        .update = play_sound};
    etho_compile_def def = etho_compile_def_default();
    etho_program *program = NULL;
    etho_diagnostics *diagnostics = NULL;
    etho_status status = etho_registry_create(NULL, &def.nodes);
    if (!status) status = etho_registry_add(def.nodes, &node);
    if (!status) status = etho_compile_text(&def, "dog.etho", source, sizeof source - 1, &program, &diagnostics);
    etho_registry_release(def.nodes);
    for (uint32_t i = 0; i < etho_diagnostics_count(diagnostics); i++)
        fputs(etho_diagnostics_at(diagnostics, i)->rendered, stderr);
    etho_diagnostics_free(diagnostics);
    return status == ETHO_OK ? program : NULL;
}

static bool step(etho_world *world) {
    const etho_output *lines;
    size_t count;
    if (etho_world_step(world) != ETHO_OK || etho_world_take_output(world, &lines, &count) != ETHO_OK) return false;
    for (size_t i = 0; i < count; i++) printf("tick %" PRIu64 ": %s %s\n", lines[i].tick, lines[i].kind, lines[i].text);
    return true;
}

static bool play(etho_world *world) {
    etho_kind kind;
    etho_event knock;
    etho_variable barks;
    if (etho_find_kind(world, "Dog", &kind) != ETHO_OK || etho_find_event(world, "Knock", &knock) != ETHO_OK ||
        etho_find_variable(world, kind, "barks", &barks) != ETHO_OK)
        return false;

    etho_agent dog;
    etho_argument times = {"times", etho_int(2)};
    if (etho_spawn(world, kind, 1, NULL, 0, &dog) != ETHO_OK) return false;
    for (int tick = 1; tick <= 30; tick++) {
        if (tick == 10 && etho_send(world, dog, knock, &times, 1) != ETHO_OK) return false;
        if (!step(world)) return false;
    }

    etho_value count;
    if (etho_get(world, dog, barks, &count) != ETHO_OK) return false;
    printf("barks: %" PRId32 "\n", count.as.integer);
    return true;
}

int main(void) {
    etho_program *program = compile();
    if (!program) return 1;

    etho_world *world = NULL;
    etho_status status = etho_world_create(program, NULL, &world);
    etho_program_release(program);

    bool played = status == ETHO_OK && play(world);
    if (!played) fprintf(stderr, "%s\n", world ? etho_world_error(world) : etho_status_text(status));
    etho_world_destroy(world);
    return played ? 0 : 1;
}

#include "run/first_agents.h"

#include "common/lookup.h"
#include "common/words.h"

#include <etho/assist.h>
#include <stdlib.h>
#include <string.h>

/* Gathers the names that follow `spawn` on its line. */
typedef struct spawn_search {
    const char *source, *line_end;
    word_list names;
    pool memory;
} spawn_search;

static void note_word(void *context, etho_text_range range, etho_style style) {
    spawn_search *search = context;
    const char *word = search->source + range.start;
    size_t length = range.end - range.start;
    if (style == ETHO_STYLE_KEYWORD && length == strlen("spawn") && strncmp(word, "spawn", length) == 0)
        search->line_end = word + strcspn(word, "\n");
    else if (word < search->line_end)
        PUSH(search->names, pool_copy(&search->memory, word, length));
}

static void search_program(spawn_search *search, const etho_program *program) {
    size_t count = etho_program_sources(program, NULL, 0);
    etho_source *sources = allocate_zeroed(count, sizeof *sources);
    etho_program_sources(program, sources, count);
    for (size_t i = 0; i < count; i++) {
        search->source = search->line_end = sources[i].text;
        etho_highlight(NULL, sources[i].text, sources[i].length, note_word, search);
    }
    free(sources);
}

static kind_list kinds_never_spawned(const etho_world *world) {
    spawn_search search = {0};
    search_program(&search, etho_addon_program(world, (etho_addon){0}));
    kind_list kinds = list_kinds(world);
    size_t kept = 0;
    for (size_t i = 0; i < kinds.count; i++)
        if (!words_hold(&search.names, etho_kind_name(world, kinds.items[i]))) kinds.items[kept++] = kinds.items[i];
    kinds.count = kept;
    free(search.names.items);
    pool_free(&search.memory);
    return kinds;
}

exit_status spawn_first_agents(console *io, etho_world *world) {
    kind_list kinds = kinds_never_spawned(world);
    etho_status status = ETHO_OK;
    for (size_t i = 0; status == ETHO_OK && i < kinds.count; i++)
        status = etho_spawn(world, kinds.items[i], 1, NULL, 0, NULL);
    if (status == ETHO_OK) status = etho_world_settle(world);
    free(kinds.items);
    return report_status(io, world, status, "cannot spawn the first agents");
}

void note_if_nobody_comes(console *io, const etho_world *world) {
    if (etho_world_population(world) || etho_world_tick(world) || !etho_kinds(world, NULL, 0)) return;
    kind_list kinds = kinds_never_spawned(world);
    if (kinds.count == etho_kinds(world, NULL, 0))
        text_print(&io->err, "etho: note: there is no agent, and the program spawns none; try --spawn %s=1\n",
                   etho_kind_name(world, kinds.items[0]));
    free(kinds.items);
}

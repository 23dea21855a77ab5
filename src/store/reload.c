/* Changing the program of a running world. The new world is built aside, and swapped in only once it is whole. */
#include "compile/origin.h"
#include "run/api/posts.h"
#include "run/api/values.h"
#include "run/storage/walk.h"
#include "store/migration.h"

static etho_status load_addon(etho_world *world, const unit *old, etho_world *into) {
    etho_program *program;
    etho_diagnostics *problems;
    etho_status status =
        etho_compile_again(&old->program->origin, &world->allocator, into->base->program, &program, &problems);
    const etho_diagnostic *first = first_error(problems);
    if (first) {
        etho_fail(world, status, "an addon no longer compiles: %s:%lu: %s", first->file, (unsigned long)first->line,
                  first->message);
    }
    if (!status) status = etho_shell_load(into, program, old->limits, old->handle);
    etho_diagnostics_free(problems);
    etho_program_release(program);
    return status;
}

static etho_status make_shell(etho_world *world, etho_program *program, etho_world **made) {
    etho_world_def def = etho_def_like(world);
    def.limits = world->base->limits;
    uint64_t handle = world->base->handle + ((uint64_t)1 << HANDLE_GENERATION_SHIFT);
    etho_status status = etho_world_begin(program, &def, false, made);
    if (!status) status = etho_shell_load(*made, program, world->base->limits, handle);
    for (const unit *each = world->base->newer; each && !status; each = each->newer)
        status = load_addon(world, each, *made);
    if (status) return status;
    etho_shell_copy_time(*made, world);
    return etho_shell_copy_slots(*made, world) ? ETHO_OK : ETHO_ERR_MEMORY;
}

typedef struct renumberer {
    visitor visitor;
    etho_world *from, *to;
} renumberer;

static void renumber_texts(visitor *it, uint64_t key, value_type type, const uint32_t *words, size_t stride) {
    renumberer *with = (renumberer *)it;
    (void)key;
    for (uint32_t i = 0; type.sort == ETHO_TEXT && i < item_count(type, words); i++) {
        uint32_t *number = (uint32_t *)item_words(type, words, stride, i);
        text_literal text = etho_text_at(with->from, *number);
        granted(with->to, etho_text_intern(with->to, text.text, text.length, number));
    }
}

/* The lines keep their old sites, which last as those of retired programs. */
static void copy_lines(etho_world *to, box *into, etho_world *from, const box *lines) {
    renumberer with = {{renumber_texts, NULL}, from, to};
    if (!granted(to, box_reserve(&to->allocator, into, lines->records.count, lines->words.count))) return;
    into->text_bytes += lines->text_bytes;
    for (size_t i = 0; i < lines->records.count; i++) {
        const record *each = &lines->records.items[i];
        copy_words(box_add(into, each->agent, each->other, each->link, each->words), 1, payload_of(lines, each), 1,
                   each->words);
        etho_walk_record(&with.visitor, to, into, &into->records.items[into->records.count - 1]);
    }
}

static void retire_units(etho_world *from, etho_world *to) {
    for (unit *each; (each = from->newest ? from->newest : from->retired) != NULL; to->retired = each) {
        if (each == from->newest)
            etho_unit_unlink(from, each);
        else
            from->retired = each->older;
        each->older = to->retired;
    }
}

static etho_variable moved_variable(migration *it, etho_variable old) {
    owner_link *home = owner_by_handle(it->from, old.owner);
    const owner_map *map = home && old.index < home->owner->variable_count ? etho_owner_map(it, home) : NULL;
    for (uint32_t i = 0; map && map->to && i < map->to->owner->variable_count; i++) {
        if (map->variables[i].old_variable == &home->owner->variables[old.index])
            return (etho_variable){map->to->handle, i};
    }
    return (etho_variable){0};
}

static void move_posts(migration *it, etho_world *world) {
    etho_mutex_lock(&world->posts.lock);
    for (post *each = world->posts.first; each; each = each->next) {
        each->variable = moved_variable(it, each->variable);
        if (!each->variable.owner) each->agent.bits = 0;
    }
    etho_mutex_unlock(&world->posts.lock);
}

static void carry_out_endings(const migration *it, etho_world *world) {
    for (size_t index = 0; index < it->endings.count; index++) {
        const ending *each = &it->endings.items[index];
        if (each->behaviour)
            etho_detach(world, (etho_agent){each->agent}, (etho_behaviour){each->behaviour});
        else
            etho_destroy(world, (etho_agent){each->agent});
    }
}

/* `it->from` is the world, or a copy in which clean-up has run. */
static etho_status finish(migration *it, etho_world *world) {
    etho_world *made = it->to;
    etho_status status = etho_make_way(it);
    if (status) return status;
    copy_lines(made, &made->earlier_lines, world, &world->earlier_lines);
    copy_lines(made, &made->workers->lines, world, &world->workers->lines);
    if (it->from != world) copy_lines(made, &made->workers->lines, it->from, &it->from->workers->lines);
    bool has_lines = made->earlier_lines.records.count || made->workers->lines.records.count;
    status = etho_move(it);
    if (status) return status;
    uint32_t workers = made->worker_count;
    made->worker_count = 1; /* It has no threads of its own yet. */
    made->hosts.woken = world;
    carry_out_endings(it, made);
    made->worker_count = workers;
    if (!etho_shell_ready(made)) return ETHO_ERR_MEMORY;
    move_posts(it, world);
    if (has_lines) retire_units(world, made);
    if (has_lines && it->from != world) retire_units(it->from, made);
    etho_adopt(world, made);
    it->to = NULL;
    return ETHO_OK;
}

/* Leaves the migration open. */
static etho_status prepare(migration *it, etho_world *world, etho_program *program, etho_migration *report) {
    *it = (migration){.journey = JOURNEY_RELOAD, .from = world};
    etho_status status = make_shell(world, program, &it->to);
    if (status) return status;
    etho_migration_open(it, report);
    float_mode host_mode = float_mode_enter();
    status = etho_survey(it, world);
    float_mode_leave(host_mode);
    return status;
}

static etho_status prepare_restartable(migration *it, etho_world *world, const etho_program *program) {
    origin source = program->origin;
    etho_program *restartable;
    source.restartable = true;
    etho_status status = etho_compile_again(&source, &world->allocator, NULL, &restartable, NULL);
    if (status) return status;
    etho_migration_close(it);
    etho_discard(it->to);
    status = prepare(it, world, restartable, it->report);
    etho_program_release(restartable);
    return status;
}

/* The world that met the limit is about to be discarded. */
static void name_limit(const migration *it, etho_world *world) {
    const char *why = it->to && it->to->error[0] ? it->to->error : "the world would pass the limit memory_bytes";
    if (is_broken(it->from) || (it->to && is_broken(it->to))) why = "the world would pass the limit total_work";
    etho_fail(world, ETHO_ERR_LIMIT, "under the new program, %s", why);
}

etho_status etho_world_reload(etho_world *world, etho_program *program, etho_migration *report) {
    etho_migration unread = {0};
    etho_status status = etho_hosts_flush(world);
    if (status) return status;
    if (!program) return etho_fail_null(world);
    if (program->base) return etho_fail(world, ETHO_ERR_ARGUMENT, "an addon cannot be a world's own program");
    etho_loans_end(world);
    migration it;
    status = prepare(&it, world, program, report ? report : &unread);
    if (!status && it.wants_starts) status = prepare_restartable(&it, world, program);
    /* Host nodes may be called from here on, and must find the world closed. */
    world->busy = true;
    if (!status && it.needs_clean_up) status = etho_clean_up_copy(&it, world);
    if (!status) status = finish(&it, world);
    world->busy = false;
    if (status == ETHO_ERR_LIMIT) name_limit(&it, world);
    etho_migration_close(&it);
    if (it.from != world) etho_discard(it.from);
    etho_discard(it.to);
    if (status == ETHO_ERR_MEMORY) return etho_fail_memory(world);
    return noted(world, status, (host_input){.sort = HOST_REPLACES});
}

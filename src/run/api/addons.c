/* Adding programs to a running world, and dropping them. */
#include "compile/origin.h"
#include "etho/snapshot.h"
#include "run/api/handles.h"
#include "run/api/journal.h"

/* A world that was loaded or reloaded may run its own copy of the program that the addon was compiled for. */
static etho_status load_addon(etho_world *world, etho_program *program, etho_limits limits, unit **added) {
    const etho_program *base = world->base->program;
    if (program->base == base) return etho_unit_load(world, program, limits, added);
    etho_program *fitted;
    etho_status status = etho_compile_again(&program->origin, &world->allocator, base, &fitted, NULL);
    if (status) return etho_fail(world, status, "%s", etho_status_text(status));
    status = etho_unit_load(world, fitted, limits, added);
    etho_program_release(fitted);
    return status;
}

etho_status etho_world_add(etho_world *world, etho_program *program, const etho_limits *limits, etho_addon *addon) {
    if (addon) addon->bits = 0;
    etho_status status = check_usable(world);
    if (status) return status;
    if (!program) return etho_fail_null(world);
    if (!program->base || program->base->origin.fingerprint != world->base->program->origin.fingerprint) {
        return etho_fail(world, ETHO_ERR_ARGUMENT, "an addon must be compiled with this world's program as its base");
    }
    etho_loans_end(world);
    unit *added = NULL;
    status = load_addon(world, program, limits ? *limits : etho_addon_limits_default(), &added);
    if (!status && addon) addon->bits = added->handle;
    return noted(world, status, (host_input){.sort = HOST_REPLACES});
}

/* Destroys or detaches all of each owner of one sort, the last declared first. */
static void remove_all(etho_world *world, unit *of, owner_sort sort, service how) {
    for (size_t i = of->program->owners.count; i--;) {
        const owner_link *each = of->owners[i];
        if (each->owner->sort != sort || !each->segments) continue;
        site request = {.service = how, .aim = AIM_ALL, .owner = each->owner};
        site_link link;
        etho_site_link(of, &request, &link);
        etho_act_now(world, &link, each->handle);
    }
}

static bool outlasts(void *context, const record *message, const uint32_t *payload) {
    const unit *dropped = context;
    const event_link *sent = message->link->event;
    (void)payload;
    if (message->link->unit == dropped) return false;
    for (size_t i = 0; sent && sent->users == 1 && i < dropped->program->events.count; i++) {
        if (dropped->events[i] == sent) return false;
    }
    return true;
}

static void forget_messages(etho_world *world, unit *dropped) {
    worker *first = world->workers;
    granted(world, etho_box_filter(&world->allocator, &world->carried, &first->spare, outlasts, dropped));
    if (!dropped->program->events.count) return;
    granted(world, etho_box_filter(&world->allocator, &world->from_host, &first->spare, outlasts, dropped) &&
                       etho_box_filter(&world->allocator, &first->heard, &first->spare, outlasts, dropped));
}

static void remove_unit(etho_world *world, unit *it) {
    for (size_t i = 0; i < it->program->owners.count; i++) {
        if (it->owners[i]->table) etho_table_reap(world, it->owners[i]->table);
    }
    etho_unit_unlink(world, it);
    size_t *noted = &world->with_destroyed.count;
    while (*noted && !world->tables.items[world->with_destroyed.items[*noted - 1]]) --*noted;
    bool has_lines = world->workers->lines.records.count || world->earlier_lines.records.count;
    if (has_lines && world->workers->lines_written != it->lines_at_load) {
        it->older = world->retired;
        world->retired = it;
    } else {
        etho_unit_free(world, it);
    }
}

etho_status etho_world_drop(etho_world *world, etho_addon addon) {
    etho_status status = check_usable(world);
    if (status) return status;
    unit *it = unit_by_handle(world, addon.bits);
    if (!it || addon.bits & HANDLE_INDEX_MASK) return etho_fail_handle(world, addon.bits, "addon");
    if (!it->base) return etho_fail(world, ETHO_ERR_ARGUMENT, "a world's own program cannot be dropped");
    float_mode host_mode = etho_enter(world);
    it->leaving = true;
    remove_all(world, it, OWNER_KIND, SERVE_DESTROY);
    remove_all(world, it, OWNER_BEHAVIOUR, SERVE_DETACH);
    /* Its last words are heard while its sites still exist. */
    etho_settle(world, NULL, MAX_ROUNDS - 1);
    if (!is_broken(world)) forget_messages(world, it);
    if (!is_broken(world)) remove_unit(world, it);
    return noted(world, etho_leave(world, host_mode), (host_input){.sort = HOST_REPLACES});
}

size_t etho_world_addons(const etho_world *world, etho_addon *addons, size_t capacity) {
    size_t count = 0;
    for (const unit *each = world ? world->base->newer : NULL; each; each = each->newer, count++) {
        if (addons && count < capacity) addons[count].bits = each->handle;
    }
    return count;
}

etho_program *etho_addon_program(const etho_world *world, etho_addon addon) {
    const unit *it = world ? unit_by_handle(world, addon.bits) : NULL;
    return it ? it->program : NULL;
}

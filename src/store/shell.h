/* Worlds that are built without running any code: empty shells with programs in them, copies, and swaps. */
#ifndef ETHO_STORE_SHELL_H
#define ETHO_STORE_SHELL_H

#include "run/world.h"

static inline uint32_t handle_slot(uint64_t handle) { return (uint32_t)((handle >> HANDLE_SLOT_SHIFT) % MAX_SLOTS); }
static inline event_link *event_of_marks(const owner_link *marks) {
    return (event_link *)((const char *)marks - offsetof(event_link, marks));
}
static inline bool is_from_host(const site_link *link) { return link->event && link->site == &link->event->host_site; }
static inline bool is_birth(const site_link *link) {
    return link->service == SERVE_SPAWN || link->service == SERVE_CLONE;
}
/* Whether a record's `other` is the handle of an owner. */
static inline bool names_owner(const site_link *link) { return link->aim == AIM_ALL || link->service == SERVE_CLONE; }

/* The boxes whose records later ticks depend on. */
enum { BOX_HEARD, BOX_QUEUED, BOX_CARRIED, BOX_FROM_HOST, BOX_COUNT };
static inline box *box_of(etho_world *world, int which) {
    box *all[] = {&world->workers->heard, &world->workers->queued, &world->carried, &world->from_host};
    return all[which];
}

/* One thread, and no host nodes. */
etho_world_def etho_quiet_def(const etho_allocator *allocator);
/* As the world was created, but for its jobs. */
etho_world_def etho_def_like(const etho_world *world);

/* NULL if there is none. */
static inline const etho_diagnostic *first_error(const etho_diagnostics *among) {
    for (uint32_t i = 0; i < etho_diagnostics_count(among); i++) {
        if (etho_diagnostics_at(among, i)->is_error) return etho_diagnostics_at(among, i);
    }
    return NULL;
}

/* Makes at least so many slots for programs, none of them listed as free. */
bool etho_shell_open_slots(etho_world *world, size_t count);
/* Loads a program under a given handle; the base goes first. */
etho_status etho_shell_load(etho_world *world, etho_program *program, etho_limits limits, uint64_t handle);
/* After the last program: which handles later addons will get. */
bool etho_shell_copy_slots(etho_world *to, const etho_world *from);
/* Appends rows for consecutive agents, where there is room. `agent` is as agent_at gives it. */
bool etho_shell_add_rows(etho_world *world, table *to, uint64_t agent, uint32_t count, bool alive);
/* The tick, the next id, and what has been delivered in this tick. Both must have the same addons. */
void etho_shell_copy_time(etho_world *to, const etho_world *from);
/* Prepares a table for more agents, whose ids are below `next_id`. */
etho_status etho_shell_reserve(etho_world *world, table *in, uint32_t count, uint64_t next_id);
/* Gives the words that running nodes use a value that holds no agent back. */
void etho_shell_wake(const etho_world *world, segment *member, uint32_t first);
/* Adds zeroed words to the payload of the last record. NULL when memory is refused. */
uint32_t *etho_extend_record(const etho_allocator *allocator, box *in, uint32_t words);
/* Derives all counts from the rows. */
bool etho_shell_recount(etho_world *world);

/* Does what code needs before the next freeze, and what aborting host nodes needs at the end. */
bool etho_shell_ready(etho_world *world);

/* Destroys a world whose host nodes live on elsewhere, and so are told nothing. Accepts NULL. */
void etho_discard(etho_world *world);
void etho_swap_faults(etho_world *one, etho_world *other);
/* Of host nodes, between worlds with the same programs. */
void etho_swap_blocks(etho_world *one, etho_world *other);
/* Gives a world the programs and state of another that was made with etho_def_like, and discards what it had. */
void etho_adopt(etho_world *world, etho_world *other);

/* fields.c */
void etho_copy_fields(etho_world *to, const etho_world *from);

/* copy.c */
/* Whether etho_copy_state can copy between them. */
bool etho_same_units(const etho_world *one, const etho_world *other);
/* False when memory is refused, which breaks `to`. */
bool etho_copy_state(etho_world *to, etho_world *from);
/* A new world in the same state, whose own program has the handle `base_handle`. */
etho_status etho_clone(etho_world *from, const etho_world_def *def, bool with_tasks, uint64_t base_handle,
                       etho_world **made);
/* Gives a world the state of another, and its programs if they differ. */
etho_status etho_take_state(etho_world *world, etho_world *from);

#endif

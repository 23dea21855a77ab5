#include "driver/soak.h"

#include <stdlib.h>
#include <time.h>

enum { TICKS_BETWEEN_SNAPSHOTS = 997, TICKS_BETWEEN_RELOADS = 4999 };

static void pass_through_bytes(session *s) {
    etho_snapshot *saved = NULL, *decoded = NULL;
    const void *bytes = NULL;
    size_t size = 0;
    require(s, etho_world_save(s->world, &saved));
    require(s, etho_snapshot_encode(saved, &bytes, &size));
    etho_read_def own = etho_read_def_default();
    own.trusted = true; /* The driver compiles under raised limits. */
    require(s, etho_snapshot_decode(&own, bytes, size, &decoded, NULL));
    require(s, etho_world_restore(s->world, decoded));
    etho_snapshot_free(saved);
    etho_snapshot_free(decoded);
}

static void reload(session *s) { require(s, etho_world_reload(s->world, s->program, NULL)); }

static void without_changing(session *s, void (*action)(session *s)) {
    uint64_t hash = etho_world_hash(s->world);
    action(s);
    if (etho_world_hash(s->world) != hash) stop("a snapshot or a reload has changed the world");
}

static int by_time(const void *left, const void *right) {
    double one = *(const double *)left, other = *(const double *)right;
    return (one > other) - (one < other);
}

static size_t most_of(const size_t *bytes, size_t first, size_t end) {
    size_t most = 0;
    for (size_t i = first; i < end; i++) most = bytes[i] > most ? bytes[i] : most;
    return most;
}

soak_report soak(session *s, uint32_t most_ticks, double most_seconds) {
    double *times = allocate_items(most_ticks, sizeof *times);
    time_t start = time(NULL);
    size_t *bytes = allocate_items(most_ticks, sizeof *bytes), ticks = 0;
    while (ticks < most_ticks && difftime(time(NULL), start) < most_seconds) {
        times[ticks] = step_world(s, 1);
        bytes[ticks++] = atomic_load(&s->bytes);
        if (ticks % TICKS_BETWEEN_SNAPSHOTS == 0) without_changing(s, pass_through_bytes);
        if (ticks % TICKS_BETWEEN_RELOADS == 0) without_changing(s, reload);
    }
    qsort(times, ticks, sizeof *times, by_time);
    soak_report report = {(uint32_t)ticks, times[ticks / 2], times[ticks * 99 / 100],
                          most_of(bytes, ticks / 4, ticks / 2), most_of(bytes, ticks * 3 / 4, ticks)};
    free(times);
    free(bytes);
    return report;
}

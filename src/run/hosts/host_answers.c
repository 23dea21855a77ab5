/* All that a host node leaves behind in an agent, as values for a journal, so that a replay needs no nodes. */
#include "run/api/journal.h"
#include "run/api/values.h"
#include "run/hosts/host_batch.h"

enum { MOST_PARTS = HOST_WORDS + ETHO_MAX_PARAMETERS };

typedef struct answer_part {
    value_type type;
    uint32_t *words;
    size_t stride;
} answer_part;

static uint32_t list_parts(const host_batch *in, answer_part *parts) {
    const etho_batch *shown = &in->shown;
    uint32_t count = 0;
    parts[count++] = (answer_part){plain_type(ETHO_INT), shown->outcomes, 0};
    parts[count++] =
        (answer_part){plain_type(ETHO_HANDLE), shown->state[0], (size_t)(shown->state[1] - shown->state[0])};
    parts[count++] = (answer_part){plain_type(ETHO_TEXT), in->saved, 0};
    if (shown->children) parts[count++] = (answer_part){plain_type(ETHO_INT), shown->children, 0};
    for (uint32_t i = 0; i < in->use->port_count; i++) {
        if (in->use->ports[i].is_out)
            parts[count++] = (answer_part){in->use->ports[i].type, shown->ports[i].words, shown->ports[i].stride};
    }
    return count;
}

/* Tells answers apart, since a node that has nothing to do when it is aborted gives none for that. */
static uint32_t question(const host_batch *in, host_moment when) { return (uint32_t)in->use->name_hash + when; }

void etho_answers_note(host_batch *in, host_moment when) {
    etho_world *world = in->worker->world;
    answer_part parts[MOST_PARTS];
    etho_argument values[MOST_PARTS];
    value_list *room = &world->hosts.items[in->worker - world->workers];
    uint32_t count = list_parts(in, parts), items = 1;
    for (uint32_t i = 0; i < count; i++) items += parts[i].type.capacity;
    if (!granted(world, RESERVE(&world->allocator, *room, items))) return;
    for (uint32_t i = 0; i < in->shown.count; i++) {
        uint32_t row = in->shown.rows[i];
        if (in->node && in->node->has_block) etho_block_save(in, row);
        etho_value *next = room->items;
        for (uint32_t k = 0; k < count; next += parts[k++].type.capacity)
            values[k] = (etho_argument){
                NULL, etho_value_read(world, parts[k].type, parts[k].words + row, parts[k].stride, next)};
        lock_hosts(in);
        noted(world, ETHO_OK,
              (host_input){.sort = HOST_ANSWERS,
                           .agent = as_target(worker_agent(in->worker, row)),
                           .number = question(in, when),
                           .arguments = values,
                           .argument_count = count});
        unlock_hosts(in);
    }
}

static bool recall_row(const host_batch *in, const answer_part *parts, uint32_t count, uint32_t row, host_moment when) {
    etho_world *world = in->worker->world;
    uint32_t given = 0;
    const etho_argument *values =
        world->journal->recall(world->journal, as_target(worker_agent(in->worker, row)), question(in, when), &given);
    etho_status status = values && given == count ? ETHO_OK : ETHO_ERR_DATA;
    for (uint32_t i = 0; !status && i < count; i++)
        status = etho_value_write(world, "", parts[i].type, values[i].value, parts[i].words + row, parts[i].stride);
    return granted(world, status != ETHO_ERR_MEMORY) && !status;
}

void etho_answers_recall(host_batch *in, host_moment when) {
    answer_part parts[MOST_PARTS];
    uint32_t count = list_parts(in, parts);
    for (uint32_t i = 0; i < in->shown.count; i++) {
        uint32_t row = in->shown.rows[i];
        lock_hosts(in);
        bool recalled = recall_row(in, parts, count, row, when);
        unlock_hosts(in);
        if (recalled || when == HOST_ABORTED) continue;
        etho_host_fault(in, row, "has no answer in the recording", "");
        in->shown.outcomes[row] = ETHO_FAILURE;
    }
}

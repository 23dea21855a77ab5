#include "store/cap.h"

#include "store/bytes.h"

/* The programs that were read may end up on several threads. */
typedef struct cap {
    etho_allocator inner;
    shared_counter held; /* One more until it is lifted, and one more for each block. */
    uint64_t limit;
    bool reached;
} cap;

static void let_go(cap *it, size_t size) {
    if (counter_add(&it->held, -(int64_t)size - 1) != (int64_t)size + 1) return;
    etho_allocator inner = it->inner;
    etho_release(&inner, it, sizeof *it);
}

static void *allocate(void *context, size_t size) {
    cap *it = context;
    if (size > it->limit || (uint64_t)counter_get(&it->held) > it->limit - size) {
        it->reached = true;
        return NULL;
    }
    void *block = etho_allocate(&it->inner, size);
    if (block) counter_add(&it->held, (int64_t)size + 1);
    return block;
}

static void release(void *context, void *block, size_t size) {
    cap *it = context;
    etho_release(&it->inner, block, size);
    let_go(it, size);
}

etho_status etho_cap_open(const etho_read_def *def, etho_allocator *capped, etho_reason *reason) {
    etho_read_def usual = etho_read_def_default();
    if (!def) def = &usual;
    if (def->size != sizeof *def || !def->allocator.allocate != !def->allocator.release)
        return explain_status(reason, ETHO_ERR_ARGUMENT);
    cap *made = etho_allocate(&def->allocator, sizeof *made);
    if (!made) return explain_status(reason, ETHO_ERR_MEMORY);
    *made = (cap){def->allocator, {1}, def->memory_bytes, false};
    *capped = (etho_allocator){allocate, release, made};
    return ETHO_OK;
}

etho_status etho_cap_lift(const etho_allocator *capped, etho_status status, etho_reason *reason) {
    cap *it = capped->context;
    if (status == ETHO_ERR_MEMORY && it->reached) {
        status = etho_explain(reason, ETHO_ERR_LIMIT, "reading it needs more than the limit of %llu bytes",
                              (unsigned long long)it->limit);
    }
    it->limit = UINT64_MAX;
    let_go(it, 0);
    return status;
}

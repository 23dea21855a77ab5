/* Hands each site to its service. Those for lists are here, since they need nothing of the world. */
#include "run/api/values.h"
#include "run/services/services.h"

static void serve_fault(worker *with, const site *at, const uint16_t *rows, uint32_t count) {
    etho_fault_rows(&with->runner, at, rows, count, at->text);
}

static void serve_list_item(worker *with, const site *at, const uint16_t *rows, uint32_t count) {
    bool gets = at->service == SERVE_LIST_GET;
    space list = space_at(with, at->arguments[0].at), value = space_at(with, gets ? at->result : at->arguments[2].at);
    const uint32_t *indices = space_at(with, at->arguments[1].at).words;
    uint32_t words = sort_words(at->arguments[0].type.sort);
    size_t step = words * list.stride;
    bool consecutive = are_consecutive(rows, count);
    for (size_t word = 0; word < words; word++) {
        uint32_t *items = list.words + (1 + word) * list.stride, *column = value.words + word * value.stride;
        if (gets)
            EACH_ROW(rows, count, consecutive, column[row] = items[indices[row] * step + row]);
        else
            EACH_ROW(rows, count, consecutive, items[indices[row] * step + row] = column[row]);
    }
}

static void serve_list_remove(worker *with, const site *at, const uint16_t *rows, uint32_t count) {
    space list = space_at(with, at->arguments[0].at);
    const uint32_t *indices = space_at(with, at->arguments[1].at).words;
    size_t words = sort_words(at->arguments[0].type.sort);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = indices[rows[i]], length = --list.words[rows[i]];
        uint32_t *item = list.words + (1 + index * words) * list.stride + rows[i];
        copy_words(item, list.stride, item + words * list.stride, list.stride, (length - index) * words);
    }
}

static void serve_list_copy(worker *with, const site *at, const uint16_t *rows, uint32_t count) {
    space from = space_at(with, at->arguments[0].at), to = space_at(with, at->result);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *list = from.words + rows[i];
        copy_words(to.words + rows[i], to.stride, list, from.stride, used_words(at->arguments[0].type, list));
    }
}

void etho_serve(runner *in, const site *at, const uint16_t *rows, uint32_t count) {
    static service_function *const services[SERVICE_COUNT] = {
        [SERVE_FAULT] = serve_fault,
        [SERVE_LOG] = etho_serve_log,
        [SERVE_FORMAT] = etho_serve_format,
        [SERVE_LITERAL] = etho_serve_literal,
        [SERVE_TEXT_ORDER] = etho_serve_text_order,
        [SERVE_TEXT_NUMBER] = etho_serve_text_number,
        [SERVE_TEXT_LENGTH] = etho_serve_text_length,
        [SERVE_FIXED] = etho_serve_format,
        [SERVE_LIST_GET] = serve_list_item,
        [SERVE_LIST_SET] = serve_list_item,
        [SERVE_LIST_REMOVE] = serve_list_remove,
        [SERVE_LIST_COPY] = serve_list_copy,
        [SERVE_FIELD] = etho_serve_field,
        [SERVE_CELL] = etho_serve_field,
        [SERVE_WRITE] = etho_serve_write,
        [SERVE_FILL] = etho_serve_fill,
        [SERVE_TALLY] = etho_serve_tally,
        [SERVE_FIND] = etho_serve_find,
        [SERVE_NEXT] = etho_serve_next,
        [SERVE_DRAW] = etho_serve_draw,
        [SERVE_SELF] = etho_serve_self,
        [SERVE_LIVE] = etho_serve_live,
        [SERVE_READ] = etho_serve_read,
        [SERVE_IS] = etho_serve_is,
        [SERVE_HAS] = etho_serve_has,
        [SERVE_HEARD] = etho_serve_heard,
        [SERVE_SEND] = etho_serve_queued,
        [SERVE_SPAWN] = etho_serve_queued,
        [SERVE_CLONE] = etho_serve_queued,
        [SERVE_DESTROY] = etho_serve_queued,
        [SERVE_ATTACH] = etho_serve_queued,
        [SERVE_DETACH] = etho_serve_queued,
        [SERVE_CHANGE] = etho_serve_queued,
        [SERVE_TAKE] = etho_serve_queued,
        [SERVE_CLAIM] = etho_serve_queued,
        [SERVE_HOST] = etho_serve_host,
        [SERVE_PROBE] = etho_serve_probe,
    };
    if (count) services[at->service]((worker *)in, at, rows, count);
}

/* Reading what is queued, heard and posted. Each message must be one that the program or the host could have sent. */
#include "base/hash.h"
#include "store/decode.h"

typedef struct mail_decoder {
    decoder *with;
    key_map sites; /* Filled when the first is asked for. */
    box *into;
} mail_decoder;

static uint64_t site_key(uint64_t slot, uint64_t line, uint64_t column, uint64_t shape) {
    return hash_add(hash_add(hash_add(slot, line), column), shape);
}

static bool list_sites(mail_decoder *it) {
    etho_world *world = it->with->world;
    for (const unit *in = world->base; in; in = in->newer) {
        for (site_link *each = in->sites; each < in->sites + in->site_count; each++) {
            if (!etho_site_queues(each)) continue;
            uint64_t key = site_key(in->slot, each->site->source.line, each->site->source.column,
                                    etho_site_shape(each->site) + etho_ticket_key(each));
            if (!etho_key_put(&world->allocator, &it->sites, key, each)) return false;
        }
    }
    return true;
}

static const site_link *decode_site(mail_decoder *it) {
    reader *in = it->with->in;
    const title *sent = etho_decode_title(it->with, ROLE_EVENT, ROLE_EVENT);
    if (sent)
        return etho_get_number(in, 1, "a flag") ? &event_of_marks(sent->link)->to_all
                                                : &event_of_marks(sent->link)->to_one;
    uint64_t place[3];
    for (size_t i = 0; i < COUNT_OF(place); i++) place[i] = etho_get_number(in, UINT32_MAX, "the place of a message");
    uint64_t key = site_key(place[0], place[1], place[2], etho_get_fixed(in, 8));
    if (!it->sites.count && !reader_granted(in, list_sites(it))) return NULL;
    return key_get(&it->sites, key);
}

static bool is_member_of(const table *in, const owner_link *link) {
    const segment *found = in && in->own ? find_segment(in, link) : NULL;
    return found && found->is_member;
}

static uint32_t *extend(mail_decoder *it, uint32_t words) {
    uint32_t *added = etho_extend_record(&it->with->world->allocator, it->into, words);
    return reader_granted(it->with->in, added != NULL) ? added : NULL;
}

static void decode_copies(mail_decoder *it, const owner_link *kind) {
    decoder *with = it->with;
    for (const title *each; (each = etho_decode_title(with, ROLE_WORLD, ROLE_BEHAVIOUR)) != NULL;) {
        const owner *of = each->link->owner;
        if (kind && !is_member_of(kind->table, each->link))
            etho_refuse_data(with->in, "a clone cannot have '%s'", of->name);
        uint32_t *copy = extend(it, COPY_VARIABLES + of->variable_words);
        if (!copy) return;
        write_wide(copy + COPY_OWNER, 1, each->handle);
        copy[COPY_ATTACHED] = (uint32_t)etho_get_number(with->in, 1, "a flag");
        copy[COPY_WORDS] = of->variable_words;
        if (each->link == kind && !copy[COPY_ATTACHED]) etho_refuse_data(with->in, "a clone lacks its own kind");
        for (const variable *part = of->variables; part < of->variables + of->variable_count; part++)
            etho_decode_value(with, part->name, part->type, copy + COPY_VARIABLES + part->word, 1);
    }
}

static uint64_t decode_other(decoder *with, const site_link *link) {
    if (names_owner(link)) {
        const title *named =
            etho_decode_title(with, ROLE_WORLD, link->service == SERVE_CLONE ? ROLE_KIND : ROLE_BEHAVIOUR);
        return named ? named->handle : 0;
    }
    uint64_t other =
        etho_get_number(with->in, link->service == SERVE_SPAWN ? INT32_MAX : UINT64_MAX, "a count of births");
    bool is_agent = link->service != SERVE_SPAWN && other != THE_WORLD;
    if (is_agent && other > with->world->next_id)
        etho_refuse_data(with->in, "a message is for an agent that never was");
    return other;
}

static void decode_record(mail_decoder *it, const site_link *link) {
    decoder *with = it->with;
    uint64_t agent = etho_get_number(with->in, with->world->next_id, "the sender of a message");
    uint64_t other = decode_other(with, link);
    const table *sender = locate(with->world, as_target(agent)).table;
    if (is_birth(link) && link->home && sender && !is_member_of(sender, link->home))
        etho_refuse_data(with->in, "a parent lacks the variable that is to hold its newborn");
    if (!reader_granted(with->in, box_reserve(&with->world->allocator, it->into, 1, 0))) return;
    box_add(it->into, agent, other, link, 0);
    uint32_t *words = extend(it, link->words + has_ticket(link));
    for (uint32_t i = 0; words && i < payload_count(link); i++) {
        etho_decode_value(with, "(an argument)", payload_type(link, i), words, 1);
        words += type_words(payload_type(link, i));
    }
    if (words && has_ticket(link)) *words = (uint32_t)etho_get_fixed(with->in, 4);
    if (link->service == SERVE_CLONE) decode_copies(it, owner_by_handle(with->world, other));
}

static void decode_box(mail_decoder *it, int which) {
    reader *in = it->with->in;
    const site_link *link = NULL;
    it->into = box_of(it->with->world, which);
    for (uint32_t left = etho_get_count(in, "the count of messages"); left && !in->status; left--) {
        if (!etho_get_number(in, 1, "a flag")) link = decode_site(it);
        if (!link || (which == BOX_HEARD && (!link->event || link != &link->event->to_one)))
            etho_refuse_data(in, "it holds a message that its program cannot send");
        else
            decode_record(it, link);
    }
}

static void decode_posts(decoder *with) {
    for (uint32_t left = etho_get_count(with->in, "the count of posted values"); left && !with->in->status; left--) {
        etho_agent agent = {etho_get_number(with->in, UINT64_MAX, "an agent")};
        const title *home = etho_decode_title(with, ROLE_WORLD, ROLE_BUDGET);
        etho_variable named = {home ? home->handle : 0, (uint32_t)etho_get_number(with->in, UINT32_MAX, "a variable")};
        etho_reader_accepts(with->in,
                            etho_post(with->world, agent, named, etho_get_host_value(with->in, &with->scratch)));
    }
}

void etho_decode_messages(decoder *with) {
    mail_decoder it = {.with = with};
    with->owner_name = "a message";
    for (int which = 0; which < BOX_COUNT; which++) decode_box(&it, which);
    etho_key_map_free(&with->world->allocator, &it.sites);
    decode_posts(with);
}

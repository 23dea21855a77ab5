/* The statements, branches, members and declarations that can be added. */
#include "edit/palette.h"

/* What a `$` in a text stands for: the first name that fits, or else one that is declared for it. */
typedef enum filler { NOTHING, A_VARIABLE, A_LIST, AN_EVENT, A_KIND, A_BEHAVIOUR, A_FIELD, A_STOCK, A_STATE } filler;

/* By their names in the catalogue. The others are written as their name alone. */
static const struct statement_text {
    const char *name, *text;
    filler filler;
} statement_texts[] = {
    {"sequence", "sequence { }", NOTHING},
    {"fallback", "fallback { }", NOTHING},
    {"reactive sequence", "reactive sequence { }", NOTHING},
    {"reactive fallback", "reactive fallback { }", NOTHING},
    {"parallel", "parallel all {\n\tsequence { }\n}", NOTHING},
    {"race", "race {\n\tsequence { }\n}", NOTHING},
    {"if", "if true { }", NOTHING},
    {"select", "select {\n\twhen true { }\n}", NOTHING},
    {"utility", "utility {\n\tscore 1.0 { }\n}", NOTHING},
    {"machine", "machine {\n\tstate Start { }\n}", NOTHING},
    {"goto", "goto $", A_STATE},
    {"chance", "chance 0.5 { }", NOTHING},
    {"choose", "choose {\n\tsequence { }\n}", NOTHING},
    {"shuffle sequence", "shuffle sequence { }", NOTHING},
    {"shuffle fallback", "shuffle fallback { }", NOTHING},
    {"repeat", "repeat 3 { }", NOTHING},
    {"retry", "retry 3 { }", NOTHING},
    {"for", "for i in 0..3 { }", NOTHING},
    {"loop", "loop { }", NOTHING},
    {"while", "while true { }", NOTHING},
    {"check", "check true", NOTHING},
    {"guard", "guard true { }", NOTHING},
    {"until", "until false { }", NOTHING},
    {"once", "once { }", NOTHING},
    {"invert", "invert { }", NOTHING},
    {"try", "try { }", NOTHING},
    {"do", "do { } finally { }", NOTHING},
    {"wait", "wait 1s", NOTHING},
    {"wait until", "wait until true", NOTHING},
    {"wait for", "wait for $", AN_EVENT},
    {"timeout", "timeout 1s { }", NOTHING},
    {"cooldown", "cooldown 1s { }", NOTHING},
    {"timeline", "timeline {\n\tat 1s { }\n}", NOTHING},
    {"assign", "$ = $", A_VARIABLE},
    {"let", "let value = 0.0", NOTHING},
    {"push", "push($, 0)", A_LIST},
    {"remove", "remove($, 0)", A_LIST},
    {"circuit", "circuit { }", NOTHING},
    {"log", "log \"hello\"", NOTHING},
    {"send", "send $ to self", AN_EVENT},
    {"spawn", "spawn $()", A_KIND},
    {"clone", "clone()", NOTHING},
    {"attach", "attach $", A_BEHAVIOUR},
    {"detach", "detach $", A_BEHAVIOUR},
    {"take", "take 1 from $ { }", A_STOCK},
    {"claim", "claim $ { }", A_STOCK},
    {"fill", "fill $ = 0", A_FIELD},
    {"draw", "draw circle(vec2(0, 0), 1)", NOTHING},
};

static const etho_offer fixed_offers[] = {
    {"when",
     "Branches",
     "A branch of a select, taken while its test is the first to hold.",
     "branches",
     "when true { }",
     {0},
     false},
    {"score",
     "Branches",
     "A branch of a utility, taken while its score is the highest.",
     "branches",
     "score 1.0 { }",
     {0},
     false},
    {"else if", "Branches", "A further branch of an if.", "branches", "if true { }", {0}, false},
    {"weight", "Chance", "A child of a choose that is that many times as likely.", "body", "weight 2 { }", {0}, false},
    {"state", "Machine", "One of the things that the agent can be doing.", "states", "state State { }", {0}, false},
    {"entry", "Timeline", "Something that happens once, at a set time.", "entries", "at 1s { }", {0}, false},
    {"repeating entry",
     "Timeline",
     "Something that happens again and again.",
     "entries",
     "at 1s every 1s { }",
     {0},
     false},
    {"parameter", "Members", "A value that the caller gives.", "parameters", "parameter = 0.0", {0}, false},
    {"variable", "Members", "A value that each agent remembers.", "members", "var variable_1 = 0.0", {0}, false},
    {"tree", "Members", "Steps and choices, which can take time.", "members", "tree { }", {0}, false},
    {"circuit", "Members", "Blocks and wires, from senses to outputs.", "members", "circuit { }", {0}, false},
    {"machine",
     "Members",
     "States, and the tests that lead from one to another.",
     "members",
     "machine {\n\tstate Start { }\n}",
     {0},
     false},
    {"timeline",
     "Members",
     "What happens at set times after birth.",
     "members",
     "timeline {\n\tat 1s { }\n}",
     {0},
     false},
    {"rule",
     "Members",
     "Something to do on each tick on which a test holds.",
     "members",
     "rule Rule when false { }",
     {0},
     false},
    {"on tick", "Members", "Something to do on each tick.", "members", "on tick { }", {0}, false},
    {"on spawn", "Members", "Something to do at birth.", "members", "on spawn { }", {0}, false},
    {"on draw", "Members", "What the agent looks like.", "members", "on draw { }", {0}, false},
    {"agent", "Declarations", "A new kind of agent.", "declarations", "agent Creature {\n\ttree { }\n}", {0}, false},
    {"behaviour",
     "Declarations",
     "A part that any agent can gain or lose.",
     "declarations",
     "behaviour Habit {\n\ttree { }\n}",
     {0},
     false},
    {"named tree", "Declarations", "A tree that other trees can call.", "declarations", "tree Task() {\n}", {0}, false},
    {"named circuit",
     "Declarations",
     "A block for other circuits.",
     "declarations",
     "circuit part(input: float) = input {\n}",
     {0},
     false},
    {"event",
     "Declarations",
     "A message that agents can send and wait for.",
     "declarations",
     "event Signal",
     {0},
     false},
};

static const char *state_near(const etho_part *part) {
    while (part && !etho_part_slot(part, "states")) part = part->parent;
    return part ? etho_part_slot(part, "states")->parts[0].name : NULL;
}

static const char *plain_event(const palette *in) {
    const symbol_table *table = &symbols_of(in->in->analysis)->table;
    for (size_t i = 0; i < table->all.count; i++) {
        const symbol *each = table->all.items[i];
        if (each->sort == SYMBOL_EVENT && each->declaration && !each->declaration->parameters) return each->name;
    }
    return NULL;
}

static const char *world_number(const palette *in) {
    for (size_t i = 0; i < in->choices.count; i++) {
        const etho_choice *each = &in->choices.items[i];
        if (!strncmp(each->name, "world.", strlen("world.")) &&
            (same_text(each->type, "int") || same_text(each->type, "float")))
            return each->name;
    }
    return NULL;
}

static bool declares_world(const etho_structure *in) {
    const ast_decl *each = in->file->declarations;
    while (each && each->kind != DECL_WORLD) each = each->next;
    return each != NULL;
}

static const char *found_or_declared(const char *found, const char *name, const char **extra, const char *declaration) {
    if (!found) *extra = declaration;
    return found ? found : name;
}

/* NULL if there is none, and none can be declared. */
static const char *fill_with(const palette *in, filler wanted, etho_extras *extras) {
    switch (wanted) {
    case A_VARIABLE:
        return found_or_declared(etho_first_choice(in, ETHO_CHOICE_VARIABLE, NULL), "variable_1", &extras->member,
                                 "var variable_1 = 0.0");
    case A_LIST:
        return found_or_declared(etho_first_choice(in, ETHO_CHOICE_VARIABLE, "list<int, 8>"), "items", &extras->member,
                                 "var items: list<int, 8>");
    case AN_EVENT: return found_or_declared(plain_event(in), "Signal", &extras->declaration, "event Signal");
    case A_STOCK:
        if (declares_world(in->in)) return world_number(in);
        return found_or_declared(world_number(in), "world.stock", &extras->declaration, "world { var stock = 10 }");
    case A_KIND: return etho_first_choice(in, ETHO_CHOICE_KIND, NULL);
    case A_BEHAVIOUR: return etho_first_choice(in, ETHO_CHOICE_BEHAVIOUR, NULL);
    case A_FIELD: return etho_first_choice(in, ETHO_CHOICE_FIELD, NULL);
    case A_STATE: return state_near(in->part);
    default: return "";
    }
}

static const char *filled(arena *memory, const char *text, const char *name) {
    const char *gap = strchr(text, '$'), *before = gap ? etho_arena_text(memory, text, (size_t)(gap - text)) : NULL;
    return before ? JOINED(memory, before, name, filled(memory, gap + 1, name)) : text;
}

static void offer_statement(palette *to, const etho_catalog_entry *entry) {
    struct statement_text form = {entry->info.name, entry->info.name, NOTHING};
    for (size_t i = 0; i < COUNT_OF(statement_texts); i++) {
        if (same_text(statement_texts[i].name, form.name)) form = statement_texts[i];
    }
    etho_extras extras = {0};
    const char *name = fill_with(to, form.filler, &extras);
    if (name)
        add_offer(to, (etho_offer){form.name, entry->info.category, entry->info.description, "body",
                                   filled(to->memory, form.text, name), extras, false});
}

static void offer_statements(palette *to) {
    etho_catalog *catalog;
    if (etho_catalog_create(to->in->def.nodes, &catalog) != ETHO_OK) to->memory->failed = true;
    size_t count;
    const etho_catalog_entry *entries = etho_catalog_entries(catalog, &count);
    for (size_t i = 0; i < count; i++) {
        if (entries[i].origin == ETHO_FROM_LANGUAGE) offer_statement(to, &entries[i]);
        if (entries[i].origin == ETHO_FROM_HOST) etho_offer_call(to, &entries[i].info, "body", (etho_extras){0});
    }
    etho_catalog_free(catalog);
    etho_offer_declared_calls(to, "body");
}

etho_status etho_structure_offers(etho_structure *structure, uint32_t part, const etho_offer **found, size_t *count) {
    if (!etho_structure_part(structure, part) || !found || !count) return ETHO_ERR_ARGUMENT;
    palette all = etho_palette_at(structure, etho_structure_part(structure, part));
    if (etho_part_slot(all.part, "lines"))
        etho_offer_blocks(&all);
    else
        offer_statements(&all);
    for (size_t i = 0; i < COUNT_OF(fixed_offers); i++) add_offer(&all, fixed_offers[i]);
    *found = all.offers.items;
    *count = all.offers.count;
    return structure->memory.failed ? ETHO_ERR_MEMORY : ETHO_OK;
}

/* The blocks that can be added to a circuit. */
#include "assist/glossary.h"
#include "edit/palette.h"

/* One with no description has the glossary's. */
static const struct block_form {
    const char *category, *name, *value, *description;
} block_forms[] = {
    {"Logic", "if", "if false then 0.0 else 0.0",
     "Passes on one of two values: 'then' while the test is true, and otherwise 'else'."},
    {"Logic", "exists", "self != none",
     "Whether there is such an agent. Use it after 'nearest', which may find nobody."},
    {"Logic", "and", "true and true", "True if all its inputs are."},
    {"Logic", "or", "false or false", "True if any of its inputs is."},
    {"Logic", "not", "not false", "True if its input is false."},
    {"Logic", "less than", "0.0 < 0.0", "Whether a is below b."},
    {"Logic", "greater than", "0.0 > 0.0", "Whether a is above b."},
    {"Logic", "equal", "0.0 == 0.0", "Whether a and b are the same."},
    {"Maths", "number", "1.0", "A fixed value."},
    {"Maths", "add", "0.0 + 0.0", "The sum of any number of inputs, which are numbers or vectors."},
    {"Maths", "subtract", "0.0 - 0.0", "a minus b."},
    {"Maths", "multiply", "1.0 * 1.0", "The product of any number of inputs. It makes a vector longer or shorter."},
    {"Maths", "divide", "1.0 / 1.0", "a divided by b."},
    {"Maths", "min", "min(0.0, 0.0)", "The lowest of its inputs."},
    {"Maths", "max", "max(0.0, 0.0)", "The highest of its inputs."},
    {"Maths", "clamp", "clamp(0.0, 0.0, 1.0)", NULL},
    {"Maths", "lerp", "lerp(0.0, 0.0, 0.5)", NULL},
    {"Maths", "abs", "abs(0.0)", NULL},
    {"Maths", "sign", "sign(0.0)", NULL},
    {"Maths", "round", "round(0.0)", NULL},
    {"Maths", "floor", "floor(0.0)", NULL},
    {"Maths", "int", "int(0.0)", NULL},
    {"Maths", "sqrt", "sqrt(1.0)", NULL},
    {"Maths", "pow", "pow(1.0, 2.0)", NULL},
    {"Maths", "exp", "exp(0.0)", NULL},
    {"Maths", "ln", "ln(1.0)", NULL},
    {"Maths", "sin", "sin(0.0)", NULL},
    {"Maths", "cos", "cos(0.0)", NULL},
    {"Maths", "tan", "tan(0.0)", NULL},
    {"Maths", "random", "random(0.0, 1.0)", "A new random value between the two on each tick."},
    {"Vectors", "vec2", "vec2(0, 0)", NULL},
    {"Vectors", "vec3", "vec3(0, 0, 0)", NULL},
    {"Vectors", "x", "vec2(0, 0).x", NULL},
    {"Vectors", "y", "vec2(0, 0).y", NULL},
    {"Vectors", "normalize", "normalize(vec2(0, 0))", NULL},
    {"Vectors", "length", "length(vec2(0, 0))", NULL},
    {"Vectors", "distance", "distance(vec2(0, 0), vec2(0, 0))", NULL},
    {"Vectors", "dot", "dot(vec2(0, 0), vec2(0, 0))", NULL},
};

static void offer_value(palette *to, const char *category, const char *name, const char *value,
                        const char *description) {
    for (const glossary_entry *each = etho_glossary; each->name && !description; each++) {
        if (each->places & (AS_FUNCTION | OF_VEC2) && same_text(each->name, name)) description = each->description;
    }
    add_offer(
        to,
        (etho_offer){
            name, category, description, "lines", JOINED(to->memory, "let " LOOSE_STEM "_1 = ", value), {0}, false});
}

static void offer_field(palette *to, const char *field) {
    arena *memory = to->memory;
    offer_value(to, "Senses", JOINED(memory, field, " here"), JOINED(memory, field, "[pos]"),
                JOINED(memory, "How much ", field, " there is where the agent stands."));
    offer_value(to, "Senses", JOINED(memory, "towards ", field), JOINED(memory, "gradient(", field, ", pos)"),
                JOINED(memory, "The gradient: the way to climb to more ", field, ", as a vector."));
}

static void offer_kind(palette *to, const char *kind) {
    arena *memory = to->memory;
    if (!etho_has_in_scope(etho_map_get(&symbols_of(to->in->analysis)->table.types, kind), "Body")) return;
    offer_value(to, "Senses", JOINED(memory, "nearest ", kind), JOINED(memory, "nearest(o in ", kind, " within 10)"),
                JOINED(memory, "The closest other ", kind, " in range, or none."));
    offer_value(to, "Senses", JOINED(memory, "count ", kind), JOINED(memory, "count(o in ", kind, " within 10)"),
                JOINED(memory, "How many others of the kind ", kind, " are in range."));
}

static void offer_senses(palette *to) {
    bool has_body = etho_has_in_scope(to->scope, "Body");
    for (size_t i = 0; i < to->choices.count; i++) {
        const etho_choice *each = &to->choices.items[i];
        if (has_body && each->sort == ETHO_CHOICE_KIND) offer_kind(to, each->name);
        if (has_body && each->sort == ETHO_CHOICE_FIELD) offer_field(to, each->name);
        if (each->sort == ETHO_CHOICE_EVENT)
            offer_value(to, "Senses", JOINED(to->memory, "heard ", each->name),
                        JOINED(to->memory, "heard(", each->name, ")"),
                        "True on the tick after that event has arrived.");
    }
    if (has_body && to->in->analysis->index.program->space.extent.width > 0)
        offer_value(to, "Senses", "way to", "offset(self)",
                    "The offset: the vector from this agent to another, or to a point. Go along it to follow.");
}

static const char *described(const palette *in, const char *start, const etho_choice *of) {
    return JOINED(in->memory, start, of->name, " (", of->type, "). ", of->description);
}

static bool is_set(const etho_part *circuit, const char *variable) {
    for (uint32_t i = 0; i < circuit->block_count; i++) {
        if (circuit->blocks[i].sort == ETHO_BLOCK_OUTPUT && same_text(circuit->blocks[i].label, variable)) return true;
    }
    return false;
}

static void offer_outputs(palette *to) {
    for (size_t i = 0; i < to->choices.count; i++) {
        const etho_choice *each = &to->choices.items[i];
        if (each->sort == ETHO_CHOICE_VARIABLE && !is_set(to->part, each->name))
            add_offer(to, (etho_offer){JOINED(to->memory, "set ", each->name),
                                       "Outputs",
                                       described(to, "Sets ", each),
                                       "lines",
                                       JOINED(to->memory, each->name, " = ", each->name),
                                       {0},
                                       false});
    }
}

static void offer_inputs(palette *to) {
    for (size_t i = 0; i < to->choices.count; i++) {
        const etho_choice *each = &to->choices.items[i];
        if (each->sort <= ETHO_CHOICE_VALUE)
            offer_value(to, "Inputs", each->name, each->name, described(to, "Reads ", each));
    }
}

void etho_offer_blocks(palette *to) {
    offer_senses(to);
    offer_outputs(to);
    for (size_t i = 0; i < COUNT_OF(block_forms); i++) {
        const struct block_form *each = &block_forms[i];
        offer_value(to, each->category, each->name, each->value, each->description);
    }
    offer_inputs(to);
    etho_offer_declared_calls(to, "lines");
}

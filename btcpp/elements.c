#include "etho/btcpp_elements.h"

#include <string.h>

#include "xml.h"

typedef struct element_walk {
    arena memory;
    etho_btcpp_visitor *visit;
    void *context;
    uint32_t count;
} element_walk;

static void visit_element(element_walk *walk, const element *of, uint32_t parent) {
    size_t count = 0;
    for (const attribute *each = of->attributes; each; each = each->next) count++;
    const char **attributes = ARENA_NEW(&walk->memory, const char *, 2 * count + 1), **next = attributes;
    if (!attributes) return;
    for (const attribute *each = of->attributes; each; each = each->next) {
        *next++ = each->name;
        *next++ = each->value;
    }
    etho_btcpp_element shown = {++walk->count, parent, of->child_count, of->tag, attributes};
    walk->visit(walk->context, &shown);
    for (const element *child = of->children; child; child = child->next) visit_element(walk, child, shown.number);
}

etho_status etho_btcpp_visit(const char *xml, size_t length, etho_btcpp_visitor *visit, void *context) {
    if ((!xml && length) || !visit) return ETHO_ERR_ARGUMENT;
    element_walk walk = {.visit = visit, .context = context};
    source_set sources = {0};
    xml_trouble trouble = {0};
    const source_file *file = etho_source_add(&walk.memory, &sources, "", xml, length);
    const element *root = file ? etho_xml_parse(&walk.memory, file, &trouble) : NULL;
    for (const element *each = root ? root->children : NULL; each; each = each->next) {
        if (!strcmp(each->tag, "BehaviorTree")) visit_element(&walk, each, 0);
    }
    etho_status status = walk.memory.failed ? ETHO_ERR_MEMORY : root ? ETHO_OK : ETHO_ERR_PROGRAM;
    etho_arena_free(&walk.memory);
    return status;
}

/* The elements of a file of BehaviorTree.CPP XML as they are written, for tools that draw them. */
#ifndef ETHO_BTCPP_ELEMENTS_H
#define ETHO_BTCPP_ELEMENTS_H

#include <etho/base.h>

typedef struct etho_btcpp_element {
    uint32_t number, parent; /* From 1, in order. The parent of a <BehaviorTree> is 0. */
    uint32_t child_count;
    const char *tag;
    const char *const *attributes; /* Each name and then its value, up to a NULL. */
} etho_btcpp_element;

typedef void etho_btcpp_visitor(void *context, const etho_btcpp_element *element);

/* Visits each <BehaviorTree> and all inside it. ETHO_ERR_PROGRAM: it is not XML; etho_btcpp_import tells why. */
ETHO_API etho_status etho_btcpp_visit(const char *xml, size_t length, etho_btcpp_visitor *visit, void *context);

#endif

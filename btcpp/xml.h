/* XML as plain structs. Only xml.cpp knows the parser. */
#ifndef ETHO_BTCPP_XML_H
#define ETHO_BTCPP_XML_H

#include "base/source.h"

typedef struct attribute {
    struct attribute *next;
    const char *name, *value;
    span at;
} attribute;

typedef struct xml_comment {
    struct xml_comment *next;
    const char *text;
} xml_comment;

typedef struct element {
    struct element *next, *children;
    const char *tag;
    attribute *attributes;
    xml_comment *comments; /* Those before it, and those that end its content. */
    uint32_t child_count;
    span at;
} element;

enum { MAX_TREE_DEPTH = 256 };

typedef struct xml_trouble {
    const char *cause;
    span at;
} xml_trouble;

/* The first element of the file. NULL, with `trouble` set, unless it is `memory` that failed. */
element *etho_xml_parse(arena *memory, const source_file *file, xml_trouble *trouble);

#endif

/* Loads BehaviorTree.CPP and Groot2 XML, of version 3 or 4. Link etho::btcpp. See docs/behaviortree-cpp.md. */
#ifndef ETHO_BTCPP_H
#define ETHO_BTCPP_H

#include "etho/program.h"

/* The category of the library's own host nodes. */
#define ETHO_BTCPP_CATEGORY "BehaviorTree.CPP"

/* Of a control that no statement of Etho can stand for. */
enum { ETHO_BTCPP_MAX_CHILDREN = 256 };

typedef struct etho_btcpp_package {
    const char *name, *folder;
} etho_btcpp_package;

typedef struct etho_btcpp_enum {
    const char *name;
    int32_t value;
} etho_btcpp_enum;

typedef enum etho_btcpp_purpose {
    ETHO_BTCPP_RUN,  /* The main tree. All that it needs must be there. */
    ETHO_BTCPP_MOCK, /* The same, but a node that is not registered becomes an `extern`. */
    ETHO_BTCPP_CHECK /* Every tree of the file, if it has any. A subtree that is missing is a warning too. */
} etho_btcpp_purpose;

/* Zero is the default of all but `size`. */
typedef struct etho_btcpp_def {
    uint32_t size; /* sizeof(etho_btcpp_def) */
    etho_btcpp_purpose purpose;
    const char *tree;                   /* In place of `main_tree_to_execute`. */
    uint32_t format;                    /* 3 or 4, for files with no BTCPP_format. 0 means 3. */
    uint32_t rate;                      /* Ticks a second. 0 means 30. */
    bool tick_once;                     /* A tick is `tickOnce`, and not `tickExactlyOnce`. */
    const etho_btcpp_package *packages; /* For `ros_pkg`; these come before AMENT_PREFIX_PATH. */
    const etho_btcpp_enum *enums;
    const char *const *more_files; /* Searched for subtrees and models that the file and its includes lack. */
    uint32_t package_count, enum_count, more_file_count;
    etho_allocator allocator; /* The XML parser's own blocks come from malloc. */
    etho_files files;
    /* The host's leaves, controls and decorators. The import adds the library's own nodes to it, so no other thread may
     * be using it. Give the same to etho_compile_text. */
    etho_registry *nodes;
    const char *const *conditions, *const *actions; /* Leaves that are not registered, and are of that sort. */
    uint32_t condition_count, action_count;
    bool is_unmarked; /* Leave out the comments that make faults name the XML's lines. For source that is kept. */
} etho_btcpp_def;

/* Translates a file to Etho source, for etho_compile_text. Each tree becomes a kind of agent, and each type of node
 * that is not built in is a host node. `def` and `diagnostics` may be NULL. Diagnostics point into the XML, and are set
 * on success too. */
ETHO_API etho_status etho_btcpp_import(const etho_btcpp_def *def, const char *path, char **source,
                                       etho_diagnostics **diagnostics);
/* Adds the host nodes that `use btcpp` declares, for source that was imported earlier. It may be repeated. */
ETHO_API etho_status etho_btcpp_add_nodes(etho_registry *registry);
/* With the def that made it. Accepts NULL. */
ETHO_API void etho_btcpp_free(const etho_btcpp_def *def, char *source);

#endif

/* Values as they cross between a host and a world. */
#ifndef ETHO_VALUE_H
#define ETHO_VALUE_H

#include "etho/base.h"

/* An agent's id plus one. Ids are never reused, so a stale one is found out. Zeroed, it is `none`. */
typedef struct etho_agent {
    uint64_t bits;
} etho_agent;

static inline etho_agent etho_agent_from_id(uint64_t id) {
    etho_agent agent = {id + 1};
    return agent;
}
static inline uint64_t etho_agent_id(etho_agent agent) { return agent.bits - 1; }

/* The world itself, as the owner of variables, the receiver of an event or the writer of a line. */
static inline etho_agent etho_the_world(void) {
    etho_agent agent = {UINT64_MAX};
    return agent;
}

typedef enum etho_sort {
    ETHO_BOOL = 1,
    ETHO_INT,
    ETHO_FLOAT,
    ETHO_DOUBLE,
    ETHO_VEC2,
    ETHO_VEC3,
    ETHO_TEXT,
    ETHO_ENUM,
    ETHO_AGENT,
    ETHO_HANDLE,
    ETHO_LIST
} etho_sort;

/* Going in, text and items are copied, and a number fits any numeric type but a narrower int. Coming out, they are
 * lent until the next call on that world. */
typedef struct etho_value {
    etho_sort sort;
    union {
        bool truth;
        int32_t integer;
        float real;
        double wide;
        float vector[3];
        const char *text; /* UTF-8, ends with a zero byte. */
        struct {
            int32_t index;
            const char *name; /* Going in, NULL means: go by the index. */
        } member;
        etho_agent agent;
        uint64_t handle;
        struct {
            const struct etho_value *items;
            uint32_t count;
        } list;
    } as;
} etho_value;

ETHO_API etho_value etho_bool(bool truth);
ETHO_API etho_value etho_int(int32_t integer);
ETHO_API etho_value etho_float(float real);
ETHO_API etho_value etho_double(double wide);
ETHO_API etho_value etho_vec2(float x, float y);
ETHO_API etho_value etho_vec3(float x, float y, float z);
ETHO_API etho_value etho_text(const char *text);
ETHO_API etho_value etho_member(const char *name);
ETHO_API etho_value etho_reference(etho_agent agent);
ETHO_API etho_value etho_handle(uint64_t handle);
ETHO_API etho_value etho_list(const etho_value *items, uint32_t count);

/* A starting value for a variable (`fuel`, or `Tank.fuel`), or an event's field. With no name, fields go in order. */
typedef struct etho_argument {
    const char *name;
    etho_value value;
} etho_argument;

#endif

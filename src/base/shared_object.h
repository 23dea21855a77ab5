/* Native code that is loaded at run time, over dlopen or LoadLibrary. */
#ifndef ETHO_BASE_SHARED_OBJECT_H
#define ETHO_BASE_SHARED_OBJECT_H

#include <stddef.h>

typedef void shared_function(void);

/* The path is never searched for. On failure this gives NULL, and the system's reason. */
void *etho_shared_open(const char *path, char *reason, size_t capacity);
/* NULL if there is none of that name. */
shared_function *etho_shared_find(void *object, const char *name);
void etho_shared_close(void *object);

#endif

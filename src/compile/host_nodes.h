/* Registered host nodes, as a compile sees them. */
#ifndef ETHO_COMPILE_HOST_NODES_H
#define ETHO_COMPILE_HOST_NODES_H

#include "compile/compiler.h"

static inline etho_passing public_passing(ast_passing of) {
    return of == PASS_REF ? ETHO_OUT : of == PASS_LIVE ? ETHO_LIVE : ETHO_IN;
}

/* A file that declares those which the loaded files call and do not declare. It is kept with the source, so that a
 * saved program compiles again without the registry. It may be empty. */
kept_file etho_host_declarations(compiler *c);
/* For an `extern` whose parameters are resolved. False, with an error, if it is registered in another form. */
bool etho_resolve_signature(compiler *c, symbol *declared);
/* Whether dropping it needs no code, which makes every node above it cheaper. */
bool etho_ignores_aborts(const compiler *c, const char *name);
bool etho_is_registered(const compiler *c, const char *name);
void etho_offer_registered(const compiler *c, nearest *search);

#endif

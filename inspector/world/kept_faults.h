/* A world's faults at one moment. Snapshots do not hold them, so the history keeps these beside each. */
#ifndef ETHO_INSPECTOR_KEPT_FAULTS_H
#define ETHO_INSPECTOR_KEPT_FAULTS_H

#include <etho/etho.h>

typedef struct etho_kept_faults {
    etho_fault *list; /* From malloc, with the texts after it. */
    size_t count, bytes;
} etho_kept_faults;

/* It has none if memory is refused. */
etho_kept_faults etho_keep_faults(etho_world *world);

#endif

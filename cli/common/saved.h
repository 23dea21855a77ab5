/* Files of saved state: snapshots and recordings. Each function reports its own failure. */
#ifndef ETHO_CLI_SAVED_H
#define ETHO_CLI_SAVED_H

#include "common/console.h"

#include <etho/etho.h>

#define TRUST_HELP "Accept a snapshot or recording that was saved with limits above the defaults."

/* These give NULL on failure. */
etho_snapshot *read_snapshot(console *io, const char *path, bool trusted);
etho_recording *read_recording(console *io, const char *path, bool trusted);

exit_status write_snapshot(console *io, etho_world *world, const char *path);
exit_status write_recording(console *io, etho_recording *recording, const char *path);

/* Reports a failure of a call that gives a reason. `context` is left out if the reason names it. */
exit_status report_reason(console *io, etho_status status, const etho_reason *reason, const char *context);

#endif

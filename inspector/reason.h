#ifndef ETHO_INSPECTOR_REASON_H
#define ETHO_INSPECTOR_REASON_H

#include <etho/etho.h>
#include <stdarg.h>
#include <stdio.h>

/* Returns `status`. `reason` may be NULL. */
__attribute__((format(printf, 3, 4))) static inline etho_status
etho_give_reason(etho_reason *reason, etho_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (reason) vsnprintf(reason->text, sizeof reason->text, format, arguments);
    va_end(arguments);
    return status;
}

static inline etho_status etho_out_of_memory_reason(etho_reason *reason) {
    return etho_give_reason(reason, ETHO_ERR_MEMORY, "%s", etho_status_text(ETHO_ERR_MEMORY));
}

#endif

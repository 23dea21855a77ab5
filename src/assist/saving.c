#include "etho/assist.h"
#include "store/bytes.h"

etho_status etho_save_source(const char *path, const char *text, size_t length, etho_reason *reason) {
    if (!path || (!text && length)) return explain_status(reason, ETHO_ERR_ARGUMENT);
    return etho_write_file(path, text ? text : "", length, reason);
}

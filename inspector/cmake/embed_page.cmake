# Writes the C file OUTPUT, which holds the bytes of PAGE; or none, if there is no such file.
set(bytes "")
if(EXISTS "${PAGE}")
    file(READ "${PAGE}" bytes HEX)
    string(REGEX REPLACE "(................................................................)" "\\1\n" bytes "${bytes}")
    string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${bytes}")
endif()
file(WRITE "${OUTPUT}" "/* Generated from the studio folder by embed_page.cmake. */
#include <stddef.h>

const unsigned char etho_page[] = {
${bytes}0};
const size_t etho_page_size = sizeof etho_page - 1;
")

# Writes the C file OUTPUT, which holds the text of each of FILES, so that `use name` needs nothing on disk.
# Bytes go in as numbers: a string literal would need escapes, and some compilers limit its length.
set(texts "")
set(rows "")
foreach(path IN LISTS FILES)
    get_filename_component(name "${path}" NAME_WE)
    string(MAKE_C_IDENTIFIER "${name}_text" symbol)
    file(READ "${path}" bytes HEX)
    string(REGEX REPLACE "(................................)" "\\1\n    " bytes "${bytes}")
    string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${bytes}")
    string(APPEND texts "static const unsigned char ${symbol}[] = {\n    ${bytes}0};\n\n")
    string(APPEND rows "    {\"${name}\", (const char *)${symbol}, sizeof ${symbol} - 1},\n")
endforeach()

file(WRITE "${OUTPUT}" "/* Generated from the lib folder by embed_libraries.cmake. */
#include \"compile/libraries.h\"

${texts}const library_source etho_libraries[] = {
${rows}    {0, 0, 0}};
")

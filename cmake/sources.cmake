# The library's sources: those in src/, the embedded libraries, and the same joined into one etho.c and etho.h.
file(GLOB etho_headers CONFIGURE_DEPENDS include/etho/*.h)
file(GLOB_RECURSE etho_sources CONFIGURE_DEPENDS src/*.c)
file(GLOB_RECURSE etho_private_headers CONFIGURE_DEPENDS src/*.h src/*.inc)
file(GLOB etho_libraries CONFIGURE_DEPENDS lib/*.etho)

set(etho_embedded "${PROJECT_BINARY_DIR}/generated/libraries.c")
add_custom_command(
    OUTPUT "${etho_embedded}"
    COMMAND "${CMAKE_COMMAND}" "-DFILES=${etho_libraries}" "-DOUTPUT=${etho_embedded}"
            -P "${PROJECT_SOURCE_DIR}/cmake/embed_libraries.cmake"
    DEPENDS ${etho_libraries} cmake/embed_libraries.cmake
    COMMENT "Embedding the standard libraries"
    VERBATIM)
list(APPEND etho_sources "${etho_embedded}")

if(etho_is_top_level OR ETHO_AMALGAMATED)
    set(ETHO_PYTHON python3 CACHE STRING "The command that runs Python 3.9 or later, to make etho.c")
    set(etho_pair "${PROJECT_BINARY_DIR}/amalgamation")
    file(GLOB etho_amalgamator CONFIGURE_DEPENDS tools/amalgamate/*)
    list(FILTER etho_amalgamator EXCLUDE REGEX __pycache__)
    add_custom_command(
        OUTPUT "${etho_pair}/etho.c" "${etho_pair}/etho.h"
        COMMAND "${ETHO_PYTHON}" -B -m tools.amalgamate "${PROJECT_SOURCE_DIR}" "${etho_pair}" "${etho_embedded}"
        DEPENDS ${etho_amalgamator} ${etho_headers} ${etho_private_headers} ${etho_sources} LICENSE
        WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
        COMMENT "Joining the sources into amalgamation/etho.c and etho.h"
        VERBATIM)
    add_custom_target(etho_amalgamation DEPENDS "${etho_pair}/etho.c")
endif()

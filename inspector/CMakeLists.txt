# etho::inspector serves the studio from inside a program. It stands outside src/ so that the core needs only the C
# library.
find_path(ETHO_CIVETWEB_HEADERS civetweb.h)
find_library(ETHO_CIVETWEB_LIBRARY civetweb)
find_path(ETHO_JANSSON_HEADERS jansson.h)
find_library(ETHO_JANSSON_LIBRARY jansson)
if(WIN32 OR NOT (ETHO_CIVETWEB_HEADERS AND ETHO_CIVETWEB_LIBRARY AND ETHO_JANSSON_HEADERS AND ETHO_JANSSON_LIBRARY))
    message(STATUS "Leaving out the inspector and 'etho studio': they need libcivetweb-dev, libjansson-dev and POSIX")
    return()
endif()

include(cmake/page.cmake)

file(GLOB_RECURSE etho_inspector_sources CONFIGURE_DEPENDS *.c)
add_library(etho_inspector STATIC ${etho_inspector_sources} "${etho_page_source}")
add_library(etho::inspector ALIAS etho_inspector)
etho_set_options(etho_inspector)
set_target_properties(etho_inspector PROPERTIES
    POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden EXPORT_NAME inspector)
target_include_directories(etho_inspector PRIVATE . PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_include_directories(etho_inspector SYSTEM PRIVATE "${ETHO_CIVETWEB_HEADERS}" "${ETHO_JANSSON_HEADERS}")
target_link_libraries(etho_inspector PUBLIC etho::etho PRIVATE "${ETHO_CIVETWEB_LIBRARY}" "${ETHO_JANSSON_LIBRARY}")

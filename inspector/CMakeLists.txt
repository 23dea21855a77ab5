# etho::inspector serves the studio from inside a program. It stands outside src/ so that the core needs only the C
# library.
find_path(ETHO_JANSSON_HEADERS jansson.h)
find_library(ETHO_JANSSON_LIBRARY jansson)
if(WIN32 OR NOT (ETHO_JANSSON_HEADERS AND ETHO_JANSSON_LIBRARY))
    message(STATUS "Leaving out the inspector, 'etho studio' and 'etho lsp': they need libjansson-dev and POSIX")
    return()
endif()

function(etho_set_inspector_options target)
    etho_set_options(${target})
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
    target_include_directories(${target} PRIVATE . PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
    target_include_directories(${target} SYSTEM PRIVATE "${ETHO_JANSSON_HEADERS}")
    target_link_libraries(${target} PUBLIC etho::etho PRIVATE "$<BUILD_INTERFACE:${ETHO_JANSSON_LIBRARY}>")
endfunction()

# The language server is a part of the inspector that needs no web server, so the command can have it alone.
file(GLOB etho_lsp_sources CONFIGURE_DEPENDS language/lsp*.c json_text.c text_positions.c)
add_library(etho_lsp OBJECT ${etho_lsp_sources})
etho_set_inspector_options(etho_lsp)

find_path(ETHO_CIVETWEB_HEADERS civetweb.h)
find_library(ETHO_CIVETWEB_LIBRARY civetweb)
if(NOT (ETHO_CIVETWEB_HEADERS AND ETHO_CIVETWEB_LIBRARY))
    message(STATUS "Leaving out the inspector and 'etho studio': they need libcivetweb-dev")
    return()
endif()

include(cmake/page.cmake)

file(GLOB_RECURSE etho_inspector_sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM etho_inspector_sources ${etho_lsp_sources})
add_library(etho_inspector STATIC ${etho_inspector_sources} $<TARGET_OBJECTS:etho_lsp> "${etho_page_source}")
add_library(etho::inspector ALIAS etho_inspector)
etho_set_inspector_options(etho_inspector)
set_target_properties(etho_inspector PROPERTIES EXPORT_NAME inspector)
target_include_directories(etho_inspector SYSTEM PRIVATE "${ETHO_CIVETWEB_HEADERS}")
# Installed, it names its libraries plainly, so that the folder can be moved to another machine.
target_link_libraries(etho_inspector PRIVATE "$<BUILD_INTERFACE:${ETHO_CIVETWEB_LIBRARY}>"
    INTERFACE "$<INSTALL_INTERFACE:civetweb>" "$<INSTALL_INTERFACE:jansson>")

if(ETHO_INSTALL)
    install(TARGETS etho_inspector EXPORT etho)
    install(DIRECTORY include/etho TYPE INCLUDE)
    file(RELATIVE_PATH etho_pc_to_headers "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
    list(JOIN etho_system_libraries " " etho_pc_libraries)
    configure_file(cmake/etho-inspector.pc.in etho-inspector.pc @ONLY)
    install(FILES "${CMAKE_CURRENT_BINARY_DIR}/etho-inspector.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endif()

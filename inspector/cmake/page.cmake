# Bundles studio/ with npm, and sets etho_page_source to a C file that holds the result.
option(ETHO_STUDIO_PAGE "Build the studio's page, where npm is found" ON)

set(etho_studio "${PROJECT_SOURCE_DIR}/studio")
set(etho_page_source "${CMAKE_CURRENT_BINARY_DIR}/page.c")
set(etho_page "")

find_program(ETHO_NPM npm)
if(ETHO_STUDIO_PAGE AND ETHO_NPM)
    set(etho_page "${CMAKE_CURRENT_BINARY_DIR}/page/index.html")
    file(GLOB_RECURSE etho_page_files CONFIGURE_DEPENDS "${etho_studio}/src/*")
    add_custom_command(
        OUTPUT "${etho_page}"
        COMMAND "${CMAKE_COMMAND}" "-DNPM=${ETHO_NPM}" "-DSTUDIO=${etho_studio}" "-DPAGE=${etho_page}"
                -P "${CMAKE_CURRENT_SOURCE_DIR}/cmake/bundle_page.cmake"
        DEPENDS ${etho_page_files} "${etho_studio}/index.html" "${etho_studio}/package-lock.json"
                "${etho_studio}/vite.config.ts"
        COMMENT "Bundling the studio's page"
        VERBATIM)
elseif(ETHO_STUDIO_PAGE)
    message(STATUS "Leaving out the studio's page: it needs npm")
endif()

add_custom_command(
    OUTPUT "${etho_page_source}"
    COMMAND "${CMAKE_COMMAND}" "-DPAGE=${etho_page}" "-DOUTPUT=${etho_page_source}"
            -P "${CMAKE_CURRENT_SOURCE_DIR}/cmake/embed_page.cmake"
    DEPENDS ${etho_page} cmake/embed_page.cmake
    COMMENT "Embedding the studio's page"
    VERBATIM)

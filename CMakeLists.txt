cmake_minimum_required(VERSION 3.16)
project(etho VERSION 0.1.0 DESCRIPTION "An engine for the behaviour of game agents" LANGUAGES C)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" etho_is_top_level)

option(ETHO_CLI "Build the etho command" ${etho_is_top_level})
option(ETHO_TESTS "Build the test programs (needs C++ and GoogleTest)" OFF)
option(ETHO_BENCH "Build the benchmarks" OFF)
option(ETHO_WERROR "Treat warnings as errors" OFF)
set(ETHO_SANITIZE "" CACHE STRING "Sanitizers to build with: address,undefined or thread")

if(etho_is_top_level AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, Debug, RelWithDebInfo or MinSizeRel" FORCE)
endif()

include(cmake/options.cmake)
find_package(Threads REQUIRED)

file(GLOB etho_libraries CONFIGURE_DEPENDS lib/*.etho)
set(etho_embedded "${PROJECT_BINARY_DIR}/generated/libraries.c")
add_custom_command(
    OUTPUT "${etho_embedded}"
    COMMAND "${CMAKE_COMMAND}" "-DFILES=${etho_libraries}" "-DOUTPUT=${etho_embedded}"
            -P "${PROJECT_SOURCE_DIR}/cmake/embed_libraries.cmake"
    DEPENDS ${etho_libraries} cmake/embed_libraries.cmake
    COMMENT "Embedding the standard libraries"
    VERBATIM)

file(GLOB_RECURSE etho_sources CONFIGURE_DEPENDS src/*.c)
add_library(etho STATIC ${etho_sources} "${etho_embedded}")
add_library(etho::etho ALIAS etho)
etho_set_options(etho)
set_target_properties(etho PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(etho PUBLIC include PRIVATE src)
target_link_libraries(etho PUBLIC Threads::Threads $<$<NOT:$<C_COMPILER_ID:MSVC>>:m>)

if(ETHO_CLI)
    add_subdirectory(cli)
endif()

if(ETHO_TESTS)
    enable_language(CXX)
    enable_testing()
    add_subdirectory(tests)
endif()

if(ETHO_BENCH)
    add_subdirectory(bench)
endif()

cmake_minimum_required(VERSION 3.16)

file(STRINGS include/etho/base.h etho_version REGEX "^#define ETHO_VERSION ")
string(REGEX MATCH "[0-9.]+" etho_version "${etho_version}")
project(etho VERSION ${etho_version} DESCRIPTION "An engine for the behaviour of game agents" LANGUAGES C)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" etho_is_top_level)

option(ETHO_CLI "Build the etho command" ${etho_is_top_level})
option(ETHO_BTCPP "Build the reader of BehaviorTree.CPP XML, where C++ and pugixml are found" ${etho_is_top_level})
option(ETHO_INSPECTOR "Build the inspector and the studio, where CivetWeb and Jansson are found" ${etho_is_top_level})
option(ETHO_SHARED "Build the shared library beside the static one" ${etho_is_top_level})
option(ETHO_INSTALL "Add the rules for installing and for CPack" ${etho_is_top_level})
option(ETHO_VECTORS "Build the SSE, AVX2, AVX-512 and NEON code paths" ON)
option(ETHO_AMALGAMATED "Build the library from the generated etho.c (needs Python)" OFF)
option(ETHO_TESTS "Build the test programs (needs C++ and GoogleTest)" OFF)
option(ETHO_FUZZERS "Build the fuzzers (needs clang, and ETHO_SANITIZE)" OFF)
option(ETHO_BENCH "Build the benchmarks" OFF)
option(ETHO_WERROR "Treat warnings as errors" OFF)
set(ETHO_SANITIZE "" CACHE STRING "Sanitizers to build with: address,undefined or thread")

if(etho_is_top_level AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, Debug, RelWithDebInfo or MinSizeRel" FORCE)
endif()

include(cmake/options.cmake)
include(cmake/sources.cmake)
include(cmake/library.cmake)

if(ETHO_BTCPP AND NOT CMAKE_CROSSCOMPILING)
    include(CheckLanguage)
    check_language(CXX)
    if(CMAKE_CXX_COMPILER)
        enable_language(CXX)
        add_subdirectory(btcpp)
    endif()
endif()

if(ETHO_INSPECTOR AND NOT CMAKE_CROSSCOMPILING)
    add_subdirectory(inspector)
endif()

if(ETHO_CLI)
    add_subdirectory(cli)
endif()

if(ETHO_INSTALL)
    include(cmake/install.cmake)
endif()

if(ETHO_TESTS)
    enable_language(CXX)
    enable_testing()
    add_subdirectory(tests)
endif()

if(ETHO_FUZZERS)
    add_subdirectory(tests/fuzz)
endif()

if(ETHO_BENCH)
    add_subdirectory(bench)
endif()

# The native parts of the wheel: the module etho._native and the etho command. scikit-build-core runs this.
cmake_minimum_required(VERSION 3.20)
project(etho_python LANGUAGES C)

set(ETHO_BUILT "" CACHE PATH "A finished build of Etho to take the library and the command from")
find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
cmake_path(GET PROJECT_SOURCE_DIR PARENT_PATH etho_root)

if(ETHO_BUILT)
    include(cmake/built.cmake)
else()
    include(cmake/pugixml.cmake)
    set(ETHO_CLI ON CACHE BOOL "")
    set(ETHO_BTCPP ON CACHE BOOL "")
    set(ETHO_INSPECTOR ON CACHE BOOL "")
    add_subdirectory("${etho_root}" etho)
endif()
install(PROGRAMS $<TARGET_FILE:etho_cli> DESTINATION "${SKBUILD_SCRIPTS_DIR}")

# The stable ABI, so that one wheel serves Python 3.10 and later.
python_add_library(_native MODULE native/support.c native.c)
set_target_properties(_native PROPERTIES C_STANDARD 11 SUFFIX .abi3.so)
target_compile_definitions(_native PRIVATE Py_LIMITED_API=0x030A0000)
target_link_libraries(_native PRIVATE etho::etho)
install(TARGETS _native LIBRARY DESTINATION etho)

set(etho_more_headers "${PROJECT_SOURCE_DIR}/native/support.h")
if(TARGET etho::btcpp)
    enable_language(CXX)
    target_link_libraries(_native PRIVATE etho::btcpp)
    list(APPEND etho_more_headers "${etho_root}/btcpp/include/etho/btcpp.h")
endif()

file(GLOB etho_public_headers "${etho_root}/include/etho/*.h")
add_custom_command(
    OUTPUT native.c
    COMMAND Python::Interpreter "${PROJECT_SOURCE_DIR}/native/generate.py" native.c ${etho_more_headers}
    DEPENDS native/generate.py ${etho_public_headers} ${etho_more_headers}
    VERBATIM)

find_program(ETHO_PATCHELF patchelf)
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND ETHO_PATCHELF)
    install(SCRIPT cmake/carry.cmake)
    install(CODE "
        set(PATCHELF [[${ETHO_PATCHELF}]])
        set(package \"\${CMAKE_INSTALL_PREFIX}/etho\")
        carry_libraries([[$<TARGET_FILE:_native>]] \"\${package}\" \"\${package}/libraries\" libraries)
        carry_libraries([[$<TARGET_FILE:etho_cli>]] [[${SKBUILD_SCRIPTS_DIR}]]
            [[${SKBUILD_DATA_DIR}/lib/etho]] ../lib/etho)
    ")
endif()

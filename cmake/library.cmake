# etho::etho is the static library and etho::shared the shared one. Both are made from one set of objects.
include(CheckCCompilerFlag)
include(GNUInstallDirs)

if(ETHO_AMALGAMATED)
    # Without the floating-point flags, as in a project that has only copied the file.
    add_library(etho_objects OBJECT "${etho_pair}/etho.c")
    add_dependencies(etho_objects etho_amalgamation)
    etho_set_checks(etho_objects)
else()
    add_library(etho_objects OBJECT ${etho_sources})
    target_include_directories(etho_objects PRIVATE include src)
    etho_set_options(etho_objects)
endif()
set_target_properties(etho_objects PROPERTIES C_VISIBILITY_PRESET hidden)

if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
    # On Windows, gcc may spill AVX registers with aligned moves to a stack that is not aligned for them.
    check_c_compiler_flag(-Wa,-muse-unaligned-vector-move ETHO_CAN_UNALIGN_MOVES)
    if(ETHO_CAN_UNALIGN_MOVES)
        target_compile_options(etho_objects PRIVATE -Wa,-muse-unaligned-vector-move)
    else()
        set(ETHO_VECTORS OFF)
    endif()
endif()
if(NOT ETHO_VECTORS)
    target_compile_definitions(etho_objects PRIVATE ETHO_SCALAR_ONLY)
endif()

if(CMAKE_SYSTEM_NAME MATCHES "^(WASI|Emscripten)$")
    set(ETHO_SHARED OFF)
elseif(NOT WIN32)
    set(THREADS_PREFER_PTHREAD_FLAG ON)
    find_package(Threads REQUIRED)
    # As plain flags, so that the installed package depends on no other.
    set(etho_system_libraries m ${CMAKE_DL_LIBS})
    list(TRANSFORM etho_system_libraries PREPEND -l)
    list(APPEND etho_system_libraries ${CMAKE_THREAD_LIBS_INIT})
    set_target_properties(etho_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
endif()

function(etho_add_library target type public_name)
    add_library(${target} ${type} $<TARGET_OBJECTS:etho_objects>)
    add_library(etho::${public_name} ALIAS ${target})
    etho_set_checks(${target})
    set_target_properties(${target} PROPERTIES OUTPUT_NAME etho EXPORT_NAME ${public_name} LINKER_LANGUAGE C)
    target_include_directories(${target} PUBLIC
        "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
    target_link_libraries(${target} PUBLIC ${etho_system_libraries})
endfunction()

# A DLL's exports are listed in a file, since dllexport in the objects would also leak them from the static library.
function(etho_export_from_dll target)
    set(exports "EXPORTS\n")
    foreach(header IN LISTS etho_headers)
        file(READ "${header}" text)
        string(REGEX MATCHALL "\nETHO_API[^(;]*\\(" declarations "${text}")
        string(REGEX REPLACE "[^;]*[ *\n](etho_[a-z0-9_]+)\\(;?" "    \\1\n" names "${declarations}")
        string(APPEND exports "${names}")
    endforeach()
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${etho_headers})
    file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/generated/etho.def" CONTENT "${exports}")
    target_sources(${target} PRIVATE "${PROJECT_BINARY_DIR}/generated/etho.def")
endfunction()

etho_add_library(etho STATIC etho)

if(ETHO_SHARED)
    etho_add_library(etho_shared SHARED shared)
    # Before 1.0, any minor version may break the ABI.
    set_target_properties(etho_shared PROPERTIES
        VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
    if(WIN32)
        etho_export_from_dll(etho_shared)
    endif()
    if(MSVC)
        # The import library would otherwise overwrite the static one.
        set_target_properties(etho_shared PROPERTIES ARCHIVE_OUTPUT_NAME etho_shared PDB_NAME etho_shared)
    endif()
endif()

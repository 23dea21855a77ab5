# Runs while the wheel is filled. A machine that installs the wheel need not have the libraries that it was built with.

# Copies the libraries that `built` needs, with their licences, to `folder`. Its copy in `installed_in` will look for
# them in `from_binary`, which is the way to that folder once the wheel is installed.
function(carry_libraries built installed_in folder from_binary)
    # Those of the C and C++ runtimes are on every machine, and must be that machine's own.
    file(GET_RUNTIME_DEPENDENCIES MODULES "${built}" RESOLVED_DEPENDENCIES_VAR libraries
        PRE_EXCLUDE_REGEXES "^ld" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.")
    if(NOT libraries)
        return()
    endif()
    foreach(library IN LISTS libraries)
        cmake_path(GET library FILENAME name)
        cmake_path(GET library STEM stem)
        file(REAL_PATH "${library}" library)
        configure_file("${library}" "${folder}/${name}" COPYONLY)
        # Debian's name for it, as in libpng-dev for libpng16.
        string(REGEX REPLACE "[0-9]+$" "" package "${stem}")
        string(REGEX REPLACE "^libz$" "zlib1g" package "${package}")
        string(REGEX REPLACE "/lib/.*" "/share/doc/${package}-dev/copyright" licence "${library}")
        if(licence MATCHES "/copyright$" AND EXISTS "${licence}")
            configure_file("${licence}" "${folder}/${stem}.copyright" COPYONLY)
        endif()
    endforeach()
    cmake_path(GET built FILENAME name)
    execute_process(COMMAND "${PATCHELF}" --force-rpath --set-rpath "$ORIGIN/${from_binary}" "${installed_in}/${name}"
        COMMAND_ERROR_IS_FATAL ANY)
endfunction()

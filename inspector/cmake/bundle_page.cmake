# Bundles the folder STUDIO into the file PAGE with NPM. The page is optional, so without a network, or with too old a
# Node.js, the build goes on without it and tries again the next time.
macro(run_npm)
    if(NOT failed)
        execute_process(COMMAND "${NPM}" ${ARGN} WORKING_DIRECTORY "${STUDIO}" RESULT_VARIABLE failed)
    endif()
endmacro()

# Builds that run side by side share the folder's packages.
file(LOCK "${STUDIO}/dist/.lock")
file(REMOVE "${PAGE}")

# With an older one, npm only warns, and Vite then stops with an error that does not name the cause.
execute_process(COMMAND "${NPM}" version --json WORKING_DIRECTORY "${STUDIO}" OUTPUT_VARIABLE versions)
string(REGEX MATCH "\"node\": *\"([0-9.]+)" match "${versions}")
set(node "${CMAKE_MATCH_1}")
if(node VERSION_LESS 20.19 OR (node VERSION_GREATER_EQUAL 21 AND node VERSION_LESS 22.12))
    message(WARNING "Leaving out the studio's page. It needs Node.js 20.19, or 22.12 or later, and this is '${node}'. "
        "Run 'make studio', which gets one.")
    return()
endif()

set(installed "${STUDIO}/node_modules/.package-lock.json")
if(NOT IS_SYMLINK "${STUDIO}/node_modules" AND "${STUDIO}/package-lock.json" IS_NEWER_THAN "${installed}")
    run_npm(ci --no-audit --no-fund --fetch-retries 0 --loglevel error)
endif()

get_filename_component(folder "${PAGE}" DIRECTORY)
run_npm(run --silent build -- --outDir "${folder}" --emptyOutDir --logLevel warn)

if(failed)
    message(WARNING "Leaving out the studio's page, as npm failed. -DETHO_STUDIO_PAGE=OFF stops trying.")
endif()

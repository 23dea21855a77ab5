# Bundles the folder STUDIO into the file PAGE with NPM. Builds that run side by side share its packages and take turns.
function(run_npm)
    execute_process(COMMAND "${NPM}" ${ARGN} WORKING_DIRECTORY "${STUDIO}" RESULT_VARIABLE failed)
    if(failed)
        message(FATAL_ERROR "npm failed. To build without the studio's page, configure with -DETHO_STUDIO_PAGE=OFF.")
    endif()
endfunction()

file(LOCK "${STUDIO}/dist/.lock")

set(installed "${STUDIO}/node_modules/.package-lock.json")
if(NOT IS_SYMLINK "${STUDIO}/node_modules" AND "${STUDIO}/package-lock.json" IS_NEWER_THAN "${installed}")
    run_npm(ci --no-audit --no-fund --ignore-scripts --loglevel error)
endif()

get_filename_component(folder "${PAGE}" DIRECTORY)
run_npm(run --silent build -- --outDir "${folder}" --emptyOutDir --logLevel warn)

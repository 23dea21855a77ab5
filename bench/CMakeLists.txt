# The programs alone. run.py compiles the baselines, for the machine that it runs on.
add_executable(etho_bench driver/compare.c driver/main.c driver/session.c driver/soak.c)
etho_set_options(etho_bench)
target_include_directories(etho_bench PRIVATE .)
target_link_libraries(etho_bench PRIVATE etho::etho ${CMAKE_DL_LIBS})

add_executable(etho_bench_snapshots snapshots.c)
etho_set_options(etho_bench_snapshots)
target_link_libraries(etho_bench_snapshots PRIVATE etho::etho)

if(TARGET etho::inspector)
    add_executable(etho_bench_inspector inspector.c)
    etho_set_options(etho_bench_inspector)
    target_link_libraries(etho_bench_inspector PRIVATE etho::inspector)
endif()

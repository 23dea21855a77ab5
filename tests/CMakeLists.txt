find_package(GTest REQUIRED)

# Makes the program <folder>_tests from all the sources in that folder.
function(etho_add_tests folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.c)
    if(NOT sources)
        return()
    endif()
    add_executable(${folder}_tests ${sources})
    etho_set_options(${folder}_tests)
    target_compile_definitions(${folder}_tests PRIVATE ETHO_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    target_include_directories(${folder}_tests PRIVATE ${ARGN})
    target_link_libraries(${folder}_tests PRIVATE etho::etho GTest::gtest_main)
    add_test(NAME ${folder} COMMAND ${folder}_tests WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
endfunction()

etho_add_tests(unit "${PROJECT_SOURCE_DIR}/src")
etho_add_tests(api)

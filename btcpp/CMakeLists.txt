# etho::btcpp translates BehaviorTree.CPP XML. It stands outside src/ so that the core needs only the C library.
find_package(pugixml CONFIG QUIET)
if(NOT pugixml_FOUND)
    message(STATUS "Leaving out BehaviorTree.CPP XML: it needs libpugixml-dev")
    return()
endif()

file(GLOB etho_btcpp_sources CONFIGURE_DEPENDS *.c *.cpp nodes/*.c)
add_library(etho_btcpp STATIC ${etho_btcpp_sources})
add_library(etho::btcpp ALIAS etho_btcpp)
etho_set_options(etho_btcpp)
set_target_properties(etho_btcpp PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(etho_btcpp PUBLIC include PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(etho_btcpp PUBLIC etho::etho PRIVATE pugixml::pugixml)

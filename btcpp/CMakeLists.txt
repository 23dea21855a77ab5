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
set_target_properties(etho_btcpp PROPERTIES POSITION_INDEPENDENT_CODE ON EXPORT_NAME btcpp)
target_include_directories(etho_btcpp
    PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>" PRIVATE "${PROJECT_SOURCE_DIR}/src")

# Installed, it names its libraries plainly, so that a project in C needs neither C++ nor pugixml's package.
set(etho_btcpp_libraries ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER etho_btcpp_libraries INCLUDE REGEX "c\\+\\+$")
list(PREPEND etho_btcpp_libraries pugixml)
target_link_libraries(etho_btcpp PUBLIC etho::etho PRIVATE "$<BUILD_INTERFACE:pugixml::pugixml>")
foreach(library IN LISTS etho_btcpp_libraries)
    target_link_libraries(etho_btcpp INTERFACE "$<INSTALL_INTERFACE:${library}>")
endforeach()

if(ETHO_INSTALL)
    install(TARGETS etho_btcpp EXPORT etho)
    install(DIRECTORY include/etho TYPE INCLUDE)
    file(RELATIVE_PATH etho_pc_to_headers "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
    list(JOIN etho_btcpp_libraries " -l" etho_pc_libraries)
    list(JOIN etho_system_libraries " " etho_pc_system_libraries)
    configure_file(etho-btcpp.pc.in etho-btcpp.pc @ONLY)
    install(FILES "${CMAKE_CURRENT_BINARY_DIR}/etho-btcpp.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endif()

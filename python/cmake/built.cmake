# Etho's targets, taken from the finished build in ETHO_BUILT instead of being compiled again.
find_package(Threads REQUIRED)

add_library(etho::etho STATIC IMPORTED)
set_target_properties(etho::etho PROPERTIES IMPORTED_LOCATION "${ETHO_BUILT}/libetho.a")
target_include_directories(etho::etho INTERFACE "${etho_root}/include")
target_link_libraries(etho::etho INTERFACE m ${CMAKE_DL_LIBS} Threads::Threads)

add_executable(etho_cli IMPORTED)
set_target_properties(etho_cli PROPERTIES IMPORTED_LOCATION "${ETHO_BUILT}/etho")

if(EXISTS "${ETHO_BUILT}/btcpp/libetho_btcpp.a")
    find_package(pugixml CONFIG REQUIRED)
    add_library(etho::btcpp STATIC IMPORTED)
    set_target_properties(etho::btcpp PROPERTIES
        IMPORTED_LOCATION "${ETHO_BUILT}/btcpp/libetho_btcpp.a" IMPORTED_LINK_INTERFACE_LANGUAGES CXX)
    target_link_libraries(etho::btcpp INTERFACE etho::etho pugixml::pugixml)
endif()

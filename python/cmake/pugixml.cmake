# pip cannot install a system's libraries, and etho.load must read XML. So where pugixml is missing and apt is at hand,
# its packages are unpacked into the build folder. That needs no privileges, and installs nothing.
find_package(pugixml CONFIG QUIET)
find_program(ETHO_APT_GET apt-get)
if(pugixml_FOUND OR NOT ETHO_APT_GET)
    return()
endif()

set(etho_unpacked "${CMAKE_CURRENT_BINARY_DIR}/pugixml")
file(MAKE_DIRECTORY "${etho_unpacked}/lists/partial" "${etho_unpacked}/cache")
set(etho_apt "${ETHO_APT_GET}" -qq -o "Dir::State::Lists=${etho_unpacked}/lists" -o "Dir::Cache=${etho_unpacked}/cache"
    -o Acquire::Retries=0 -o Acquire::Languages=none)
foreach(step IN ITEMS update "download;libpugixml-dev;libpugixml1v5")
    execute_process(COMMAND ${etho_apt} ${step} WORKING_DIRECTORY "${etho_unpacked}" TIMEOUT 120)
endforeach()

file(GLOB etho_packages "${etho_unpacked}/*.deb")
foreach(package IN LISTS etho_packages)
    execute_process(COMMAND dpkg-deb --extract "${package}" "${etho_unpacked}" COMMAND_ERROR_IS_FATAL ANY)
endforeach()
list(APPEND CMAKE_PREFIX_PATH "${etho_unpacked}/usr")

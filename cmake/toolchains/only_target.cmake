# Keeps a cross build from finding this machine's own libraries. Set CMAKE_FIND_ROOT_PATH to the target's first.
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
list(GET CMAKE_FIND_ROOT_PATH 0 etho_target_root)
set(ENV{PKG_CONFIG_LIBDIR} "${etho_target_root}/lib/pkgconfig")

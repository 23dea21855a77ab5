# CMake before 3.31 does not know this platform, and warns unless it finds this file.
set(WASI 1)

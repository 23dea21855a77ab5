# WebAssembly with WASI and one thread, with Debian's clang, lld, llvm, wasi-libc and libclang-rt-dev-wasm32.
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")
set(CMAKE_SYSTEM_NAME WASI)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(CMAKE_C_COMPILER clang)
set(CMAKE_C_COMPILER_TARGET wasm32-wasi)
set(CMAKE_EXECUTABLE_SUFFIX_C .wasm)
# The default stack of 64 KiB is too small for compiling. Placed first, it traps if it overflows, and spoils no data.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-Wl,-z,stack-size=1048576,--stack-first")
list(PREPEND CMAKE_FIND_ROOT_PATH /usr/lib/wasm32-wasi)
include("${CMAKE_CURRENT_LIST_DIR}/only_target.cmake")

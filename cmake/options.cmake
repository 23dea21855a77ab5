# The language level, warnings and sanitizers that all of Etho's targets share.
function(etho_set_checks target)
    set_target_properties(${target} PROPERTIES
        C_STANDARD 11 C_STANDARD_REQUIRED ON CXX_STANDARD 17 CXX_STANDARD_REQUIRED ON)
    if(MSVC)
        target_compile_options(${target} PRIVATE /W3 $<$<BOOL:${ETHO_WERROR}>:/WX>)
        target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
    else()
        target_compile_options(${target} PRIVATE -Wall -Wextra $<$<BOOL:${ETHO_WERROR}>:-Werror>)
    endif()
    if(MINGW)
        # gcc would check formats against Microsoft's old printf, but MinGW supplies a standard one.
        target_compile_options(${target} PRIVATE -Wno-format)
    endif()

    if(ETHO_SANITIZE)
        target_compile_options(${target} PRIVATE
            -fsanitize=${ETHO_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
        target_link_options(${target} PUBLIC -fsanitize=${ETHO_SANITIZE})
    endif()
endfunction()

# Those, and the floating-point rules. A fused multiply-add rounds once, so contraction would make results depend on
# the compiler and the CPU. No -march either: the code path is chosen at run time.
function(etho_set_options target)
    etho_set_checks(${target})
    if(NOT MSVC)
        target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno -fno-trapping-math)
    elseif(CMAKE_C_COMPILER_ID STREQUAL "Clang")
        target_compile_options(${target} PRIVATE /clang:-ffp-contract=off)
    else()
        target_compile_options(${target} PRIVATE /fp:precise)
    endif()
endfunction()

# The language level, warnings, floating-point rules and sanitizers that all of Etho's targets share.
function(etho_set_options target)
    set_target_properties(${target} PROPERTIES
        C_STANDARD 11 C_STANDARD_REQUIRED ON CXX_STANDARD 17 CXX_STANDARD_REQUIRED ON)
    if(MSVC)
        target_compile_options(${target} PRIVATE /W3 /fp:precise $<$<BOOL:${ETHO_WERROR}>:/WX>)
        return()
    endif()

    # A fused multiply-add rounds once, so contraction would make results depend on the compiler and the CPU.
    # No -march either: the code path is chosen at run time.
    target_compile_options(${target} PRIVATE
        -Wall -Wextra $<$<BOOL:${ETHO_WERROR}>:-Werror> -ffp-contract=off -fno-math-errno -fno-trapping-math)

    if(ETHO_SANITIZE)
        target_compile_options(${target} PRIVATE
            -fsanitize=${ETHO_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
        target_link_options(${target} PUBLIC -fsanitize=${ETHO_SANITIZE})
    endif()
endfunction()

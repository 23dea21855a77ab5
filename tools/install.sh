#!/bin/sh
# Usage: install.sh GROUP...   (build, python, test, lint)
# Installs the Debian packages that those jobs lack. Where it cannot, it says which they are.
set -eu

missing=""

# need PACKAGES COMMAND...: the packages are missing unless the command succeeds.
need() {
    packages=$1
    shift
    "$@" >/dev/null 2>&1 || missing="$missing $packages"
}

# compiles LANGUAGE HEADER COMPILER...: whether a program that includes the header can be built.
compiles() {
    language=$1 header=$2
    shift 2
    program=$(mktemp)
    status=0
    printf '#include <%s>\nint main(void) { return 0; }\n' "$header" | "$@" -x "$language" -o "$program" - || status=1
    rm -f "$program"
    return $status
}

need_test_compilers() {
    need g++ command -v g++
    need libgtest-dev compiles c++ gtest/gtest.h c++ -E
    need clang command -v clang++
}

for group in "$@"; do
    case $group in
    build)
        need cmake command -v cmake
        need "gcc libc6-dev" compiles c stdio.h "${CC:-cc}"
        ;;
    python)
        need "python3 python3-venv" python3 -c "import ensurepip, venv"
        ;;
    test)
        need_test_compilers
        need ninja-build command -v ninja
        need libclang-rt-dev compiles c stdio.h clang -fsanitize=address,undefined
        need "gcc-aarch64-linux-gnu libc6-dev-arm64-cross" compiles c stdio.h aarch64-linux-gnu-gcc -static
        need qemu-user command -v qemu-aarch64
        need locales test -f /usr/share/i18n/locales/de_DE
        ;;
    lint)
        need_test_compilers
        need clang-format command -v clang-format
        need clang-tidy command -v clang-tidy
        ;;
    *)
        echo "install.sh: no group '$group'; there are build, python, test and lint" >&2
        exit 2
        ;;
    esac
done

[ -n "$missing" ] || exit 0

if command -v apt-get >/dev/null && [ "$(id -u)" = 0 ]; then
    as_root=""
elif command -v apt-get >/dev/null && sudo -n true 2>/dev/null; then
    as_root="sudo"
else
    echo "Some tools are missing. Install them and try again; on Debian or Ubuntu:" >&2
    echo "    sudo apt-get install$missing" >&2
    exit 1
fi

echo "Installing$missing" >&2
$as_root apt-get update -qq
# shellcheck disable=SC2086 # One word for each package.
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $missing >/dev/null

#!/bin/sh
# Usage: install.sh [--optional | --check] GROUP...
# Installs the Debian packages that those groups lack. Where it cannot, it says which they are, and fails.
#   --optional  takes the groups one by one, and never fails
#   --check     installs nothing; fails, printing the names, if packages are missing
set -eu

# need PACKAGES COMMAND...: the packages are missing unless the command succeeds.
need() {
    packages=$1
    shift
    "$@" >/dev/null 2>&1 || printf ' %s' "$packages"
}

# compiles LANGUAGE HEADER COMPILER...: whether a program that includes the header can be built.
compiles() {
    language=$1 header=$2
    shift 2
    folder=$(mktemp -d)
    status=0
    printf '#include <%s>\nint main(void) { return 0; }\n' "$header" |
        "$@" -x "$language" -o "$folder/program" - || status=1
    rm -rf "$folder"
    return $status
}

need_test_compilers() {
    need g++ command -v g++
    need libgtest-dev compiles c++ gtest/gtest.h c++ -E
    need clang command -v clang++
    need ninja-build command -v ninja
}

missing_from() {
    case $1 in
    build)
        need cmake command -v cmake
        need "gcc libc6-dev" compiles c stdio.h "${CC:-cc}"
        ;;
    media)
        need libstb-dev compiles c stb/stb_image_write.h "${CC:-cc}" -E
        need libgif-dev compiles c gif_lib.h "${CC:-cc}" -E
        need libpng-dev compiles c png.h "${CC:-cc}" -E
        need libjpeg-dev compiles c jpeglib.h "${CC:-cc}" -E
        need libsdl2-dev compiles c SDL2/SDL_version.h "${CC:-cc}" -E
        need fonts-dejavu-core test -f /usr/share/fonts/truetype/dejavu/DejaVuSans.ttf
        ;;
    xml)
        need g++ command -v c++
        need libpugixml-dev compiles c++ pugixml.hpp c++ -E
        ;;
    inspector)
        need libcivetweb-dev compiles c civetweb.h "${CC:-cc}" -E
        need libjansson-dev compiles c jansson.h "${CC:-cc}" -E
        ;;
    python)
        need "python3 python3-venv" python3 -c "import ensurepip, venv"
        ;;
    wheel)
        need python3-dev test -f "$(python3 -c 'import sysconfig; print(sysconfig.get_path("include"))')/Python.h"
        ;;
    package)
        need dpkg-dev command -v dpkg-shlibdeps
        need file command -v file
        ;;
    test)
        need_test_compilers
        need libclang-rt-dev compiles c stdio.h clang -fsanitize=address,undefined
        need locales test -f /usr/share/i18n/locales/de_DE
        need git command -v git
        need pkg-config command -v pkg-config
        need graphviz command -v dot
        ;;
    node)
        need "nodejs npm" command -v npm
        ;;
    browser)
        need chromium command -v "${CHROMIUM:-chromium}"
        ;;
    display)
        need xvfb command -v Xvfb
        need xdotool command -v xdotool
        ;;
    aarch64)
        need "gcc-aarch64-linux-gnu libc6-dev-arm64-cross" compiles c stdio.h aarch64-linux-gnu-gcc -static
        need qemu-user command -v qemu-aarch64
        ;;
    windows)
        need gcc-mingw-w64-x86-64-win32 command -v x86_64-w64-mingw32-gcc
        need "wine wine64" command -v wine
        ;;
    wasm)
        need "clang lld wasi-libc libclang-rt-dev-wasm32" compiles c stdio.h clang --target=wasm32-wasi
        need llvm command -v llvm-ar # GNU ar cannot index these objects.
        need nodejs command -v node
        ;;
    lint)
        need_test_compilers
        need clang-format command -v clang-format
        need clang-tidy command -v clang-tidy
        ;;
    *)
        echo "install.sh: there is no group '$1'" >&2
        exit 2
        ;;
    esac
}

missing_from_all() {
    for group in "$@"; do missing_from "$group"; done
}

apt_get() {
    if [ "$(id -u)" = 0 ]; then as_root=""; else as_root="sudo -n"; fi
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -y -o DPkg::Lock::Timeout=120 "$@" >/dev/null
}

can_install() {
    command -v apt-get >/dev/null && { [ "$(id -u)" = 0 ] || sudo -n true 2>/dev/null; }
}

# install PACKAGE...: the package lists are updated only if those at hand will not do.
install() {
    can_install || return 1
    echo "Installing $*" >&2
    apt_get install --no-install-recommends "$@" 2>/dev/null ||
        { apt_get update && apt_get install --no-install-recommends "$@"; }
}

# shellcheck disable=SC2086 # One word for each package.
case ${1:-} in
--check)
    shift
    missing=$(missing_from_all "$@")
    echo $missing
    [ -z "$missing" ]
    ;;
--optional)
    shift
    for group in "$@"; do
        missing=$(missing_from "$group")
        [ -z "$missing" ] || install $missing ||
            echo "Going on without '$group'. On Debian or Ubuntu: sudo apt-get install$missing" >&2
    done
    ;;
*)
    missing=$(missing_from_all "$@")
    [ -z "$missing" ] || install $missing || {
        echo "Some tools are missing. Install them and try again; on Debian or Ubuntu:" >&2
        echo "    sudo apt-get install$missing" >&2
        exit 1
    }
    ;;
esac

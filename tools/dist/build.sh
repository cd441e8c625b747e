#!/bin/sh
# Builds the program for one target in FOLDER. Its libraries are built first, once, in the cache.
#
# usage: tools/dist/build.sh TARGET [FOLDER [CMAKE_OPTION...]]
#
# A TARGET is named after its file in cmake/toolchains. Without a FOLDER, only the libraries are built.
set -eu

root=$(cd "$(dirname "$0")/../.." && pwd)
cache=${GPUVET_CACHE:-$HOME/.cache/gpuvet}/dist
target=${1:-}
toolchain=$root/cmake/toolchains/$target.cmake
sysroot=

# An active conda environment sets these, and would put its own paths and processor into a release.
unset CFLAGS ASMFLAGS LDFLAGS CPATH C_INCLUDE_PATH LIBRARY_PATH LD_RUN_PATH
case $cache in *[[:space:]]*)
    echo "The compilers' flags cannot hold the space in $cache. Set GPUVET_CACHE to another folder." >&2
    exit 2
    ;;
esac

use_sysroot() {
    sysroot=$cache/sysroot-$1/$2-conda-linux-gnu/sysroot
    [ ! -d "$sysroot" ] || return 0
    if ! command -v micromamba >/dev/null; then
        echo "$target is built against conda-forge's glibc 2.17, and there is no micromamba to install it with." >&2
        exit 1
    fi
    echo "Installing glibc 2.17 for $2 into $cache/sysroot-$1" >&2
    micromamba create --quiet --yes --prefix "$cache/sysroot-$1" --override-channels -c conda-forge "sysroot_linux-$1=2.17"
}

configure() {
    cmake -G "Unix Makefiles" --no-warn-unused-cli -Wno-dev -Wno-deprecated \
        -DCMAKE_RULE_MESSAGES=OFF -DCMAKE_TARGET_MESSAGES=OFF -DCMAKE_BUILD_TYPE=Release \
        -DCMAKE_TOOLCHAIN_FILE="$toolchain" -DGPUVET_SYSROOT="$sysroot" "$@"
}

compile() {
    MAKEFLAGS=-s cmake --build "$1" --parallel "${JOBS:-$(getconf _NPROCESSORS_ONLN)}"
}

# Their folder is named after all that goes into them, so checkouts share it and none finds it stale.
build_libraries() {
    "$root/tools/dist/sources.sh" "$cache/sources" jansson libyaml libarchive pcre2 libzstd zlib libmd
    key=$(cat "$root"/cmake/libraries/* "$root"/cmake/toolchains/* "$cache"/sources/*/debian/fetched-version | sha256sum)
    libraries=$cache/libraries/$target-$(echo "$key" | cut -c 1-12)
    [ ! -d "$libraries" ] || return 0
    echo "Building the libraries for $target into $libraries" >&2
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    configure -S "$root/cmake/libraries" -B "$work" -DSOURCES="$cache/sources" >/dev/null
    compile "$work"
    cmake --install "$work" --prefix "$libraries.partial" >/dev/null
    mv "$libraries.partial" "$libraries"
}

mkdir -p "$cache"
exec 9>"$cache/$target.lock"
flock 9
case $target in
linux-x86_64) use_sysroot 64 x86_64 ;;
linux-aarch64) use_sysroot aarch64 aarch64 ;;
linux-x86_64-static | windows-x86_64) ;;
*)
    echo "usage: tools/dist/build.sh linux-x86_64|linux-aarch64|linux-x86_64-static|windows-x86_64 [FOLDER]" >&2
    exit 2
    ;;
esac
build_libraries
exec 9>&-

[ $# -gt 1 ] || exit 0
folder=$2
shift 2
# CMake would keep the flags that the toolchain gave it first. What is compiled already stays.
rm -f "$folder/CMakeCache.txt"
configure -S "$root" -B "$folder" -DGPUVET_LIBRARIES="$libraries" "$@" >/dev/null
compile "$folder"

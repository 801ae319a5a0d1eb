# The steps of `.ci/run --slow`. Each builds the project anew, so each takes minutes.
# shellcheck shell=bash

# A line that is compiled several times, as the kernels are, counts once.
step_coverage() {
    scripts/setup coverage && rm -rf build-ci/coverage || return
    CC=gcc PATIENCE=5 BUILD_DIR=build-ci/coverage scripts/test -Dbuildtype=plain -Doptimization=g \
        -Db_coverage=true && gcovr -j "$JOBS" --filter lib/ --fail-under-line 95 build-ci/coverage/lib
}

step_abi_current() {
    BUILD_DIR=build-ci/abi scripts/abi check --current
}

step_abi_breaks() {
    pytest -q tests/abi
}

step_suitesparse7() {
    local prefix=$PWD/build-ci/conda
    [ -d "$prefix" ] || micromamba create -qy -p "$prefix" -c conda-forge 'suitesparse=7' || return
    # Only SuiteSparse comes from there; the prefix has other libraries that we use, too.
    mkdir -p "$prefix/ours"
    cp "$prefix"/lib/pkgconfig/{*AMD,CHOLMOD,SuiteSparse_config,UMFPACK}.pc "$prefix/ours" || return
    CC=clang BUILD_DIR=build-ci/suitesparse7 scripts/test -Dwerror=true \
        -Dpkg_config_path="$prefix/ours" &&
        grep -q "$prefix/lib/libumfpack" build-ci/suitesparse7/lib/libasyncbool.so
}

# Usage: cross DEBIAN_ARCHITECTURE MESON_CPU_FAMILY
# The foreign libraries are unpacked into a folder, so the system's own stay as they are.
cross() {
    local root=$PWD/build-ci/sysroot-$1 compiler folder libraries runner comma="', '"
    scripts/setup cross || return
    compiler=$(dpkg-architecture -a "$1" -q DEB_HOST_GNU_TYPE 2>/dev/null)-gcc
    folder=$(dpkg-architecture -a "$1" -q DEB_HOST_MULTIARCH 2>/dev/null)
    if [ ! -d "$root" ]; then
        rm -rf "$root.part"
        mmdebstrap --quiet --variant=extract --architectures="$1" \
            --include="$(awk '/^lib/ { printf "%s,", $1 }' scripts/packages/build.txt)check" \
            bookworm "$root.part" && mv "$root.part" "$root" || return
    fi
    libraries=$(printf "$root/%s:" {,usr/}"lib/$folder" "usr/lib/$folder"/{blas,lapack})
    libraries=${libraries%:}
    runner="qemu-$2 -L $root -E LD_LIBRARY_PATH=$libraries"
    [ "$1" != i386 ] || runner="$root/lib/$folder/ld-linux.so.2 --library-path $libraries"
    cat >"$root.ini" <<END
[binaries]
c = '$compiler'
ar = '$compiler-ar'
pkgconfig = 'pkg-config'
exe_wrapper = ['${runner// /$comma}']
[properties]
needs_exe_wrapper = true
sys_root = '$root'
pkg_config_libdir = '$root/usr/lib/$folder/pkgconfig'
[built-in options]
c_args = ['-idirafter$root/usr/include', '-idirafter$root/usr/include/$folder']
c_link_args = ['-L$root/usr/lib/$folder', '-Wl,-rpath-link,$libraries']
[host_machine]
system = 'linux'
cpu_family = '$2'
cpu = '$2'
endian = 'little'
END
    # The C library is the compiler's own.
    rm -f "$root/usr/lib/$folder"/lib{c,m,dl,pthread,rt}.{so,a}
    [ -f "build-ci/$1/build.ninja" ] || meson setup "build-ci/$1" --cross-file "$root.ini" || return
    EMULATOR=$runner PATIENCE=10 BUILD_DIR=build-ci/$1 scripts/test -Dwerror=true
}

step_aarch64() {
    cross arm64 aarch64
}

step_i386() {
    cross i386 x86
}

# Meson unpacks the tarball of the last commit, away from the reference data, then builds, tests and
# installs it. It does so without a network, in a namespace of its own. Then another project takes
# the tarball as a subproject.
step_dist() {
    rm -rf build-ci/dist
    meson setup build-ci/dist --wrap-mode=nodownload >/dev/null &&
        unshare --net --map-current-user meson dist -C build-ci/dist || return
    local host=build-ci/dist/host
    mkdir -p "$host/subprojects/asyncbool"
    tar -xf build-ci/dist/meson-dist/*.tar.xz -C "$host/subprojects/asyncbool" --strip-components=1
    cp tests/subproject/meson.build examples/c/*.c "$host"
    meson setup "$host/build" "$host" --force-fallback-for=asyncbool >/dev/null &&
        ninja -C "$host/build" -j "$JOBS" --quiet &&
        "$host/build/analyze" examples/apoptosis.bnet | grep '000001010001 0.423178'
}

# Usage: bare_root PACKAGES COMMAND FILE...
# Runs the command in a new Debian 12 with only those packages, in a folder with copies of the files.
bare_root() {
    local variables="PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive JOBS=$JOBS"
    # shellcheck disable=SC2016  # the hook's shell expands these
    COMMAND=$2 TMPDIR=$PWD/build-ci mmdebstrap --variant=apt --format=null ${1:+--include="$1"} \
        --customize-hook="copy-in ${*:3} /tmp" \
        --customize-hook='chroot "$1" env -i -C /tmp '"$variables"' sh -ec "$COMMAND"' bookworm
}

# Builds the packages of the last commit, and runs their smoke test in a new Debian 12.
step_debian() {
    local work=build-ci/debian
    scripts/setup build test debian || return
    rm -rf "$work"
    mkdir -p "$work/source"
    git archive HEAD | tar -x -C "$work/source" || return
    (cd "$work/source" && PATH=/usr/bin:/bin dpkg-buildpackage --no-sign -J"${JOBS:-auto}") &&
        lintian --fail-on error "$work"/*.changes || return
    bare_root gcc,libc6-dev,make,pkg-config 'apt-get -qq install ./*.deb && ./smoke' \
        "$work"/*.deb debian/tests/smoke
}

# The wheel, for a user with no root, no compiler and no SuiteSparse. Its dependencies are fetched
# beforehand, since the new system knows nothing of this one's package index.
step_wheel() {
    local wheel wheels=build-ci/wheels
    scripts/setup bare && wheel=$(scripts/build-wheel) && rm -rf "$wheels" || return
    build-wheel/venv/bin/pip download --quiet --python-version 3.11 --only-binary :all: \
        --dest "$wheels" "$wheel" || return
    bare_root python3-venv 'runuser -u nobody ./wheel wheels examples' \
        "$wheels" examples tests/packages/{smoke,wheel}
}

# The README's first two commands, on the last commit, in a Debian 12 that lacks all that they need.
step_readme() {
    scripts/setup bare && git archive --prefix=source/ -o build-ci/source.tar HEAD || return
    bare_root '' 'tar -xf source.tar
        cd source
        scripts/run asyncbool analyze examples/apoptosis.bnet | grep "000001010001 .*0\.423178"
        scripts/test' build-ci/source.tar
}

#!/bin/bash
# Installs what Meson does, and the Python packages on those same libraries.
set -euo pipefail

# Usage: archive NAME SOURCE
archive() {
    # shellcheck disable=SC2086  # CFLAGS holds several words
    "$CC" $CFLAGS -fPIC -fvisibility=hidden -c "$2" -o "$1.o"
    "$AR" rcs "lib$1.a" "$1.o"
}

archive csv libcsv/libcsv.c
archive cjson cjson/cJSON.c
cat >libcjson.pc <<END
Name: libcjson
Description: The archive beside this file
Version: 1.7
Cflags: -I$PWD/cjson
Libs: -L$PWD -lcjson
END
export CPPFLAGS="$CPPFLAGS -I$PWD/libcsv" LDFLAGS="$LDFLAGS -L$PWD"
export PKG_CONFIG_PATH=$PWD:$PREFIX/lib/pkgconfig
# As in a release build, which the vector kernels are tuned for.
export CFLAGS="$CFLAGS -O3" CPPFLAGS="$CPPFLAGS -O3"

meson setup build asyncbool --prefix "$PREFIX" --libdir lib -Dtests=false
meson compile -C build -j "$CPU_COUNT"
meson install -C build

cd asyncbool
cp -r bindings/python/{_asyncbool_core,asyncbool,noisystate} "$SP_DIR"
for name in asyncbool noisystate; do
    "$PYTHON" bindings/python/declare.py "$SP_DIR/_asyncbool_core/${name}_ffi.py" \
        "include/$name/$name.h" "$name.d"
    ln -sr "$PREFIX/lib/lib$name.so" "$SP_DIR/_asyncbool_core"
done

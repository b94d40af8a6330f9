# shellcheck shell=bash disable=SC2034,SC2154
# Debian's JVM for aarch64 under QEMU, for other-platforms.sh. Nothing is registered with the kernel.

compiler=aarch64-linux-gnu-gcc
carried=native/linux-aarch64/libcarried.so
dependency=libdep.so
sysroot=$build_cache/aarch64
jre=$sysroot/usr/lib/jvm/java-17-openjdk-arm64

prepare() {
  need_packages qemu-user-static
  work=$(mktemp -d)
  [ -f "$jre/bin/java.aarch64" ] || unpack_jre
  "$compiler" -Wall -Wextra -Werror -shared -fPIC -DEMULATOR="\"$sysroot/emulate\"" -o "$sysroot/exec.so" "$parts/exec.c"
  # QEMU redirects open and not access, so the C library's directory is named too.
  cat >"$sysroot/emulate" <<END
#!/bin/sh
unset LD_PRELOAD
exec qemu-aarch64-static -cpu cortex-a72 -L "$sysroot" -E LD_LIBRARY_PATH="$sysroot/usr/lib/aarch64-linux-gnu" "\$@"
END
  # The probe starts bin/java, so that is where the emulator goes.
  cat >"$jre/bin/java" <<END
#!/bin/sh
exec "$sysroot/emulate" -E LD_PRELOAD="$sysroot/exec.so" "$jre/bin/java.aarch64" "\$@"
END
  chmod +x "$sysroot/emulate" "$jre/bin/java"
}

unpack_jre() (
  echo "berth: unpacking Debian's openjdk-17-jre-headless for arm64, into $sysroot" >&2
  mkdir -p "$work/apt/lists/partial" "$sysroot/usr/lib"
  ln -sfn usr/lib "$sysroot/lib"
  cd "$work/apt" || exit
  apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
    -o "Dir::State::lists=$PWD/lists" -o Dir::State::status=/dev/null -o "Dir::Cache=$PWD")
  "${apt[@]}" update >&2
  "${apt[@]}" download openjdk-17-jre-headless libc6 libgcc-s1 libstdc++6 zlib1g >&2
  for package in ./*.deb; do dpkg-deb --fsys-tarfile "$package" | tar x --keep-directory-symlink -C "$sysroot"; done
  find "$sysroot" -lname '/*' | while read -r link; do ln -sfn "$sysroot$(readlink "$link")" "$link"; done
  mv "$jre/bin/java" "$jre/bin/java.aarch64"
)

native_path() {
  echo "$1"
}

# The JVM's usual way to start a process runs a program of its own, which is for aarch64 too.
berth() {
  JAVA_HOME=$jre JAVA_OPTS='-Djdk.lang.Process.launchMechanism=FORK -XX:TieredStopAtLevel=1 -XX:+UseSerialGC' \
    "$work/bin/berth" "$@"
}

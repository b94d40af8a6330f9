# shellcheck shell=bash
# Installs missing Debian packages, and says so first.

need_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "berth: this machine has no apt-get; make sure it has what Debian calls: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  echo "berth: installing with apt-get: ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

need_build_tools() {
  command -v "${JAVA_HOME:+$JAVA_HOME/bin/}javac" >/dev/null || need_packages default-jdk-headless
  command -v mvn >/dev/null || need_packages maven
  [ "$(uname -s)" = Linux ] || return 0
  # For the backends that the bundles carry. cuda is built only where nvcc is there already.
  local packages=()
  command -v make >/dev/null || packages+=(make)
  compiles stdio.h || packages+=(gcc libc6-dev)
  compiles CL/cl.h -lOpenCL || packages+=(ocl-icd-opencl-dev)
  [ ${#packages[@]} = 0 ] || need_packages "${packages[@]}"
}

# For Windows, and for the one of x86-64 and aarch64 that this machine is not.
need_cross_compilers() {
  need_packages gcc-mingw-w64-x86-64-win32
  case $(uname -m) in
    aarch64) need_packages gcc-x86-64-linux-gnu libc6-dev-amd64-cross ;;
    *) need_packages gcc-aarch64-linux-gnu libc6-dev-arm64-cross ;;
  esac
}

# compiles HEADER [FLAG...]
compiles() {
  echo 'int main(void) { return 0; }' | "${CC:-cc}" -x c -include "$1" - "${@:2}" -o /dev/null 2>/dev/null
}

# micromamba is conda-forge's client. Debian 12 has no package of it, and there it must be installed by hand.
need_micromamba() {
  command -v micromamba >/dev/null || need_packages micromamba || true
  command -v micromamba >/dev/null && return
  cat >&2 <<'ADVICE'
berth: this needs micromamba on the PATH, and no package of it could be installed
  It is one file. With conda or mamba, run: conda install -c conda-forge micromamba
  Otherwise, unpack bin/micromamba from conda-forge's package "micromamba" into a directory on the PATH.
  Plain ./check needs none.
ADVICE
  return 1
}

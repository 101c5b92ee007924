#!/bin/bash
# Builds and runs the examples as a user would: against an installed Tufa, with only cc and pkg-config.
# usage: check.sh PREFIX
set -euo pipefail
prefix=$(realpath "${1:?usage: check.sh PREFIX}")
here=$(dirname "$(realpath "$0")")
export PKG_CONFIG_PATH=$prefix/lib/pkgconfig

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export TUFA_CACHE=$work/cache

read -ra flags <<<"-Wall -Wextra -Werror $(pkg-config --cflags tufa)"
read -ra shared <<<"$(pkg-config --libs tufa)"
read -ra static <<<"$(pkg-config --static --libs tufa)"
static=("${static[@]/#-ltufa/-l:libtufa.a}")

# An example's stencil or pair callback has the name of its file.
check_example() {
  local name=$1 libraries=("${@:2}")
  cp "$here/../../docs/examples/$name.c" .
  cc "${flags[@]}" "$name.c" -o "$name" "${libraries[@]}"
  # Unoptimised, as it would be for a debugger, and in the oldest standard that the headers serve.
  cc "${flags[@]}" -O0 -std=gnu11 -Dmain=example_main -c "$name.c"
  local kind=
  grep -q '^TUFA_STENCIL' "$name.c" && kind=STENCIL
  grep -q '^TUFA_PAIRWISE' "$name.c" && kind=PAIRWISE
  rm "$name.c"

  local arguments=()
  [[ -f $here/$name.arguments ]] && read -ra arguments <"$here/$name.arguments"
  "./$name" "${arguments[@]}" | diff "$here/$name.expected" -
  if [[ $kind ]] && command -v nvcc >/dev/null; then
    cc "${flags[@]}" "-D$kind" "$here/compile_for_gpu.c" "$name.o" -Wl,--defsym=example="$name" \
      -o compile_for_gpu "${libraries[@]}"
    rm -rf "$TUFA_CACHE"
    ./compile_for_gpu
  fi
}

# For the example that reads a file. Solid cells are saved as NaN.
"$prefix/bin/tufa" run heat --geometry pack --size 48 --steps 0 --save pack.npy

for example in "$here"/../../docs/examples/*.c; do
  check_example "$(basename "$example" .c)" "${shared[@]}"
  check_example "$(basename "$example" .c)" "${static[@]}"
  echo "$(basename "$example") works with the shared and the static library"
done
"$prefix/bin/tufa" run heat --geometry ball --size 16 --steps 4

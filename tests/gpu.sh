#!/bin/bash
# Runs the GPU tests of a build, and then the small cuda_sanitize suite under memcheck and racecheck.
# Every stage runs even if an earlier one fails.
# usage: gpu.sh BUILD_FOLDER [tests] [memcheck] [racecheck]
set -uo pipefail
build=$(realpath "${1:?usage: gpu.sh BUILD_FOLDER [tests] [memcheck] [racecheck]}")
shift
(($#)) || set -- tests memcheck racecheck
export TUFA_REQUIRE_GPU=1
PATH+=:/usr/local/cuda/bin

# Each test has its own process, whose findings reach the sanitizer's summary but not always its exit status.
sanitize() {
  local report status=0
  report=$(compute-sanitizer --tool "$1" --target-processes all --error-exitcode 1 \
    "$build/tests/tufa-tests" --filter 'cuda_sanitize/*' 2>&1) || status=1
  echo "$report"
  grep -Eq 'SUMMARY: 0 (errors|hazards)' <<<"$report" && return "$status"
}

failed=()
for stage in "$@"; do
  echo "== $stage"
  if [[ $stage == tests ]]; then
    "$build/tests/tufa-tests" --filter 'cuda*/*' || failed+=("$stage")
  else
    sanitize "$stage" || failed+=("$stage")
  fi
done
((${#failed[@]} == 0)) || { echo "failed: ${failed[*]}" >&2 && exit 1; }

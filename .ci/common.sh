# shellcheck shell=bash disable=SC2034
# What the scripts in this folder share. They source it from the repository's root.

# shellcheck source=cmake/packages.sh
source cmake/packages.sh

lint_packages=(clang-22 clang-format-19 clang-tidy-22 libomp-22-dev shellcheck eslint tidy git)

stage() { say "at $SECONDS s: $*"; }

# run_stages "ALL..." [CHOSEN...] calls the function of each chosen stage, or of every stage.
run_stages() {
  local all name
  read -ra all <<<"$1"
  shift
  for name; do
    [[ " ${all[*]} " == *" $name "* ]] || { say "there is no stage '$name'; the stages are: ${all[*]}" && exit 2; }
  done
  for name in "${@:-${all[@]}}"; do
    stage "$name"
    "check_${name//-/_}"
  done
  stage "passed"
}

# Starts .ci/lint with these arguments. It takes only the time that the builds and tests leave idle, because
# tests run one at a time: OpenMP's threads spin when they have to share a core.
start_lint() {
  mkdir -p build-lint
  CXXFLAGS='' GLIBC_TUNABLES=glibc.malloc.hugetlb=1 timeout 1d chrt --idle 0 .ci/lint "$@" >build-lint/log 2>&1 &
  linter=$!
  trap 'kill "$linter" 2>/dev/null || true' EXIT # timeout passes it on to the linter's children
}

finish_lint() {
  local status=0
  wait "$linter" || status=$?
  cat build-lint/log
  return "$status"
}

# shellcheck shell=bash disable=SC2034
# The Debian and Ubuntu packages that mote needs, for ./run and .ci/run to source.

build_packages=(
  g++ cmake ninja-build pkg-config
  libglfw3-dev libglew-dev libegl-dev libglm-dev libimgui-dev libstb-dev
  libcli11-dev libfmt-dev nlohmann-json3-dev libpng-dev libfontconfig-dev
  zlib1g-dev liblz4-dev liblzf-dev libzip-dev libpugixml-dev libhdf5-dev libwebsockets-dev libturbojpeg0-dev
  libegl-mesa0 libgl1-mesa-dri fontconfig-config fonts-inter fonts-dejavu-core
)
test_packages=(libgtest-dev libgmock-dev librapidcheck-dev libx11-dev xvfb xauth xdotool python3-numpy)

say() { printf 'mote: %s\n' "$*" >&2; }

# Prints those of the packages that are not installed, one in each line.
missing_packages() {
  local package
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status} ' "$package" 2>/dev/null) =~ (^| )installed ]] || echo "$package"
  done
}

install_packages() {
  if ! command -v apt-get >/dev/null; then
    say "this is not Debian or Ubuntu; if the build fails, install your system's equivalents of: $*"
    return
  fi
  local missing as_root=()
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]} > 0)) || return 0

  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      say "there is no sudo here; have root run: apt-get install ${missing[*]}"
      exit 3
    fi
    as_root=(sudo)
  fi
  say "installing ${missing[*]}"
  # One unreachable repository makes the update fail, and may not be one that we need.
  "${as_root[@]}" apt-get update -qq >&2 || say "updating the package lists failed; trying with the old ones"
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 || exit 3
}

#!/usr/bin/env bash
# Makes the pictures of the README and of the gallery. `render` needs a GPU with 8 GiB, and `shrink` needs ffmpeg.
#
#   docs/pictures/make.sh render FOLDER && docs/pictures/make.sh shrink FOLDER
set -euo pipefail
folder=$(realpath "$2")
cd "$(dirname "$0")/../.."

picture() { "${MOTE_PROGRAM:-build/mote}" "${@:2}" --headless --screenshot "$folder/$1.png" >/dev/null; }

render() {
  picture smoke flow -n 200M --preset curl --steps 200 --size 1280x960
  picture galaxies galaxy --preset halos -n 10M --steps 1300 --size 64x48 --screenshot-size 1280x960
  picture water water --preset waves -n 600k --steps 12100 --size 64x48 --screenshot-size 1280x960
  "${MOTE_PROGRAM:-build/mote}" water -n 300k --steps 3300 --headless --renderer none --save "$folder/dam" >/dev/null
  picture figure view "$folder/dam" --draw positions --colour speed --radius 0.012 --arrows velocities \
    --legend --axes --background white --camera=-105,18 --size 1280x640
  local steps=(200 200 200 200 200 200 1300 700 300 100 300 1100 3600 9000 2400) config index=0
  for config in assets/gallery/*.ini; do
    picture "$(basename "$config" .ini)" --config "$config" --steps "${steps[index++]}" \
      --size 64x48 --screenshot-size 864x486
  done
}

shrink() {
  local file name
  for file in "$folder"/*.png; do
    name=$(basename "$file" .png)
    if [[ -f assets/gallery/$name.ini ]]; then
      ffmpeg -loglevel error -y -i "$file" -vf scale=288:-1:flags=area "assets/gallery/$name.png"
    else
      ffmpeg -loglevel error -y -i "$file" -pix_fmt yuvj444p -q:v 3 "docs/pictures/$name.jpg"
    fi
  done
}

"$1"

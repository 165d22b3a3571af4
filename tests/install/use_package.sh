#!/usr/bin/env bash
# Installs one package as docs/install.md says, on a Debian that has nothing but sudo, and uses it.
# scripts/check-fresh-install runs it in a folder that holds the packages and the tests' data, and no code.
# usage: use_package.sh deb|tarball|wheel
set -euo pipefail

apt_install() { sudo DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null; }

sudo apt-get update -qq
for_viewer=(xvfb xauth libgl1 libgl1-mesa-dri)
case ${1:?usage: use_package.sh deb|tarball|wheel} in
    deb) apt_install ./glint_*.deb ;;
    tarball)
        mkdir unpacked && tar -xf glint-*.tar.gz -C unpacked --strip-components=1
        PATH=$PWD/unpacked/bin:$PATH
        for_viewer+=(libglfw3)
        ;;
    wheel)
        apt_install python3-venv
        python3 -m venv glint-env
        PATH=$PWD/glint-env/bin:$PATH
        pip install --quiet glint_render-*.whl
        python -c 'import glint
frame = glint.render(glint.load("assets/cornell-box/cornell-box.obj"), size=(16, 9), spp=4)
assert frame.color.shape == (9, 16, 3) and frame.color.max() > 0'
        ;;
esac

glint devices
glint test tests/golden/suite.json
scene=assets/still-life/still-life.glint.json
glint render $scene --strict --size 64x36 --spp 4 -o still-life.png -o still-life.jpg -o still-life.exr
for model in tests/fuzz/seeds/*.{dae,fbx,stl,zip}; do glint render "$model" --size 8x8 --spp 1 -o model.png; done
for sky in tests/image/data/ramp.{tif,webp}; do glint render $scene --env "$sky" --size 8x8 --spp 1 -o sky.png; done

apt_install "${for_viewer[@]}"
xvfb-run -a glint view $scene --size 64x36 --window 1000x600 --frames 5 --screenshot window.png
(($(stat -c %s window.png) > 20000))

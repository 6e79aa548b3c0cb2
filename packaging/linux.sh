#!/usr/bin/env bash
# Builds the Debian package into dist/, installs it, and tries it. Run as root.
# Light curves given as arguments are classified too.
set -euo pipefail
cd "$(dirname "$0")/.."
export DEBIAN_FRONTEND=noninteractive DPKG_DEB_COMPRESSOR_TYPE=zstd DPKG_DEB_COMPRESSOR_LEVEL=3

apt-get update -qq
apt-get install -y -qq python3-venv python3-dev python3-pip build-essential dpkg-dev git xvfb xauth xdotool
# For a system package, Briefcase has to run on the system's Python.
/usr/bin/python3 -m venv build/tools
build/tools/bin/pip install --quiet "briefcase==0.4.7" uv
build/tools/bin/uv export --quiet --frozen --all-extras --no-hashes --no-emit-project -o build/constraints.txt

rm -rf build/vclass dist/*.deb
for step in create build package; do
    build/tools/bin/briefcase "$step" linux system --no-input
done
apt-get install -y -qq --reinstall ./dist/vclass_*.deb
xvfb-run --auto-servernum --server-args="-screen 0 1366x768x24" packaging/try-installed.sh "$@"

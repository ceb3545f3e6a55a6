#!/usr/bin/env bash
# Gradescope runs this once, to build the image. It installs the wheel that lies beside it.
set -euo pipefail
root=${AUTOGRADER:-/autograder}

if python3 -c 'import sys, pip; sys.exit(sys.version_info < (3, 11))'; then
    python3 -m venv --without-pip "$root/venv"
    python3 -m pip --python "$root/venv/bin/python" install "$root"/source/verify_proofs-*.whl
else
    # The image's Python is too old, so uv fetches another.
    apt-get update
    apt-get install -y python3-pip
    python3 -m pip install --target "$root/uv" uv
    "$root/uv/bin/uv" venv --python 3.12 "$root/venv"
    "$root/uv/bin/uv" pip install --compile-bytecode --python "$root/venv/bin/python" "$root"/source/verify_proofs-*.whl
fi

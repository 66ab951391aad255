# Makes .venv and keeps it in step with the pins. Sourced with ROOT and pipefail set.
# It runs on macOS's bash 3.2.

VENV=$ROOT/.venv
PYTHON=$VENV/bin/python

say() { printf '%s\n' "$*" >&2; }
fail() { say "$*"; exit 1; }
have() { command -v "$1" >/dev/null 2>&1; }

is_new_enough() { "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))' >/dev/null 2>&1; }

find_python() {
    local name
    for name in "${PREFERRED_PYTHON:-python3}" python3 python3.13 python3.12 python3.11 python3.14 python; do
        if is_new_enough "$name"; then
            # The real interpreter, even if PATH leads into the .venv that is being replaced.
            "$name" -c 'import sys; print(sys._base_executable)'
            return
        fi
    done
    return 1
}

# Debian's python3 comes without ensurepip. Borrow a pip from elsewhere, and install nothing.
borrow_pip() {
    local python=$1 unpacked=$VENV/borrowed wheel
    "$python" -m pip --python "$PYTHON" install --quiet pip 2>/dev/null && return
    have apt-get || return 1
    mkdir "$unpacked"
    (cd "$unpacked" && apt-get download python3-pip-whl && dpkg-deb -x ./*.deb .) >/dev/null 2>&1 ||
        return 1
    wheel=$(echo "$unpacked"/usr/share/python-wheels/pip-*.whl)
    "$PYTHON" "$wheel/pip" install --quiet --no-index "$wheel" && rm -rf "$unpacked"
}

make_venv() {
    local python
    python=$(find_python) || fail "Speed needs Python 3.11 or newer, and none is on your PATH."
    say "Making .venv"
    "$python" -m venv --clear --without-pip "$VENV" || fail "Could not make $VENV."
    echo $$ >"$VENV/installing"
    "$PYTHON" -m ensurepip --default-pip >/dev/null 2>&1 || borrow_pip "$python" ||
        fail "This Python has no pip: install it (on Debian or Ubuntu, python3-venv) and try again."
}

is_being_installed() { kill -0 "$(cat "$VENV/installing" 2>/dev/null)" 2>/dev/null; }

# use_venv NAME: .venv holds this checkout and the packages of requirements/NAME.txt.
use_venv() {
    local pins=$ROOT/requirements/$1.txt stamp=$VENV/installed-$1 wanted
    wanted="$(cat "$pins" "$ROOT/pyproject.toml" | cksum) $ROOT"

    if is_being_installed; then
        say "Waiting for process $(cat "$VENV/installing"), which is installing into .venv"
        while is_being_installed; do sleep 1; done
    fi
    # An install that was cut short may have left any package half written.
    if [ -e "$VENV/installing" ] || ! is_new_enough "$PYTHON"; then
        make_venv
    elif [ -x "$VENV/bin/speedsite" ] && [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ] &&
        "$PYTHON" -c 'import django' 2>/dev/null; then
        return
    elif ! "$PYTHON" -m pip --version >/dev/null 2>&1; then
        make_venv
    fi

    say "Installing the packages in requirements/$1.txt"
    echo $$ >"$VENV/installing"
    trap 'exit 130' INT
    if { pip_install --requirement "$pins" && (cd "$ROOT" && pip_install --no-deps --editable .); } \
        2>&1 | tee "$VENV/pip.log" >&2; then
        echo "$wanted" >"$stamp"
        rm "$VENV/installing"
    else
        rm "$VENV/installing" # pip gave up tidily, so what worked before still does.
        fail "The packages could not be installed: $(why_pip_failed "$VENV/pip.log")"
    fi
    trap - INT
}

pip_install() { "$PYTHON" -m pip install --quiet --disable-pip-version-check "$@"; }

# pip's exit status is the same whatever went wrong.
why_pip_failed() {
    local computer
    computer="$("$PYTHON" --version) on $(uname -sm)"
    if grep -qi 'No space left' "$1"; then
        echo "the disk is full."
    elif grep -qiE 'Retrying \(|Max retries|timed out|Could not fetch URL' "$1"; then
        echo "check your connection and try again."
    elif grep -qiE 'subprocess-exited-with-error|Failed (to build|building)' "$1"; then
        echo "one has no ready-made build for $computer, and building it failed, as shown above."
    elif grep -qi 'No matching distribution' "$1"; then
        echo "the one named above was not found for $computer."
    else
        echo "pip's reason is above."
    fi
}

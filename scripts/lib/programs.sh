# Installs the programs that the tests need, with apt or Homebrew. Sourced after venv.sh.

# The tests decide what counts as installed, so that both look in the same places.
missing_programs() { "$PYTHON" -m tests.support.machine "$@"; }

as_root() {
    if [ "$(id -u)" = 0 ]; then
        "$@"
    elif [ -t 0 ]; then
        sudo "$@"
    else
        sudo -n "$@"
    fi
}

apt_package() {
    case $1 in
        redis) echo redis-server ;;
        postgres) echo postgresql ;;
        ps) echo procps ;;
        *) echo "$1" ;;
    esac
}

# In a subshell, so that its trap runs however it ends.
install_with_apt() (
    as_root true 2>/dev/null || exit 0
    # The tests start private servers. This policy keeps apt from starting the system's own.
    policy=/usr/sbin/policy-rc.d
    if [ ! -e $policy ]; then
        trap 'as_root rm -f $policy' EXIT
        printf '#!/bin/sh\nexit 101\n' | as_root tee $policy >/dev/null
        as_root chmod 755 $policy
    fi
    as_root apt-get update -qq || true
    for name in "$@"; do
        package=$(apt_package "$name")
        as_root env DEBIAN_FRONTEND=noninteractive \
            apt-get install -qq --yes --no-install-recommends "$package" >/dev/null || continue
        # Nor should they start at the next boot.
        case $name in
            redis | postgres | nginx) as_root systemctl disable "$package" >/dev/null 2>&1 || true ;;
        esac
    done
)

install_with_brew() {
    local name
    for name in "$@"; do
        case $name in
            postgres) brew install postgresql@17 ;;
            chromium) brew install --cask google-chrome ;;
            npm) brew install node ;;
            *) brew install "$name" ;;
        esac || true
    done
}

install_programs() {
    local missing
    missing=$(missing_programs "$@")
    [ -n "$missing" ] || return 0
    say "Installing what the tests need: $missing"
    if have apt-get; then
        install_with_apt $missing
    elif have brew; then
        install_with_brew $missing
    fi
}

install_npm_packages() {
    local stamp=node_modules/.installed wanted
    wanted=$(cksum <package-lock.json)
    if have npm && [ "$(cat $stamp 2>/dev/null)" != "$wanted" ]; then
        say "Installing the packages in package-lock.json"
        npm ci --no-audit --no-fund --loglevel=error >/dev/null || return 0
        echo "$wanted" >$stamp
    fi
}

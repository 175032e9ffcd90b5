# shellcheck shell=bash
# What scripts/demo, scripts/test and .ci/run share. They run from the top of the project.

# Shows a command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        printf '%s\n' "$output" >&2
        return 1
    }
}

# Installs those of the named Debian packages that are missing.
need_packages() {
    local package missing=() as_root=()
    # Elsewhere the packages have other names, and Meson says what it lacks.
    command -v apt-get >/dev/null || return 0

    for package; do
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -x installed >/dev/null ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    ((EUID == 0)) || as_root=(sudo)
    echo "Installing ${missing[*]}" >&2
    # One unreachable source fails the update, yet the others may have all that is needed.
    quietly "${as_root[@]}" apt-get update || true
    quietly "${as_root[@]}" scripts/install-packages "${missing[@]}"
}

need_build_tools() {
    need_packages gcc libc6-dev meson ninja-build pkgconf libuv1-dev
}

need_test_tools() {
    need_build_tools
    need_packages check jq
}

# configure FOLDER [MESON OPTION...]
configure() {
    if [[ -f $1/build.ninja ]]; then
        quietly meson setup --reconfigure "$@"
    else
        quietly meson setup "$@"
    fi
}

# run_suites FOLDER [MESON TEST OPTION...]
# Meson counts programs, so the last line adds up the Check tests inside them.
run_suites() {
    local status=0
    meson test --no-rebuild --print-errorlogs --logbase suites -C "$@" || status=$?
    awk '/^SKIPPED / { print; skipped++ }
         /^[0-9]+%: Checks: / { run += $3; failed += $5 + $7 }
         END { printf "%d passed, %d failed, %d skipped\n", run - failed - skipped, failed, skipped }' \
        "$1"/meson-logs/suites*.txt
    return "$status"
}

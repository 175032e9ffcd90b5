# shellcheck shell=bash
# What the checks in this folder share. Each uses MPJ as another project does.
here=$(cd "$(dirname "$0")" && pwd)
project=$(cd "$here/../.." && pwd)
# shellcheck source=scripts/common.sh
source "$project/scripts/common.sh"
export LC_ALL=C
unset LD_LIBRARY_PATH

fail() {
    echo "$*" >&2
    exit 1
}

# Empties the folder, and works in it from here on.
work_in() {
    rm -rf "$1"
    mkdir -p "$1"
    cd "$1" || exit
}

# link_with "PKG-CONFIG ARGUMENT..." COMPILER [ARGUMENT...]
# pkg-config escapes the spaces in a path, and xargs understands that.
link_with() {
    # shellcheck disable=SC2086 # they are several words
    pkg-config --cflags --libs $1 | quietly xargs "${@:2}"
}

# expect_sendrecv MPJEXEC PROGRAM
expect_sendrecv() {
    local device
    for device in shm tcp; do
        MPJ_DEVICE=$device timeout 60 "$1" -n 2 "$2" | diff "$project/tests/examples/SendRecv.out" -
    done
}

# expect_record PROGRAM, which leaves station.bin.
expect_record() {
    rm -f station.bin
    "$1" station.bin | diff "$project/tests/examples/Record.out" -
}

# The shared libraries that a file names. The dynamic loader counts as a part of libc.
needed_by() {
    objdump -p "$1" | awk '$1 == "NEEDED" && $2 !~ /^ld[-6]/ { print $2 }'
}

expect_no_shared_mpj() {
    [[ $(needed_by "$1") != *libmpj* ]] || fail "$1 needs" "$(needed_by "$1")"
}

# Makes ./mpj a git repository of the project's files as they are now, committed or not.
snapshot() {
    mkdir mpj
    git -C "$project" ls-files -z --cached --others --exclude-standard |
        tar -C "$project" --null --files-from - --ignore-failed-read -c | tar -C mpj -x
    quietly git -C mpj init
    git -C mpj add --all
    quietly git -C mpj -c user.name=snapshot -c user.email= -c commit.gpgsign=false commit -m Snapshot
}

# Makes ./parent a Meson project that names ./mpj in a wrap file.
make_parent() {
    cp -r "$here/parent" .
    cp "$project"/examples/{SendRecv,Record}/*.c parent
    mkdir parent/subprojects
    cat >parent/subprojects/mpj.wrap <<END
[wrap-git]
url = file://$PWD/mpj
revision = head

[provide]
dependency_names = mpjbuf, mpjdev
program_names = mpjexec, mpjdump
END
}

# shellcheck shell=sh
# Makes a RAID1 of two whole disks. Its metadata is at the disks' ends, so the firmware and the boot loader can read
# either disk as a plain one. A partitioning tool would take that for a misplaced backup GPT and overwrite it, so only the
# array may be written once it runs.

ARRAY=/dev/md127
# With the host name "any", every system takes the array for its own.
ARRAY_LABEL=any:ingot
# udev's queue is stopped during a write, and mdadm would wait for it.
export MDADM_NO_UDEV=1

wants_mirror() { [ -n "$(ordered mirror)" ]; }

is_own_array_member() { [ "$(probe "$1" LABEL)" = "$ARRAY_LABEL" ]; }

# start_array DISK DISK: the disks are not synchronised first. They may then differ only in blocks that nothing has written.
start_array() {
    mdadm --create "$ARRAY" --run --quiet --level=1 --raid-devices=2 --metadata=1.0 --bitmap=internal --assume-clean \
        --homehost="${ARRAY_LABEL%:*}" --name="${ARRAY_LABEL#*:}" "$@"
}

# The kernel drops a disk that fails a write, and reports success for as long as the other works.
check_array() {
    [ "$(cat "/sys/block/${ARRAY##*/}/md/degraded")" = 0 ] || { echo "one of its disks has failed" >&2 && return 1; }
}

stop_array() { mdadm --stop --quiet "$ARRAY"; }

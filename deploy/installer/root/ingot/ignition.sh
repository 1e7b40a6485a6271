# shellcheck shell=sh
# Ignition's config, which each system reads from a partition of its own image. Only that partition is ever mounted.

wants_ignition() { [ -n "$(ordered ignition)" ]; }

# All that can fail before the disk is touched.
prepare_ignition() { ordered ignition | base64 -d >config.ign && modprobe -a ext4 btrfs; }

# labelled DISK LABEL: the first partition whose file system has that label.
labelled() (
    for partition in $(partitions_of "$1"); do
        [ "$(probe "$partition" LABEL)" != "$2" ] || { echo "$partition" && return; }
    done
    return 1
)

# mounted PARTITION OPTIONS COMMAND...: runs the command with the partition at ./target.
mounted() (
    type=$(probe "$1" TYPE)
    case $type in
    ext4 | btrfs) ;;
    *) echo "$1 holds ${type:-no file system}, not ext4 or btrfs" >&2 && return 1 ;;
    esac
    mkdir -p target && mount -t "$type" -o "$2" "$1" target || return
    shift 2
    "$@"
    status=$?
    umount target && return "$status"
)

# The config holds the host's token, so it is for root alone.
copy_config() (
    umask 077
    mkdir -p "$(dirname "$1")" && rm -f "$1" && cat config.ign >"$1"
)

# place_ignition DISK
place_ignition() (
    if partition=$(labelled "$1" OEM); then
        path=target/config.ign
    # Other systems have a partition named boot too. This file is what makes Fedora CoreOS run Ignition.
    elif partition=$(labelled "$1" boot) && mounted "$partition" ro test -e target/ignition.firstboot; then
        path=target/ignition/config.ign
    else
        echo "the image has neither Flatcar's OEM partition nor Fedora CoreOS's boot partition with" \
            "ignition.firstboot; for an image with cloud-init, use userData in place of ignition" >&2
        return 1
    fi
    mounted "$partition" rw copy_config "$path" &&
        blockdev --flushbufs "$partition" &&
        mounted "$partition" ro cmp config.ign "$path"
)

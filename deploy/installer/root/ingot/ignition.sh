# shellcheck shell=sh
# Places Ignition's config on the partition of the image where the installed system looks for it. No other partition is
# ever mounted.

wants_ignition() { [ -n "$(ordered ignition)" ]; }

# Does the steps that can be done before the disk is touched, so that their failure leaves it as it was.
prepare_ignition() { ordered ignition | base64 -d >config.ign && modprobe -a ext4 btrfs; }

# labelled DISK LABEL: prints the first partition whose file system has that label.
labelled() (
    for partition in $(partitions_of "$1"); do
        [ "$(probe "$partition" LABEL)" != "$2" ] || { echo "$partition" && return; }
    done
    return 1
)

# mounted PARTITION OPTIONS COMMAND...: runs the command with the partition mounted at ./target.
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

# The config contains the host's token, so only root may read it.
copy_config() (
    umask 077
    mkdir -p "$(dirname "$1")" && rm -f "$1" && cat config.ign >"$1"
)

# place_ignition DISK
place_ignition() (
    if partition=$(labelled "$1" OEM); then
        path=target/config.ign
    # Other systems have a partition named boot too. The file ignition.firstboot is what makes Fedora CoreOS run
    # Ignition.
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

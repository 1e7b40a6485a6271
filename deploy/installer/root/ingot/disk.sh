# shellcheck shell=sh
# Reads and clears block devices. Nothing is mounted here, because even a read-only mount may replay a journal.

END_BYTES=$((4 * MIB))
SAMPLES=64
SAMPLE_BYTES=65536

size_of() { blockdev --getsize64 "$1"; }

# probe DEVICE TAG
probe() { blkid -p -s "$2" -o value "$1"; }

partitions_of() (
    for sys in "/sys/block/${1##*/}"/*/partition; do
        [ ! -e "$sys" ] || echo "/dev/$(basename "${sys%/*}")"
    done
)

# read_bytes DEVICE OFFSET COUNT
read_bytes() { dd if="$1" bs=1M iflag=skip_bytes,count_bytes skip="$2" count="$3" status=none; }

# zero_bytes DEVICE OFFSET COUNT
zero_bytes() {
    dd if=/dev/zero of="$1" bs=1M iflag=count_bytes oflag=seek_bytes seek="$2" count="$3" conv=fsync,nocreat status=none
}

# at_both_ends FUNCTION DEVICE
at_both_ends() (
    size=$(size_of "$2") || return
    count=$((size < END_BYTES ? size : END_BYTES))
    "$1" "$2" 0 "$count" && "$1" "$2" $((size - count)) "$count"
)

read_samples() (
    size=$(size_of "$1") && at_both_ends read_bytes "$1" || return
    for i in $(seq $((SAMPLES - 1))); do
        offset=$((i * size / SAMPLES))
        read_bytes "$1" $((offset - offset % SAMPLE_BYTES)) "$SAMPLE_BYTES" || return
    done
)

# looks_blank DISK: succeeds only if the disk has no signature and its samples are all 0x00 or all 0xff. Any error
# counts as data.
looks_blank() (
    samples=samples.${1##*/}
    trap 'rm -f "$samples"' EXIT
    blkid -p "$1" >/dev/null
    # blkid exits with 2 if it finds no signature, and with 8 if it finds several.
    [ $? = 2 ] && read_samples "$1" >"$samples" && [ -s "$samples" ] || return 1
    cmp -s -n "$(stat -c %s "$samples")" "$samples" /dev/zero ||
        [ "$(tr -d '\377' <"$samples" | head -c 1 | wc -c)" = 0 ]
)

# signatures_on DEVICE: prints the type of each signature. wipefs lists them all, whereas blkid prints none if it finds
# several.
signatures_on() {
    wipefs --no-act --noheadings --output TYPE,USAGE "$1" 2>/dev/null | awk '$2 != "partition-table" { print $1 }'
    # blkid doesn't know GPFS. Older GPFS disks have no partition table, and have this text in one of their first
    # sectors.
    if read_bytes "$1" 0 4096 2>/dev/null | tr -d '\000' | grep -q 'NSD descriptor for .* created by GPFS'; then echo gpfs; fi
}

# signatures_of DISK: prints the types of file system and volume on the disk and its partitions.
signatures_of() (
    {
        signatures_on "$1"
        for partition in $(partitions_of "$1"); do
            signatures_on "$partition"
            case $(probe "$partition" PART_ENTRY_TYPE) in
            37affc90-ef7d-4e96-91c3-2d7ae055b174) echo gpfs ;;
            aa31e02a-400f-11db-9590-000c2911d1b8 | 0xfb) echo VMFS ;;
            esac
        done
    } | sort -u
)

# wipe_signatures DISK: erases the signatures on the disk and its partitions. An old LUKS, LVM or RAID signature would
# otherwise show through a new partition at the same place. The mark in the first MiB survives, unless a partition
# starts at the very first sector.
wipe_signatures() (
    for partition in $(partitions_of "$1"); do
        wipefs --all --force --quiet "$partition" && at_both_ends zero_bytes "$partition" || return
    done
    wipefs --all --force --quiet "$1" &&
        zero_bytes "$1" "$MIB" $((END_BYTES - MIB)) &&
        zero_bytes "$1" $(($(size_of "$1") - END_BYTES)) "$END_BYTES"
)

reread_table() {
    for _ in 1 2 3 4; do
        blockdev --rereadpt "$1" 2>/dev/null && return
        sleep 1
    done
    blockdev --rereadpt "$1"
}

# shellcheck shell=sh
# Reads and writes the CIDATA partition, which contains cloud-init's files and the stamp that proves a finished install.

CIDATA_BYTES=$((16 * MIB))
STAMP=ingot.stamp
export MTOOLS_SKIP_CHECK=1

cidata_of() (
    for partition in $(partitions_of "$1"); do
        case $(probe "$partition" LABEL) in CIDATA | cidata) echo "$partition" ;; esac
    done
)

# read_stamp DISK: prints the disk's stamp, or nothing if it has none. A stamp that can't be read must not pass for a
# missing one, so the function then prints text that is not a valid stamp.
read_stamp() (
    for partition in $(cidata_of "$1"); do
        [ "$(probe "$partition" TYPE)" = vfat ] || continue
        if names=$(mdir -a -i "$partition" ::); then
            echo "$names" | grep -qiF " $STAMP" || continue
            mtype -i "$partition" "::$STAMP" | head -c 4096 >stamp.read
            [ ! -s stamp.read ] || exec cat stamp.read
        fi
        echo unreadable
        return
    done
)

# cidata_offset DISK: prints where CIDATA starts. The disk's last whole MiB stays free for the backup GPT.
cidata_offset() { echo $((($(size_of "$1") / MIB - 1) * MIB - CIDATA_BYTES)); }

# make_cidata SECTOR_BYTES: builds the file system in memory, as cidata.fat.
make_cidata() (
    mkfs.fat -n CIDATA -S "$1" -C cidata.fat $((CIDATA_BYTES / 1024)) >/dev/null || return
    ordered file | while IFS=: read -r name content; do
        echo "$content" | base64 -d >cidata.file && mcopy -i cidata.fat cidata.file "::$name" || exit
    done
)

# write_cidata DISK: writes the file system at the very end of the disk, so that the image's last partition can still
# grow up to it.
write_cidata() (
    offset=$(cidata_offset "$1")
    dd if=cidata.fat of="$1" bs=1M oflag=seek_bytes seek="$offset" conv=fsync,nocreat,notrunc status=none &&
        blockdev --flushbufs "$1" &&
        read_bytes "$1" "$offset" "$CIDATA_BYTES" | cmp cidata.fat -
)

# add_cidata DISK: adds a partition table entry for the file system that write_cidata wrote.
add_cidata() (
    sector=$(blockdev --getss "$1")
    offset=$(cidata_offset "$1")
    type=e
    if [ "$(probe "$1" PTTYPE)" = gpt ]; then
        type=EBD0A0A2-B9E5-4433-87C0-68B6B72699C7
        sfdisk --quiet --no-reread --no-tell-kernel --relocate gpt-bak-std "$1" || return
    fi
    echo "start=$((offset / sector)), size=$((CIDATA_BYTES / sector)), type=$type" |
        sfdisk --quiet --no-reread --no-tell-kernel --wipe never --wipe-partitions never --append "$1" &&
        reread_table "$1"
)

# The stamp gets its name only once its bytes are on the disk, so a power cut leaves all of it or none.
write_stamp() (
    partition=$(cidata_of "$1")
    mcopy -i "$partition" stamp.new ::stamp.new && sync "$partition" &&
        mren -i "$partition" ::stamp.new "::$STAMP" && sync "$partition" &&
        blockdev --flushbufs "$partition" &&
        read_stamp "$1" | cmp - stamp.new
)

# shellcheck shell=sh
# Reads and writes the mark, which says that a disk contains only what ingot left there. The mark fills the disk's first
# MiB, with text and then zeros.

# pad_to_mib FILE
pad_to_mib() { truncate -s "$MIB" "$1"; }

# Builds the order's mark in memory, as mark.new.
prepare_mark() { ordered mark | base64 -d >mark.new && pad_to_mib mark.new; }

# write_first_mib FILE DISK
write_first_mib() { dd if="$1" of="$2" bs=1M conv=fsync,nocreat,notrunc status=none; }

# read_mark DISK: prints the mark's text, or nothing if the disk has no mark or has been used since it was marked.
read_mark() (
    read_bytes "$1" 0 "$MIB" >mark.read 2>/dev/null || return 0
    head -c 512 mark.read | tr -d '\000' >mark.text
    [ "$(head -c 11 mark.text)" = ingot-mark= ] || return 0
    cp mark.text mark.whole && pad_to_mib mark.whole && cmp -s mark.whole mark.read || return 0
    # Some RAID formats write only to the end of a disk and leave the mark intact, so any signature voids the mark.
    # The exception is the array that an unfinished write made.
    case $(signatures_on "$1") in
    '') cat mark.text ;;
    linux_raid_member) if is_own_array_member "$1"; then cat mark.text; fi ;;
    esac
)

# mark_disk DISK: puts the mark in place of the partition table, and destroys CIDATA and the backup GPT.
# The kernel knows the old partitions until the table is reread. A step that fails does not stop the next.
mark_disk() (
    status=0
    # The mark is written first, so that a power cut leaves either the disk as it was or a disk that names its host.
    write_first_mib mark.new "$1" || status=1
    # Firmware and partitioning tools would restore the table from its backup.
    zero_bytes "$1" $(($(size_of "$1") - MIB)) "$MIB" || status=1
    for partition in $(cidata_of "$1"); do
        size=$(size_of "$partition")
        zero_bytes "$partition" 0 $((size < CIDATA_BYTES ? size : CIDATA_BYTES)) || status=1
    done
    return "$status"
)

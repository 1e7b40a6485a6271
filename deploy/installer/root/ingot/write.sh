# shellcheck shell=sh
# The order to write. Each step ends the boot, through `fail`, unless it works.

# fail CAUSE DETAIL
fail() {
    say "failed: $2"
    # What is there may be half an image, or the wrong one. It must not boot.
    [ "$TOUCHED" = 0 ] || mark_disk "$DISK"
    {
        begin_body
        field cause "$1"
        field detail "$2"
        field touched "$TOUCHED"
    } >failed.body
    conclude failed
}

# must WHAT COMMAND...
must() {
    what=$1
    shift
    "$@" 2>step.error || fail write "could not $what: $(last_words step.error)"
    cat step.error >&2
}

refuse_if() { [ -z "$1" ] || fail write "$1"; }

decode_stamp() { ordered stamp | base64 -d >stamp.new && [ -s stamp.new ]; }

check_before_touching() {
    refuse_if "$(refusal "$DISK")"
    for old in $(ordered disable); do
        [ "$old" != "$DISK" ] || fail write "$DISK is to be both written and made unbootable"
        refuse_if "$(refusal "$old")"
    done
    say "checking the image"
    download | decompress 2>decompress.error | head -c 8192 >image.head
    [ ! -e gave-up ] || fail download "$(cat gave-up)"
    [ "$(wc -c <image.head)" = 8192 ] ||
        fail download "the image is too short, or can't be decompressed: $(last_words decompress.error)"
    refuse_if "$(misfit "$DISK")"
    must "decode the stamp" decode_stamp
    must "decode the mark" prepare_mark
    if wants_ignition; then must "prepare the Ignition config" prepare_ignition; fi
    must "make the CIDATA file system" make_cidata "$(blockdev --getss "$DISK")"
    # Again, as the download may have kept us waiting.
    refuse_if "$(refusal "$DISK")"
}

# The image's first MiB stays in memory, as image.first, so the mark stands until all the rest is verified.
write_behind_mark() {
    dd of=image.first bs=1M count=1 iflag=fullblock status=none &&
        dd of="$DISK" bs=4M iflag=fullblock oflag=direct,seek_bytes seek="$MIB" conv=fsync,nocreat,notrunc status=none
}

stream_image() {
    mkfifo served.pipe raw.pipe
    sha256sum <served.pipe >served.sum &
    served=$!
    cksum <raw.pipe >raw.sum &
    raw=$!
    download | tee served.pipe | { decompress 2>decompress.error || : >decompress.failed; } | tee raw.pipe |
        write_behind_mark 2>dd.error
    status=$?
    wait "$served" "$raw"
    read -r sha256 _ <served.sum
    read -r _ IMAGE_BYTES <raw.sum

    # A stage that fails takes its neighbours with it, so the order of these finds the cause.
    [ "$IMAGE_BYTES" -le "$(cidata_offset "$DISK")" ] ||
        fail write "$DISK is too small for the image and the CIDATA partition: it has $(($(size_of "$DISK") / MIB)) MiB"
    [ "$status" = 0 ] || fail write "could not write $DISK: $(last_words dd.error)"
    [ ! -e gave-up ] || fail download "$(cat gave-up)"
    [ ! -e decompress.failed ] || fail download "could not decompress the image: $(last_words decompress.error)"
    [ "$sha256" = "$(ordered image.sha256)" ] ||
        fail download "the image's SHA-256 is $sha256, and should be $(ordered image.sha256)"
}

# SHA-256 has vouched for the stream. A CRC is enough to catch a faulty disk, and keeps up with a fast one.
read_back() {
    blockdev --flushbufs "$DISK" || return
    rest=$((IMAGE_BYTES > MIB ? IMAGE_BYTES - MIB : 0))
    [ "$({ cat image.first && read_bytes "$DISK" "$MIB" "$rest"; } | cksum)" = "$(cat raw.sum)" ] ||
        { echo "$DISK does not hold what was written to it" >&2 && return 1; }
}

replace_mark() {
    pad_to_mib image.first && write_first_mib image.first "$DISK" && blockdev --flushbufs "$DISK" &&
        cmp -n "$MIB" image.first "$DISK"
}

# The installed system starts from the hardware clock, and may need TLS before it has reached a time server.
step_clock() (
    clock=$(ordered clock)
    [ -n "$clock" ] || return 0
    off=$((clock - $(date +%s)))
    [ "${off#-}" -gt 60 ] || return 0
    if date -u -s "@$clock" >/dev/null && hwclock -u -w; then
        say "the hardware clock was off by ${off#-} seconds, and is now set"
    else
        say "the hardware clock is off by ${off#-} seconds, and can't be set"
    fi
)

# names_on DISK: what a boot loader or an fstab may find its file systems by.
names_on() (
    for partition in $(partitions_of "$1"); do
        blkid -p -s LABEL -s UUID -s PART_ENTRY_UUID -o export "$partition" | grep -v '^DEVNAME='
    done
)

name_rivals() (
    names_on "$DISK" >names
    while read -r other _; do
        [ "$other" != "$DISK" ] || continue
        shared=$(names_on "$other" 2>/dev/null | grep -xFf names | head -n 1 | tr -cd ' -~')
        [ -z "$shared" ] ||
            say "$other has a partition with $shared too, and is left as it is; the new system may take it for its own"
    done <devices
)

# The new install is whole by now. An old disk that is dying, which may be why the root moved, must not fail it.
disable_old_disks() (
    for old in $(ordered disable); do
        why=$(refusal "$old")
        if [ -z "$why" ]; then
            mark_disk "$old" 2>step.error || why="could not write to it: $(last_words step.error)"
            reread_table "$old"
        fi
        if [ -z "$why" ]; then
            say "the old install on $old is now unbootable"
        else
            say "the old install on $old may still boot: $why"
            field bootable "$old" >>written.body
        fi
    done
)

write_disk() {
    DISK=$(ordered disk)
    TOUCHED=0
    step_clock
    check_before_touching

    say "clearing $DISK"
    TOUCHED=1
    must "mark the disk" mark_disk "$DISK"
    must "erase old signatures" wipe_signatures "$DISK"
    # A copied CD has a partition that starts at the first sector, and clearing that partition took the mark.
    must "mark the disk" write_first_mib mark.new "$DISK"
    must "reread the partition table" reread_table "$DISK"

    say "writing the image to $DISK"
    stream_image
    say "reading back $((IMAGE_BYTES / MIB)) MiB"
    must "verify the image" read_back
    must "write the CIDATA file system" write_cidata "$DISK"

    # From here to the stamp a power cut leaves a disk with neither mark nor stamp, so only what needs the table is here.
    must "write the image's first MiB" replace_mark
    must "add the CIDATA partition" add_cidata "$DISK"
    [ "$(cidata_of "$DISK" | wc -l)" -le 1 ] || fail write "the image has a CIDATA partition of its own, which would rival ours"
    if wants_ignition; then must "place the Ignition config" place_ignition "$DISK"; fi
    if is_uefi; then must "set the EFI boot entry" set_efi_entry "$DISK"; fi
    must "write the stamp" write_stamp "$DISK"

    begin_body >written.body
    disable_old_disks
    name_rivals
    say "$DISK is written and stamped"
    conclude written
}

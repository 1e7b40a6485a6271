# shellcheck shell=sh
# Carries out the order to write an image. A step that fails calls `fail`, which reports it and never returns.

# fail CAUSE DETAIL
fail() {
    say "failed: $2"
    # The disk may now contain half an image, or the wrong one, and must not boot.
    [ "$TOUCHED" = 0 ] || mark_disk "$DISK"
    if [ "$DISK" = "$ARRAY" ]; then
        stop_array
        # The array may have dropped a disk before that got the mark.
        for root in $ROOTS; do mark_disk "$root"; done
    fi
    {
        begin_body
        field cause "$1"
        field detail "$2"
        field touched "$TOUCHED"
    } >failed.body
    conclude failed
}

# fail_untouched CAUSE DETAIL: fails an order that changes no disk.
fail_untouched() {
    TOUCHED=0 DISK=''
    fail "$1" "$2"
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

is_root() { echo "$ROOTS" | grep -qxF "$1"; }

check_before_touching() {
    for root in $ROOTS; do refuse_if "$(refusal "$root")"; done
    [ "$(ordered mirror)" != "$DISK" ] || fail write "$DISK is to be both disks of a mirror"
    for old in $(ordered disable); do
        if is_root "$old"; then fail write "$old is to be both written and made unbootable"; fi
        refuse_if "$(refusal "$old")"
    done
    say "checking the image"
    download | decompress 2>decompress.error | head -c 8192 >image.head
    [ ! -e gave-up ] || fail download "$(cat gave-up)"
    [ "$(wc -c <image.head)" = 8192 ] ||
        fail download "the image is too short, or can't be decompressed: $(last_words decompress.error)"
    for root in $ROOTS; do refuse_if "$(misfit "$root")"; done
    if wants_mirror; then must "load the RAID driver" modprobe raid1; fi
    must "decode the stamp" decode_stamp
    must "decode the mark" prepare_mark
    if wants_ignition; then must "prepare the Ignition config" prepare_ignition; fi
    must "make the CIDATA file system" make_cidata "$(blockdev --getss "$DISK")"
    # The disks are checked again, since the download may have taken a long time.
    for root in $ROOTS; do refuse_if "$(refusal "$root")"; done
}

clear_disk() {
    must "mark the disk" mark_disk "$1"
    must "erase old signatures" wipe_signatures "$1"
    # A disk with a copied CD image has a partition that starts at the first sector, so clearing it erased the mark.
    must "mark the disk" write_first_mib mark.new "$1"
    must "reread the partition table" reread_table "$1"
}

# The image's first MiB is kept in memory as image.first, so that the mark stays on the disk until the rest is verified.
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

    # A stage that fails makes its neighbours in the pipe fail too. These checks are ordered to find the real cause.
    [ "$IMAGE_BYTES" -le "$(cidata_offset "$DISK")" ] ||
        fail write "$DISK is too small for the image and the CIDATA partition: it has $(($(size_of "$DISK") / MIB)) MiB"
    [ "$status" = 0 ] || fail write "could not write $DISK: $(last_words dd.error)"
    [ ! -e gave-up ] || fail download "$(cat gave-up)"
    [ ! -e decompress.failed ] || fail download "could not decompress the image: $(last_words decompress.error)"
    [ "$sha256" = "$(ordered image.sha256)" ] ||
        fail download "the image's SHA-256 is $sha256, and should be $(ordered image.sha256)"
}

# read_back DISK: the stream was verified by SHA-256. A CRC is enough to catch a faulty disk, and keeps up with a fast one.
read_back() {
    blockdev --flushbufs "$1" || return
    rest=$((IMAGE_BYTES > MIB ? IMAGE_BYTES - MIB : 0))
    [ "$({ cat image.first && read_bytes "$1" "$MIB" "$rest"; } | cksum)" = "$(cat raw.sum)" ] ||
        { echo "$1 does not hold what was written to it" >&2 && return 1; }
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

# names_on DISK: prints the labels and UUIDs by which a boot loader or an fstab may find the disk's file systems.
names_on() (
    for partition in $(partitions_of "$1"); do
        blkid -p -s LABEL -s UUID -s PART_ENTRY_UUID -o export "$partition" | grep -v '^DEVNAME='
    done
)

name_rivals() (
    names_on "$DISK" >names
    while read -r other _; do
        if is_root "$other"; then continue; fi
        shared=$(names_on "$other" 2>/dev/null | grep -xFf names | head -n 1 | tr -cd ' -~')
        [ -z "$shared" ] ||
            say "$other has a partition with $shared too, and is left as it is; the new system may take it for its own"
    done <devices
)

# Makes the old installs unbootable. A failure here must not fail the new install, which is complete by now: the old
# disk may be dying, and that may be why the root disk moved.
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

# ROOTS are the disks to install on, and DISK is the device that is written: the only one of them, or their array.
write_disk() {
    DISK=$(ordered disk)
    ROOTS=$(ordered disk && ordered mirror)
    TOUCHED=0
    step_clock
    check_before_touching

    say "clearing $(echo "$ROOTS" | xargs)"
    TOUCHED=1
    for root in $ROOTS; do clear_disk "$root"; done
    if wants_mirror; then
        must "make the mirror" start_array "$DISK" "$(ordered mirror)"
        DISK=$ARRAY
    fi

    say "writing the image to $DISK"
    stream_image
    say "reading back $((IMAGE_BYTES / MIB)) MiB"
    for root in $ROOTS; do must "verify the image" read_back "$root"; done
    must "write the CIDATA file system" write_cidata "$DISK"

    # Until the stamp is written, a power cut leaves a disk with neither mark nor stamp. So only the steps that need the
    # partition table come in between.
    must "write the image's first MiB" replace_mark
    must "add the CIDATA partition" add_cidata "$DISK"
    [ "$(cidata_of "$DISK" | wc -l)" -le 1 ] || fail write "the image has a CIDATA partition of its own, which would rival ours"
    if wants_ignition; then must "place the Ignition config" place_ignition "$DISK"; fi
    if is_uefi; then must "set the EFI boot entry" set_efi_entry "$DISK" "$ROOTS"; fi
    must "write the stamp" write_stamp "$DISK"
    if wants_mirror; then must "write to the mirror" check_array; fi

    begin_body >written.body
    disable_old_disks
    name_rivals
    if wants_mirror; then stop_array; fi
    say "$DISK is written and stamped"
    conclude written
}

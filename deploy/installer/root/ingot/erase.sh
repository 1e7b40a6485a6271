# shellcheck shell=sh
# Carries out the order to erase disks.

# behind_mark DISK: prints how many bytes follow the first MiB.
behind_mark() (
    size=$(size_of "$1") && echo $((size > MIB ? size - MIB : 0))
)

# A device may ignore any part of a discard, so only reading all of it shows that the data has gone.
discard() {
    blkdiscard --force --offset "$MIB" "$1" && blockdev --flushbufs "$1" &&
        dd if="$1" bs=4M iflag=direct,skip_bytes skip="$MIB" status=none | cmp -s -n "$(behind_mark "$1")" - /dev/zero
}

overwrite() {
    [ "$(behind_mark "$1")" = 0 ] || { blkdiscard --force --zeroout --offset "$MIB" "$1" && sync "$1"; }
}

# The mark is cleared last, so that an interrupted erasure can be told from someone's data.
clear_mark() {
    zero_bytes "$1" 0 $(($(size_of "$1") - $(behind_mark "$1"))) && blockdev --flushbufs "$1" || return
    looks_blank "$1" && return
    write_first_mib mark.new "$1"
    echo "$1 still holds data after zeros were written" >&2
    return 1
}

# erase_disk DISK ERRORS_FILE: prints the disk's part of the `erased` call.
erase_disk() (
    method=none
    error=$(refusal "$1")
    if [ -z "$error" ]; then
        say "erasing $1"
        # If marking fails, the disk is faulty, but erasing the rest is still worth trying.
        mark_disk "$1"
        method=discard
        if ! discard "$1" 2>/dev/null; then
            method=zeros
            say "overwriting $1 with zeros"
            overwrite "$1" 2>"$2" || error="could not overwrite it: $(tail -n 1 "$2")"
        fi
        [ -n "$error" ] || clear_mark "$1" 2>"$2" || error="could not overwrite it: $(tail -n 1 "$2")"
    fi
    say "$1: ${error:-erased by $method}"
    field disk "$1"
    field disk.serial "$(column_of "$1" SERIAL)"
    field disk.method "$method"
    field disk.error "$error"
)

# Erases all the disks in parallel, since a large disk takes hours.
erase_disks() {
    count=0
    workers=
    prepare_mark
    ordered disk >erase.disks
    while read -r disk; do
        count=$((count + 1))
        erase_disk "$disk" "erase.error.$count" >"erase.result.$count" &
        workers="$workers $!"
    done <erase.disks
    for worker in $workers; do wait "$worker"; done
    {
        begin_body
        for i in $(seq "$count"); do cat "erase.result.$i"; done
    } >erased.body
    conclude erased
}

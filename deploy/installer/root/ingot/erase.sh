# shellcheck shell=sh
# The order to erase.

# A device may ignore any part of a discard, so only reading all of it shows that the data has gone.
discard() {
    blkdiscard --force "$1" && blockdev --flushbufs "$1" && looks_blank "$1" &&
        dd if="$1" bs=4M iflag=direct status=none | cmp -s -n "$(size_of "$1")" - /dev/zero
}

overwrite() {
    blkdiscard --force --zeroout "$1" && sync "$1" && blockdev --flushbufs "$1" || return
    looks_blank "$1" || { echo "$1 still holds data after zeros were written" >&2 && return 1; }
}

# erase_disk DISK ERRORS_FILE: prints the disk's part of the `erased` call.
erase_disk() (
    method=none
    error=$(refusal "$1")
    if [ -z "$error" ]; then
        say "erasing $1"
        # If this fails the disk is faulty, and the rest is still worth trying.
        erase_stamp "$1"
        method=discard
        if ! discard "$1" 2>/dev/null; then
            method=zeros
            say "overwriting $1 with zeros"
            overwrite "$1" 2>"$2" || error="could not overwrite it: $(tail -n 1 "$2")"
        fi
    fi
    say "$1: ${error:-erased by $method}"
    field disk "$1"
    field disk.serial "$(column_of "$1" SERIAL)"
    field disk.method "$method"
    field disk.error "$error"
)

# All at once, as a large disk takes hours.
erase_disks() {
    count=0
    workers=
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

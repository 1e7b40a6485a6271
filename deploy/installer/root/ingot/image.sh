# shellcheck shell=sh
# Downloads the image from the daemon, and checks from its first sectors that it fits the disk.

# A restarted daemon that lost its cache answers 404 or 503 until it has fetched the image again.
PATIENCE_SECONDS=900

# Prints the image's bytes, resuming where a download was cut. If it gives up, the file gave-up says why.
download() (
    url=$(ordered image.url)
    offset=0
    progressed=$(now)
    complained=
    while :; do
        curl -fsS --connect-timeout 10 --speed-limit 1 --speed-time 60 --continue-at "$offset" \
            -w '%{stderr}%{size_download}\n' --url "$url" 2>download.error
        # Statuses 23 and 141 mean that the reader of the pipe has gone, and the reader reports its own error.
        case $? in 0 | 23 | 141) return ;; esac
        received=$(grep -x '[0-9][0-9]*' download.error)
        why=$(grep -m 1 '^curl' download.error)
        if [ "${received:-0}" != 0 ]; then
            offset=$((offset + received))
            progressed=$(now)
        fi
        if [ $(($(now) - progressed)) -ge "$PATIENCE_SECONDS" ]; then
            echo "no part of the image came for $PATIENCE_SECONDS seconds, at byte $offset: $why" >gave-up
            return 1
        fi
        [ "$complained" = "$offset" ] || say "the download stopped at byte $offset, still trying: $why"
        complained=$offset
        sleep 2
    done
)

decompress() {
    case $(ordered image.compression) in
    none) cat ;;
    gz) gzip -dc ;;
    xz) xz -dc ;;
    zst) zstd -dc --long=31 ;;
    *) echo "unknown compression" >&2 && return 1 ;;
    esac
}

# number_at OFFSET BYTES: prints a little-endian number from image.head.
number_at() { od -An -v -t "u$2" -j "$1" -N "$2" image.head | tr -d ' '; }

has_gpt_at() { [ "$(read_bytes image.head "$1" 8 | tr -d '\000')" = 'EFI PART' ]; }

# misfit DISK: prints why the image's partition table rules out DISK, or nothing if the image fits.
misfit() (
    sector=$(blockdev --getss "$1")
    sectors=0
    if has_gpt_at "$sector"; then
        sectors=$(($(number_at $((sector + 32)) 8) + 1))
    elif has_gpt_at 512 || has_gpt_at 4096; then
        exec echo "the image is not laid out for the $sector-byte sectors of $1"
    elif [ "$(number_at 510 2)" != $((0xaa55)) ]; then
        exec echo "the image has no partition table: it must be a raw image of a whole disk"
    elif [ "$sector" != 512 ]; then
        exec echo "the image has an MBR, which is taken to count 512-byte sectors, but those of $1 have $sector bytes"
    elif [ $(($(size_of "$1") / sector)) -gt $((1 << 32)) ]; then
        exec echo "the image has an MBR, which can't reach the end of a disk over 2 TiB such as $1"
    else
        free=0
        for entry in 446 462 478 494; do
            length=$(number_at $((entry + 12)) 4)
            end=$(($(number_at $((entry + 8)) 4) + length))
            sectors=$((end > sectors ? end : sectors))
            [ "$length" != 0 ] || free=1
        done
        [ "$free" = 1 ] || exec echo "the image's MBR has no free entry for the CIDATA partition"
    fi
    lacking=$((sectors * sector - $(cidata_offset "$1")))
    [ "$lacking" -le 0 ] ||
        echo "$1 is too small: it has $(($(size_of "$1") / MIB)) MiB, and needs $(((lacking + MIB - 1) / MIB)) MiB more"
)

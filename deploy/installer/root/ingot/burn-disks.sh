# shellcheck shell=sh
# The burn-in's tests of the disks. Each only reads.

PIECE_MIB=64
# This many pieces are read even if the time is up, so a small disk is always read whole.
LEAST_PIECES=64

# Prints "DEVICE SIZE NAME" for each real disk in the report. Virtual media are left out, and so is an unreadable path to
# a disk that another path reaches.
disks_to_test() {
    awk '
        { key = $0; sub(/=.*/, "", key); value = substr($0, length(key) + 2) }
        key == "disk" { device[++n] = value }
        key ~ /^disk\./ { of[n, key] = value }
        END {
            for (i = 1; i <= n; i++) {
                id[i] = of[i, "disk.wwn"] != "" ? of[i, "disk.wwn"] : of[i, "disk.serial"]
                if (id[i] != "" && of[i, "disk.access"] == "") reached[id[i]] = 1
            }
            for (i = 1; i <= n; i++) {
                if (of[i, "disk.access"] == "medium" || (of[i, "disk.access"] != "" && id[i] in reached)) continue
                serial = of[i, "disk.serial"]
                print device[i], of[i, "disk.size"], (serial == "" ? device[i] : serial " (" device[i] ")")
            }
        }' report.body
}

# check_health DEVICE NAME before|after: the verdict is read from the text, because the exit status of a smartctl that
# could not start also has the bit for a failing disk.
check_health() (
    output=results/smart.${1##*/}
    timeout 120 smartctl --health "$1" >"$output" 2>&1
    status=$?
    verdict=$(sed -n 's/^SMART overall-health self-assessment test result: //p; s/^SMART Health Status: //p' "$output")
    case $verdict in
    PASSED | OK) say "the disk $2 is healthy $3 the test" ;;
    '' | UNKNOWN*)
        if [ "$status" -lt 124 ] && grep -q '^smartctl [0-9]' "$output"; then
            say "the disk $2 gives no SMART verdict"
        else
            record error "${1##*/}" "smartctl ended with status $status on $1: $(last_words "$output")"
        fi
        ;;
    *)
        reasons=$(grep -E '^- |FAILING_NOW' "$output" | head -n 4 | tr -s ' \n' ' ')
        record fault "${1##*/}" "The disk $2 fails its SMART health check $3 the test: $verdict $reasons"
        ;;
    esac
)

# stride_for PIECES: prints a step that reaches every piece once. Near the golden ratio, it also leaves no large part of
# the disk unread, whenever the reading stops.
stride_for() (
    stride=$(($1 * 618 / 1000))
    while :; do
        stride=$((stride + 1))
        a=$1 b=$stride
        while [ "$b" != 0 ]; do rest=$((a % b)) a=$b b=$rest; done
        [ "$a" != 1 ] || exec echo "$stride"
    done
)

# read_piece DEVICE SIZE NAME OFFSET: the read goes past the kernel's cache, which the memory test leaves no room for.
read_piece() (
    output=results/dd.${1##*/}
    wanted=$(($2 - $4 < PIECE_MIB * MIB ? $2 - $4 : PIECE_MIB * MIB))
    LC_ALL=C dd if="$1" of=/dev/null bs=4M iflag=direct,skip_bytes,count_bytes skip="$4" count="$wanted" 2>"$output"
    status=$?
    got=$(sed -n 's/^\([0-9][0-9]*\) bytes.*/\1/p' "$output")
    [ "$status:$got" != "0:$wanted" ] || return 0
    why=$(sed -nE 's/^dd: (error reading|failed to open) .*: //p' "$output" | head -n 1)
    [ "$status" != 0 ] || [ -z "$got" ] || why='it ends too early'
    case $why in
    '' | 'Cannot allocate memory' | 'Invalid argument')
        record error "${1##*/}" "dd ended with status $status on $1: $(last_words "$output")"
        ;;
    *) record fault "${1##*/}" "The disk $3 can't be read at $((($4 + ${got:-0}) / MIB)) MiB: $why." ;;
    esac
    return 1
)

# read_disk DEVICE SIZE NAME
read_disk() (
    pieces=$((($2 + PIECE_MIB * MIB - 1) / (PIECE_MIB * MIB)))
    stride=$(stride_for "$pieces")
    count=0
    while [ "$count" -lt "$pieces" ] && { [ "$count" -lt "$LEAST_PIECES" ] || [ "$(now)" -lt "$DEADLINE" ]; }; do
        now >"results/running.${1##*/}"
        read_piece "$1" "$2" "$3" $((count * stride % pieces * PIECE_MIB * MIB)) || return
        count=$((count + 1))
    done
    say "read $((count * 100 / pieces))% of the disk $3 without an error"
)

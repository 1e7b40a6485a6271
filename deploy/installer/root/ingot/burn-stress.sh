# shellcheck shell=sh
# The burn-in's tests of the processors and the memory.

# Each worker gets less than 4 GiB, so that the workers of a large machine share its memory among them.
WORKER_MIB=4000
UNCORRECTED='EDAC .*: [0-9]+ UE |Uncorrected hardware memory error|Memory failure: 0x|Hardware Error.*severity: (fatal|recoverable)'
CORRECTED='EDAC .*: [0-9]+ CE |Machine check events logged|Hardware Error.*severity: corrected'

# memory_to_test AVAILABLE_MIB PROCESSORS DISKS: prints MiB. A test of all memory would be killed for lack of it, so some
# is kept for page tables, the other workers, the disks' buffers and the calls.
memory_to_test() { echo $(($1 - $1 / 50 - 128 - $2 * 16 - $3 * 8)); }

# stress NAME ARGUMENT...: runs at the lowest priority, and is the first to be killed if memory does run out.
stress() (
    name=$1
    shift
    output=results/stress.$name
    (echo 1000 >/proc/self/oom_score_adj && exec nice -n 19 stress-ng "$@" --verify --timeout "${DURATION}s") >"$output" 2>&1
    status=$?
    check_output_of "$name"
    # stress-ng also ends with 0 if it has skipped its work.
    if [ "$status" != 0 ] || [ "$(now)" -lt $((DEADLINE - 1)) ] || grep -qE 'skipping|skipped: [1-9]|gave up' "$output"; then
        record error "$name" "stress-ng did not finish testing the $name, and ended with status $status: $(last_words "$output")"
    fi
)

# start_stress DISKS
start_stress() {
    processors=$(nproc)
    mib=$(memory_to_test "$(awk '$1 == "MemAvailable:" { print int($2 / 1024) }' /proc/meminfo)" "$processors" "$1")
    [ "$mib" -ge 16 ] || { record error memory "too little memory is free to test it" && return; }
    say "testing $processors processors, $mib MiB of memory and $1 disks for $DURATION seconds"
    start stress-processors stress processors --cpu "$processors"
    # stress-ng shares --vm-bytes among the workers.
    start stress-memory stress memory --vm $((mib / WORKER_MIB + 1)) --vm-bytes "${mib}M" --vm-keep
}

# check_output_of NAME: a failure with an errno is that of a system call, and no wrong result.
check_output_of() (
    wrong=$(sed -n '/errno/d; s/^stress-ng: fail: *\[[0-9]*\] *//p' "results/stress.$1" 2>/dev/null | head -n 1)
    [ -z "$wrong" ] || record fault "$1" "The test of the $1 got a wrong result: $wrong"
)

# stress-ng carries on after a wrong result, so its output is read while it runs.
check_stress_output() { for name in processors memory; do check_output_of "$name"; done; }

# Loads the driver that reports this processor's memory errors, and notes what the kernel has logged before the test.
watch_kernel() {
    modprobe -q "$(cat /sys/devices/system/cpu/modalias 2>/dev/null)" 2>/dev/null
    { echo && dmesg | grep -E "$UNCORRECTED|$CORRECTED"; } >results/kernel
}

kernel_news() { dmesg | grep -E "$1" | grep -vxFf results/kernel | sed 's/^\[[ 0-9.]*\] *//'; }

check_kernel() (
    line=$(kernel_news "$UNCORRECTED" | head -n 1)
    [ -z "$line" ] || record fault kernel "The kernel reports an uncorrected hardware error: $line"
)

log_corrected_errors() {
    kernel_news "$CORRECTED" | head -n 20 | while read -r line; do say "the hardware has corrected an error: $line"; done
}

# shellcheck shell=bash
# Functions that find out what really happened on a machine, from its serial port, its disks and SSH. None of them asks
# the daemon.

# serial_count MACHINE TEXT
serial_count() { grep -acF "$2" "$RUN/machines/$1/serial.log" || true; }

# serial_shows MACHINE TEXT [TIMES]
serial_shows() { (($(serial_count "$1" "$2") >= ${3:-1})); }

# writes MACHINE: prints how many writes have begun. The installer prints this line before it changes the first byte.
writes() { serial_count "$1" 'ingot: clearing /dev/'; }

installer_boots() { serial_count "$1" 'ingot: installer started'; }

# bmc_orders MACHINE TEXT: prints how many of the changes that the BMC was asked for have that text.
bmc_orders() { grep -cF "$2" "$RUN/machines/$1/chassis.log" || true; }

# last_write MACHINE: prints when the first disk was last written. Unlike a digest, this also shows a write of the same bytes.
last_write() { stat -c %y "$(disk_of "$1")"; }

# needs_recovery MACHINE: succeeds if the root file system was not unmounted, and its journal has not been replayed since.
needs_recovery() {
    local disk start
    disk=$(disk_of "$1")
    start=$(sfdisk -l -q -o Start "$disk" | sort -n | tail -n 2 | sed -n 1p)
    [[ $(dumpe2fs -f -h "$disk?offset=$((start * 512))" 2>/dev/null) == *needs_recovery* ]]
}

# stamp MACHINE KEY: prints a value from the stamp on the first disk.
stamp() {
    local disk start
    disk=$(disk_of "$1")
    start=$(sfdisk -l -q -o Start "$disk" | sort -n | tail -n 1)
    mtype -i "$disk@@$((start * 512))" ::ingot.stamp | sed -n "s/^$2=//p"
}

# has_mark MACHINE: succeeds if the first disk starts with the mark of an unfinished write.
has_mark() { [[ $(head -c 512 "$(disk_of "$1")" | tr -d '\0') == ingot-mark=*"host=$1" ]]; }

digest() { sha256sum <"$1" | cut -d ' ' -f 1; }

is_blank() { cmp -s -n "$(stat -c %s "$1")" "$1" /dev/zero; }

# on MACHINE COMMAND: runs the command over SSH, at the declared address and with the profile's key.
on() {
    local login
    login=$(setting "$1" LOGIN)
    ssh -n -F /dev/null -i "$RUN/ssh-key" -o IdentitiesOnly=yes -o BatchMode=yes -o ConnectTimeout=20 \
        -o ServerAliveInterval=10 -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null \
        "${login:-debian}@$(setting "$1" ADDRESS)" "$2" 2>>"$RUN/ssh.log"
}

expect_running_as_declared() {
    await 400 "$1 takes the profile's SSH key" on "$1" true
    expect "$1's host name" "$1" "$(on "$1" hostname)"
    expect "$1's address" "$(setting "$1" ADDRESS)/24" "$(on "$1" 'ip -4 -o address show scope global' | awk '{ print $4 }')"
    expect "$1's firmware" "$(setting "$1" FIRMWARE)" "$(on "$1" 'test -d /sys/firmware/efi && echo uefi || echo bios')"
}

# The last byte of the firmware's variable is 1 while Secure Boot is enforced.
expect_secure_boot() {
    expect "Secure Boot on $1" 1 "$(on "$1" 'tail -c 1 /sys/firmware/efi/efivars/SecureBoot-* | od -An -tu1' | tr -d ' ')"
}

# root_is_grown MACHINE: succeeds if the root partition reaches the CIDATA partition, and the root file system fills its
# partition. Each may fall short by a MiB.
root_is_grown() {
    local disk start sectors cidata filesystem
    disk=$(disk_of "$1")
    on "$1" sync || return
    { read -r start sectors && read -r cidata _; } < <(sfdisk -l -q -o Start,Sectors "$disk" | sort -n | tail -n 2)
    # The size comes from the superblock, because df leaves out the file system's journal and tables.
    filesystem=$(dumpe2fs -f -h "$disk?offset=$((start * 512))" 2>/dev/null |
        awk '/^Block count:/ { count = $3 } /^Block size:/ { print count * $3 / 512 }')
    ((cidata - start - sectors <= 2048 && sectors - ${filesystem:-0} <= 2048))
}

# expect_installed MACHINE WRITES REINSTALL
expect_installed() {
    expect_running_as_declared "$1"
    expect "writes to $1's disk" "$2" "$(writes "$1")"
    expect "host in $1's stamp" "$1" "$(stamp "$1" host)"
    expect "reinstall in $1's stamp" "$3" "$(stamp "$1" reinstall)"
}

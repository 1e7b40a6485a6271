# shellcheck shell=sh
# Carries out the order to become a rescue system. Nothing here mounts, assembles or writes a disk, and no answer from the
# daemon is obeyed, since a person may be in the middle of a repair.

# must_start WHAT COMMAND...
must_start() {
    what=$1
    shift
    "$@" >step.error 2>&1 || fail_untouched write "the rescue system could not $what: $(last_words step.error)"
}

# Device-mapper and mdadm would wait for udev, which has no rules for them here. Without udev they make their own device
# files. The links that a repair would put out of date go too.
stop_udev() {
    udevadm control --exit
    rm -rf /run/udev /dev/disk/by-*uuid /dev/disk/by-*label
}

# watch_button DEVICE: an input event has 24 bytes. Those after the time say that a key (1), the power key (116), went
# down (1).
watch_button() (
    while event=$(dd bs=24 count=1 status=none | od -An -v -j 16 -N 6 -t u2 2>/dev/null | xargs) && [ -n "$event" ]; do
        [ "$event" != '1 116 1' ] || echo poweroff >ending
    done <"$1"
)

watch_power_buttons() {
    for module in button gpio_keys evdev; do modprobe -q "$module"; done
    buttons=$(grep -lsxE 'Power Button|gpio.keys' /sys/class/input/event*/device/name | cut -d / -f 5)
    [ -n "$buttons" ] || say "this machine shows no power button, so end the rescue system with the command poweroff"
    for button in $buttons; do watch_button "/dev/input/$button" & done
}

start_sshd() {
    mkdir -p /dev/pts /root /run/sshd /run/lock /mnt
    ln -sf /proc/mounts /etc/mtab
    ln -sfn /proc/self/fd /dev/fd
    must_start "provide terminals" mount -t devpts devpts /dev/pts
    # Only sshd reads the keys. Their options, such as from=, restrict them as they do on the installed system.
    ordered key >authorized-keys
    must_start "read any of the profile's sshKeys" "$TOOLKIT/ssh-keygen" -l -f authorized-keys
    must_start "make a host key" "$TOOLKIT/ssh-keygen" -q -t ed25519 -N '' -C rescue -f host-key
    FINGERPRINT=$("$TOOLKIT/ssh-keygen" -l -E sha256 -f host-key.pub | cut -d ' ' -f 2)
    must_start "start sshd" "$TOOLKIT/sshd" -E "$PWD/sshd.log" -o "PidFile=$PWD/sshd.pid"
    # sshd binds its port after it has gone into the background, and then writes this file.
    for _ in $(seq 30); do [ -s sshd.pid ] || sleep 1; done
    [ -s sshd.pid ] || fail_untouched write "the rescue system could not start sshd: $(last_words sshd.log)"
}

keep_saying_rescuing() {
    { begin_body && field fingerprint "$FINGERPRINT"; } >rescuing.body
    while :; do
        if post rescuing; then sleep 30; else sleep 5; fi
    done
}

# Prints the devices that are mounted, the latest first. The installer itself has mounted none.
mounted_devices() { awk '$1 ~ "^/dev/" && !seen[$1]++ { print $1 }' /proc/mounts | tac; }

unmount_disks() (
    sync
    swapoff -a 2>/dev/null
    for signal in TERM KILL; do
        for device in $(mounted_devices); do
            if "$TOOLKIT/fuser" -s -k "-$signal" -m "$device"; then sleep 2; fi
        done
    done
    for device in $(mounted_devices); do
        say "unmounting $device"
        "$TOOLKIT/umount" --all-targets --recursive "$device" || "$TOOLKIT/mount" -o remount,ro "$device"
    done
    sync
)

# Never returns.
rescue() {
    say "starting the rescue system"
    why=$(fetch_toolkit /) || fail_untouched download "$why"
    stop_udev
    modprobe -q dm-mod
    # The pipe stays open, so that a request to end is neither lost nor kept waiting.
    mkfifo ending
    exec 3<>ending
    watch_power_buttons
    start_sshd 3>&-
    say "the rescue system takes SSH logins as root, and its host key is $FINGERPRINT"
    keep_saying_rescuing &
    until case $ORDER in reboot | poweroff) true ;; *) false ;; esac do read -r ORDER <&3; done
    say "ending the rescue system"
    unmount_disks
    obey_power
}

# shellcheck shell=sh
# Loads drivers, and decides which block devices count as disks.

QUIET_SECONDS=10
NO_DISK_SECONDS=60
SETTLE_LIMIT_SECONDS=300

load_drivers() {
    # With scan=sync, loading a controller's driver lasts until its disks are found, so udev's queue covers the scan.
    mkdir -p /etc/modprobe.d
    echo 'options scsi_mod scan=sync' >/etc/modprobe.d/scsi.conf
    SYSTEMD_LOG_LEVEL=warning systemd-udevd --daemon --resolve-names=never
    udevadm trigger --action=add --type=subsystems
    udevadm trigger --action=add --type=devices
}

# Prints a line for each device that may be a disk. The kernel never reuses a diskseq, so a swapped disk changes its
# line.
list_devices() (
    for sys in /sys/block/sd* /sys/block/vd* /sys/block/nvme*; do
        grep -qsx 0 "$sys/hidden" || continue
        echo "/dev/${sys##*/} $(cat "$sys/size") $(cat "$sys/ro") $(cat "$sys/diskseq")"
    done
)

still_probing() {
    ! udevadm settle --timeout=0 2>/dev/null || grep -qsxE 'new|connecting|resetting' /sys/class/nvme/*/state
}

# Waits until no more disks appear. A disk that appeared after the report could leave another looking like the only one.
settle_disks() (
    say "waiting for the disks to settle"
    began=$(now)
    changed=$began
    seen=
    while [ $(($(now) - began)) -lt "$SETTLE_LIMIT_SECONDS" ]; do
        devices=$(list_devices)
        if [ "$devices" != "$seen" ] || still_probing; then changed=$(now); fi
        seen=$devices
        if [ -n "$seen" ]; then quiet=$QUIET_SECONDS; else quiet=$NO_DISK_SECONDS; fi
        [ $(($(now) - changed)) -lt "$quiet" ] || return 0
        sleep 1
    done
    say "devices are still changing after $SETTLE_LIMIT_SECONDS seconds; reporting those that are here"
)

# unclaimed_controllers PCI_DEVICES_DIRECTORY: prints a line for each storage controller that has no driver.
unclaimed_controllers() (
    for sys in "$1"/*; do
        [ ! -e "$sys/driver" ] || continue
        case $(cat "$sys/class" 2>/dev/null) in
        # Chipsets and management engines have IDE and floppy functions with no disk behind them.
        0x0101* | 0x0102*) ;;
        # Class 01 is storage, and 0c04 is Fibre Channel.
        0x01* | 0x0c04*) echo "${sys##*/} ($(cut -c 3- "$sys/vendor"):$(cut -c 3- "$sys/device"))" ;;
        esac
    done
)

# driver_of SYS_DIRECTORY: prints the module of the device's PCI function, or of the nearest device with a module if it
# is not on PCI. That is the controller's driver for a disk, and not sd_mod.
driver_of() (
    sys=$(readlink -f "$1/device") || return 0
    nearest=
    while [ "${sys#/sys/devices/}" != "$sys" ]; do
        module=$(readlink "$sys/driver/module") && module=${module##*/}
        case $module in
        '' | sd_mod) ;;
        # The virtio drivers sit above one driver for all their PCI functions.
        virtio_*) echo "$module" && return ;;
        *) if [ -e "$sys/class" ]; then echo "$module" && return; else nearest=${nearest:-$module}; fi ;;
        esac
        sys=${sys%/*}
    done
    echo "$nearest"
)

# refusal DISK: prints why an order may not touch DISK, or nothing if it may.
refusal() {
    if ! grep -qxF "disk=$1" report.body; then
        echo "$1 is not among the disks that were reported"
    elif [ "$(list_devices)" != "$(cat devices)" ]; then
        echo "a disk came or went after the report"
    fi
}

# shellcheck shell=sh
# Builds the report of what this machine is and which disks it has. Nothing here writes to a disk.

dmi() { cat "/sys/class/dmi/id/$1" 2>/dev/null; }

# column_of DISK COLUMN: prints the value as lsblk spells it, since people copy their root disk hints from lsblk.
column_of() { lsblk --nodeps --noheadings --output "$2" "$1"; }

property_of() { udevadm info --query=property --property="$2" --value "$1"; }

access_to() {
    if [ "$(cat "/sys/block/${1##*/}/ro" "/sys/block/${1##*/}/removable" | tr -d '\n')" = 11 ]; then
        echo medium
    elif ! read_bytes "$1" 0 4096 >/dev/null 2>&1; then
        echo unreadable
    fi
}

# Reports the names that only root disk hints need, from the same sources that Metal3's agent uses.
report_names() (
    field disk.hctl "$(column_of "$1" HCTL)"
    field disk.vendor "$(cat "/sys/block/${1##*/}/device/vendor" 2>/dev/null)"
    field disk.wwn-short "$(property_of "$1" ID_WWN)"
    field disk.wwn-with-extension "$(property_of "$1" ID_WWN_WITH_EXTENSION)"
    field disk.wwn-vendor-extension "$(property_of "$1" ID_WWN_VENDOR_EXTENSION)"
    for name in ID_SERIAL_SHORT ID_SERIAL; do field disk.other-serial "$(property_of "$1" "$name")"; done
    property_of "$1" DEVLINKS | tr ' ' '\n' | grep '^/dev/disk/by-\(id\|path\)/' | while read -r link; do
        field disk.link "$link"
    done
)

# report_driver KEY SYS_DIRECTORY
report_driver() (
    driver=$(driver_of "$2")
    field "$1" "$driver"
    if [ -n "$driver" ] && [ -n "$(modinfo -F firmware "$driver" 2>/dev/null)" ]; then field driver-with-firmware "$driver"; fi
)

report_disk() (
    path=$(property_of "$1" ID_PATH)
    if looks_blank "$1"; then data=0; else data=1; fi
    field disk "$1"
    field disk.size "$(size_of "$1")"
    field disk.model "$(column_of "$1" MODEL)"
    field disk.serial "$(column_of "$1" SERIAL)"
    field disk.wwn "$(column_of "$1" WWN)"
    field disk.path "${path:+/dev/disk/by-path/$path}"
    field disk.rotational "$(column_of "$1" ROTA)"
    report_names "$1"
    field disk.sector-size "$(blockdev --getss "$1")"
    report_driver disk.driver "/sys/block/${1##*/}"
    field disk.access "$(access_to "$1")"
    field disk.data "$data"
    field disk.stamp "$(read_stamp "$1" | base64 -w 0)"
    field disk.mark "$(read_mark "$1" | base64 -w 0)"
    signatures_of "$1" | while read -r signature; do field disk.signature "$signature"; done
    say "$1: $(($(size_of "$1") / MIB)) MiB, data=$data"
)

# Prints the IPv4 address of the machine's own BMC, or nothing if it has none or can't be asked. Vendors put the
# network on different channels.
bmc_address() (
    modprobe -a ipmi_si ipmi_ssif ipmi_devintf 2>/dev/null
    [ -e /dev/ipmi0 ] || return
    for channel in 1 2 3 8; do
        # This is the command "Get LAN Configuration Parameters". Its reply has a revision and then the address.
        # shellcheck disable=SC2046 # The reply's bytes become the arguments.
        set -- $(timeout 20 ipmitool raw 0x0c 0x02 "$channel" 3 0 0 2>/dev/null)
        if [ $# = 5 ] && [ "$2" != 00 ]; then printf '%d.%d.%d.%d\n' "0x$2" "0x$3" "0x$4" "0x$5" && return; fi
    done
)

report_machine() (
    field manufacturer "$(dmi sys_vendor)"
    field model "$(dmi product_name)"
    field bios "$(dmi bios_version)"
    field cpus "$(cat /sys/devices/system/cpu/cpu[0-9]*/topology/physical_package_id | sort -u | wc -l)"
    field memory "$(awk '$1 == "MemTotal:" { print int($2 / 1024) }' /proc/meminfo)"
    for port in /sys/class/net/*; do
        if [ -e "$port/device" ]; then field mac "$(mac_of "$port")"; fi
    done
    field port "$(boot_mac)"
    if only_inspects; then field bmc "$(bmc_address)"; fi
    if port=$(port_with "$(boot_mac)"); then report_driver port-driver "/sys/class/net/$port"; fi
    if secure_boot_is_on; then field secure-boot 1; fi
    # The kernel lists ttyS0 on every x86 machine, with the type 0 if no port is there.
    if [ "$(uname -m)" = x86_64 ] && grep -qsx 0 /sys/class/tty/ttyS0/type; then field serial-port 0; fi
    unclaimed_controllers /sys/bus/pci/devices | while read -r controller; do
        say "no driver took the storage controller $controller; its disks are unseen"
        field unclaimed-controller "$controller"
    done
)

# report ABILITIES_FILE
report() (
    begin_body
    if is_uefi; then field mode uefi; else field mode bios; fi
    for part in product board chassis; do field serial "$(dmi "${part}_serial")"; done
    # Only a 0.1.0 daemon reads this line. Without it, that daemon refuses to install a host with Ignition.
    field first-boot ignition
    while read -r ability; do field ability "$ability"; done <"$1"
    field uuid "$(dmi product_uuid)"
    report_machine
    # A locked or faulty disk is reported too. If it were left out, another disk could look like the only one, and
    # `erase: all` would miss it.
    while read -r disk sectors _; do
        if [ "$sectors" = 0 ]; then say "leaving out $disk: it has no size"; else report_disk "$disk"; fi
    done <devices
)

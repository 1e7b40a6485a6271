# shellcheck shell=sh
# The report: what this machine is and which disks it has. It only reads.

dmi() { cat "/sys/class/dmi/id/$1" 2>/dev/null; }

# As lsblk spells it, since that is where people copy their hints from.
column_of() { lsblk --nodeps --noheadings --output "$2" "$1"; }

report_disk() (
    path=$(udevadm info --query=property --property=ID_PATH --value "$1")
    if looks_blank "$1"; then data=0; else data=1; fi
    field disk "$1"
    field disk.size "$(size_of "$1")"
    field disk.model "$(column_of "$1" MODEL)"
    field disk.serial "$(column_of "$1" SERIAL)"
    field disk.wwn "$(column_of "$1" WWN)"
    field disk.path "${path:+/dev/disk/by-path/$path}"
    field disk.rotational "$(column_of "$1" ROTA)"
    field disk.data "$data"
    field disk.stamp "$(read_stamp "$1" | base64 -w 0)"
    say "$1: $(($(size_of "$1") / MIB)) MiB, data=$data"
)

report() (
    begin_body
    if is_uefi; then field mode uefi; else field mode bios; fi
    for part in product board chassis; do field serial "$(dmi "${part}_serial")"; done
    field first-boot ignition
    field uuid "$(dmi product_uuid)"
    # A locked or faulty disk is reported too. Left out, it would make another the only one, and escape `erase: all`.
    while read -r disk sectors _; do
        if [ "$sectors" = 0 ]; then say "leaving out $disk: it has no size"; else report_disk "$disk"; fi
    done <devices
)

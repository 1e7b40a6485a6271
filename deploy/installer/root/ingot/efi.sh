# shellcheck shell=sh
# Creates the firmware's boot entry for the installed system.

EFI_LABEL=ingot
if [ "$(uname -m)" = aarch64 ]; then EFI_SUFFIX=AA64; else EFI_SUFFIX=X64; fi
FALLBACK_LOADER=/EFI/BOOT/BOOT$EFI_SUFFIX.EFI
EFI_VARIABLES=/sys/firmware/efi/efivars

is_uefi() { [ -d /sys/firmware/efi ]; }

mount_variables() {
    grep -q "^efivarfs $EFI_VARIABLES " /proc/mounts || { modprobe efivarfs && mount -t efivarfs efivarfs "$EFI_VARIABLES"; }
}

secure_boot_is_on() {
    is_uefi && mount_variables &&
        [ "$(tail -c 1 "$EFI_VARIABLES/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c" 2>/dev/null | tr '\001' 1)" = 1 ]
}

esp_of() (
    for partition in $(partitions_of "$1"); do
        case $(probe "$partition" PART_ENTRY_TYPE) in
        c12a7328-f81f-11d2-ba4b-00a0c93ec93b | 0xef) echo "$partition" && return ;;
        esac
    done
    return 1
)

# loaders_on ESP: prints the loaders on the partition, best first. A GRUB beside the fallback loader is only that
# loader's second stage, and isn't listed.
loaders_on() (
    files=$(mdir -/ -a -b -i "$1" ::/EFI | sed 's/^:://')
    shims=$(echo "$files" | grep -ix "/EFI/[^/]*/shim$EFI_SUFFIX\.efi" | grep -iv '^/EFI/BOOT/')
    grubs=$(echo "$files" | grep -ix "/EFI/[^/]*/grub$EFI_SUFFIX\.efi" | grep -iv '^/EFI/BOOT/')
    fallback=$(echo "$files" | grep -ixF "$FALLBACK_LOADER")
    # Secure Boot starts a distribution's GRUB only through a shim, and the fallback loader usually is one.
    if secure_boot_is_on; then set -- "$shims" "$fallback" "$grubs"; else set -- "$shims" "$grubs" "$fallback"; fi
    printf '%s\n' "$@" | grep .
)

# replace_entries DISKS PARTITION_NUMBER LOADER: old entries are deleted first, because some firmware refuses a delete
# that follows an add.
replace_entries() (
    mount_variables || return
    # The names of other entries may contain UTF-16, which tr strips.
    for entry in $(efibootmgr | tr -cd '\t\n -~' | sed -nE "s/^Boot([0-9A-F]{4})[* ] $EFI_LABEL(\t.*)?\$/\1/p"); do
        efibootmgr --quiet --bootnum "$entry" --delete-bootnum || return
    done
    for disk in $1; do
        # What was written through an array is not in the cache of its disks.
        blockdev --flushbufs "$disk" &&
            efibootmgr --quiet --create --label "$EFI_LABEL" --disk "$disk" --part "$2" --loader "$(echo "$3" | tr / '\134')" ||
            return
    done
)

# set_efi_entry DEVICE DISKS: makes an entry for each of the disks that the device is on.
set_efi_entry() (
    esp=$(esp_of "$1") || { echo "the image has no EFI system partition" >&2 && return 1; }
    loaders=$(loaders_on "$esp")
    loader=$(echo "$loaders" | head -n 1)
    [ -n "$loader" ] || { echo "the image's EFI system partition has no shim, grub or fallback loader" >&2 && return 1; }
    if replace_entries "$2" "$(cat "/sys/class/block/${esp##*/}/partition")" "$loader"; then
        say "the EFI entry starts $loader"
    else
        echo "$loaders" | grep -qixF "$FALLBACK_LOADER" &&
            say "the firmware refused a boot entry; it must find $FALLBACK_LOADER by itself"
    fi
)

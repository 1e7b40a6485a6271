# shellcheck shell=sh
# Creates the firmware's boot entry for the installed system.

EFI_LABEL=ingot
FALLBACK_LOADER=/EFI/BOOT/BOOTX64.EFI

is_uefi() { [ -d /sys/firmware/efi ]; }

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
    for name in shimx64 grubx64; do
        echo "$files" | grep -ix "/EFI/[^/]*/$name\.efi" | grep -iv '^/EFI/BOOT/'
    done
    echo "$files" | grep -ixF "$FALLBACK_LOADER"
)

# Old entries are deleted first, because some firmware refuses a delete that follows an add.
replace_entry() (
    modprobe efivarfs && mount -t efivarfs efivarfs /sys/firmware/efi/efivars || return
    # The names of other entries may contain UTF-16, which tr strips.
    for entry in $(efibootmgr | tr -cd '\t\n -~' | sed -nE "s/^Boot([0-9A-F]{4})[* ] $EFI_LABEL(\t.*)?\$/\1/p"); do
        efibootmgr --quiet --bootnum "$entry" --delete-bootnum || return
    done
    efibootmgr --quiet --create --label "$EFI_LABEL" --disk "$1" --part "$2" --loader "$(echo "$3" | tr / '\134')"
)

set_efi_entry() (
    esp=$(esp_of "$1") || { echo "the image has no EFI system partition" >&2 && return 1; }
    loaders=$(loaders_on "$esp")
    loader=$(echo "$loaders" | head -n 1)
    [ -n "$loader" ] || { echo "the image's EFI system partition has no shim, grub or fallback loader" >&2 && return 1; }
    if replace_entry "$1" "$(cat "/sys/class/block/${esp##*/}/partition")" "$loader"; then
        say "the EFI entry starts $loader"
    else
        echo "$loaders" | grep -qixF "$FALLBACK_LOADER" &&
            say "the firmware refused a boot entry; it must find $FALLBACK_LOADER by itself"
    fi
)

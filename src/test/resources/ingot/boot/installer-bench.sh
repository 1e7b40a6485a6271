# shellcheck shell=sh
# Loads the installer from $SCRIPTS, with stand-ins for the daemon, the firmware and the clock. It sees only disks made by `attach`.
set -u

# As in the initramfs, Busybox supplies all but a few programs.
mkdir bin
for name in blkdiscard blkid cksum cmp dd losetup mcopy mdir mkfs.fat mkswap mren mtype partx sfdisk tee wipefs; do
    ln -s "$(command -v "$name")" bin/ || exit
done
for name in $(busybox --list); do [ -e "bin/$name" ] || ln -s "$(command -v busybox)" "bin/$name"; done
PATH=$PWD/bin

for part in common devices disk image cidata ignition efi write erase; do
    # shellcheck source=/dev/null
    . "$SCRIPTS/$part.sh"
done

: >devices
trap 'while read -r disk; do losetup -d "$disk"; done <devices' EXIT

list_devices() { cat devices; }
download() { cat image; }
column_of() { :; }
begin_body() { :; }
conclude() { echo "concluded $1" && cat "$1.body" && exit; }
is_uefi() { false; }
modprobe() { :; }
mount() { :; }
hwclock() { echo "hwclock $*"; }
date() { if [ "$1" = +%s ]; then echo 1000; else echo "date $*" >&2; fi; }
efibootmgr() { if [ $# = 0 ]; then cat entries; else printf '%s\n' "efibootmgr $*"; fi; }

# Not every kernel reads a loop device's table by itself.
reread_table() {
    partx -d "$1" 2>/dev/null
    partx -a "$1" 2>/dev/null || :
}

# attach FILE MIB SECTOR_BYTES: prints the new disk's name.
attach() {
    truncate -s "$2M" "$1" && losetup --find --show --partscan --sector-size "$3" "$1" | tee -a devices |
        sed 's/^/disk=/' | tee -a report.body | cut -d = -f 2
}

# partition DISK START_MIB: gives it a GPT with one partition of 8 MiB.
partition() {
    printf 'label: gpt\nstart=%sMiB, size=8MiB\n' "$2" | sfdisk --quiet --no-reread --no-tell-kernel "$1" && reread_table "$1"
}

# make_image SECTOR_BYTES
make_image() (
    disk=$(attach image 12 "$1") && partition "$disk" 1 && mkswap -q -L boot "${disk}p1" && sync "$disk" && losetup -d "$disk"
    : >devices
)

# write_to DISK
write_to() (
    {
        field disk "$1"
        field image.compression none
        field image.sha256 "$(sha256sum <image | cut -d ' ' -f 1)"
        field stamp "$(echo ours | base64)"
    } >order
    write_disk
)

# shellcheck shell=sh
# Loads the installer from $SCRIPTS, with stand-ins for the daemon, the firmware and the clock. It sees only disks made by `attach`.
set -u

# As in the initramfs, Busybox supplies all but a few programs.
mkdir bin
for name in blkdiscard blkid cksum cmp dd losetup mcopy mdir mkfs.ext4 mkfs.fat mkswap mren mtype partx sfdisk tee wipefs; do
    ln -s "$(command -v "$name")" bin/ || exit
done
for name in $(busybox --list); do [ -e "bin/$name" ] || ln -s "$(command -v busybox)" "bin/$name"; done
PATH=$PWD/bin

for part in common devices disk image cidata mark mirror ignition efi write erase report; do
    # shellcheck source=/dev/null
    . "$SCRIPTS/$part.sh"
done

: >devices
trap 'while read -r disk; do losetup -d "$disk"; done <devices' EXIT

list_devices() { cat devices; }
download() { cat image; }
column_of() { :; }
property_of() { :; }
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

# put DISK OFFSET TEXT: printf's escapes are understood.
put() { printf %b "$3" | dd of="$1" bs=1 seek="$2" conv=fsync status=none; }

# intel_raid DISK: this format writes only to the end of a disk.
intel_raid() { put "$1" $(($(size_of "$1") - 1024)) 'Intel Raid ISM Cfg Sig. 1.0.00'; }

# make_image SECTOR_BYTES
make_image() (
    disk=$(attach image 12 "$1") && partition "$disk" 1 && mkswap -q -L boot "${disk}p1" && sync "$disk" && losetup -d "$disk"
    : >devices
)

mark() { printf 'ingot-mark=1\nfleet=f1ee7\nhost=node-01\n'; }

# reported DISK KEY: the values that the installer's report gives for that key of the disk.
reported() { report_disk "$1" 2>/dev/null | sed -n "s/^disk\.$2=//p" | xargs; }

# state_of DISK: as the next boot would report it.
state_of() {
    reread_table "$1"
    if [ "$(reported "$1" mark)" = "$(mark | base64 -w 0)" ]; then marked=yes; else marked=$(reported "$1" mark); fi
    echo "data=$(reported "$1" data) mark=$marked stamp=$(reported "$1" stamp | base64 -d)"
}

# erase DISK...
erase() (
    {
        for each; do field disk "$each"; done
        field mark "$(mark | base64 -w 0)"
    } >order
    erase_disks
)

# write_to DISK [DISK_TO_DISABLE...]
write_to() (
    {
        field disk "$1"
        field image.compression none
        field image.sha256 "$(sha256sum <image | cut -d ' ' -f 1)"
        field stamp "$(echo ours | base64)"
        field mark "$(mark | base64 -w 0)"
        field file "user-data:$(echo first-boot-token | base64)"
        shift
        for old; do field disable "$old"; done
    } >order
    # A real installer starts each write with no working files.
    rm -f ./*.pipe cidata.fat
    write_disk
)

# shellcheck shell=sh
# Usage: place.sh SCRIPTS LAYOUT TYPE LABEL FILE
# Makes a small disk image whose partitions have the numbers of Flatcar's or of Fedora CoreOS's, with FILE on a file system
# of that TYPE and LABEL where the config belongs. Then does to it what the installer does after a write, and says what it finds.
set -eu
for part in common disk cidata ignition; do
    # shellcheck disable=SC1090
    . "$1/$part.sh"
done
mount() { busybox mount "$@"; }
umount() { busybox umount "$@"; }
# A test machine's kernel may be unable to read partition tables.
reread_table() {
    partx --delete "$1" 2>/dev/null || :
    partx --add "$1"
}

truncate -s 100M disk
if [ "$2" = flatcar ]; then
    wanted=6 root=9
    sfdisk --quiet disk <<END
label: gpt
disk1: size=8M, type=U, name=EFI-SYSTEM
disk2: size=2M, type=21686148-6449-6E6F-744E-656564454649, name=BIOS-BOOT
disk3: size=8M, name=USR-A, attrs="GUID:48,56"
disk4: size=8M, name=USR-B
disk6: size=48M, name=OEM
disk7: size=2M, name=OEM-CONFIG
disk9: size=16M, name=ROOT
END
    # Releases that boot by BIOS have had a hybrid MBR.
    printf 'disk1: start=2048, size=16384, type=c, bootable\ndisk2: start=1, size=2047, type=ee\n' |
        sfdisk --quiet --label-nested dos disk >/dev/null 2>&1
else
    wanted=3 root=4
    sfdisk --quiet disk <<END
label: gpt
size=1M, type=21686148-6449-6E6F-744E-656564454649, name=BIOS-BOOT
size=8M, type=U, name=EFI-SYSTEM
size=48M, name=boot
size=16M, name=root
END
fi
# Both systems tell by the disk's GUID that it is new, and Flatcar chooses its /usr by the attributes.
table() { sfdisk --dump disk 2>/dev/null | grep -E '^label-id|^disk[1-46-9] '; }
table >table.before
truncate -s 200M disk

disk=$(losetup --find --show --partscan disk)
trap 'losetup -d "$disk"' EXIT
reread_table "$disk"
mkdir seed found
[ -z "$5" ] || echo old >"seed/$5"
mkfs.ext4 -q -L ROOT "${disk}p$root"
if [ "$3" = btrfs ]; then mkfs.btrfs -q -M -L "$4" "${disk}p$wanted"; else mkfs.ext4 -q -L "$4" -d seed "${disk}p$wanted"; fi

: >order
echo '{"ours":1}' >config.ign
echo stamp >stamp.new
make_cidata 512 && place_ignition "$disk" && write_cidata "$disk" && add_cidata "$disk" && write_stamp "$disk" || exit

table | diff table.before -
mount -o ro "${disk}p$wanted" found
config=$(find found -name config.ign -printf '%P %m ' -exec cat {} +)
umount found
echo "$config, $(read_stamp "$disk") on $(cidata_of "$disk" | sed "s|${disk}p||")"

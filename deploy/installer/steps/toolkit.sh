# shellcheck shell=bash disable=SC2154 # The variables are set by `build`.
# Makes the toolkit: an archive that the installer unpacks over its initramfs for a rescue or a burn-in. The archive has
# only what the initramfs lacks, so this step adds to that tree once the initramfs has been packed.

toolkit_programs=(
    bin/{btrfs,findmnt,fuser,mount,nano,nice,ssh-keygen,stress-ng,umount}
    sbin/{cryptsetup,dmsetup,fdisk,gdisk,lvm,nvme,sgdisk,smartctl,sshd}
    sbin/{badblocks,debugfs,dumpe2fs,e2fsck,mke2fs,resize2fs,tune2fs}
    sbin/{fsck.fat,mkfs.btrfs,mkfs.xfs,xfs_db,xfs_growfs,xfs_repair}
)

# link_to PROGRAM NAME...
link_to() {
    local name
    for name in "${@:2}"; do ln -s "$1" "$initrd/usr/local/bin/$name"; done
}

# The programs go where the installer's PATH doesn't lead, so an install after a burn-in runs the same ones as any other.
add_toolkit_programs() {
    local name path library
    cp -R "$here/toolkit/." "$initrd"
    for name in "${toolkit_programs[@]}"; do
        # Debian moves programs between these two directories.
        for path in "usr/$name" usr/{bin,sbin}/"${name#*/}"; do [[ ! -f $debian/$path ]] || break; done
        [[ -f $debian/$path ]] || die "the packages have no program ${name#*/}"
        install "$debian/$path" "$initrd/usr/local/bin"
        for library in $(tool bin/patchelf --print-needed "$debian/$path"); do copy_library "$library"; done
    done
    # Newer versions of sshd start these for each connection.
    for path in usr/lib/openssh/sshd-{auth,session}; do [[ ! -e $debian/$path ]] || copy_with_libraries "$path"; done
    link_to lvm {pv,vg,lv}{change,create,display,remove,s,scan} {vg,lv}{extend,reduce,rename} {pv,lv}resize vgcfg{backup,restore}
    link_to e2fsck fsck.ext{2,3,4}
    link_to mke2fs mkfs.ext{2,3,4}
    link_to fsck.fat fsck.vfat
    link_to poweroff reboot
    copy etc/mke2fs.conf
    for path in usr/{lib,share}/terminfo; do
        [[ ! -d $debian/$path ]] || { mkdir -p "$initrd/${path%/*}" && cp -R "$debian/$path" "$initrd/${path%/*}"; }
    done
}

make_toolkit() {
    # The indexes of the modules are the only files that the toolkit replaces.
    list_initrd | grep -v "/modules/$version/modules\." >"$work/packed"
    add_toolkit_programs
    add_drivers "$work/toolkit-modules" "$here/drivers-toolkit"
    list_initrd | LC_ALL=C comm -13 "$work/packed" - | pack "$built/toolkit$suffix"
}

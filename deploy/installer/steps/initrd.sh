# shellcheck shell=bash disable=SC2154 # The variables are set by `build`.
# Makes the installer's initramfs. None of its programs is run here, since they may be for another architecture.

# Busybox supplies every other command.
programs=(
    bin/{busybox,cksum,cmp,curl,dd,efibootmgr,gzip,ipmitool,kmod,lsblk,mtools,tee,udevadm,xz,zstd}
    sbin/{blkdiscard,blkid,mdadm,mkfs.fat,sfdisk,wipefs}
    lib/udev/{ata_id,scsi_id}
)
# udev and kmod open these while they run, so no program's header names them.
opened_libraries=(libblkid.so.1 libkmod.so.2 liblzma.so.5 libzstd.so.1)

kmod() { AS=$1 tool bin/kmod "${@:2}"; }

copy() {
    local path
    for path; do install -D "$debian/$path" "$initrd/$path"; done
}

copy_library() {
    local path
    for path in "usr/lib/$architecture-linux-gnu"/{,systemd/}"$1"; do
        [[ -e $debian/$path ]] || continue
        [[ -e $initrd/$path ]] || copy_with_libraries "$path"
        return
    done
    die "the packages have no library $1"
}

copy_with_libraries() {
    local name
    copy "$1"
    for name in $(tool bin/patchelf --print-needed "$debian/$1"); do copy_library "$name"; done
}

add_programs() {
    local name interpreter libraries=usr/lib/$architecture-linux-gnu
    for name in "${programs[@]}"; do copy_with_libraries "usr/$name"; done
    for name in "${opened_libraries[@]}"; do copy_library "$name"; done
    interpreter=$(tool bin/patchelf --print-interpreter "$debian/usr/bin/curl")
    copy_library "${interpreter##*/}"
    ln -s "/$libraries/${interpreter##*/}" "$initrd$interpreter"
    for name in modinfo modprobe; do ln -s ../bin/kmod "$initrd/usr/sbin/$name"; done
    ln -s ../bin/udevadm "$initrd/usr/sbin/systemd-udevd"
    for name in mcopy mdir mren mtype; do ln -s mtools "$initrd/usr/bin/$name"; done
    for name in $(tool bin/busybox --list); do
        [[ -e $initrd/usr/bin/$name || -e $initrd/usr/sbin/$name ]] || ln -s busybox "$initrd/usr/bin/$name"
    done
    # mtools can't read a FAT directory without its code page.
    copy "$libraries"/gconv/{IBM850.so,gconv-modules.d/gconv-modules-extra.conf}
    copy usr/lib/udev/rules.d/{60-persistent-storage,80-drivers}.rules
}

# add_drivers LIST PATTERN_FILE...: copies the modules with their dependencies, and writes their paths to LIST.
add_drivers() {
    local tree=usr/lib/modules/$version pattern module drivers
    grep -h '^[^#]' "${@:2}" | while read -r pattern; do
        find "$debian/$tree/kernel" -type f -path "$debian/$tree/kernel/$pattern" -printf '%f\n' | grep . ||
            grep -qF "/$(basename "${pattern%.ko*}").ko" "$debian/$tree/modules.builtin" ||
            say "this kernel has no $pattern"
    done | sed 's/\.ko.*//' >"$work/drivers"
    mapfile -t drivers <"$work/drivers"
    kmod modprobe -C /dev/null -d "$debian" -S "$version" --show-depends -a "${drivers[@]}" |
        awk '$1 == "insmod" { print $2 }' | sort -u >"$1"
    while read -r module; do copy "${module#"$debian"/}"; done <"$1"
    copy "$tree"/modules.{order,builtin,builtin.modinfo}
    kmod depmod -b "$initrd" "$version"
}

add_firmware() {
    local module file lacking=()
    while read -r module; do
        for file in $(kmod modinfo -F firmware "$module"); do
            if [[ -f $debian/usr/lib/firmware/$file ]]; then
                copy "usr/lib/firmware/$file"
            else
                lacking+=("$(basename "${module%.ko*}")")
            fi
        done
    done <"$work/modules"
    ((${#lacking[@]})) || return 0
    say "firmware is left out, in whole or part, for: $(printf '%s\n' "${lacking[@]}" | sort -u | xargs)"
    [[ -d $debian/usr/lib/firmware/bnx2x ]] ||
        say "some of those cards need it: give your mirror the component non-free-firmware, and build again"
}

# pack FILE: packs those paths of the initramfs's tree that are on standard input.
pack() { (cd "$initrd" && tool bin/cpio --quiet -o -H newc -R 0:0) | tool bin/zstd -q -9 -T0 >"$1"; }

list_initrd() { (cd "$initrd" && find . | LC_ALL=C sort); }

make_initrd() {
    make_tree "$initrd"
    add_programs
    kmod depmod -b "$debian" "$version"
    add_drivers "$work/modules" "$here"/drivers{,"-$architecture"}
    add_firmware
    cp -R "$here/root/." "$initrd"
    mkdir -p "$initrd"/{dev,proc,run,sys,tmp}
    list_initrd | pack "$built/initrd$suffix"
    cp "$debian/boot/vmlinuz-$version" "$built/vmlinuz$suffix"
    # The daemon reads the installer's abilities from this file, so that it can block a host before any reboot. The list
    # is that of the x86-64 installer, which every daemon has.
    [[ $suffix ]] || cp "$here/root/ingot/abilities" "$built"
}

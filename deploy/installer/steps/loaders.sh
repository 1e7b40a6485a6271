# shellcheck shell=bash disable=SC2154 # The variables are set by `build`.
# Collects what starts the installer: the loaders for the network, and the ISO for virtual media.

signed_shim() { echo "$debian/usr/lib/shim/shim$efi_name.efi.signed"; }

# signed_grub KIND: prints the path of one of Debian's signed builds of GRUB.
signed_grub() { echo "$debian/usr/lib/grub/$grub_name-efi-signed/$1$efi_name.efi.signed"; }

copy_network_loaders() {
    [[ $suffix ]] || cp "$debian"/usr/lib/ipxe/{undionly.kpxe,snponly.efi} "$built"
    # A signed GRUB loads no modules, and Debian 12's has no HTTP built in.
    if [[ $suite == bookworm ]]; then
        [[ -z $suffix ]] || die "Debian 12's GRUB can't load the installer for $architecture: choose a later suite"
        say "Debian 12's GRUB can't load the installer from the network, so these files install no host with Secure Boot on"
        return
    fi
    cp "$(signed_shim)" "$built/shim$efi_name.efi"
    cp "$(signed_grub grubnet)" "$built/grub$efi_name.efi"
}

make_efi_image() {
    local folder=$work/EFI/BOOT
    mkdir -p "$folder"
    cp "$(signed_shim)" "$folder/BOOT${efi_name^^}.EFI"
    cp "$(signed_grub gcd)" "$folder/grub$efi_name.efi"
    tool sbin/mkfs.fat -C "$1" $(($(du -sk --apparent-size "$folder" | cut -f 1) / 1024 * 1024 + 2048)) >/dev/null
    AS=mcopy tool bin/mtools -s -i "$1" "$work/EFI" ::
}

# The daemon finds ingot.cfg in the root directory, and serves each attempt's settings in place of its bytes.
make_iso() {
    local iso=$work/iso bios=()
    mkdir -p "$iso"/{.disk,boot/grub}
    cp "$built/vmlinuz$suffix" "$iso/vmlinuz"
    cp "$built/initrd$suffix" "$iso/initrd"
    cp "$here/iso/grub.cfg" "$iso/boot/grub"
    printf '%2047s\n' '' >"$iso/ingot.cfg"
    # The signed GRUB finds its disc by this file.
    echo ingot >"$iso/.disk/info"
    make_efi_image "$iso/efi.img"
    if [[ -z $suffix ]]; then
        tool bin/grub-mkimage -d "$tools/usr/lib/grub/i386-pc" -O i386-pc-eltorito -o "$iso/bios.img" -p / \
            -c "$here/iso/find.cfg" biosdisk boot echo iso9660 linux minicmd normal configfile search sleep test
        bios=(-b bios.img -no-emul-boot -boot-load-size 4 -boot-info-table -eltorito-alt-boot)
    fi
    tool bin/xorriso -no_rc -report_about WARNING -as mkisofs -quiet -r -V INGOT -o "$built/ingot$suffix.iso" \
        "${bios[@]}" -e efi.img -no-emul-boot "$iso"
}

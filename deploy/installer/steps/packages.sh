# shellcheck shell=bash disable=SC2154 # The variables are set by `build`.
# Downloads Debian's packages and unpacks them, with an apt that shares only its settings with this machine's.

installer_packages=(busybox coreutils curl diffutils dosfstools efibootmgr fdisk gzip ipmitool kmod mdadm mtools udev util-linux xz-utils zstd)
toolkit_packages=(btrfs-progs cryptsetup-bin e2fsprogs gdisk lvm2 mount nano ncurses-base nvme-cli openssh-server psmisc smartmontools stress-ng xfsprogs)
# The toolkit's packages depend on these, which are most of the download, but none of its programs loads them.
unused_packages='^(libllvm|libz3|mesa-|libgl1-mesa|libicu|(lib)?python3|libglib|perl)'
tool_packages=(busybox cpio dosfstools grub-pc-bin kmod mtools patchelf xorriso zstd)
# A suite may lack some of these, since Debian moves files between them.
firmware_packages=(firmware-{bnx2,bnx2x,cavium,intel-misc,linux-free,misc-nonfree,myricom,netronome,netxen,qlogic,realtek})

# mirror_of LABEL: prints the mirror from which this machine gets Debian's archive with that label.
mirror_of() {
    # shellcheck disable=SC2016 # apt expands it.
    apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' "Label: $1" | sed -n 1p
}

write_sources() {
    local mirror security options='[signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]'
    mirror=$(mirror_of Debian)
    [[ $mirror ]] || die "apt knows no mirror of Debian itself: build on Debian for amd64, after apt update"
    security=$(mirror_of Debian-Security)
    echo "deb $options $mirror $suite main non-free-firmware" >"$work/sources.list"
    [[ -z $security ]] || echo "deb $options $security $suite-security main non-free-firmware" >>"$work/sources.list"
}

# private_apt ARCHITECTURE PROGRAM ARGUMENT...
private_apt() {
    "$2" -o Dir::State::Lists="$work/$1/lists" -o Dir::State::status=/dev/null -o Dir::Cache="$work/$1/cache" \
        -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts=/dev/null -o Dir::Etc::Preferences=/dev/null \
        -o Dir::Etc::PreferencesParts=/dev/null -o APT::Default-Release= -o APT::Architecture="$1" \
        -o APT::Architectures="$1" -o Acquire::Languages=none -o Acquire::GzipIndexes=false -o Debug::NoLocking=true \
        -o Dir::Cache::pkgcache=pkgcache.bin -o APT::Sandbox::User="$(id -un)" -o APT::Install-Recommends=false "${@:3}"
}

make_tree() {
    mkdir -p "$1"/usr/{bin,sbin,lib,lib64}
    ln -s usr/{bin,sbin,lib,lib64} "$1"
}

open_archive() {
    mkdir -p "$work/$1"/{lists,cache/archives}/partial
    make_tree "$work/$1/tree"
    private_apt "$1" apt-get -qq update || say "some of apt's sources failed; going on with the rest"
    [[ $(private_apt "$1" apt-cache madison busybox) ]] ||
        die "this machine's Debian mirror has no $suite for $1: add it there, or choose another suite with --suite"
}

# Prints the kernel's packages. The one that Debian names after the architecture only depends on them.
kernel_packages() {
    private_apt "$debian_name" apt-cache depends --recurse --important "linux-image-$debian_name" |
        grep -E '^linux-(image|binary|modules)-[0-9]' | sort -u
}

# Prints the toolkit's packages and their dependencies, apart from those that have been downloaded already.
remaining_toolkit_packages() {
    private_apt "$debian_name" apt-get -qq --print-uris --download-only install "${installer_packages[@]}" "${toolkit_packages[@]}" |
        awk '{ sub(/_.*/, "", $2); print $2 }' | grep -vE "$unused_packages"
}

unpack_packages() {
    local name deb alone=(shim-signed "grub-efi-$debian_name-signed")
    write_sources
    open_archive amd64
    [[ $debian_name == amd64 ]] || open_archive "$debian_name"
    [[ $debian_name != amd64 ]] || alone+=(ipxe)
    for name in "${firmware_packages[@]}" $(kernel_packages); do
        if [[ $(private_apt "$debian_name" apt-cache madison "$name") ]]; then alone+=("$name"); fi
    done
    private_apt amd64 apt-get -qq --download-only install "${tool_packages[@]}"
    private_apt "$debian_name" apt-get -qq --download-only install "${installer_packages[@]}"
    for name in $(remaining_toolkit_packages); do alone+=("$name"); done
    (cd "$work/$debian_name/cache/archives" && private_apt "$debian_name" apt-get -qq download "${alone[@]}")
    for deb in "$work"/*/cache/archives/*.deb; do
        dpkg-deb --fsys-tarfile "$deb" | tar -x --keep-directory-symlink --no-same-owner -C "${deb%/cache/archives/*}/tree"
    done
    # shellcheck disable=SC2034 # The later steps use it.
    version=$(ls "$debian/usr/lib/modules")
}

# tool PATH ARGUMENT...: runs a program through the dynamic loader of the unpacked packages, so that neither it nor its
# libraries come from this machine. AS is the name under which it runs.
tool() {
    local libraries=$tools/usr/lib/x86_64-linux-gnu
    GCONV_PATH=$libraries/gconv "$libraries/ld-linux-x86-64.so.2" --inhibit-cache --library-path "$libraries" \
        --argv0 "${AS:-${1##*/}}" "$tools/usr/$1" "${@:2}"
}

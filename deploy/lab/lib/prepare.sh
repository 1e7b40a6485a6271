# shellcheck shell=bash
# Functions that prepare what the lab needs before it starts: packages, the installer and the node images.

# install_packages [MORE_PACKAGE...]
install_packages() {
    local package missing=()
    for package in "$@" busybox-static curl dnsmasq-base dosfstools e2fsprogs fdisk git grub-common grub-efi-amd64-bin grub-pc-bin \
        haproxy ipmitool iproute2 ipxe-qemu mmdebstrap mtools openipmi openssh-client openssl ovmf python3 qemu-block-extra \
        qemu-system-x86 qemu-utils socat zstd; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    say "installing ${missing[*]}"
    apt-get -qq update || say "some of apt's sources failed; going on with the rest"
    DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends "${missing[@]}" >/dev/null
}

# cached NAME INPUT COMMAND...: prints the path of a cached directory. If the directory is missing, COMMAND fills it
# first, and gets the path to fill as its last argument.
# The cache key is made from the content of INPUT, which is a file or a directory, and from COMMAND's other arguments.
cached() (
    key=$({
        tar -c --sort=name --mtime=@0 --owner=0 --group=0 --numeric-owner --mode=go= -C "${2%/*}" "${2##*/}"
        printf %s "${@:4}"
    } | sha256sum)
    directory=$CACHE/$1-${key:0:16}
    mkdir -p "$CACHE"
    exec 9>"$CACHE/$1.lock"
    flock 9
    if [[ ! -d $directory ]]; then
        say "building the $1"
        rm -rf "$CACHE/$1.partial"
        mkdir "$CACHE/$1.partial"
        "${@:3}" "$CACHE/$1.partial" >"$CACHE/$1.log" 2>&1 ||
            { tail "$CACHE/$1.log" >&2 && die "could not build the $1; see $CACHE/$1.log"; }
        mv "$CACHE/$1.partial" "$directory"
    fi
    echo "$directory"
)

build_boot_files() {
    BOOT_FILES=$(cached installer "$CHECKOUT/deploy/installer" "$CHECKOUT/deploy/installer/build")
    export BOOT_FILES
}

# build_node_image [MORE_PACKAGES]
build_node_image() {
    local rootfs
    rootfs=$(cached rootfs "$LAB/image/rootfs" "$LAB/image/rootfs" "${1:-}")
    IMAGE=$(cached image "$LAB/image" "$LAB/image/disk" "$rootfs/rootfs.tar")/node.raw.zst
    export IMAGE
}

build_mirror_images() {
    build_node_image
    export PLAIN_IMAGE=$IMAGE
    build_node_image mdadm,sudo
}

build_ignition_image() {
    local rootfs
    rootfs=$(cached ignition-rootfs "$LAB/ignition" "$LAB/ignition/rootfs")
    IMAGE=$(cached ignition-image "$LAB/image" "$LAB/image/disk" "$rootfs/rootfs.tar")/node.raw.zst
    export IMAGE
}

# add_arm64_installer X86_64_FILES OUTDIR
add_arm64_installer() {
    cp "$1"/* "$2"
    "$CHECKOUT/deploy/installer/build" --architecture aarch64 "$2"
}

build_arm64() {
    local rootfs
    install_packages qemu-efi-aarch64 qemu-system-arm
    BOOT_FILES=$(cached arm64-installer "$CHECKOUT/deploy/installer" add_arm64_installer "$BOOT_FILES")
    rootfs=$(cached arm64-rootfs "$LAB/arm64" "$LAB/arm64/rootfs")
    IMAGE=$(cached arm64-image "$LAB/image" "$LAB/image/disk" "$rootfs/rootfs.tar")/node.raw.zst
    export IMAGE
}

build_site() {
    SITE_ROOT=$(cached site "$LAB/site/rootfs" "$LAB/site/rootfs")
    PACKAGE=$("$CHECKOUT/deploy/deb/build")
    export SITE_ROOT PACKAGE
}

# Puts conda-forge's Kubernetes programs on PATH, unless PATH has all of them already.
find_kubernetes() {
    local release=1.34 prefix
    prefix=$CACHE/conda-kubernetes-$release
    if ! type kube{adm,let,ctl,-apiserver,-controller-manager,-scheduler,-proxy} &>/dev/null; then
        if [[ ! -x $prefix/bin/kubeadm ]]; then
            type micromamba &>/dev/null ||
                die "put micromamba on PATH, or else kubeadm, kubelet, kubectl and the control plane's programs"
            say "installing Kubernetes $release from conda-forge"
            micromamba create -q -y -p "$prefix" --override-channels -c conda-forge kubernetes-{node,server,client}="$release" >&2
        fi
        PATH=$prefix/bin:$PATH
    fi
    KUBERNETES_VERSION=$(kubeadm version -o short)
    export KUBERNETES_VERSION=${KUBERNETES_VERSION#v}
}

# Puts conda-forge's sops on PATH, unless PATH has one already.
find_sops() {
    local prefix=$CACHE/conda-sops
    ! type sops &>/dev/null || return 0
    type micromamba &>/dev/null || die "put sops or micromamba on PATH"
    [[ -x $prefix/bin/sops ]] || micromamba create -q -y -p "$prefix" --override-channels -c conda-forge go-sops >&2
    PATH=$PATH:$prefix/bin
}

build_kubernetes_image() {
    local rootfs
    find_kubernetes
    rootfs=$(cached container-rootfs "$LAB/image/rootfs" "$LAB/image/rootfs" \
        containerd,runc,containernetworking-plugins,iptables,nftables,conntrack,procps,sudo)
    rootfs=$(cached kubernetes-rootfs "$LAB/kubernetes" "$LAB/kubernetes/rootfs" "$rootfs/rootfs.tar" "$KUBERNETES_VERSION")
    IMAGE=$(cached kubernetes-image "$LAB/image" "$LAB/image/disk" "$rootfs/rootfs.tar")/node.raw.zst
    export IMAGE
}

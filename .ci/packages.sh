# shellcheck shell=bash
# Usage: . packages.sh DIR
# Installs the programs that the tests run against, and puts them on PATH. Some packages are only unpacked, into DIR.

apt_install() { DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends "$@" >/dev/null; }

apt-get -qq update || echo "some of apt's sources failed; going on with the rest"
apt_install age btrfs-progs busybox-static bzip2 curl dnsmasq-base dosfstools e2fsprogs etcd-server fdisk git gnupg iproute2 \
    ipmitool kea-dhcp4-server mount mtools openipmi openssh-client openssh-server openssl pyflakes3 python3 qemu-utils \
    python3-sushy redfishtool shellcheck util-linux xorriso xz-utils zstd
# cloud-init needs these.
apt_install python3-{configobj,jinja2,jsonpatch,jsonschema,netifaces,oauthlib,requests,serial,yaml}
apt_install --no-upgrade systemd
# Other builds of Node.js bring their own npm, and conflict with Debian's.
command -v npm >/dev/null || apt_install npm

# These packages are unpacked and not installed, because they would take part in this machine's boot or network, or
# start a service.
(cd "$1" && apt-get -qq -o APT::Sandbox::User=root download cloud-init containerd ignition libnetplan0 netplan.io \
    libglib2.0-0 libyaml-0-2 openjdk-17-jre-headless prometheus &&
    for deb in *.deb; do dpkg-deb -x "$deb" .; done)
cat >"$1/usr/bin/netplan-generate" <<END
#!/bin/sh
LD_LIBRARY_PATH='$1/usr/lib/x86_64-linux-gnu' exec '$1/usr/libexec/netplan/generate' "\$@"
END
cat >"$1/usr/bin/cloud-init-python" <<END
#!/bin/sh
PYTHONPATH='$1/usr/lib/python3/dist-packages' exec /usr/bin/python3 "\$@"
END
chmod +x "$1/usr/bin/netplan-generate" "$1/usr/bin/cloud-init-python"

# This is the Java runtime that ingot's package pulls in today, which may refuse more TLS than the one that runs Maven.
# Its settings are links into /etc, and must lead to its own.
find "$1/usr/lib/jvm" -lname '/etc/java-17-openjdk/*' | while read -r link; do ln -sfn "$1$(readlink "$link")" "$link"; done
INGOT_TEST_JAVA=$(echo "$1"/usr/lib/jvm/java-17-openjdk-*/bin/java)
export INGOT_TEST_JAVA

kubernetes=${XDG_CACHE_HOME:-$HOME/.cache}/ingot/kubernetes-1.34
[[ -x $kubernetes/bin/kube-apiserver && -x $kubernetes/bin/sops ]] ||
    micromamba create -q -y -p "$kubernetes" --override-channels -c conda-forge \
        kubernetes-server=1.34 kubernetes-client=1.34 kubernetes-node=1.34 go-sops

export PATH=$PATH:$1/usr/bin:$1/usr/lib/dracut/modules.d/30ignition:$kubernetes/bin

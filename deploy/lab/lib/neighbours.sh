# shellcheck shell=bash
# Functions that start other people's servers on the boot network.

# start_dnsmasq MACHINE...: starts a DHCP server at 10.77.0.2, in a network namespace of its own. The server gives these
# machines their addresses, and nothing to boot.
start_dnsmasq() {
    local machine leases=()
    for machine; do leases+=("--dhcp-host=$(setting "$machine" MAC),$(setting "$machine" ADDRESS)"); done
    in_background "$RUN/router" unshare --net sleep infinity
    await 10 "dnsmasq has a network of its own" is_elsewhere "$RUN/router.pid"
    ip link add name router up master br0 type veth peer name eth0 netns "$(<"$RUN/router.pid")"
    local there=(nsenter --net --target "$(<"$RUN/router.pid")")
    "${there[@]}" ip address add 10.77.0.2/24 broadcast + dev eth0
    "${there[@]}" ip link set eth0 up
    in_background "$RUN/dnsmasq" "${there[@]}" dnsmasq --no-daemon --conf-file=/dev/null --port=0 --interface=eth0 --no-ping \
        --leasefile-ro --dhcp-range=10.77.0.0,static,255.255.255.0 --dhcp-option=3 --dhcp-option=6 --log-dhcp "${leases[@]}"
    await 10 "dnsmasq has started" grep -q 'DHCP, static leases only' "$RUN/dnsmasq.log"
}

is_elsewhere() { [[ ! /proc/$(<"$1")/ns/net -ef /proc/self/ns/net ]]; }

# dnsmasq_heard MACHINE TEXT: prints how many of dnsmasq's log lines about the machine contain the text.
dnsmasq_heard() { grep -F "$(setting "$1" MAC)" "$RUN/dnsmasq.log" | grep -cF "$2" || true; }

# publish_qcow2: serves the node image as Ubuntu serves its own: as a compressed qcow2 named .img, with a checksum file
# that lists other files too.
publish_qcow2() {
    local name site=$RUN/site
    mkdir "$site"
    zstd -qd "$IMAGE" -o "$site/node.raw"
    qemu-img convert -c -O qcow2 "$site/node.raw" "$site/node-amd64.img"
    rm "$site/node.raw"
    for name in {big-,}node-amd64.img.manifest big-node-amd64.img node-{arm64,riscv64}.img; do echo "$name" >"$site/$name"; done
    (cd "$site" && sha256sum --binary -- *node* >SHA256SUMS)
    in_background "$RUN/site" /usr/bin/python3 -m http.server --bind 127.0.0.1 --directory "$site" 8000
    await 30 "the image is published" curl -q -fs -o /dev/null http://127.0.0.1:8000/SHA256SUMS
    export IMAGE_URL=http://127.0.0.1:8000/node-amd64.img IMAGE_CHECKSUM=http://127.0.0.1:8000/SHA256SUMS
}

# shellcheck shell=sh
# Sourced in a namespace with no way out. Bridge br0 has the daemon (192.0.2.9), a host, and a router (192.0.2.1) with
# another host behind it on 203.0.113.0/24. Both hosts have the same MAC.
set -e
mount -t tmpfs none /run
inside() { place=$1; shift; nsenter --net="/run/netns/$place" "$@"; }
# Runs a server until the script ends.
serve() {
    "$@" &
    server=$!
    trap 'kill "$server"' EXIT
}
on_router() { serve nsenter --net=/run/netns/router "$@"; }
for place in router near far; do ip netns add $place; done
ip link add to-router type veth peer name uplink netns router
ip link add to-near type veth peer name eth0 address 52:54:00:00:00:01 netns near
ip link set to-router master br0 up
ip link set to-near master br0 up
inside router ip link add downlink type veth peer name eth0 address 52:54:00:00:00:01 netns far
inside router sh -ec '
    ip address add 192.0.2.1/24 dev uplink
    ip address add 203.0.113.1/24 dev downlink
    ip link set uplink up
    ip link set downlink up
    ip link set lo up
    echo 1 >/proc/sys/net/ipv4/ip_forward'
for place in near far; do inside $place ip link set eth0 up; done
ip route add 203.0.113.0/24 via 192.0.2.1

# shellcheck shell=sh
# Brings up the boot port, or the bond that it belongs to.

LINK_PATIENCE_SECONDS=60

# boot_mac: prints the MAC of the boot port. If the daemon has named none, it prints nothing until one has been found.
boot_mac() { argument mac | grep -vxF 00:00:00:00:00:00 || cat found-mac 2>/dev/null; }

# mac_of SYS_DIRECTORY: prints a port's own MAC. A port in a bond shows the bond's MAC as its address.
mac_of() { cat "$1/bonding_slave/perm_hwaddr" 2>/dev/null || cat "$1/address"; }

# port_with MAC: prints the name of the network port with that MAC, or fails if there is none.
port_with() (
    for sys in /sys/class/net/*; do
        if [ -e "$sys/device" ] && [ "$(mac_of "$sys")" = "$1" ]; then echo "${sys##*/}" && return; fi
    done
    return 1
)

await_port() (
    tries=0
    until port_with "$1"; do
        tries=$((tries + 1))
        [ "$tries" != 60 ] || say "no network port has the MAC $1: is its driver or firmware missing?"
        sleep 1
    done
)

# configure LINK: gives the link, or the VLAN on it, the installer's address. Sets LINK and DHCP_CLIENT.
configure() {
    LINK=$1 DHCP_CLIENT=
    until ip link set "$LINK" up; do sleep 10; done
    vlan=$(argument vlan)
    if [ -n "$vlan" ]; then
        modprobe 8021q
        ip link add link "$LINK" name "vlan$vlan" type vlan id "$vlan"
        LINK=vlan$vlan
        ip link set "$LINK" up
    fi
    address=$(argument address)
    if [ -n "$address" ]; then
        gateway=$(argument gateway)
        say "address $address on $LINK ($(mac_of "/sys/class/net/$LINK"))"
        ip address add "$address" dev "$LINK"
        [ -z "$gateway" ] || ip route add default via "$gateway" dev "$LINK"
        return
    fi
    say "asking for an address on $LINK ($(mac_of "/sys/class/net/$LINK"))"
    # udhcpc keeps running, to renew the lease during a long erase.
    udhcpc -f -i "$LINK" -s /ingot/lease -t 0 -T 2 >/dev/null 2>&1 &
    DHCP_CLIENT=$!
}

unconfigure() {
    [ -z "$DHCP_CLIENT" ] || kill "$DHCP_CLIENT"
    ip address flush dev "$LINK"
    [ -z "$(argument vlan)" ] || ip link delete "$LINK"
}

# Makes bond0 of the boot port and those of the other ports that exist. The bond takes the MAC of its first port, by
# which the DHCP server knows this machine.
make_bond() (
    modprobe bonding max_bonds=0
    echo +bond0 >/sys/class/net/bonding_masters
    argument bond >/sys/class/net/bond0/bonding/mode
    echo 100 >/sys/class/net/bond0/bonding/miimon
    for mac in $(argument mac) $(argument ports | tr , '\n' | grep -vxF "$(argument mac)"); do
        port=$(port_with "$mac") || { say "no network port has the MAC $mac, so the bond lacks it" && continue; }
        ip link set "$port" down
        echo "+$port" >/sys/class/net/bond0/bonding/slaves
    done
    say "bond0 ($(argument bond)) has the ports $(cat /sys/class/net/bond0/bonding/slaves)"
)

# reaches_daemon: succeeds if the daemon answers within LINK_PATIENCE_SECONDS.
reaches_daemon() (
    limit=$(($(now) + LINK_PATIENCE_SECONDS))
    until curl -s --insecure --pinnedpubkey "sha256//$PIN" --max-time 10 -o /dev/null "$CALLS"; do
        [ "$(now)" -lt "$limit" ] || return 1
        sleep 2
    done
)

# try_bond and try_port PORT succeed if the daemon answers that way, and otherwise undo what they have set up.
try_bond() {
    make_bond
    configure bond0
    if reaches_daemon; then return; fi
    say "the daemon does not answer through the bond"
    unconfigure
    echo -bond0 >/sys/class/net/bonding_masters
    return 1
}

try_port() {
    configure "$1"
    if reaches_daemon; then return; fi
    unconfigure
    return 1
}

# Tries each port that has a link, until one leads to the daemon.
find_port() {
    while :; do
        udevadm settle
        for sys in /sys/class/net/*; do [ ! -e "$sys/device" ] || ip link set "${sys##*/}" up; done
        sleep 5
        for sys in /sys/class/net/*; do
            if [ -e "$sys/device" ] && grep -qsx 1 "$sys/carrier" && try_port "${sys##*/}"; then
                mac_of "$sys" >found-mac
                return
            fi
        done
    done
}

# Some switches pass nothing without the bond, and others offer the boot network only to a port that is not bonded. So
# the installer tries both in turn, until one leads to the daemon.
start_network() (
    [ -n "$(boot_mac)" ] || { find_port && return; }
    port=$(await_port "$(argument mac)")
    [ -n "$(argument bond)" ] || { configure "$port" && return; }
    udevadm settle
    # The other modes send through every port that has a link, and would lose frames where one is on another network.
    case $(argument bond) in 802.3ad | active-backup) if try_bond; then return; fi ;; esac
    until try_port "$port" || try_bond; do :; done
)

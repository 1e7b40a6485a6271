# shellcheck shell=bash
# Functions that create machines. A machine is a directory, a port on the bridge, and a BMC that starts and stops the
# machine's QEMU.

BMC_USER='admin'
BMC_PASSWORD=lab-password

# setting MACHINE KEY
setting() { sed -n "s/^$2=//p" "$RUN/machines/$1/settings"; }

disk_of() { echo "$RUN/machines/$1/disk${2:-0}.raw"; }

# add_disk MACHINE INDEX SIZE: adds a blank disk, whose serial number is MACHINE-diskINDEX.
add_disk() { truncate -s "$3" "$(disk_of "$1" "$2")"; }

# attach_disk MACHINE INDEX QEMU_DEVICE: attaches the disk as that kind of device, in place of virtio.
attach_disk() { echo "BUS_disk$2=$3" >>"$RUN/machines/$1/settings"; }

# spoil_sector MACHINE INDEX SECTOR: makes every read of that sector fail, from the next boot on. Writes still succeed.
spoil_sector() {
    printf '%s\n' '[inject-error]' 'event = "read_aio"' 'iotype = "read"' 'errno = "5"' "sector = \"$3\"" \
        >>"$RUN/machines/$1/disk$2.errors"
}

# swap_disks MACHINE: makes the machine's first two disks swap their kernel names, from the next boot on.
swap_disks() { : >"$RUN/machines/$1/disks-swapped"; }

# run_as_container MACHINE: makes the installed system run as a container. Only the installer still runs in QEMU.
run_as_container() { echo CONTAINER=yes >>"$RUN/machines/$1/settings"; }

remove_cgroups() {
    local cgroup
    while read -r cgroup; do
        # A cgroup can't be removed until the container's processes have ended, which takes a moment.
        for _ in {1..50}; do
            find "$cgroup" -depth -type d -delete 2>/dev/null && break
            sleep 0.2
        done
    done < <(cat /dev/null "$RUN"/machines/*/cgroups)
}

# put_on_trunk MACHINE VLAN: lets only the machine's frames with that VLAN tag reach the bridge.
put_on_trunk() {
    local tap side
    tap=$(setting "$1" TAP)
    ip link add name "$tap-wire" up type bridge
    ip link set "$tap" master "$tap-wire"
    for side in in out; do ip tuntap add name "$tap-$side" mode tap; done
    ip link set "$tap-in" master "$tap-wire" up
    ip link set "$tap-out" master br0 up
    in_background "$RUN/trunk-$1" "$LAB/machine/trunk" "$2" "$tap-in" "$tap-out"
}

# add_second_port MACHINE: gives a machine on a trunk a second port on that trunk.
add_second_port() {
    local tap
    tap=$(setting "$1" TAP)
    echo "SECOND_MAC=$(setting "$1" MAC | sed 's/:01:/:02:/')" >>"$RUN/machines/$1/settings"
    ip tuntap add name "$tap-second" mode tap
    ip link set "$tap-second" master "$tap-wire" up
}

# unplug MACHINE: takes the tap down. A tap that is only taken off the bridge still hands its broadcasts to the daemon.
unplug() { ip link set "$(setting "$1" TAP)" down; }

bmc() {
    IPMI_PASSWORD=$BMC_PASSWORD ipmitool -I lanplus -C 3 -H 127.0.0.1 -p "$(setting "$1" BMC_PORT)" -U "$BMC_USER" -E "${@:2}"
}

bmc_answers() { bmc "$1" power status &>/dev/null; }

is_on() { is_running "$RUN/machines/$1/power.pid"; }

is_off() { ! is_on "$1"; }

# Prints its arguments, followed by the checksum byte that makes the sum of a FRU area zero.
with_checksum() {
    local byte sum=0
    for byte; do sum=$((sum + byte)); done
    echo "$@" $((-sum & 255))
}

# fru_bytes SERIAL: prints the bytes of an IPMI FRU, which has a header and a product area.
fru_bytes() {
    local text i area=(1 0 25)
    # The fields are the manufacturer, name, part number, version, serial number, asset tag and file id.
    for text in QEMU 'Lab machine' '' '' "$1" '' ''; do
        area+=($((0xc0 + ${#text})))
        for ((i = 0; i < ${#text}; i++)); do area+=("$(printf %d "'${text:i:1}")"); done
    done
    area+=($((0xc1)))
    while ((${#area[@]} % 8 != 7)); do area+=(0); done
    area[1]=$(((${#area[@]} + 1) / 8))
    echo "$(with_checksum 1 0 0 0 1 0 0) $(with_checksum "${area[@]}")"
}

# guid_bytes UUID: prints the UUID's bytes in the order in which SMBIOS stores them.
guid_bytes() { sed -E 's/^(..)(..)(..)(..)-(..)(..)-(..)(..)-/\4\3\2\1\6\5\8\7/; s/-//' <<<"$1"; }

# The serial line outlives each QEMU, because ipmi_sim silently ends serial-over-LAN when its serial port closes.
start_serial_line() {
    local directory=$RUN/machines/$1
    socat "TCP-LISTEN:$(setting "$1" SERIAL_PORT),bind=127.0.0.1" - <>"$directory/serial.out" 1<>"$directory/serial.in" &
    echo $! >"$directory/serial.pid"
    disown
}

# connect_bmc_inside NAME GUID: lets the machine ask its own BMC, which names INNER_BMC as its address and also listens
# there on IPMI's own port.
connect_bmc_inside() {
    local directory=$RUN/machines/$1 address
    address=$(setting "$1" INNER_BMC)
    printf '#!/bin/sh\necho ip_addr:%s\n' "$address" >"$directory/lan-settings"
    chmod +x "$directory/lan-settings"
    sed -i 's|^endlan|  lan_config_program "./lan-settings"\n&|' "$directory/lan.conf"
    # A channel of ipmi_sim has only one address.
    cat >>"$directory/lan.conf" <<END
startlan 2
  addr $address 623
  priv_limit admin
  allowed_auths_admin md5
  guid $2
endlan
serial kcs 127.0.0.1 $(($(setting "$1" SERIAL_PORT) + 100)) codec VM
END
}

start_ipmi() {
    local directory=$RUN/machines/$1 guid
    guid=$(guid_bytes "$(setting "$1" UUID)")
    cat >"$directory/lan.conf" <<END
name "$1"
set_working_mc 0x20
startlan 1
  addr 127.0.0.1 $(setting "$1" BMC_PORT)
  priv_limit admin
  allowed_auths_admin md5
  guid $guid
endlan
chassis_control "./chassis"
sol "tcp:127.0.0.1:$(setting "$1" SERIAL_PORT)" 115200
user 2 true "$BMC_USER" "$BMC_PASSWORD" admin 10 md5
END
    [[ -z $(setting "$1" INNER_BMC) ]] || connect_bmc_inside "$1" "$guid"
    cat >"$directory/bmc.emu" <<END
mc_setbmc 0x20
mc_add 0x20 0 no-device-sdrs 0x23 9 8 0x9f 0x1291 0xf02
sel_enable 0x20 1000 0x0a
mc_add_fru_data 0x20 0 128 data $(fru_bytes "$(setting "$1" SERIAL)")
mc_enable 0x20
END
    mkdir "$directory/bmc-state"
    in_background "$directory/bmc" env -C "$directory" ipmi_sim -c lan.conf -f bmc.emu -s bmc-state -n
    await 30 "$1's BMC answers" bmc_answers "$1"
}

start_redfish() {
    local directory=$RUN/machines/$1 port
    port=$(setting "$1" BMC_PORT)
    in_background "$directory/bmc" env -C "$directory" "$LAB/machine/redfish" "$port" "$BMC_USER" "$BMC_PASSWORD"
    # Nothing else reads the serial line, and QEMU would stall once the line's pipe is full.
    in_background "$directory/drain" socat -u "OPEN:$directory/serial.out,rdwr" /dev/null
    await 30 "$1's BMC answers" curl -q -fs -o /dev/null "http://127.0.0.1:$port/redfish/v1"
}

# [SCHEME=redfish+http] [WITH=SETTING] add_machine NAME uefi|bios [MEMORY DISK_SIZE]: creates a machine that is switched
# off and has one blank disk. The BMC speaks Redfish if SCHEME is set, and otherwise IPMI. The further setting is
# SECURE_BOOT=yes, ARCHITECTURE=aarch64, INNER_BMC=ADDRESS, or LOGIN=USER for an image whose user is not debian.
add_machine() {
    local directory=$RUN/machines/$1 others=("$RUN"/machines/*)
    local number=$((${#others[@]} + 1))
    mkdir -p "$directory"
    cat >"$directory/settings" <<END
NAME=$1
FIRMWARE=$2
MEMORY=${3:-768M}
MAC=52:54:00:77:01:$(printf %02x "$number")
ADDRESS=10.77.0.$((100 + number))
SERIAL=LAB$(printf %05d "$number")
UUID=1ab0c0de-7a31-4c52-9e04-$(printf %012x "$number")
TAP=tap$number
BMC_SCHEME=${SCHEME:-ipmi}
BMC_PORT=$((6230 + number))
SERIAL_PORT=$((9000 + number))
${WITH:-}
END
    sed -i '/^$/d' "$directory/settings"
    : >"$directory/serial.log"
    add_disk "$1" 0 "${4:-1G}"
    ip tuntap add name "tap$number" mode tap
    ip link set "tap$number" master br0 up
    mkfifo "$directory"/serial.{in,out}
    ln -s "$LAB/machine/chassis" "$directory/chassis"
    if [[ ${SCHEME:-} ]]; then
        start_redfish "$1"
    else
        start_serial_line "$1"
        start_ipmi "$1"
    fi
}

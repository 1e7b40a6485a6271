"""Asks what to boot as each kind of firmware would, fetches it, and prints where from.

Usage: firmware.py PORT lease|proxy. With "proxy" it waits for a proxy's offer as well as a lease.
"""
import os
import socket
import subprocess
import sys

PORT, MODE = sys.argv[1:]
COOKIE = bytes.fromhex("63825363")
NONE = bytes(4)
CLIENTS = [("bios", b"PXEClient", 0, b""), ("uefi", b"PXEClient", 7, b""),
           ("http", b"HTTPClient", 16, b""), ("ipxe", b"PXEClient", 7, b"iPXE")]


class Reply:
    def __init__(self, data):
        self.xid, self.address, self.server, self.options = data[4:8], data[16:20], data[20:24], {}
        at = 240
        while data[at] != 255:
            self.options[data[at]] = data[at + 2:at + 2 + data[at + 1]]
            at += 2 + data[at + 1]
        self.file = self.options.get(67, data[108:236]).rstrip(b"\0").decode()


def ask(options, wanted, to=("255.255.255.255", 67), own=NONE):
    """Repeats the message until each test in `wanted` has a reply that passes it."""
    xid = os.urandom(4)
    header = b"\1\1\6\0" + xid + b"\0\0\x80\0" + own + bytes(12) + bytes.fromhex("525400000001")
    body = b"".join(bytes([code, len(value)]) + value for code, value in options.items() if value)
    found = [None] * len(wanted)
    with socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1)
        udp.setsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, PORT.encode())
        udp.bind(("", 68 if to[1] == 67 else to[1]))
        udp.settimeout(0.5)
        for _ in range(60):
            udp.sendto((header.ljust(236, b"\0") + COOKIE + body + b"\xff").ljust(300, b"\0"), to)
            try:
                while not all(found):
                    reply = Reply(udp.recv(2048))
                    found = [reply if reply.xid == xid and test(reply) else old for test, old in zip(wanted, found)]
                return found
            except TimeoutError:
                continue
    sys.exit(f"no answer from {to}")


def run(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def acknowledges(reply):
    return reply.options[53] == b"\5"


for name, vendor, architecture, user in CLIENTS:
    own = {55: bytes([1, 3, 43, 60, 67]), 60: vendor + b":Arch:%05d" % architecture, 77: user, 93: bytes([0, architecture])}
    kinds = [lambda offer: offer.address != NONE, lambda offer: offer.address == NONE]
    offers = ask({53: b"\1", **own}, kinds if MODE == "proxy" else kinds[:1])
    lease, = ask({53: b"\3", 50: offers[0].address, 54: offers[0].options[54], **own}, [acknowledges])
    address = socket.inet_ntoa(lease.address)
    run("ip", "address", "replace", f"{address}/{socket.inet_ntoa(lease.options[1])}", "dev", PORT)
    if 3 in lease.options:
        run("ip", "route", "replace", "default", "via", socket.inet_ntoa(lease.options[3]))
    told = offers[1] if MODE == "proxy" else lease
    if MODE == "proxy" and name == "uefi":
        told, = ask({53: b"\3", **own}, [acknowledges], (socket.inet_ntoa(told.options[54]), 4011), lease.address)
    if (name == "http" or MODE == "proxy") != (told.options.get(60) == vendor):
        sys.exit(f"{name}: the class in the reply is {told.options.get(60)}")
    url = told.file if "://" in told.file else f"tftp://{socket.inet_ntoa(told.server)}/{told.file}"
    run("curl", "-fsS", url)
    print("=", name, address, url, flush=True)

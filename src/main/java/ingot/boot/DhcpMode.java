package ingot.boot;

/** ingot's part in the network's DHCP. */
public enum DhcpMode {
    OFF,
    /** Another server leases addresses, and ingot adds what to boot. */
    PROXY,
    SERVER
}

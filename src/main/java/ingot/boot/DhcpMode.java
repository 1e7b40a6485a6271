package ingot.boot;

/** The part that ingot plays in the network's DHCP. */
public enum DhcpMode {
    OFF,
    /** Another server leases the addresses, and ingot only tells hosts what to boot. */
    PROXY,
    SERVER
}

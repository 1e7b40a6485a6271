package ingot.boot;

/** Whether ingot is the network's DHCP server. */
public enum DhcpMode {
    OFF,
    SERVER
}

package ingot.fleet;

/** How a host that boots from the network is sent on to its disk when there is nothing to install. */
public enum BootFallback {
    /** It is offered no boot file, and its firmware moves on. */
    NONE,
    EXIT,
    NOT_FOUND,
    SANBOOT
}

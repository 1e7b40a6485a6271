package ingot.fleet;

/** How a host that boots from the network is sent on to its disk when there is nothing to install. */
public enum BootFallback {
    /** The host is offered no boot file, so its firmware tries the next boot device. */
    NONE,
    /** The host loads iPXE, which exits with success. */
    EXIT,
    /** The host loads iPXE, whose request for a script is answered with 404. */
    NOT_FOUND,
    /** The host loads iPXE, which boots the first disk itself. */
    SANBOOT
}

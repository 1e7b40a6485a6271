package ingot.boot;

/** Reports that the boot service can't start. The message is written for the operator. */
public final class BootException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public BootException(String message) {
        super(message);
    }

    /** Explains why a port could not be bound. The JDK shows the cause only in the text of its exception. */
    public static BootException bind(String service, String address, int port, Throwable cause) {
        String reason = String.valueOf(cause.getMessage());
        String advice;
        if (reason.contains("Permission denied")) advice = "Ports below 1024 need root or CAP_NET_BIND_SERVICE.";
        else if (reason.contains("in use"))
            advice = "Stop the other program that listens there, or choose another port.";
        else advice = "Check that the address belongs to this machine.";
        return new BootException(
                "Can't listen for %s on %s:%d: %s. %s".formatted(service, address, port, reason, advice));
    }
}

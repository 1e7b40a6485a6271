package ingot.bmc;

import ingot.status.report.BmcFault;

/** Reports that a request to a BMC failed, and why. */
public final class BmcException extends RuntimeException {
    private final BmcFault fault;

    public BmcException(BmcFault.Kind kind, String detail) {
        super(detail, null, false, false);
        this.fault = new BmcFault(kind, detail);
    }

    public BmcFault fault() {
        return fault;
    }

    /** Returns the fault of the first BmcException in the error's chain of causes, or a rejection if there is none. */
    public static BmcFault faultOf(Throwable error) {
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            if (cause instanceof BmcException known) return known.fault;
        }
        return new BmcFault(
                BmcFault.Kind.REJECTED,
                "The BMC's answer could not be used (" + error.getClass().getSimpleName() + ").");
    }
}

package ingot.bmc;

import ingot.status.report.BmcFault;

/** A failed request to a BMC. */
public final class BmcException extends RuntimeException {
    private final BmcFault fault;

    public BmcException(BmcFault.Kind kind, String detail) {
        super(detail, null, false, false);
        this.fault = new BmcFault(kind, detail);
    }

    public BmcFault fault() {
        return fault;
    }

    /** The fault behind whatever a stage failed with. */
    public static BmcFault faultOf(Throwable error) {
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            if (cause instanceof BmcException known) return known.fault;
        }
        return new BmcFault(
                BmcFault.Kind.REJECTED,
                "Its answer could not be used (" + error.getClass().getSimpleName() + ").");
    }
}

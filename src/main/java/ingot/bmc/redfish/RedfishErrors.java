package ingot.bmc.redfish;

import ingot.bmc.BmcException;
import ingot.status.report.BmcFault.Kind;
import io.vertx.core.Future;

/** Creates and recognises the failures that several parts of the Redfish driver share. */
final class RedfishErrors {
    private RedfishErrors() {}

    /**
     * Reports that a request or its reply went missing. A timeout and a dropped connection give the same message, so
     * that a host's status doesn't flap between the two.
     */
    static final class Lost extends RuntimeException {
        final boolean timedOut;

        /** Whether the BMC hung up during a handshake in which it was not offered the legacy ciphers. */
        final boolean mayNeedLegacyTls;

        Lost(boolean timedOut) {
            this(timedOut, false);
        }

        Lost(boolean timedOut, boolean mayNeedLegacyTls) {
            super(null, new BmcException(Kind.SILENT, "The BMC did not answer."), false, false);
            this.timedOut = timedOut;
            this.mayNeedLegacyTls = mayNeedLegacyTls;
        }
    }

    static <T> Future<T> rejected(String detail) {
        return Future.failedFuture(new BmcException(Kind.REJECTED, detail));
    }

    static boolean is(Kind kind, Throwable error) {
        return BmcException.faultOf(error).kind() == kind;
    }

    /**
     * Returns the reading, or the fallback if the BMC rejected the request or gave an unusable answer. Silence, a busy
     * BMC and a refused login still fail.
     */
    static <T> Future<T> orIfRejected(Future<T> reading, T fallback) {
        return reading.recover(
                error -> is(Kind.REJECTED, error) ? Future.succeededFuture(fallback) : Future.failedFuture(error));
    }
}

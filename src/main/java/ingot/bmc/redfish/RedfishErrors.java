package ingot.bmc.redfish;

import ingot.bmc.BmcException;
import ingot.status.report.BmcFault.Kind;
import io.vertx.core.Future;

/** The failures that several steps raise or look for. */
final class RedfishErrors {
    private RedfishErrors() {}

    /** A request or its reply went missing. Both ways of losing one read alike, so a status doesn't flap. */
    static final class Lost extends RuntimeException {
        final boolean timedOut;

        Lost(boolean timedOut) {
            super(null, new BmcException(Kind.SILENT, "The BMC did not answer."), false, false);
            this.timedOut = timedOut;
        }
    }

    static <T> Future<T> rejected(String detail) {
        return Future.failedFuture(new BmcException(Kind.REJECTED, detail));
    }

    static boolean is(Kind kind, Throwable error) {
        return BmcException.faultOf(error).kind() == kind;
    }

    /** Takes an answer that is of no use as a hole. Silence, a busy BMC and a refused login still fail. */
    static <T> Future<T> orHole(Future<T> reading, T hole) {
        return reading.recover(
                error -> is(Kind.REJECTED, error) ? Future.succeededFuture(hole) : Future.failedFuture(error));
    }
}

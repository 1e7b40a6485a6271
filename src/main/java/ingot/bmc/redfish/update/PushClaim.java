package ingot.bmc.redfish.update;

import ingot.bmc.BmcException;
import ingot.bmc.redfish.Json;
import ingot.bmc.redfish.RedfishClient;
import ingot.status.report.BmcFault.Kind;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/**
 * Takes and releases the claim by which the clients of a Lenovo BMC take turns to push. Other BMCs are not claimed,
 * because some with the same property refuse every push while it is set.
 */
final class PushClaim {
    private static final String BUSY = "HttpPushUriTargetsBusy";

    /** A claim names no owner. One that leads to no update within this time was left by a client that has died. */
    private static final Duration ABANDONED_AFTER = Duration.ofMinutes(30);

    private final RedfishClient client;
    private final InstantSource clock;
    private @Nullable Instant idleSince;

    PushClaim(RedfishClient client, InstantSource clock) {
        this.client = client;
        this.clock = clock;
    }

    /** Whether another client may be about to push. */
    boolean heldByAnother(Survey survey) {
        if (!stands(survey) || survey.updating()) {
            idleSince = null;
            return stands(survey);
        }
        if (idleSince == null) idleSince = clock.instant();
        return clock.instant().isBefore(idleSince.plus(ABANDONED_AFTER));
    }

    Future<Void> take(Survey survey) {
        return needed(survey) && !stands(survey) ? set(survey, true) : Future.succeededFuture();
    }

    /** Releases the claim. A BMC that rejects this does not fail the call, which would hide how the update ended. */
    Future<Void> release(Survey survey) {
        if (!needed(survey)) return Future.succeededFuture();
        return set(survey, false)
                .recover(error -> BmcException.faultOf(error).kind() == Kind.REJECTED
                        ? Future.succeededFuture()
                        : Future.failedFuture(error));
    }

    static boolean stands(Survey survey) {
        return survey.service().path(BUSY).asBoolean();
    }

    private static boolean needed(Survey survey) {
        return survey.madeBy("lenovo") && survey.service().has(BUSY);
    }

    private Future<Void> set(Survey survey, boolean claimed) {
        idleSince = null;
        return client.patch(
                Json.link(survey.root().path("UpdateService")),
                Json.object().put(BUSY, claimed),
                (claimed ? "claim" : "release") + " its update service");
    }
}

package ingot.bmc.redfish.update;

import com.fasterxml.jackson.databind.JsonNode;
import ingot.bmc.BmcException;
import ingot.bmc.redfish.Json;
import ingot.bmc.redfish.RedfishClient;
import ingot.status.report.BmcFault.Kind;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.function.Supplier;

/** Restarts a BMC, and keeps the logins that a BMC refuses while it starts from being taken for a wrong password. */
public final class BmcRestart {
    /** How long a BMC may be starting, after the driver has last heard of its update. */
    private static final Duration WINDOW = Duration.ofMinutes(15);

    /** The password may really be wrong, and five refusals lock an account on many BMCs. */
    private static final int MOST_EXCUSED = 3;

    private final RedfishClient client;
    private final Duration firstPause;
    private final InstantSource clock;
    private Instant expectedUntil = Instant.MIN;
    private Instant quietUntil = Instant.MIN;
    private int excused;

    /** {@code firstPause} is the time without a login after the first refusal. It doubles with each further one. */
    public BmcRestart(RedfishClient client, Duration firstPause, InstantSource clock) {
        this.client = client;
        this.firstPause = firstPause;
        this.clock = clock;
    }

    public Future<Void> request() {
        expect();
        return client.system().compose(client::manager).compose(manager -> {
            JsonNode action = manager.path("Actions").path("#Manager.Reset");
            String target = action.path("target").asText("");
            if (target.isEmpty())
                return Future.failedFuture(
                        new BmcException(Kind.REJECTED, "The BMC offers no action to restart itself."));
            return client.allowed(action, "ResetType").compose(allowed -> {
                boolean onlyForced = allowed.contains("ForceRestart") && !allowed.contains("GracefulRestart");
                String type = onlyForced ? "ForceRestart" : "GracefulRestart";
                return client.post(target, Json.object().put("ResetType", type), "restart itself");
            });
        });
    }

    /** Notes that the BMC may restart at any moment. */
    void expect() {
        expectedUntil = clock.instant().plus(WINDOW);
    }

    /** Runs a call to the driver. While a restart is expected, the first few refused logins fail it as busy. */
    public <T> Future<T> excusing(Supplier<Future<T>> call) {
        if (clock.instant().isBefore(quietUntil)) return starting();
        return call.get().onSuccess(done -> excused = 0).recover(error -> {
            boolean refused = BmcException.faultOf(error).kind() == Kind.LOGIN_REFUSED;
            if (!refused || excused == MOST_EXCUSED || clock.instant().isAfter(expectedUntil))
                return Future.failedFuture(error);
            quietUntil = clock.instant().plus(firstPause.multipliedBy(1L << excused));
            excused++;
            return starting();
        });
    }

    private static <T> Future<T> starting() {
        return Future.failedFuture(
                new BmcException(Kind.BUSY, "The BMC takes no login yet, and may be starting after its update."));
    }
}

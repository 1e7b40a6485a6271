package ingot.bmc.redfish;

import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;

import ingot.bmc.Bmc;
import ingot.bmc.BmcException;
import ingot.fleet.BmcAddress;
import ingot.fleet.BmcSpec;
import ingot.fleet.BmcSpec.Trust;
import ingot.fleet.BmcTuning;
import ingot.secrets.Credentials;
import ingot.status.report.BmcFault;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.time.Duration;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;

/** Gives each test its own Vert.x, so that its servers and connections end with it. */
public abstract class OnVertx {
    protected static final Credentials ADMIN = new Credentials("admin", "pässword \"1\"");

    /** A timeout that no test reaches, however slow the computer is. */
    protected static final Duration PATIENT = Duration.ofSeconds(60);

    protected final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(2));

    @AfterEach
    void stopVertx() {
        await(vertx.close());
    }

    /** Returns a connector whose drivers may always send. */
    public static Redfish redfish(Vertx vertx, Duration timeout) {
        return new Redfish(vertx, timeout, () -> true);
    }

    protected Bmc open(BmcAddress address, Trust trust, Credentials credentials, Duration timeout) {
        return redfish(vertx, timeout).open(new BmcSpec(address, "bmc", trust, null, BmcTuning.NONE), credentials);
    }

    protected static <T> T await(Future<T> future) {
        return await(future.toCompletionStage());
    }

    protected static <T> T await(CompletionStage<T> stage) {
        return stage.toCompletableFuture().orTimeout(2, TimeUnit.MINUTES).join();
    }

    protected static BmcFault fault(CompletionStage<?> stage) {
        Throwable cause =
                assertThrows(CompletionException.class, () -> await(stage)).getCause();
        return assertInstanceOf(BmcException.class, cause).fault();
    }
}

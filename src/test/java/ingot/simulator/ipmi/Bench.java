package ingot.simulator.ipmi;

import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.fail;

import ingot.bmc.Bmc;
import ingot.bmc.BmcException;
import ingot.bmc.ipmi.Ipmi;
import ingot.bmc.ipmi.wire.Command;
import ingot.fleet.BmcAddress;
import ingot.fleet.BmcSpec;
import ingot.fleet.BmcTuning;
import ingot.secrets.Credentials;
import ingot.simulator.BmcAccount;
import ingot.simulator.SimulatedBmc;
import ingot.simulator.TestChassis;
import ingot.status.report.BmcFault;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** Provides a simulated IPMI BMC whose answers and clock a test can set, and drivers for that BMC. */
public final class Bench implements AutoCloseable {
    public static final Credentials LOGIN = new Credentials("admin", "twenty bytes exactly");
    public static final Duration TIMEOUT = Duration.ofSeconds(4);
    /** A timeout for tests that have to wait until it runs out. */
    public static final Duration SHORT = Duration.ofSeconds(1);

    public static final int SLOTS = SessionTable.SLOTS;
    private static final Duration GIVE_UP = Duration.ofSeconds(60);

    public final Vertx vertx = Vertx.vertx();
    public final TestChassis chassis = new TestChassis();
    public final BmcAccount account = new BmcAccount(chassis, LOGIN);
    private final List<String> heard = new CopyOnWriteArrayList<>();
    private final Map<Command, Function<Buffer, Buffer>> quirks = new ConcurrentHashMap<>();
    private volatile Instant now = Instant.parse("2026-01-02T03:04:05Z");
    private SimulatedBmc bmc;

    public Bench() {
        start(Set.of(3, 17), 0);
    }

    private void start(Set<Integer> suites, int port) {
        bmc = await(new IpmiBmc(vertx, chassis, account, suites, () -> now, this::withQuirks).listen(port));
    }

    private IpmiBmc.Responder withQuirks(IpmiBmc.Responder usual) {
        return (command, data) -> {
            heard.add((command + " " + HexFormat.of().formatHex(data.getBytes())).strip());
            Buffer odd = quirks.getOrDefault(command, any -> null).apply(data);
            return odd != null ? odd : usual.respond(command, data);
        };
    }

    /**
     * Makes the function answer the command with a completion code and data. If it returns null, the BMC answers as
     * usual.
     */
    public void answer(Command command, Function<Buffer, Buffer> answer) {
        quirks.put(command, answer);
    }

    /** Returns the commands that reached the machine, each with its data in hex. */
    public List<String> heard() {
        return List.copyOf(heard);
    }

    public void reboot(Integer... suites) {
        await(bmc.close());
        start(Set.of(suites), address().port());
    }

    public void idlePastTheLimit() {
        now = now.plus(SessionTable.IDLE_LIMIT).plusSeconds(1);
    }

    public BmcAddress address() {
        return bmc.address();
    }

    public SimulatedBmc.Counts counts() {
        return bmc.counts();
    }

    public Bmc driver() {
        return driver(address(), LOGIN, TIMEOUT);
    }

    public Bmc driver(BmcAddress address, Credentials credentials, Duration timeout) {
        return new Ipmi(vertx, timeout, () -> true).open(spec(address), credentials);
    }

    public Bmc driver(BmcTuning tuning) {
        return new Ipmi(vertx, TIMEOUT, () -> true)
                .open(new BmcSpec(address(), "bmc", new BmcSpec.Trust.SystemStore(), null, tuning), LOGIN);
    }

    public static BmcSpec spec(BmcAddress address) {
        return new BmcSpec(address, "bmc", new BmcSpec.Trust.SystemStore(), null, BmcTuning.NONE);
    }

    public static BmcAddress loopback(int port) {
        return new BmcAddress(BmcAddress.Protocol.IPMI, "127.0.0.1", port, "");
    }

    public static <T> T await(CompletionStage<T> stage) {
        return stage.toCompletableFuture()
                .orTimeout(GIVE_UP.toSeconds(), TimeUnit.SECONDS)
                .join();
    }

    public static BmcFault faultOf(CompletionStage<?> stage) {
        Throwable cause =
                assertThrows(CompletionException.class, () -> await(stage)).getCause();
        return assertInstanceOf(BmcException.class, cause).fault();
    }

    public static void until(BooleanSupplier condition) {
        Instant deadline = Instant.now().plus(GIVE_UP);
        while (!condition.getAsBoolean()) {
            if (Instant.now().isAfter(deadline)) fail("the condition never became true");
            LockSupport.parkNanos(2_000_000);
        }
    }

    @Override
    public void close() {
        await(vertx.close().toCompletionStage());
    }
}

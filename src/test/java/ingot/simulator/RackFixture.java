package ingot.simulator;

import static ingot.boot.harness.Waits.result;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;

import ingot.bmc.Bmc;
import ingot.bmc.ipmi.Ipmi;
import ingot.bmc.redfish.OnVertx;
import ingot.boot.BootHost;
import ingot.boot.BootSettings;
import ingot.boot.DhcpMode;
import ingot.boot.Order;
import ingot.boot.harness.FakeHosts;
import ingot.boot.harness.ServedFixture;
import ingot.boot.harness.Waits;
import ingot.fleet.Architecture;
import ingot.fleet.BmcAddress;
import ingot.fleet.BootFallback;
import ingot.fleet.DesiredState;
import ingot.fleet.Host;
import ingot.fleet.read.FleetReader;
import ingot.fleet.source.SourceFile;
import ingot.fleet.source.SourceFiles;
import ingot.secrets.DirectorySecrets;
import ingot.secrets.Secrets;
import ingot.status.report.Call;
import ingot.status.report.ImageState;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;

/** Provides a rack and a minimal daemon, which knows the hosts only from their YAML and drives their BMCs. */
abstract class RackFixture extends ServedFixture {
    static final Pace PACE = new Pace(Duration.ofMillis(1), Duration.ofMillis(5), Duration.ofMillis(100));

    /** The attempts whose installed systems have called home. An attempt's id is the digits of its host's name. */
    final Set<String> heard = ConcurrentHashMap.newKeySet();

    Rack rack;
    DesiredState desired;
    private BootSettings settings;
    private Bmc.Connector redfish;
    private Bmc.Connector ipmi;

    void startRack(RackPlan plan) throws IOException {
        rack = Rack.start(dir.resolve("rack"), plan.withPace(PACE));
        int port = FreePorts.inARow(2);
        settings = new BootSettings(
                "127.0.0.1",
                port,
                DhcpMode.SERVER,
                null,
                rack.bootFiles(),
                port,
                port + 1,
                BootSettings.TFTP_BLOCK_SIZE,
                null);
        rack.connect(settings.dhcpPort(), settings.tftpPort());
        restartDaemon(() -> {});
        useDrivers(vertx, Duration.ofSeconds(10));
        Waits.until("image verified", () -> images.state(rack.image()) instanceof ImageState.Verified);
        hosts.orders = this::install;
        read();
    }

    @AfterEach
    void closeRack() {
        if (rack != null) rack.close();
    }

    void useDrivers(Vertx on, Duration timeout) {
        redfish = OnVertx.redfish(on, timeout);
        ipmi = new Ipmi(on, timeout, () -> true);
    }

    void restartDaemon(Runnable meanwhile) {
        result(service.close());
        meanwhile.run();
        service = start(settings, key);
    }

    void read() {
        SortedMap<String, SourceFile> files = new TreeMap<>();
        rack.repository("retries: 1").forEach((path, text) -> files.put(path, SourceFiles.of(text.getBytes(UTF_8))));
        desired = FleetReader.read(files);
        assertEquals(List.of(), desired.problems());
    }

    Host declared(SimulatedHost host) {
        return desired.hosts().get(host.name());
    }

    Secrets.Lookup secret(SimulatedHost host) {
        return new DirectorySecrets(rack.secretsDir())
                .credentials(declared(host).bmc().credentials());
    }

    Bmc driver(SimulatedHost host) {
        var spec = declared(host).bmc();
        return (spec.address().protocol() == BmcAddress.Protocol.IPMI ? ipmi : redfish)
                .open(
                        spec,
                        assertInstanceOf(Secrets.Lookup.Found.class, secret(host))
                                .credentials());
    }

    /** Declares an attempt for the host, boots the host from the network, and logs out of its BMC. */
    CompletionStage<Void> netboot(SimulatedHost simulated) {
        Host host = declared(simulated);
        var attempt =
                new BootHost.InstallerOffer(host.name().replace("node-", ""), FakeHosts.TOKEN, false, false, List.of());
        hosts.declare(new BootHost(
                host.name(),
                host.bootMac(),
                host.address(),
                host.network(),
                attempt,
                BootFallback.NONE,
                Architecture.X86_64));
        Bmc bmc = driver(simulated);
        return insist(30, () -> bmc.bootOnce(Bmc.BootDevice.NETWORK, host.bootMode()))
                .thenCompose(set -> insist(30, () -> bmc.setPower(Bmc.PowerCommand.ON)))
                .thenCompose(on -> bmc.close());
    }

    private static <T> CompletionStage<T> insist(int tries, Supplier<CompletionStage<T>> step) {
        return tries == 1 ? step.get() : step.get().exceptionallyCompose(lost -> insist(tries - 1, step));
    }

    Order install(String attempt, Call call) {
        if (call instanceof Call.Report)
            return FakeHosts.write(desired.hosts().get("node-" + attempt), attempt, rack.image(), null);
        if (call instanceof Call.Written) return new Order.Reboot();
        if (!(call instanceof Call.Booted)) return new Order.Wait();
        heard.add(attempt);
        return new Order.Done();
    }
}

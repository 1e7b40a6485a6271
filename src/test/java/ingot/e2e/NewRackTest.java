package ingot.e2e;

import static ingot.cli.harness.Run.ingot;
import static ingot.e2e.harness.FixedBmcAddresses.address;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.boot.harness.Waits;
import ingot.cli.harness.LiveFleet;
import ingot.cli.repo.LocalFleet;
import ingot.e2e.harness.FixedBmcAddresses;
import ingot.e2e.harness.Site;
import ingot.fleet.BmcAddress.Protocol;
import ingot.fleet.BmcSpec;
import ingot.fleet.Host;
import ingot.secrets.Key;
import ingot.secrets.RealSops;
import ingot.simulator.Fault;
import ingot.simulator.Rack;
import ingot.simulator.RackPlan;
import ingot.simulator.SimulatedHost;
import ingot.simulator.redfish.SelfSigned;
import ingot.status.Condition;
import ingot.status.Reason;
import ingot.status.discovered.FoundBmc.Login;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Takes a rack from a range of BMC addresses to installed hosts, with the real commands and no MAC typed. */
@Tag("long")
class NewRackTest {
    private static final int PORT = 16_443;
    private static final String ROOT_DISK = "rootDisk: {deviceName: /dev/sda}";

    @TempDir
    Path root;

    private final Vertx vertx = Vertx.vertx();
    private final FixedBmcAddresses relays = new FixedBmcAddresses(List.of());
    private final List<String> heardByWebServer = new CopyOnWriteArrayList<>();

    @AfterEach
    void close() {
        relays.close();
        vertx.close().toCompletionStage().toCompletableFuture().join();
    }

    /** Puts the BMCs at every other address, from the second on. */
    private void plugIn(LiveFleet fleet) {
        int last = 0;
        for (SimulatedHost host : fleet.rack.hosts()) relays.relay(address(last += 2), PORT, host.bmcAddress());
    }

    private void startWebServer(String address) {
        vertx.createHttpServer(new HttpServerOptions().setSsl(true).setKeyCertOptions(SelfSigned.SHARED.keys()))
                .requestHandler(request -> request.body().onSuccess(body -> {
                    heardByWebServer.add(request.method() + " " + request.uri() + "\n" + request.headers() + body);
                    request.response()
                            .putHeader("Content-Type", "application/json")
                            .end("{\"status\": \"ok\"}");
                }))
                .listen(PORT, address)
                .toCompletionStage()
                .toCompletableFuture()
                .join();
    }

    private static Map<String, String> repository(
            LiveFleet fleet, String scheme, int addresses, String secret, String... more) {
        String discovery =
                "discovery: {bmcs: [{range: %s-%s, scheme: %s, port: %d, credentials: %s, tls: {insecure: true}}]}"
                        .formatted(address(1), address(addresses), scheme, PORT, secret);
        String yaml = Rack.fleetYaml(
                Stream.concat(Stream.of(discovery), Stream.of(more)).toArray(String[]::new));
        return Map.of(
                Rack.FLEET_PATH,
                yaml.replace("gateway: 198.18.0.1", "gateway: 198.18.0.1, pool: 198.18.0.1-198.18.0.99"),
                Rack.PROFILE_PATH,
                Rack.profileYaml(fleet.rack.image()));
    }

    private static LocalFleet awaitStatus(LiveFleet fleet, String what, Predicate<LocalFleet> condition) {
        Waits.until(what, () -> {
            fleet.pull();
            return condition.test(LocalFleet.read(fleet.dir));
        });
        return LocalFleet.read(fleet.dir);
    }

    private static long count(LocalFleet status, Login login) {
        return status.discovered().values().stream()
                .filter(machine -> machine.bmc().login() == login)
                .count();
    }

    @Test
    void aRangeBecomesInstalledHosts() throws IOException {
        try (var fleet = new LiveFleet(
                root, RackPlan.of(36).withProtocols(Protocol.REDFISH).withSharedSecret())) {
            List<SimulatedHost> good = fleet.rack.hosts().subList(0, 35);
            SimulatedHost odd = fleet.rack.hosts().get(35);
            odd.bmcAccount().setPassword("not-from-factory");
            plugIn(fleet);
            startWebServer(address(5));
            fleet.push(repository(fleet, "redfish", 80, "bmc", "hostDefaults: {" + ROOT_DISK + "}"));
            fleet.start();

            LocalFleet found = awaitStatus(
                    fleet,
                    "the scan",
                    status -> count(status, Login.ACCEPTED) == 35 && count(status, Login.REFUSED) == 1);
            assertEquals(36, found.discovered().size());
            Site.assertUntouched(fleet.rack.hosts());
            String before = fleet.clone.head().commit();

            ingot("accept", "-C", fleet.dir, "--all", "--profile", "simulated", "--rack", "r7", "--name", "{rack}-{n}")
                    .expect(
                            0,
                            "Committed \"Accept 35 hosts\"",
                            "hosts/r7/r7-35.yaml",
                            "is left out. The BMC refused the login");
            assertNotEquals(before, fleet.clone.head().commit());
            fleet.watch().expect(0, "35 hosts: 35 Ready.");

            LocalFleet end = awaitStatus(
                    fleet,
                    "the accepted machines to go",
                    status -> status.discovered().size() == 1);
            for (int number = 1; number <= 35; number++) {
                SimulatedHost machine = good.get(number - 1);
                Host host = end.desired().hosts().get("r7-%02d".formatted(number));
                assertEquals(Optional.of(host.name()), machine.machine().running());
                assertEquals(1, machine.counts().writesBegun());
                assertEquals("198.18.0." + (number + 1), host.address());
                assertEquals(machine.machine().hardware().serial(), host.systemSerial());
                assertEquals(
                        new BmcSpec.Trust.Fingerprint(SelfSigned.SHARED.fingerprint()),
                        host.bmc().tls());
                assertNull(host.bootMac());
                assertEquals(
                        machine.machine().bootMac().text(),
                        end.recordOf(host.name()).bootPort());
            }
            Site.assertUntouched(List.of(odd));
            assertEquals(1, odd.counts().refusedLogins());
            assertFalse(heardByWebServer.isEmpty());
            for (String request : heardByWebServer) {
                assertTrue(request.startsWith("GET /redfish/v1"), request);
                assertFalse(request.toLowerCase(Locale.ROOT).contains("auth"), request);
                assertFalse(
                        request.contains(good.get(0).bmcAccount().credentials().password()), request);
            }
        }
    }

    @Tag("outside")
    @ParameterizedTest
    @EnumSource(names = {"REDFISH", "IPMI"})
    void theFactoryPasswordIsReplacedByTheOneInGit(Protocol protocol) throws IOException {
        try (var fleet =
                new LiveFleet(root, RackPlan.of(3).withProtocols(protocol).withSharedSecret())) {
            List<SimulatedHost> machines = fleet.rack.hosts();
            String factory = machines.get(0).bmcAccount().credentials().password();
            if (protocol == Protocol.REDFISH) machines.get(1).set(Fault.PASSWORD_CHANGE_REQUIRED);
            machines.get(2).set(Fault.PASSWORD_RULE);
            plugIn(fleet);
            String secret = RealSops.encrypt(
                    root,
                    "age: "
                            + Key.loadOrCreate(
                                            Files.createDirectories(fleet.data).resolve("key"))
                                    .recipient(),
                    """
                    apiVersion: v1
                    kind: Secret
                    metadata: {name: site}
                    stringData: {username: admin, password: horse-battery, previousPassword: "%s"}
                    """.formatted(factory));
            fleet.push(Map.of("site.yaml", secret));
            fleet.push(repository(
                    fleet,
                    protocol.scheme,
                    6,
                    "site",
                    "hostDefaults: {bmc: {credentials: site}, " + ROOT_DISK + "}",
                    "changeBmcPasswords: true"));
            fleet.start();
            awaitStatus(fleet, "the scan", status -> count(status, Login.ACCEPTED) + count(status, Login.EXPIRED) == 3);

            ingot("accept", "-C", fleet.dir, "--all", "--profile", "simulated").expect(0);
            fleet.watch().expect(0, "3 hosts: 3 Ready.");

            assertEquals(
                    List.of("horse-battery", "horse-battery", factory),
                    machines.stream()
                            .map(machine -> machine.bmcAccount().credentials().password())
                            .toList());
            Condition refused = fleet.record("node-03").condition(Condition.PASSWORD_CURRENT);
            assertEquals(Reason.BMC_PASSWORD_REFUSED, refused.reason());
            assertFalse(refused.message().contains("horse"), refused.message());
        }
    }
}

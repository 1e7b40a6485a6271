package ingot.simulator;

import static ingot.boot.harness.Waits.result;
import static ingot.boot.harness.Waits.until;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.bmc.Bmc;
import ingot.bmc.BmcException;
import ingot.boot.Order;
import ingot.boot.harness.Waits;
import ingot.fleet.BmcAddress.Protocol;
import ingot.fleet.BootMode;
import ingot.fleet.RootDisk;
import ingot.secrets.Secrets;
import ingot.status.Power;
import ingot.status.report.BmcFault;
import ingot.status.report.Call;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.datagram.DatagramSocket;
import io.vertx.core.dns.AddressResolverOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests a whole simulated rack against the real drivers and boot service. */
@Tag("long")
class RackTest extends RackFixture {
    private SimulatedHost only(Protocol protocol) throws IOException {
        startRack(RackPlan.of(1).withProtocols(protocol));
        return rack.host("node-01");
    }

    private void bringAllUp() {
        rack.hosts().stream().map(this::netboot).toList().forEach(Waits::result);
        until("all called home", () -> heard.size() == rack.hosts().size());
    }

    private static void assertInstalledOnce(SimulatedHost host) {
        SimulatedHost.Counts counts = host.counts();
        assertEquals(
                List.of(Optional.of(host.name()), 1, 2, 1, 1),
                List.of(
                        host.machine().running(),
                        counts.powerOns(),
                        counts.boots(),
                        counts.writesBegun(),
                        counts.writesFinished()));
    }

    private BmcFault faultOf(SimulatedHost host) {
        Bmc bmc = driver(host);
        var thrown = assertThrows(CompletionException.class, () -> result(bmc.power()));
        result(bmc.close());
        return assertInstanceOf(BmcException.class, thrown.getCause()).fault();
    }

    private Call.Report reportOf(SimulatedHost host) {
        hosts.orders = (attempt, call) -> new Order.Wait();
        result(netboot(host));
        until("reported", () -> !hosts.calls.isEmpty());
        return assertInstanceOf(Call.Report.class, hosts.calls.get(0));
    }

    @Test
    void everyKindOfHostIsInstalledFromItsOwnDeclaration() throws IOException {
        startRack(RackPlan.of(12).withRacks(2));
        assertEquals(
                6,
                desired.hosts().values().stream()
                        .map(host -> List.of(host.bmc().address().protocol(), host.bootMode()))
                        .distinct()
                        .count());
        assertEquals(
                List.of("r1", "r2"),
                List.of(
                        desired.hosts().get("node-06").rack(),
                        desired.hosts().get("node-07").rack()));
        bringAllUp();
        for (SimulatedHost host : rack.hosts()) {
            assertInstalledOnce(host);
            assertEquals(
                    List.of(0, 0),
                    List.of(host.counts().openSessions(), host.counts().refusedLogins()));
            assertTrue(host.counts().bmcChanges() >= 2);
            assertTrue(hosts.events.contains(
                    host.machine().bootMac() + (host.bootMode() == BootMode.BIOS ? " DHCP_AS_BIOS" : " DHCP_AS_UEFI")));
        }
    }

    @Test
    void hostsGetThroughWithOneInFiveLostOnEveryLink() throws IOException {
        int count = Integer.getInteger("ingot.test.machines", 24);
        startRack(RackPlan.of(count));
        // Each loss costs a timeout, so the timeout is short. It must still outlast all the TLS handshakes, which come
        // at once.
        useDrivers(vertx, Duration.ofMillis(15L * count));
        rack.setLossRate(0.2);
        bringAllUp();
        rack.hosts().forEach(RackTest::assertInstalledOnce);
    }

    @Test
    void twoHundredHostsNeedAFewThreads() throws IOException {
        int before = Thread.activeCount();
        try (Rack large = Rack.start(dir.resolve("large"), RackPlan.of(200))) {
            large.hosts().forEach(host -> host.rootDisk().putSystem(host.name()));
            large.hosts().forEach(host -> host.machine().setPower(true));
            until(
                    "all up",
                    () -> large.hosts().stream()
                            .allMatch(host -> host.machine().running().isPresent()));
            assertTrue(Thread.activeCount() - before <= 8);
            assertEquals(
                    200,
                    large.hosts().stream()
                            .map(SimulatedHost::bmcAddress)
                            .distinct()
                            .count());
            assertEquals("hosts/r17/node-200.yaml", large.host("node-200").path());
        }
    }

    @Test
    void aWriteEndsWhileTheDaemonIsAwayAndIsReportedLater() throws IOException {
        SimulatedHost host = only(Protocol.IPMI);
        host.set(Fault.WRITE_STALLS);
        result(netboot(host));
        until("write begun", () -> host.counts().writesBegun() == 1);
        until(
                "two heartbeats",
                () -> hosts.calls.stream()
                                .filter(Call.Working.class::isInstance)
                                .count()
                        >= 2);
        assertEquals(0, host.counts().writesFinished());
        restartDaemon(() -> {
            host.clearFaults();
            until("write finished", () -> host.counts().writesFinished() == 1);
        });
        until("called home", () -> heard.contains("01"));
        assertInstalledOnce(host);
    }

    @ParameterizedTest
    @CsvSource({
        "REDFISH, BMC_PORT_CLOSED, CONNECTION_REFUSED",
        "IPMI, BMC_PORT_CLOSED, SILENT",
        "REDFISH_HTTP, BMC_SILENT, SILENT",
        "IPMI, BMC_SILENT, SILENT",
        "REDFISH, WRONG_FINGERPRINT, TLS_UNTRUSTED",
        "REDFISH_HTTP, WRONG_SYSTEM_PATH, SYSTEM_NOT_FOUND",
        "REDFISH, WRONG_PASSWORD, LOGIN_REFUSED",
        "IPMI, WRONG_PASSWORD, LOGIN_REFUSED"
    })
    void aDriverMeetsTheFaultUntilItIsCleared(Protocol protocol, Fault fault, BmcFault.Kind kind) throws IOException {
        SimulatedHost host = only(protocol);
        host.set(fault);
        read();
        if (kind == BmcFault.Kind.SILENT) useDrivers(vertx, Duration.ofMillis(100));
        assertEquals(kind, faultOf(host).kind());
        // An IPMI client learns of a wrong password first, and tells the BMC afterwards.
        if (fault == Fault.WRONG_PASSWORD)
            until("the refusal counted", () -> host.counts().refusedLogins() > 0);
        assertEquals(fault == Fault.WRONG_PASSWORD ? 1 : 0, host.counts().refusedLogins());

        host.clearFaults();
        read();
        useDrivers(vertx, Duration.ofSeconds(10));
        assertEquals(Power.OFF, result(driver(host).power()));
    }

    @Test
    void anUnknownNameDoesNotResolve() throws IOException {
        SimulatedHost host = only(Protocol.REDFISH);
        host.set(Fault.UNKNOWN_BMC_NAME);
        read();
        // This name server answers every query with "no such name".
        DatagramSocket names = vertx.createDatagramSocket();
        names.handler(query -> names.send(
                query.data().setUnsignedShort(2, 0x8183), query.sender().port(), "127.0.0.1"));
        result(names.listen(0, "127.0.0.1").toCompletionStage());
        Vertx resolving = Vertx.vertx(new VertxOptions()
                .setAddressResolverOptions(new AddressResolverOptions()
                        .addServer(names.localAddress().toString())));
        try {
            useDrivers(resolving, Duration.ofSeconds(10));
            assertEquals(BmcFault.Kind.NAME_NOT_RESOLVED, faultOf(host).kind());
        } finally {
            result(resolving.close().toCompletionStage());
        }
    }

    @Test
    void aClosedBmcLosesItsSessionsAndKeepsItsCounts() throws IOException {
        SimulatedHost host = only(Protocol.REDFISH_HTTP);
        result(driver(host).setPower(Bmc.PowerCommand.ON));
        assertEquals(1, host.counts().openSessions());
        host.set(Fault.BMC_PORT_CLOSED);
        host.clearFaults();
        assertEquals(
                List.of(1, 0), List.of(host.counts().bmcChanges(), host.counts().openSessions()));
    }

    @ParameterizedTest
    @CsvSource({"false", "true"})
    void aMissingSecretStrikesThoseWhoShareIt(boolean shared) throws IOException {
        startRack(shared ? RackPlan.of(2).withSharedSecret() : RackPlan.of(2));
        SimulatedHost host = rack.host("node-01");
        host.set(Fault.SECRET_MISSING);
        assertEquals(
                List.of(true, shared),
                rack.hosts().stream()
                        .map(each -> secret(each) instanceof Secrets.Lookup.Missing)
                        .toList());
        host.clearFaults();
        assertEquals(Power.OFF, result(driver(host).power()));
    }

    @Test
    void theInstallerSeesTheDisksAndTheirData() throws IOException {
        SimulatedHost host = only(Protocol.IPMI);
        host.rootDisk().putData();
        Call.Report report = reportOf(host);
        assertEquals(
                List.of("DISK00001A true", "DISK00001B false"),
                report.disks().stream()
                        .map(disk -> disk.serial() + " " + disk.holdsData())
                        .toList());
        assertEquals(List.of(host.machine().hardware().serial()), report.serials());
    }

    @Test
    void theInstallerMaySeeNoDiskAndAnotherMachine() throws IOException {
        SimulatedHost host = only(Protocol.IPMI);
        host.set(Fault.NO_DISK);
        host.set(Fault.OTHER_IDENTITY);
        Call.Report report = reportOf(host);
        assertEquals(List.of(), report.disks());
        assertEquals(List.of("OTHERSIM00001"), report.serials());
        assertNotEquals(host.machine().hardware().uuid(), report.uuid());
    }

    @ParameterizedTest
    @CsvSource({"NO_DISK_MATCHES, ABSENT,", "SEVERAL_DISKS_MATCH, , Simulated SSD", "NO_LINK, DISK00001A,"})
    void onlyAMistakeChangesTheHints(Fault fault, String serial, String model) throws IOException {
        SimulatedHost host = only(Protocol.IPMI);
        host.set(fault);
        read();
        assertEquals(
                new RootDisk(serial, null, null, model, null, null, RootDisk.Scsi.ANY, RootDisk.Choice.ONE),
                declared(host).rootDisk());
    }

    @Test
    void refusesWhatCannotBe() throws IOException {
        SimulatedHost host = only(Protocol.IPMI);
        assertThrows(IllegalArgumentException.class, () -> host.set(Fault.WRONG_FINGERPRINT));
        assertThrows(IllegalArgumentException.class, () -> rack.host("node-02"));
        assertThrows(IllegalArgumentException.class, () -> rack.setLossRate(20));
        assertThrows(IllegalArgumentException.class, () -> RackPlan.of(0));
        assertThrows(IllegalArgumentException.class, () -> RackPlan.of(2).withRacks(3));
    }
}

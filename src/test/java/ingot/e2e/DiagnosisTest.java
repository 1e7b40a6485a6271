package ingot.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import ingot.e2e.harness.Checkout;
import ingot.e2e.harness.Scenario;
import ingot.e2e.harness.Site;
import ingot.fleet.Profile;
import ingot.simulator.Fault;
import ingot.simulator.Rack;
import ingot.simulator.SimulatedHost;
import ingot.simulator.redfish.RedfishBmc;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.host.HostRecord;
import java.io.IOException;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;

/** Provokes faults, and checks that the status names each one, says what ingot saw, and says what to do. */
@Tag("long")
class DiagnosisTest extends Site {
    /**
     * A fault on one host, and the diagnosis that is expected. Hosts 1, 4, 7 and so on use Redfish over TLS, and hosts
     * 3, 6, 9 and so on use IPMI.
     */
    private record Case(int host, Fault fault, Reason reason, String message, String remedy) {}

    private void provoke(List<Case> cases) {
        cases.forEach(each -> host(each.host()).set(each.fault()));
    }

    private void assertDiagnosed(List<Case> cases) {
        Checkout status = awaitStatus(
                "each diagnosis",
                pulled -> cases.stream()
                        .allMatch(each -> pulled.of(host(each.host())).reason() == each.reason()));
        for (Case each : cases) {
            HostRecord record = status.of(host(each.host()));
            assertContains(record.message(), each.message());
            assertContains(record.remedy(), each.remedy());
            assertFalse(record.remedy().contains("{"), record.remedy());
            assertContains(
                    status.page(), each.reason().toString(), host(each.host()).name());
        }
    }

    @Scenario
    void faultsOfTheBmcAreFoundBeforeAnyReboot() throws IOException {
        build(10);
        var cases = List.of(
                new Case(
                        1,
                        Fault.WRONG_FINGERPRINT,
                        Reason.BMC_TLS_UNTRUSTED,
                        RedfishBmc.fingerprint(),
                        "bmc.tls.fingerprint"),
                new Case(
                        2,
                        Fault.UNKNOWN_BMC_NAME,
                        Reason.BMC_NAME_NOT_RESOLVED,
                        "node-02.bmc.invalid",
                        "hosts/r1/node-02.yaml"),
                new Case(3, Fault.UNKNOWN_BMC_NAME, Reason.BMC_NAME_NOT_RESOLVED, "node-03.bmc.invalid", "DNS"),
                new Case(
                        4,
                        Fault.BMC_PORT_CLOSED,
                        Reason.BMC_CONNECTION_REFUSED,
                        "refused the connection",
                        "scheme and port"),
                new Case(5, Fault.BMC_SILENT, Reason.BMC_UNREACHABLE, "redfish+http://127.0.0.1", "power and cable"),
                new Case(6, Fault.BMC_SILENT, Reason.BMC_UNREACHABLE, "ipmi://127.0.0.1", "firewall"),
                new Case(7, Fault.SECURE_BOOT, Reason.SECURE_BOOT_ON, "Secure Boot is on", "switch Secure Boot off"),
                new Case(
                        8,
                        Fault.WRONG_SYSTEM_PATH,
                        Reason.BMC_SYSTEM_NOT_FOUND,
                        "/redfish/v1/Systems/1",
                        "End bmc.address"),
                new Case(
                        9,
                        Fault.WRONG_PASSWORD,
                        Reason.BMC_AUTH_REFUSED,
                        "bmc-node-09",
                        "Correct the secret 'bmc-node-09'"),
                new Case(10, Fault.SECRET_MISSING, Reason.SECRET_MISSING, "bmc-node-10", "bmc-node-10/password"));
        provoke(cases);
        pushRack("onFailure: ask", "timeouts: {bmc: 20s}");
        start();

        assertDiagnosed(cases);

        assertUntouched(hosts());
        assertEquals(
                names(hosts()),
                List.copyOf(history().skip(1).findFirst().orElseThrow().names()));

        hosts().forEach(SimulatedHost::clearFaults);
        pushRack();
        awaitPhase(Phase.READY, hosts());
        assertInstalled(1, hosts());
    }

    @Scenario
    void aMachineThatStopsOnItsWayIsDiagnosedByItsLastSignOfLife() throws IOException {
        build(7);
        var cases = List.of(
                new Case(
                        1,
                        Fault.NO_LINK,
                        Reason.NO_DHCP_REQUEST,
                        "no DHCP request came from 52:54:00:00:00:01",
                        "cable"),
                new Case(
                        2,
                        Fault.OTHER_PORT_BOOTS,
                        Reason.WRONG_BOOT_MAC,
                        "one came from 52:54:00:01:00:02",
                        "Set bootMac"),
                new Case(
                        3, Fault.LOADER_HANGS, Reason.KERNEL_NOT_FETCHED, "the loader, but no kernel", "--boot-listen"),
                new Case(
                        4,
                        Fault.KERNEL_HANGS,
                        Reason.INSTALLER_NEVER_CALLED,
                        "fetched the kernel",
                        "ingot console node-04"),
                new Case(5, Fault.WRITE_STALLS, Reason.INSTALL_TIMED_OUT, "did not finish", "timeouts.install"),
                new Case(6, Fault.INSTALL_NEVER_BOOTS, Reason.INSTALLED_NEVER_BOOTED, "did not call in", "cloud-init"));
        provoke(cases);
        Queue<String> consoles = new ConcurrentLinkedQueue<>();
        hosts().forEach(host -> host.machine().attachConsole(bytes -> consoles.add(new String(bytes, UTF_8))));
        pushRack();
        start();
        awaitPhase(Phase.READY, hosts(7));
        List<String> lastWords = List.of("no link", "iPXE initialising", "Fatal exception", "Unable to mount root");
        await(
                "each to be stuck",
                () -> lastWords.stream().allMatch(consoles.toString()::contains)
                        && host(5).counts().writesBegun() == 1);
        letPass();

        pushFleet("retries: 0", "onFailure: ask", "timeouts: {networkBoot: 1s, install: 1s, firstBoot: 1s}");

        assertDiagnosed(cases);
    }

    @Scenario
    void whatTheInstallerFindsIsReportedWithoutWaitingForADeadline() throws IOException {
        build(7);
        var cases = List.of(
                new Case(1, Fault.NO_DISK, Reason.NO_DISK_VISIBLE, "sees no disk", "RAID controller"),
                new Case(
                        2,
                        Fault.NO_DISK_MATCHES,
                        Reason.NO_DISK_MATCHES,
                        "serial DISK00002A, hctl 0:0:0:0, vendor ATA); /dev/sdb",
                        "Correct rootDisk"),
                new Case(
                        3,
                        Fault.SEVERAL_DISKS_MATCH,
                        Reason.SEVERAL_DISKS_MATCH,
                        "serial DISK00003A, hctl 0:0:0:0, vendor ATA); /dev/sdb",
                        "rootDisk.serial"),
                new Case(
                        4,
                        Fault.WRONG_BOOT_MODE,
                        Reason.WRONG_BOOT_MODE,
                        "UEFI mode, but is declared as bios",
                        "bootMode"),
                new Case(
                        5,
                        Fault.WRONG_BOOT_MODE,
                        Reason.WRONG_BOOT_MODE,
                        "BIOS mode, but is declared as uefi",
                        "bootMode"),
                new Case(6, Fault.OTHER_IDENTITY, Reason.IDENTITY_MISMATCH, "OTHERSIM00006", "systemSerial"),
                new Case(7, Fault.WRITE_ERROR, Reason.WRITE_FAILED, "Input/output error", "ingot logs node-07"));
        provoke(cases);
        pushRack("retries: 0", "onFailure: ask");
        start();

        assertDiagnosed(cases);

        allBut(hosts(7)).forEach(host -> assertEquals(0, host.counts().writesBegun(), host.name()));
    }

    @Scenario
    void powerThatNeverComesOn() throws IOException {
        build(3);
        var cases = IntStream.of(1, 2, 3)
                .mapToObj(number -> new Case(
                        number,
                        Fault.POWER_STUCK,
                        Reason.POWER_NEVER_CAME_ON,
                        "told to switch the machine on",
                        "power supplies"))
                .toList();
        provoke(cases);
        pushRack();
        start();
        await(
                "the commands",
                () -> hosts().stream().allMatch(host -> host.counts().bmcChanges() >= 2));

        pushFleet("retries: 0", "onFailure: ask", "timeouts: {bmc: 10s}");

        assertDiagnosed(cases);
    }

    @Scenario
    void anImageThatIsMissingOrHasAnotherChecksum() throws IOException {
        build(1);
        Profile.Image good = rack.image();
        pushRack();
        repo.push(Rack.PROFILE_PATH, Rack.profileYaml(new Profile.Image(good.url() + ".absent", good.checksum())));
        start();
        HostRecord missing = awaitReason(Reason.IMAGE_MISSING, hosts()).of(host(1));
        assertContains(missing.message(), "Profile 'simulated'", ".absent");
        assertContains(missing.remedy(), "Correct image.url");

        repo.push(Rack.PROFILE_PATH, Rack.profileYaml(new Profile.Image(good.url(), "sha256:" + "1".repeat(64))));
        HostRecord wrong = awaitReason(Reason.IMAGE_CHECKSUM_WRONG, hosts()).of(host(1));
        assertContains(wrong.message(), good.url(), "does not have the checksum " + "1".repeat(64));
        assertContains(wrong.remedy(), "Correct image.checksum");
        assertUntouched(hosts());
    }
}

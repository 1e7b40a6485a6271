package ingot.e2e;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.boot.BaseIso;
import ingot.boot.BootFile;
import ingot.boot.DhcpMode;
import ingot.e2e.harness.Checkout;
import ingot.e2e.harness.InProcess;
import ingot.e2e.harness.Scenario;
import ingot.e2e.harness.Site;
import ingot.fleet.BmcAddress.Protocol;
import ingot.simulator.Fault;
import ingot.simulator.Placeholders;
import ingot.simulator.RackPlan;
import ingot.simulator.SimulatedDisk;
import ingot.simulator.SimulatedHost;
import ingot.simulator.Vendor;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.file.DecisionFiles;
import ingot.status.host.HostRecord;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;

/** Checks hosts that boot the installer from an ISO, without DHCP. */
@Tag("long")
class VirtualMediaTest extends Site {
    private void declare(Vendor... vendors) throws IOException {
        build(RackPlan.of(vendors.length).withProtocols(Protocol.REDFISH_HTTP).withVendors(vendors));
        flags.dhcp = DhcpMode.OFF;
        pushRack("retries: 0", "onFailure: ask");
        pushForMedia(hosts());
    }

    private void pushForMedia(List<SimulatedHost> hosts, String... lines) {
        push(hosts.stream().collect(Collectors.toMap(SimulatedHost::path, host -> host.yamlForMedia(lines))));
    }

    private static HttpResponse<String> get(String url) throws IOException, InterruptedException {
        return HttpClient.newHttpClient()
                .send(HttpRequest.newBuilder(URI.create(url)).build(), HttpResponse.BodyHandlers.ofString());
    }

    private void awaitEmptyDrives() {
        await(
                "empty drives",
                () -> hosts().stream().allMatch(host -> host.machine().media().isEmpty()));
    }

    @Scenario
    void everyVendorInstallsOnceTheIsoIsThere() throws IOException {
        declare(Vendor.IDRAC, Vendor.ILO, Vendor.SUPERMICRO, Vendor.LENOVO, Vendor.OPENBMC, Vendor.AMI);
        Files.delete(rack.bootFiles().resolve(BaseIso.NAME));
        start();
        HostRecord blocked = awaitReason(Reason.ISO_MISSING, hosts()).of(host(1));
        assertContains(blocked.message(), "--boot-files lacks ingot.iso");
        assertUntouched(hosts());

        Placeholders.writeBootFiles(rack.bootFiles());
        awaitPhase(Phase.READY, hosts());
        assertInstalled(1, hosts());
        for (SimulatedHost host : hosts()) {
            assertEquals(
                    List.of(Optional.empty(), 2),
                    List.of(host.machine().media(), host.counts().boots()),
                    host.name());
        }
        List<String> converged = touches(hosts());
        letPass(hosts());
        assertEquals(converged, touches(hosts()));
    }

    @Scenario
    void anIsoOutlivesTheDaemonAndDiesWithItsAttempt() throws Exception {
        declare(Vendor.LENOVO);
        SimulatedHost host = host(1);
        host.set(Fault.WRITE_STALLS);
        pushForMedia(hosts(), "interfaces: {prod: {vlan: 100, primary: true}}");
        InProcess daemon = start();
        await("the write", () -> host.counts().writesBegun() == 1);
        String url = host.machine().media().orElseThrow();
        String iso = get(url).body();
        assertContains(iso, "ingot.address=" + host.address() + "/16 ingot.gateway=198.18.0.1 ingot.vlan=100'");
        String script = URI.create(url)
                .resolve("/boot/" + BootFile.folder(host.machine().bootMac()) + "/script.ipxe")
                .toString();
        assertContains(get(script).body(), "nothing to install");

        daemon.close();
        deleteDataDirectory();
        start();
        awaitPolls(4);
        assertEquals(iso, get(url).body());
        assertEquals(Optional.of(url), host.machine().media());
        host.clearFaults();
        awaitPhase(Phase.READY, hosts());
        assertInstalled(1, hosts());
        assertEquals(404, get(url).statusCode());
        assertFalse(evidence().contains(url.split("/", -1)[5]), "The URL's key is in the status or the log.");

        host.set(Fault.WRITE_STALLS);
        pushForMedia(hosts(), "reinstall: 1");
        await("the second write", () -> host.counts().writesBegun() == 2);
        assertNotEquals(url, host.machine().media().orElseThrow());
        assertEquals(404, get(url).statusCode());
    }

    @Scenario
    void aBootThatStopsIsDiagnosedByWhatTheBmcRead() throws IOException {
        declare(Vendor.LENOVO, Vendor.LENOVO, Vendor.LENOVO, Vendor.ILO, Vendor.PLAIN, Vendor.LENOVO);
        host(1).set(Fault.MEDIA_UNREACHABLE);
        host(2).set(Fault.LOADER_HANGS);
        host(3).set(Fault.KERNEL_HANGS);
        host(4).set(Fault.MEDIA_UNLICENSED);
        host(6).set(Fault.NO_DISK_MATCHES);
        pushForMedia(hosts(6));
        start();
        Checkout status = awaitReason(Reason.VIRTUAL_MEDIA_UNAVAILABLE, hosts(4, 5));
        assertContains(status.of(host(4)).message(), "no licence");
        assertContains(status.of(host(5)).message(), "no virtual media that takes a CD");
        awaitReason(Reason.NO_DISK_MATCHES, hosts(6));
        awaitReason(Reason.NETWORK_BOOTING, hosts(1, 2, 3));
        letPass();
        pushFleet("retries: 0", "onFailure: ask", "timeouts: {networkBoot: 1s}");
        assertContains(awaitReason(Reason.ISO_NOT_FETCHED, hosts(1)).of(host(1)).message(), "never fetched the ISO");
        assertContains(awaitReason(Reason.ISO_NOT_BOOTED, hosts(2)).of(host(2)).message(), "opened the ISO");
        assertContains(
                awaitReason(Reason.ISO_INSTALLER_SILENT, hosts(3)).of(host(3)).message(),
                host(3).address() + "/16",
                "untagged");

        hosts(1, 2, 3).forEach(host -> host.machine().setPower(false));
        awaitEmptyDrives();
    }

    @Scenario
    void aRunningHostWhoseBmcHasNoLicenceIsStartedAgain() throws IOException {
        declare(Vendor.LENOVO);
        start();
        awaitPhase(Phase.READY, hosts());
        host(1).set(Fault.MEDIA_UNLICENSED);
        pushForMedia(hosts(), "reinstall: 1");
        awaitReason(Reason.VIRTUAL_MEDIA_UNAVAILABLE, hosts());
        await(
                "its old system",
                () -> host(1).counts().boots() == 3
                        && host(1).machine().running().isPresent());
        letPass(hosts());
        assertInstalled(1, hosts());
    }

    @Scenario
    void anExcludedHostLosesItsIsoOnceItIsOffAndAPausedOneKeepsIt() throws IOException {
        declare(Vendor.LENOVO, Vendor.LENOVO);
        start();
        awaitPhase(Phase.READY, hosts());
        // The test uses a reinstall, because ingot itself switches a host off after a failed first install.
        hosts().forEach(host -> host.set(Fault.KERNEL_HANGS));
        pushForMedia(hosts(), "reinstall: 1");
        awaitReason(Reason.NETWORK_BOOTING, hosts());
        pushFleet("retries: 0", "onFailure: ask", "timeouts: {networkBoot: 1s}");
        awaitPhase(Phase.FAILED, hosts());
        pushForMedia(hosts(2), "reinstall: 1", "state: paused");
        push(Map.of(
                DecisionFiles.exclusionPath(host(1).name()), "",
                DecisionFiles.exclusionPath(host(2).name()), ""));
        awaitPhase(Phase.EXCLUDED, hosts());
        letPass(hosts(1));
        assertTrue(host(1).machine().media().isPresent(), "An installer may be running.");

        hosts().forEach(host -> host.machine().setPower(false));
        await("an empty drive", () -> host(1).machine().media().isEmpty());
        letPass();
        List<String> touches = touches(hosts());
        letPass();
        assertEquals(touches, touches(hosts()));
        assertTrue(host(2).machine().media().isPresent());
    }

    @Scenario
    void anEjectThatFailsHoldsUpNoBootAndIsMadeUpForWithoutOne() throws IOException {
        declare(Vendor.LENOVO);
        host(1).set(Fault.EJECT_FAILS);
        InProcess daemon = start();
        awaitPhase(Phase.READY, hosts());
        letPass(hosts());
        String tip = repo.tip(statusBranch());
        letPass(hosts());
        assertEquals(tip, repo.tip(statusBranch()));
        assertTrue(host(1).machine().media().isPresent());

        daemon.close();
        host(1).clearFaults();
        start();
        awaitEmptyDrives();
        assertInstalled(1, hosts());
        assertEquals(2, host(1).counts().boots());
    }

    @Scenario
    void anIsoThatTheBmcRefusesAndNeverFetchedIsBlamedOnTheRoute() throws IOException {
        declare(Vendor.LENOVO);
        host(1).set(Fault.MEDIA_REFUSED);
        start();
        awaitReason(Reason.CHANGING_POWER, hosts());
        // Fifteen requests are enough for a whole insertion of the ISO, including the reads before it.
        int asked = host(1).counts().bmcRequests();
        await("a refusal", () -> host(1).counts().bmcRequests() > asked + 15);

        pushFleet("retries: 0", "onFailure: ask", "timeouts: {bmc: 1s}");
        String message =
                awaitReason(Reason.ISO_NOT_FETCHED, hosts()).of(host(1)).message();
        assertContains(message, "never fetched the ISO", "HTTP 400");
        assertFalse(evidence().contains("/media/"), "The URL is in the status or the log.");
        assertEquals(0, host(1).counts().boots());
    }

    @Scenario
    void aRetiredHostIsErasedFromAnIsoAndLeftOffWithAnEmptyDrive() throws IOException {
        declare(Vendor.LENOVO);
        start();
        awaitPhase(Phase.READY, hosts());
        host(1).machine().disks().get(1).putData();
        pushForMedia(hosts(), "state: retired");
        String digest = awaitStatus("a hold", status -> status.fleet().held() != null)
                .fleet()
                .held()
                .digest();
        assertEquals(Optional.empty(), host(1).machine().media());

        repo.push(DecisionFiles.confirmationPath(digest), DecisionFiles.confirmation(digest, "As planned"));
        awaitEach(hosts(), "to be retired", record -> record.phase() == Phase.RETIRED && record.power() == Power.OFF);
        awaitEmptyDrives();
        assertEquals(
                List.of(false, true),
                host(1).machine().disks().stream().map(SimulatedDisk::holdsData).toList());
        assertEquals(1, host(1).counts().erasures());
    }
}

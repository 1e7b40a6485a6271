package ingot.e2e;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import ingot.e2e.harness.Checkout;
import ingot.e2e.harness.Scenario;
import ingot.e2e.harness.Site;
import ingot.fleet.BmcAddress.Protocol;
import ingot.simulator.BiosChip;
import ingot.simulator.Fault;
import ingot.simulator.Rack;
import ingot.simulator.RackPlan;
import ingot.simulator.SimulatedDisk;
import ingot.simulator.SimulatedHost;
import ingot.simulator.Vendor;
import ingot.status.Condition;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.host.FirmwareVersions;
import ingot.status.host.Health;
import ingot.status.host.HostRecord;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;

/** Checks hardware inspection, hardware requirements and BIOS settings, over the real BMC protocols. */
@Tag("long")
class HardwareTest extends Site {
    private void pushWithProfile(String lines) {
        Map<String, String> files = rack.repository("powerCheckEvery: 500ms", "timeouts: {bmc: 1m}");
        files.merge(Rack.PROFILE_PATH, lines.indent(2), String::concat);
        push(files);
    }

    private static @Nullable Reason bios(HostRecord record) {
        Condition condition = record.condition(Condition.BIOS_CURRENT);
        return condition == null ? null : condition.reason();
    }

    @Scenario
    void settingsTakeEffectAtTheInstallAndLaterOnesWaitForAPowerOn() throws IOException {
        build(RackPlan.of(5).withVendors(Vendor.IDRAC, Vendor.ILO, Vendor.OPENBMC, Vendor.IDRAC_IPMI, Vendor.LENOVO));
        host(5).set(Fault.BIOS_LOCKED);
        List<SimulatedHost> redfish = hosts(1, 2, 3);
        pushWithProfile("bios: {ProcTurboMode: Disabled, SriovEnable: true, PowerOnDelay: 30, AssetTag: 0123}");
        start();
        awaitEach(redfish, "to be as declared", record -> record.phase() == Phase.READY && bios(record) == null);
        awaitEach(
                hosts(5),
                "to have dropped the change",
                record -> record.phase() == Phase.READY && bios(record) == Reason.BIOS_DRIFT);
        HostRecord ipmi = awaitPhase(Phase.READY, hosts(4)).of(host(4));
        assertContains(ipmi.condition(Condition.BIOS_CURRENT).message(), "IPMI can neither read nor set");
        for (SimulatedHost host : redfish) {
            Map<String, Object> set = host.machine().bios().current();
            assertEquals(
                    List.of("Disabled", true, 30, "0123"),
                    Stream.of("ProcTurboMode", "SriovEnable", "PowerOnDelay", "AssetTag")
                            .map(set::get)
                            .toList());
        }

        List<String> touches = touches(hosts());
        pushHosts(redfish, "bios: {PowerOnDelay: 45, ProcTurbo: Enabled, SetupPassword: Disabled}");
        Checkout status =
                awaitEach(redfish, "to name the unknown", record -> bios(record) == Reason.BIOS_ATTRIBUTE_UNUSABLE);
        assertEquals(
                "Unknown to the BIOS: ProcTurbo. Not shown by the BMC, and so left alone: SetupPassword. Staged for the next boot: PowerOnDelay (is '30', declared '45').",
                status.of(host(1)).condition(Condition.BIOS_CURRENT).message());
        assertEquals(status.files, letPass(hosts()).files);
        assertEquals(touches, touches(hosts()));

        pushHosts(redfish, "bios: {PowerOnDelay: 45}", "power: off");
        awaitEach(redfish, "to be off", record -> record.phase() == Phase.READY && record.power() == Power.OFF);
        pushHosts(redfish, "bios: {PowerOnDelay: 45}");
        awaitEach(redfish, "to be as declared", record -> record.power() == Power.ON && bios(record) == null);
        for (SimulatedHost host : redfish) {
            assertEquals(45, host.machine().bios().current().get("PowerOnDelay"));
            assertEquals(2, host.machine().bios().stagings());
            assertEquals(1, host.counts().writesBegun());
        }
        assertEquals(1, host(5).machine().bios().stagings());
        assertFalse(history().anyMatch(commit -> commit.files.toString().contains("simulated-bios-password")));
    }

    @Scenario
    void aMirrorIsWrittenToBothDisksAndAPlainRootToOne() throws IOException {
        build(2);
        Map<String, String> files = rack.repository();
        files.put(host(1).path(), host(1).yaml().replaceFirst("rootDisk: .*", "rootDisk: {mirror: true}"));
        push(files);
        start();
        awaitPhase(Phase.READY, hosts());
        assertEquals(
                List.of(1, 1, 1, 0),
                hosts().stream()
                        .flatMap(host -> host.machine().disks().stream())
                        .map(SimulatedDisk::writesFinished)
                        .toList());
    }

    @Scenario
    void theStatusHasFirmwareAndHealthAndBadHealthRebootsNothing() throws IOException {
        build(RackPlan.of(2).withProtocols(Protocol.REDFISH, Protocol.IPMI));
        pushRack();
        start();
        Checkout status = awaitPhase(Phase.READY, hosts());
        for (SimulatedHost host : hosts()) {
            HostRecord record = status.of(host);
            // For the IPMI host, most of these values come from the installer.
            assertEquals(
                    List.of(2, 64, host.machine().hardware().macs()),
                    List.of(
                            record.hardware().cpus(),
                            record.hardware().memoryGiB(),
                            record.hardware().macs()));
            assertEquals(new FirmwareVersions(BiosChip.VERSION, "1.00"), record.firmware());
            assertEquals(Health.OK, record.health());
        }

        List<String> touches = touches(hosts());
        hosts().forEach(host -> host.set(Fault.UNHEALTHY));
        awaitEach(hosts(), "to be unhealthy", record -> record.condition(Condition.HEALTHY) != null);
        status = letPass(hosts());
        assertEquals(2, status.count(Phase.READY));
        assertContains(status.of(host(1)).condition(Condition.HEALTHY).message(), "critical");
        assertContains(status.of(host(2)).condition(Condition.HEALTHY).message(), "warning: cooling fault");
        assertEquals(touches, touches(hosts()));
    }

    @Scenario
    void aMachineThatIsShortIsNotWrittenAndNotEvenStartedIfItsBmcShowsThat() throws IOException {
        build(RackPlan.of(2).withProtocols(Protocol.REDFISH, Protocol.IPMI));
        pushWithProfile("requires: {cpus: 4, memoryGiB: 128}");
        start();
        Checkout status = awaitReason(Reason.REQUIREMENTS_NOT_MET, hosts());
        assertEquals(2, status.count(Phase.BLOCKED));
        assertContains(
                status.of(host(1)).message(),
                "4 CPU sockets, and the BMC shows 2",
                "128 GiB of memory, and the BMC shows 64");
        assertContains(
                status.of(host(2)).message(),
                "4 CPU sockets, and the machine has 2",
                "128 GiB of memory, and the machine has 64636 MiB");
        letPass(hosts());
        assertUntouched(hosts(1));
        assertEquals(
                List.of(1, 0),
                List.of(host(2).counts().boots(), host(2).counts().writesBegun()));

        pushWithProfile("requires: {disks: 3, diskGiB: 400}");
        awaitEach(
                hosts(),
                "to lack disks",
                record -> record.message().contains("3 disks of 400 GiB or more, and the machine has"));
        hosts().forEach(host -> assertEquals(0, host.counts().writesBegun()));

        pushWithProfile("requires: {cpus: 2, memoryGiB: 64, diskGiB: 400}");
        awaitPhase(Phase.READY, hosts());
        assertInstalled(1, hosts());
    }
}

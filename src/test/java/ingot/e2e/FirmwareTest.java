package ingot.e2e;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import ingot.e2e.harness.Checkout;
import ingot.e2e.harness.InProcess;
import ingot.e2e.harness.Scenario;
import ingot.e2e.harness.Site;
import ingot.fleet.FirmwareSpec.Part;
import ingot.simulator.BiosChip;
import ingot.simulator.Fault;
import ingot.simulator.Rack;
import ingot.simulator.RackPlan;
import ingot.simulator.SimulatedHost;
import ingot.simulator.Vendor;
import ingot.simulator.flash.FirmwareImage;
import ingot.simulator.flash.FlashChips;
import ingot.simulator.flash.FlashChips.Counts;
import ingot.simulator.flash.FlashStep;
import ingot.status.Condition;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.host.FirmwareVersions;
import ingot.status.host.Flash;
import ingot.status.host.HostRecord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;

/**
 * Takes simulated fleets to their declared firmware. The simulated iDRAC and Lenovo BMCs are pushed their files, and the
 * iLO can only fetch them from the daemon.
 */
@Tag("long")
class FirmwareTest extends Site {
    private static final Counts UNTOUCHED = new Counts(0, 0, 0, 0, 0);
    private static final FirmwareVersions OLD = new FirmwareVersions(BiosChip.VERSION, FlashChips.BMC_VERSION);
    private static final FirmwareVersions NEW = new FirmwareVersions("2.0.1", "2.10");

    /** ingot waits for these two deadlines to pass before it restarts a BMC, or repeats an upload that never arrived. */
    private static final String TIMEOUTS = "timeouts: {bmc: 10s, firstBoot: 15s}";

    private InProcess daemon;

    /** Installs one host for each vendor given. A machine's model is named after its vendor. */
    private void install(Vendor... vendors) throws IOException {
        build(RackPlan.of(vendors.length).withVendors(vendors));
        for (SimulatedHost host : hosts()) {
            var label = host.machine().hardware();
            host.machine().relabel(label.manufacturer(), model(host), label.serial());
            chips(host).addFinishedTask();
        }
        pushRack();
        daemon = start();
        awaitPhase(Phase.READY, hosts());
        pushFleet(TIMEOUTS);
    }

    private static String model(SimulatedHost host) {
        return host.vendor() + " server";
    }

    private static FlashChips chips(SimulatedHost host) {
        return host.machine().firmware();
    }

    private String entry(Part part, SimulatedHost host) throws IOException {
        return entry(model(host), new FirmwareImage(part, model(host), NEW.of(part)));
    }

    private String entry(@Nullable String model, FirmwareImage image) throws IOException {
        Path file = dir.resolve(image.part() + "-" + image.model().replace(' ', '-') + ".bin");
        return "{%sversion: \"%s\", url: \"%s\", checksum: \"%s\"}"
                .formatted(
                        model == null ? "" : "model: " + model + ", ",
                        image.version(),
                        file.toUri(),
                        image.writeTo(file));
    }

    private List<String> entries(Part part, List<SimulatedHost> models) throws IOException {
        List<String> entries = new ArrayList<>();
        for (SimulatedHost host : models) entries.add(entry(part, host));
        return entries;
    }

    /** The budget lets all hosts go at once, so only the rules for firmware hold any of them back. */
    private void declare(String firmware) {
        String lines = "maxUnavailable: %d\nfirmware: {%s}".formatted(hosts().size(), firmware);
        push(Map.of(Rack.PROFILE_PATH, Rack.profileYaml(rack.image()) + lines.indent(2)));
    }

    private static @Nullable Reason firmware(HostRecord record) {
        Condition condition = record.condition(Condition.FIRMWARE_CURRENT);
        return condition == null ? null : condition.reason();
    }

    /** Waits until the update of that part is held on this many hosts, and returns them in the order of their vendors. */
    private List<SimulatedHost> awaitHeld(Part part, int count) {
        return held(
                part,
                awaitStatus(
                        count + " held " + part, status -> held(part, status).size() == count));
    }

    private List<SimulatedHost> held(Part part, Checkout status) {
        return Stream.ofNullable(status.fleet().held())
                .flatMap(held -> held.actions().stream())
                .filter(step -> step.targets().contains("its " + part + " flashed"))
                .map(step -> rack.host(step.host()))
                .sorted(Comparator.comparing(SimulatedHost::vendor))
                .toList();
    }

    private void confirm(List<SimulatedHost> hosts) throws IOException {
        command("confirm", names(hosts).toArray()).expect(0);
    }

    private void awaitVersion(Part part, List<SimulatedHost> hosts) {
        awaitEach(
                hosts,
                "to run with the new " + part,
                record -> NEW.of(part).equals(record.firmware().of(part))
                        && !record.flashing()
                        && record.departure() == null);
    }

    private Checkout awaitCurrent(List<SimulatedHost> hosts) {
        return awaitEach(hosts, "to be current", record -> record.phase() == Phase.READY && firmware(record) == null);
    }

    private static void assertCounts(Counts expected, List<SimulatedHost> hosts) {
        hosts.forEach(host -> assertEquals(expected, chips(host).counts(), host.name()));
    }

    private void replaceTheDaemon() {
        daemon.kill();
        // Each kill leaves a session open, and an iDRAC has only eight. Reopening its port stands in for their timeout.
        for (SimulatedHost host : hosts()) {
            if (host.vendor() != Vendor.IDRAC) continue;
            host.set(Fault.BMC_PORT_CLOSED);
            host.clear(Fault.BMC_PORT_CLOSED);
        }
        daemon = start();
    }

    private HostRecord inDaemon(SimulatedHost host) {
        return daemon.view().hosts().getOrDefault(host.name(), HostRecord.NEW);
    }

    /** No hold can keep an update at this step. It lasts two seconds, so only on a stalled computer does the kill come late. */
    private void killWhileSettling(Part part, SimulatedHost host) {
        await(
                host + " to settle",
                () -> inDaemon(host).flashes().stream()
                        .anyMatch(flash ->
                                flash.plan().part() == part && flash.step().compareTo(Flash.Step.SETTLING) >= 0));
        replaceTheDaemon();
    }

    private void awaitStep(Flash.Step step, List<SimulatedHost> hosts) {
        await(
                hosts + " to come to " + step,
                () -> hosts.stream().allMatch(host -> {
                    Flash flash = inDaemon(host).activeFlash();
                    return flash != null && flash.step() == step;
                }));
    }

    /** Keeps the updates of some hosts at one step of their BMCs' work. */
    private final class Hold {
        private final FlashStep step;
        private final List<SimulatedHost> hosts;
        private final List<CompletableFuture<Void>> reached;

        Hold(FlashStep step, List<SimulatedHost> hosts) {
            this.step = step;
            this.hosts = hosts;
            reached = hosts.stream().map(host -> chips(host).holds().hold(step)).toList();
        }

        Hold awaitAll() {
            await(hosts + " to be held at " + step, () -> reached.stream().allMatch(CompletableFuture::isDone));
            return this;
        }

        /** Kills the daemon at this step, and lets the BMCs go on once the next daemon has looked at them. */
        void killAndRelease() {
            awaitAll();
            replaceTheDaemon();
            letPass(hosts);
            release();
        }

        void release() {
            hosts.forEach(host -> chips(host).holds().release(step));
        }
    }

    @Scenario
    void threeVendorsReachTheirFirmwareWithTheDaemonKilledAtEachStep() throws IOException {
        install(Vendor.IDRAC, Vendor.ILO, Vendor.LENOVO, Vendor.IDRAC, Vendor.ILO, Vendor.LENOVO, Vendor.SUPERMICRO);
        List<SimulatedHost> models = hosts(1, 2, 3);
        List<SimulatedHost> declared = allBut(hosts(7));
        List<String> touches = touches(hosts());
        declare("bios: %s, bmc: %s".formatted(entries(Part.BIOS, models), entries(Part.BMC, models)));

        List<SimulatedHost> first = awaitHeld(Part.BIOS, 3);
        assertEquals(
                List.of(Vendor.IDRAC, Vendor.ILO, Vendor.LENOVO),
                first.stream().map(SimulatedHost::vendor).toList());
        command("confirm").expect(1, "Still held, since these flash firmware");
        replaceTheDaemon();
        letPass(hosts());
        assertCounts(UNTOUCHED, hosts());
        assertEquals(touches, touches(hosts()));

        flashTheBiosWithKills(first);
        assertCounts(UNTOUCHED, allBut(first));
        first.forEach(host -> chips(host).holds().release(FlashStep.APPLYING));
        killWhileSettling(Part.BIOS, first.get(0));
        awaitVersion(Part.BIOS, declared);

        first = awaitHeld(Part.BMC, 3);
        assertCounts(new Counts(1, 1, 0, 0, 0), declared);
        flashTheBmcWithKills(first);

        Checkout status = awaitCurrent(hosts());
        assertEquals(status.files, letPass(hosts()).files);
        assertCounts(new Counts(2, 1, 1, 0, 1), declared);
        for (SimulatedHost host : declared) {
            assertEquals(NEW, status.of(host).firmware());
            assertEquals(2, host.counts().powerOns(), host + " was started for its install and for its BIOS");
        }
        assertCounts(UNTOUCHED, hosts(7));
        assertEquals(OLD, status.of(host(7)).firmware());
        assertEquals(touches.subList(6, 7), touches(hosts(7)));
        assertEquals(List.of(), status.exclusions());
        assertInstalled(1, hosts());
    }

    /** Leaves the hosts held at {@code APPLYING}. */
    private void flashTheBiosWithKills(List<SimulatedHost> hosts) throws IOException {
        var unanswered = new Hold(FlashStep.UNANSWERED, hosts);
        var writing = new Hold(FlashStep.WRITING, hosts);
        var staged = new Hold(FlashStep.STAGED, hosts);
        var applying = new Hold(FlashStep.APPLYING, hosts);
        hosts.forEach(host -> host.set(Fault.POWER_STUCK));
        confirm(hosts);
        awaitStep(Flash.Step.STOPPING, hosts);
        daemon.kill();
        hosts.forEach(SimulatedHost::clearFaults);
        daemon = start();

        // The iLO has fetched its file by then. A kill that cuts its download short fails the update.
        writing.awaitAll();
        unanswered.killAndRelease();
        awaitEach(
                hosts, "to have found the task", record -> record.activeFlash().task() != null);
        writing.killAndRelease();
        awaitStep(Flash.Step.ACTIVATING, hosts);
        staged.killAndRelease();
        applying.awaitAll();
        replaceTheDaemon();
        letPass(hosts);
    }

    /** Needs the hosts in the order iDRAC, iLO, Lenovo. Only the last waits to be restarted by ingot. */
    private void flashTheBmcWithKills(List<SimulatedHost> hosts) throws IOException {
        var unanswered = new Hold(FlashStep.UNANSWERED, hosts);
        var writing = new Hold(FlashStep.WRITING, hosts);
        var staged = new Hold(FlashStep.STAGED, hosts);
        var restarting = new Hold(FlashStep.RESTARTING, hosts);
        var starting = new Hold(FlashStep.STARTING, hosts);
        confirm(hosts);

        // The iLO has fetched its file by then. A kill that cuts its download short fails the update.
        writing.awaitAll();
        unanswered.killAndRelease();
        awaitEach(
                hosts, "to have found the task", record -> record.activeFlash().task() != null);
        writing.killAndRelease();
        staged.awaitAll();
        hosts.subList(0, 2).forEach(host -> chips(host).holds().release(FlashStep.STAGED));
        awaitStep(Flash.Step.ACTIVATING, hosts.subList(2, 3));
        staged.killAndRelease();
        restarting.killAndRelease();
        starting.killAndRelease();
        killWhileSettling(Part.BMC, hosts.get(0));
    }

    @Scenario
    void anUploadThatTheKillCutOffIsMadeAgain() throws IOException {
        install(Vendor.IDRAC, Vendor.ILO, Vendor.LENOVO);
        declare("bios: %s, bmc: %s".formatted(entries(Part.BIOS, hosts()), entries(Part.BMC, hosts())));
        for (Part part : Part.values()) {
            var uploading = new Hold(FlashStep.UPLOADING, hosts());
            confirm(awaitHeld(part, 3));
            uploading.killAndRelease();
            awaitVersion(part, hosts());
        }
        awaitCurrent(hosts());
        assertCounts(new Counts(2, 1, 1, 0, 1), hosts());
        assertInstalled(1, hosts());
    }

    @Scenario
    void aBadFileStopsAtOneHost() throws IOException {
        install(Vendor.SUPERMICRO, Vendor.SUPERMICRO, Vendor.SUPERMICRO);
        String good = entry(Part.BIOS, host(1));
        declare("bios: " + good.replaceFirst("sha256:\\w+", "sha256:" + "0".repeat(64)));
        awaitEach(hosts(), "to refuse the file", record -> firmware(record) == Reason.FIRMWARE_FILE_UNUSABLE);
        assertNull(pull().fleet().held());

        declare("bios: " + entry(model(host(1)), new FirmwareImage(Part.BIOS, "Another", NEW.bios())));
        List<SimulatedHost> first = awaitHeld(Part.BIOS, 1);
        List<SimulatedHost> others = allBut(first);
        List<String> touches = touches(others);
        confirm(first);
        awaitEach(others, "to halt", record -> firmware(record) == Reason.ROLL_HALTED);
        Checkout failed = awaitEach(
                first,
                "to run again",
                record -> record.phase() == Phase.READY && firmware(record) == Reason.FLASH_FAILED);
        assertContains(
                failed.of(first.get(0)).condition(Condition.FIRMWARE_CURRENT).message(), "VerificationFailed");
        replaceTheDaemon();
        assertEquals(failed.files, letPass(hosts()).files);
        assertCounts(new Counts(1, 0, 0, 0, 0), first);
        assertCounts(UNTOUCHED, others);
        assertEquals(touches, touches(others));
        assertInstalled(1, hosts());

        declare("bios: " + good + ", bmc: " + entry(Part.BMC, host(1)));
        for (Part part : Part.values()) {
            confirm(awaitHeld(part, 1));
            awaitVersion(part, hosts());
        }
        awaitCurrent(hosts());
        assertCounts(new Counts(3, 1, 1, 0, 1), first);
        assertCounts(new Counts(2, 1, 1, 0, 1), others);
    }

    @Scenario
    void aFileThatNamesNoModelIsFlashedNowhereInAProfileOfSeveral() throws IOException {
        install(Vendor.IDRAC, Vendor.ILO);
        List<String> touches = touches(hosts());
        declare("bios: " + entry(null, new FirmwareImage(Part.BIOS, model(host(1)), NEW.bios())));
        awaitEach(
                hosts(),
                "to ask for a model",
                record -> firmware(record) == Reason.FIRMWARE_DIFFERS
                        && record.condition(Condition.FIRMWARE_CURRENT)
                                .message()
                                .contains("names no model"));
        assertNull(letPass(hosts()).fleet().held());
        assertCounts(UNTOUCHED, hosts());
        assertEquals(touches, touches(hosts()));
    }
}

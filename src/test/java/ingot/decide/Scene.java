package ingot.decide;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import ingot.fleet.DesiredState;
import ingot.fleet.FleetReader;
import ingot.fleet.Host;
import ingot.fleet.SourceFiles;
import ingot.status.Ability;
import ingot.status.Attempt;
import ingot.status.BootSetup;
import ingot.status.Clearance;
import ingot.status.Draft;
import ingot.status.Finding;
import ingot.status.Hardware;
import ingot.status.HostRecord;
import ingot.status.ImageState;
import ingot.status.Install;
import ingot.status.Inventory;
import ingot.status.Milestone;
import ingot.status.Power;
import ingot.status.Target;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** The running host {@code node}, whose BMC has just shown the right machine. A row of a table changes what it is about. */
final class Scene {
    static final Instant NOW = Instant.parse("2030-01-01T12:00:00Z");
    static final String FLEET = "f1ee7";
    static final String MAC = "52:54:00:00:00:01";
    static final String UUID = "00112233-4455-6677-8899-aabbccddeeff";
    static final String OTHER_UUID = "99999999-4455-6677-8899-aabbccddeeff";
    static final Hardware MACHINE = machine("SN1", UUID, MAC);

    static final Hardware TWO_DISKS = new Hardware(
            null,
            "One",
            "SN1",
            UUID,
            null,
            null,
            List.of(MAC),
            List.of(new Hardware.Drive("0", null, "S-a", null), new Hardware.Drive("1", null, "S-b", null)));

    final Draft record = HostRecord.NEW.edit();
    final List<String> spec = new ArrayList<>();
    String profile = "";
    String fleet = "";
    /** Further documents. */
    String others = "";

    Instant since = NOW;
    BmcView bmc = BmcView.begin("", null, NOW).read(Power.ON, NOW).read(new Inventory(MACHINE, false), NOW);
    ImageState image = new ImageState.Verified("sha256:" + "0a".repeat(32));
    Observed.BootEvidence boot = Observed.BootEvidence.NONE;
    boolean pushed = true;
    boolean current = true;
    Finding git;
    Finding turn;

    Scene() {
        record.hardware = MACHINE;
        record.power = Power.ON;
        record.progress = Milestone.BMC_REACHED;
    }

    static Hardware machine(String serial, String uuid, String... macs) {
        return new Hardware(null, "One", serial, uuid, null, null, List.of(macs), List.of());
    }

    /** Adds fields to the Host's spec. */
    Scene says(String... fields) {
        spec.addAll(List.of(fields));
        return this;
    }

    Scene with(Consumer<Scene> change) {
        change.accept(this);
        return this;
    }

    Scene marked(HostRecord.Mark mark) {
        record.marks.add(mark);
        return this;
    }

    /** The BMC shows that machine, and the record has taken it in. */
    Scene showing(Hardware hardware) {
        record.hardware = hardware;
        bmc = bmc.read(new Inventory(hardware, false), NOW);
        return this;
    }

    /** ingot installed the host on the disk with the serial S-a, by the hints that the Host has so far. */
    Scene installed() {
        record.install = new Install(
                "one", "node", 0, "sha256:0", "serial S-a", "inputs", Inputs.ofHints(host().rootDisk()), false, null);
        record.machine = Identity.anchor(host(), record.hardware);
        return this;
    }

    Scene adopted() {
        record.install = Install.unstamped("one", 0);
        record.machine = Identity.anchor(host(), record.hardware);
        return marked(HostRecord.Mark.UNTIED);
    }

    /** What the Host asks for has passed the gate, and a person has confirmed those targets. */
    Scene cleared(Target... confirmed) {
        record.cleared = new Clearance(Gate.wanted(host(), record.build()).digest(), 1, List.of(confirmed), null);
        return this;
    }

    Scene attempting(Attempt.Purpose purpose, Attempt.Step step) {
        record.attempt =
                new Attempt("two", "node", purpose, step, Identity.anchor(host(), record.hardware), false, null);
        return this;
    }

    DesiredState desired() {
        String yaml = """
                {apiVersion: ingot/v1, kind: Host, metadata: {name: node}, spec: {
                  bmc: {address: "ipmi://bmc.test", credentials: bmc}, bootMac: "%s", profile: os, %s}}
                ---
                {apiVersion: ingot/v1, kind: Profile, metadata: {name: os},
                  spec: {image: {url: "https://images.test/a", checksum: "%s"}, %s}}
                ---
                {apiVersion: ingot/v1, kind: Fleet, metadata: {name: fleet}, spec: {networks: [{cidr: 192.0.2.0/24}], %s}}
                """.formatted(MAC, String.join(", ", spec), "0a".repeat(32), profile, fleet);
        return FleetReader.read(new TreeMap<>(Map.of(
                "a.yaml",
                SourceFiles.of((yaml + others).getBytes(UTF_8)),
                "user-data",
                SourceFiles.of("#cloud-config\n{}\n".getBytes(UTF_8)))));
    }

    Host host() {
        DesiredState desired = desired();
        return requireNonNull(desired.hosts().get("node"), desired.problems()::toString);
    }

    Turn turn() {
        var setup = new BootSetup(Set.of(Ability.values()), "192.0.2.9");
        return new Turn(new Situation(
                "node",
                desired(),
                record.build(),
                new Observed(bmc, since, boot, pushed, true, null),
                new Services(1, FLEET, git, current, null, null, Services.Dhcp.OFF, setup, image),
                new Standing(List.of(), null, null, null, true, turn, Map.of(), Lineage.NONE),
                null,
                NOW,
                NOW,
                "three"));
    }
}

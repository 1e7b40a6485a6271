package ingot.decide.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import ingot.decide.DaemonState;
import ingot.decide.FleetConstraints;
import ingot.decide.HostContext;
import ingot.decide.HostSituation;
import ingot.decide.Observed;
import ingot.decide.bmc.BmcView;
import ingot.decide.cluster.ClusterState;
import ingot.decide.confirm.ClearanceCheck;
import ingot.decide.drift.InputDigests;
import ingot.decide.drift.ProfileHistory;
import ingot.decide.identity.MachineIdentity;
import ingot.fleet.DesiredState;
import ingot.fleet.Host;
import ingot.fleet.read.FleetReader;
import ingot.fleet.source.SourceFiles;
import ingot.status.Finding;
import ingot.status.Power;
import ingot.status.host.Attempt;
import ingot.status.host.Clearance;
import ingot.status.host.Hardware;
import ingot.status.host.HostDraft;
import ingot.status.host.HostRecord;
import ingot.status.host.Install;
import ingot.status.host.Milestone;
import ingot.status.host.Target;
import ingot.status.report.BootSetup;
import ingot.status.report.Call;
import ingot.status.report.ImageState;
import ingot.status.report.InstallerAbility;
import ingot.status.report.Inventory;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * A fixture with one running host, {@code node}, whose BMC has just shown the right machine. Each row of a test's table
 * changes only what that row is about.
 */
public final class DecisionScene {
    public static final Instant NOW = Instant.parse("2030-01-01T12:00:00Z");
    public static final String FLEET = "f1ee7";
    public static final String MAC = "52:54:00:00:00:01";
    public static final String UUID = "00112233-4455-6677-8899-aabbccddeeff";
    public static final String OTHER_UUID = "99999999-4455-6677-8899-aabbccddeeff";
    public static final Hardware MACHINE = machine("SN1", UUID, MAC);

    public static final Hardware TWO_DISKS = new Hardware(
            null,
            "One",
            "SN1",
            UUID,
            null,
            null,
            List.of(MAC),
            List.of(new Hardware.Drive("0", null, "S-a", null), new Hardware.Drive("1", null, "S-b", null)));

    public final HostDraft record = HostRecord.NEW.edit();
    public final List<String> spec = new ArrayList<>();
    public String profile = "";
    public String fleet = "";
    /** Further documents for the repository. */
    public String others = "";

    public Instant since = NOW;
    public BmcView bmc = BmcView.begin("", null, NOW).read(Power.ON, NOW).read(new Inventory(MACHINE, false), NOW);
    public ImageState image = new ImageState.Verified("sha256:" + "0a".repeat(32));
    public Observed.BootEvidence boot = Observed.BootEvidence.NONE;
    public boolean pushed = true;
    public boolean current = true;
    /** The call that the machine makes in the attempt that {@link #attempting} records. */
    public Call call;

    public Finding git;
    public Finding turn;
    public Map<String, ClusterState> clusters = Map.of();

    public DecisionScene() {
        record.hardware = MACHINE;
        record.power = Power.ON;
        record.progress = Milestone.BMC_REACHED;
    }

    public static Hardware machine(String serial, String uuid, String... macs) {
        return new Hardware(null, "One", serial, uuid, null, null, List.of(macs), List.of());
    }

    /** Adds fields to the Host's spec. */
    public DecisionScene says(String... fields) {
        spec.addAll(List.of(fields));
        return this;
    }

    public DecisionScene with(Consumer<DecisionScene> change) {
        change.accept(this);
        return this;
    }

    public DecisionScene marked(HostRecord.Mark mark) {
        record.marks.add(mark);
        return this;
    }

    /** Makes the BMC show that machine, and puts the machine into the record. */
    public DecisionScene showing(Hardware hardware) {
        record.hardware = hardware;
        bmc = bmc.read(new Inventory(hardware, false), NOW);
        return this;
    }

    /**
     * Records that ingot installed the host on the disk with the serial S-a, using the hints that the Host has so far.
     */
    public DecisionScene installed() {
        record.install = new Install(
                "one",
                "node",
                0,
                "sha256:0",
                "serial S-a",
                null,
                "inputs",
                InputDigests.ofHints(host().rootDisk()),
                false,
                null);
        record.machine = MachineIdentity.idOf(host(), record.hardware);
        return this;
    }

    public DecisionScene adopted() {
        record.install = Install.unstamped("one", 0);
        record.machine = MachineIdentity.idOf(host(), record.hardware);
        return marked(HostRecord.Mark.UNTIED);
    }

    /** Clears the step that the Host asks for, with those targets confirmed by a person. */
    public DecisionScene cleared(Target... confirmed) {
        record.cleared =
                new Clearance(ClearanceCheck.wanted(host(), record.build()).digest(), 1, List.of(confirmed), null);
        return this;
    }

    public DecisionScene attempting(Attempt.Purpose purpose, Attempt.Step step) {
        record.attempt = new Attempt(
                "two", "node", purpose, step, MachineIdentity.idOf(host(), record.hardware), false, null, null, null);
        return this;
    }

    public DesiredState desired() {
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

    public Host host() {
        DesiredState desired = desired();
        return requireNonNull(desired.hosts().get("node"), desired.problems()::toString);
    }

    public HostContext turn() {
        var setup = new BootSetup(Set.of(InstallerAbility.values()), "192.0.2.9", Set.of(BootSetup.Extra.values()));
        return new HostContext(new HostSituation(
                "node",
                desired(),
                record.build(),
                new Observed(bmc, since, boot, pushed, true, null),
                new DaemonState(
                        1, FLEET, git, current, null, null, DaemonState.Dhcp.OFF, setup, image, null, file -> image),
                new FleetConstraints(List.of(), null, null, null, true, true, turn, clusters, ProfileHistory.NONE),
                call == null ? null : new HostSituation.Incoming("two", "192.0.2.11", call),
                NOW,
                NOW,
                "three"));
    }
}

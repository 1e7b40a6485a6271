package ingot.decide.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.decide.cluster.ClusterDecider;
import ingot.decide.cluster.ClusterDecision;
import ingot.decide.cluster.ClusterSituation;
import ingot.fleet.DesiredState;
import ingot.fleet.Member;
import ingot.fleet.read.FleetReader;
import ingot.fleet.source.SourceFiles;
import ingot.status.Reason;
import ingot.status.cluster.ClusterDraft;
import ingot.status.cluster.ClusterRecord;
import ingot.status.cluster.ClusterView;
import ingot.status.host.Attempt;
import ingot.status.host.Excluded;
import ingot.status.host.HostDraft;
import ingot.status.host.HostRecord;
import ingot.status.host.MachineId;
import ingot.status.host.Membership;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** An external cluster that answers, with the worker {@code a} at 192.0.2.11 in the domain rack.test. */
public final class SampleCluster {
    public static final String RUN = "00000000000000ff";
    private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");

    public Membership.Step step = Membership.Step.JOINED;
    public String state = "active";
    public boolean excluded;
    public Set<HostRecord.Mark> marks = Set.of();
    public List<ClusterView.Csr> csrs = List.of();
    public Set<String> lingering = Set.of();
    public Map<String, String> refusals = Map.of();
    public String components = "first";
    public Instant wallClock = NOW;
    public Map<String, Instant> tokens = Map.of();
    public Map<String, Instant> certificates = Map.of();
    public String applied;
    public ClusterRecord record;

    public SampleCluster() {
        var draft = new ClusterDraft(ClusterRecord.NEW);
        draft.origin = new ClusterRecord.Origin("The cluster was made by other means.", "uid");
        record = draft.build();
    }

    /** Makes one decision, and keeps its record for the next. */
    public ClusterDecision decide() {
        var view = new ClusterView(
                "api.rack.test:6443", null, "uid", Map.of(), csrs, tokens, false, Map.of(), null, certificates);
        ClusterDecision decision = ClusterDecider.next(new ClusterSituation(
                "prod",
                desired(),
                record,
                null,
                new TreeMap<>(Map.of("a", host())),
                view,
                null,
                true,
                Set.of(),
                components,
                applied,
                refusals,
                Set.of(),
                Set.of(),
                Map.of(),
                lingering,
                Set.of(),
                NOW,
                NOW,
                NOW,
                wallClock,
                run -> "0123456789abcdef"));
        record = requireNonNull(decision.state()).record();
        return decision;
    }

    private HostRecord host() {
        HostDraft draft = HostRecord.NEW.edit();
        draft.membership = new Membership("prod", Member.Role.WORKER, "a", step, RUN, true, null, null, null, null);
        Attempt.Step at = step == Membership.Step.JOINED ? Attempt.Step.ENDED : Attempt.Step.JOIN;
        draft.attempt = new Attempt(
                "one",
                "a",
                Attempt.Purpose.BOOT,
                at,
                new MachineId("bmc.test", null, null, null),
                false,
                null,
                null,
                null);
        draft.marks.addAll(marks);
        if (excluded) draft.excluded = new Excluded("id", true, null, Reason.KUBEADM_FAILED, "", NOW, "");
        return draft.build();
    }

    private DesiredState desired() {
        String yaml = """
                {apiVersion: ingot/v1, kind: Host, metadata: {name: a}, spec: {
                  bmc: {address: "ipmi://bmc.test", credentials: bmc}, bootMac: "52:54:00:00:00:01", profile: os,
                  address: 192.0.2.11, cluster: prod, role: worker, state: %s}}
                ---
                {apiVersion: ingot/v1, kind: Profile, metadata: {name: os}, spec: {image: {url: "https://images.test/a", checksum: "%s"}}}
                ---
                {apiVersion: ingot/v1, kind: Cluster, metadata: {name: prod}, spec: {external: {kubeconfig: prod}, components: [cni]}}
                ---
                {apiVersion: ingot/v1, kind: Fleet, metadata: {name: fleet}, spec: {networks: [{cidr: 192.0.2.0/24, domain: rack.test}]}}
                """.formatted(state, "0a".repeat(32));
        DesiredState desired = FleetReader.read(new TreeMap<>(Map.of(
                "a.yaml", SourceFiles.of(yaml.getBytes(UTF_8)),
                "cni/a.yaml",
                        SourceFiles.of("{apiVersion: v1, kind: Namespace, metadata: {name: cni}}".getBytes(UTF_8)))));
        assertEquals(Set.of("a"), desired.hosts().keySet(), desired::toString);
        return desired;
    }
}

package ingot.cli.decision;

import static ingot.cli.harness.Run.ingot;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.fleet.FirmwareSpec;
import ingot.fleet.Member;
import ingot.git.Changes;
import ingot.git.checkout.WorkTree;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.RecordVersion;
import ingot.status.file.DecisionFiles;
import ingot.status.file.HostFile;
import ingot.status.file.RecordSignature;
import ingot.status.host.DeclaredSpec;
import ingot.status.host.Excluded;
import ingot.status.host.Flash;
import ingot.status.host.HostDraft;
import ingot.status.host.HostRecord;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.Install;
import ingot.status.host.Membership;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the decisions that depend on the hosts' records, in a clone whose status the test writes. */
class DecisionsOnRecordsTest {
    private static final String HOST = """
            apiVersion: ingot/v1
            kind: Host
            metadata: {name: n1}
            spec: {rack: r1, bmc: {address: "ipmi://192.0.2.9", credentials: bmc}}
            """;

    private Path dir;
    private WorkTree clone;

    @BeforeEach
    void declareOneHost(@TempDir Path root) {
        dir = root.resolve("fleet");
        clone = WorkTree.create(dir, root.resolve("origin.git"));
        push("n1.yaml", HOST);
    }

    @AfterEach
    void close() {
        clone.close();
    }

    private void push(String path, String text) {
        clone.commit(new Changes(Map.of(path, text), Set.of()), "Change the fleet");
        clone.push("main");
    }

    private void record(String name, Consumer<HostDraft> change) {
        HostDraft draft = HostRecord.NEW.edit();
        draft.declared = new DeclaredSpec(name + ".yaml", "r1", null, null, null, null, null, null, null);
        change.accept(draft);
        var file = new HostFile(name, new RecordVersion(1, 1), draft.build());
        push(file.path(), file.render(RecordSignature.of(text -> "0".repeat(64))));
    }

    private void removed(String name) {
        record(name, draft -> {
            draft.marks.add(Mark.UNDECLARED);
            draft.install = Install.unstamped("id", 3);
            draft.reinstall = 3;
        });
    }

    private void exclusion(String name) {
        push(
                DecisionFiles.exclusionPath(name),
                DecisionFiles.exclusion(name, null, Reason.BMC_UNREACHABLE, "Silent.", Instant.EPOCH));
    }

    private List<String> decisions() {
        return clone.fetched("main").files().keySet().stream()
                .filter(path -> path.startsWith(DecisionFiles.EXCLUSIONS) || path.startsWith(DecisionFiles.ANSWERS))
                .toList();
    }

    @Test
    void forgetSaysWhatGoesAndLeavesAValidRequest() {
        removed("old");
        exclusion("old");
        exclusion("orphan");
        exclusion("n1");

        ingot("forget", "-C", dir, "--all")
                .expect(0, "\"Forget old, orphan\"", "holds an install", "reinstall: 3 is spent", "is excluded");

        assertEquals(List.of("answers/old.yaml", "exclusions/n1.yaml", "exclusions/old.yaml"), decisions());
        assertFalse(ingot("plan", dir).expect(0, "will forget").out().contains("delete this Answer"));
    }

    @Test
    void forgetRefusesAHostThatMayStillBeDeclared() {
        removed("old");
        record("recent", draft -> {});
        ingot("forget", "-C", dir, "old", "n1").expect(1, "n1 is declared in n1.yaml", "Nothing was forgotten.");
        ingot("forget", "-C", dir, "--rack", "r1").expect(1, "has yet to see that recent was removed");
        push("n1.yaml", HOST.replace("rack", "wreck"));
        ingot("forget", "-C", dir, "n1").expect(1, "n1 is frozen", "wreck");
        push("more.yaml", "apiVersion: ingot/v1\nkind: Host\n[");
        ingot("forget", "-C", dir, "old").expect(1, "can't be read", "more.yaml");
        assertEquals(List.of(), decisions());
    }

    @Test
    void forgettingAFormerNameReadmitsNoHost() {
        record("n1", draft -> draft.formerNames = List.of("old"));
        exclusion("old");
        ingot("forget", "-C", dir, "old").expect(1, "applies to a host that was renamed");
        ingot("forget", "-C", dir, "--all").expect(1, "No host is left to forget.");

        removed("old");
        ingot("forget", "-C", dir, "old").expect(0);
        assertEquals(List.of("answers/old.yaml", "exclusions/old.yaml"), decisions());
    }

    @Test
    void aFailedFlashCanBeRetriedOnAReadyHost() {
        var flash = Flash.due(new Flash.Plan(FirmwareSpec.Part.BMC, "bmc", "R650", "1", "2", "sha256:00", true));
        Consumer<HostDraft> ready = draft -> {
            draft.phase = Phase.READY;
            draft.reason = null;
            draft.flash(flash);
        };
        record("n1", ready);
        ingot("retry", "-C", dir, "n1").expect(1, "nothing to retry");

        record("n1", ready.andThen(draft -> draft.flash(flash.failing(new Flash.Failed("Bad image.", null)))));
        ingot("retry", "-C", dir, "--all").expect(1, "No host waits for a retry");
        ingot("retry", "-C", dir, "n1").expect(0, "Given fresh tries: n1");
        assertEquals(List.of("answers/n1.yaml"), decisions());
    }

    @Test
    void aFlagAloneTakesNoMemberOutOfEtcd() {
        record("n1", draft -> {
            draft.power = Power.ON;
            draft.membership = new Membership(
                    "k8s", Member.Role.CONTROL_PLANE, "n1", Membership.Step.JOINED, null, true, null, null, null, null);
        });
        ingot("exclude", "-C", dir, "--all").expect(1, "removes it from etcd", "also name n1");
        assertEquals(List.of(), decisions());

        ingot("exclude", "-C", dir, "--all", "n1").expect(0, "keep running", "keep their Nodes", "removed from etcd");
    }

    @Test
    void excludingARackMakesIngotsOwnExclusionsThePersons() throws IOException {
        excludedByIngot();

        ingot("exclude", "-C", dir, "--rack", "r1").expect(0, "Excluded: n1");

        assertTrue(Files.readString(dir.resolve("exclusions/n1.yaml")).contains("ExcludedByHand"));
    }

    private void excludedByIngot() {
        record(
                "n1",
                draft -> draft.excluded =
                        new Excluded("id", true, null, Reason.BMC_UNREACHABLE, "Silent.", Instant.EPOCH, ""));
        exclusion("n1");
    }

    private static String byHand(String name) {
        return DecisionFiles.exclusion(name, null, Reason.EXCLUDED_BY_HAND, "Fan", Instant.EPOCH);
    }

    @Test
    void excludingAHostByNameMakesIngotsOwnExclusionThePersons() throws IOException {
        excludedByIngot();

        ingot("exclude", "-C", dir, "n1").expect(0, "Excluded: n1");

        assertTrue(Files.readString(dir.resolve("exclusions/n1.yaml")).contains("ExcludedByHand"));
        ingot("exclude", "-C", dir, "n1").expect(1, "excluded already");
    }

    @Test
    void aFlagReadmitsOnlyWhatIngotExcluded() {
        excludedByIngot();
        push("n2.yaml", HOST.replace("n1", "n2").replace("2.9", "2.8"));
        push("exclusions/n2.yaml", byHand("n2"));

        ingot("readmit", "-C", dir, "--rack", "r1").expect(0, "Readmitted: n1\n", "name them: n2\n");
        ingot("readmit", "-C", dir, "--all").expect(1, "name them: n2\n");
        assertEquals(List.of("exclusions/n2.yaml"), decisions());

        ingot("readmit", "-C", dir, "--all", "n2").expect(0, "Readmitted: n2\n");
    }

    @Test
    void aFlagLeavesAHostThatBothIngotAndAPersonExcluded() {
        excludedByIngot();
        push("exclusions/rack.yaml", byHand("n1"));

        ingot("readmit", "-C", dir, "--all").expect(1, "name them: n1\n");
    }

    @Test
    void forgetSaysWhichExclusionTheDaemonWillNotDelete() {
        removed("old");
        push("exclusions/rack.yaml", byHand("old"));

        ingot("forget", "-C", dir, "old").expect(0, "exclusions/rack.yaml stays", "ingot forget old");
    }
}

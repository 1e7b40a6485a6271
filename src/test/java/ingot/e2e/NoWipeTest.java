package ingot.e2e;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import ingot.e2e.harness.FleetRepo;
import ingot.e2e.harness.InProcess;
import ingot.e2e.harness.Scenario;
import ingot.e2e.harness.Site;
import ingot.status.Condition;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.file.DecisionFiles;
import ingot.status.host.Install;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;

/**
 * Checks that no loss of history, status, journal or key wipes an installed host. Every host has {@code takeover:
 * true}, so only what ingot remembers, or finds on the disks, protects the hosts.
 */
@Tag("long")
class NoWipeTest extends Site {
    private static final String TAKEOVER = "takeover: true";

    private InProcess bringUpForTakeover() throws IOException {
        if (rack == null) build(3);
        pushRack();
        pushHosts(hosts(), TAKEOVER);
        InProcess daemon = start();
        awaitPhase(Phase.READY, hosts());
        return daemon;
    }

    /**
     * Waits until a daemon whose records are out of date has started each host's installer and found the install on the
     * disk.
     */
    private void awaitOwnInstallsFound() {
        awaitEach(
                hosts(),
                "to find their installs",
                record -> record.phase() == Phase.READY && record.message().contains("found on its disk"));
        await(
                "them to run",
                () -> hosts().stream().allMatch(host -> host.machine().running().isPresent()));
        letPass(hosts());
    }

    @Scenario
    void aForcePushToTheCommitThatRaisedReinstallWithTheDataDirectoryLost() throws IOException {
        InProcess daemon = bringUpForTakeover();
        String raised = pushHosts(hosts(), TAKEOVER, "reinstall: 1");
        awaitEach(hosts(), "to be reinstalled", record -> record.phase() == Phase.READY && record.reinstall() == 1);
        daemon.close();

        deleteDataDirectory();
        repo.forcePush(raised);
        start();
        awaitOwnInstallsFound();

        assertInstalled(2, hosts());
        assertEquals(1, pull().of(host(1)).reinstall());
    }

    @Scenario
    void aForcePushToTheFirstCommitIsPutRightWithoutAReboot() throws IOException {
        bringUpForTakeover();
        List<String> touches = touches(hosts());

        repo.forcePush(pull().fleet().observedRevision());
        awaitPhase(Phase.READY, hosts());
        letPass(hosts());

        assertEquals(touches, touches(hosts()));
    }

    @Scenario
    void anEmptiedRepository() throws IOException {
        bringUpForTakeover();
        List<String> touches = touches(hosts());
        Map<String, String> declared = new TreeMap<>(pull().files);
        declared.keySet().removeIf(path -> path.startsWith("status/"));

        repo.delete("");
        awaitReason(Reason.NOT_DECLARED, hosts());
        assertContains(letPass().fleet().problems().toString(), "no ingot documents");
        push(declared);
        awaitPhase(Phase.READY, hosts());
        letPass(hosts());

        assertEquals(touches, touches(hosts()));
    }

    @Scenario
    void aPathThatContainsNoFleet() throws IOException {
        InProcess daemon = bringUpInFolder();
        List<String> touches = touches(hosts());
        String tip = repo.push("docs/README.md", "Not a fleet.\n");

        for (String path : List.of("absent", "docs")) {
            daemon.close();
            flags.path = path;
            daemon = start();
            letPass();
            assertContains(daemon.view().obstacle().message(), "--path");
        }
        daemon.close();
        flags.path = "fleet";
        start();
        letPass(hosts());

        assertEquals(tip, repo.tip(FleetRepo.MAIN), this::evidence);
        assertEquals(touches, touches(hosts()));
    }

    @Scenario
    void aPathAboveTheFleetWhichShowsTheHostsWithoutTheirRecords() throws IOException {
        bringUpInFolder().close();
        List<String> touches = touches(hosts());

        flags.path = ".";
        folder = "";
        start();
        awaitPhase(Phase.INVALID, hosts());

        assertContains(letPass().fleet().problems().toString(), "fleet/status/fleet.yaml");
        assertEquals(touches, touches(hosts()));
    }

    private InProcess bringUpInFolder() throws IOException {
        build(3);
        flags.path = "fleet";
        folder = "fleet/";
        return bringUpForTakeover();
    }

    @Scenario
    void aNewStatusBranchStartsFromTheRecordsOnMain() throws IOException {
        bringUpForTakeover().close();
        List<String> touches = touches(hosts());

        deleteDataDirectory();
        flags.statusBranch = "ingot-status";
        start();
        awaitPhase(Phase.READY, hosts());
        letPass(hosts());

        assertEquals(touches, touches(hosts()));
    }

    @Scenario
    void anotherStatusBranchWithTheDataDirectoryKeptAndThenLost() throws IOException {
        build(3);
        flags.statusBranch = "first";
        bringUpForTakeover().close();
        List<String> touches = touches(hosts());

        flags.statusBranch = "second";
        InProcess daemon = start();
        awaitPhase(Phase.READY, hosts());
        letPass(hosts());
        assertEquals(touches, touches(hosts()));

        daemon.close();
        deleteDataDirectory();
        flags.statusBranch = "third";
        start();
        awaitReason(Reason.CONFIRMATION_NEEDED, hosts());
        assertEquals(touches, touches(hosts()), "A daemon without records stops no host for a takeover unasked.");

        String digest = pull().fleet().held().digest();
        repo.push(DecisionFiles.confirmationPath(digest), DecisionFiles.confirmation(digest, "As planned"));
        awaitOwnInstallsFound();
        assertInstalled(1, hosts());
    }

    @Scenario
    void statusDeletedUnderARunningDaemonAndAgainWithTheDataDirectoryLost() throws IOException {
        InProcess daemon = bringUpForTakeover();
        List<String> touches = touches(hosts());

        repo.delete("status/");
        awaitPhase(Phase.READY, hosts());
        daemon.close();
        deleteDataDirectory();
        repo.delete("status/");
        start();
        awaitPhase(Phase.READY, hosts());

        assertEquals(3, letPass(hosts()).count(Phase.READY));
        assertEquals(touches, touches(hosts()));
    }

    @Scenario
    void aRecordEditedByHandWithTheDataDirectoryLost() throws IOException {
        bringUpForTakeover().close();
        List<String> touches = touches(hosts());
        Install install = pull().of(host(1)).install();

        deleteDataDirectory();
        repo.edit(
                FleetRepo.MAIN,
                files -> files.replaceAll((path, text) -> text.replaceAll("(?m)^  install:\n(    .*\n)+", "")));
        assertNull(pull().of(host(1)).install());
        start();
        awaitStatus("the claim", status -> status.epoch() == 2);

        assertEquals(install, letPass(hosts()).of(host(1)).install());
        assertEquals(touches, touches(hosts()));
    }

    @Scenario
    void aLostKeyWithTheDataDirectoryKeptAndThenLost() throws IOException {
        InProcess daemon = bringUpForTakeover();
        List<String> touches = touches(hosts());

        for (int epoch : List.of(2, 3)) {
            daemon.close();
            Files.delete(flags.key);
            if (epoch == 3) deleteDataDirectory();
            declareKeyLost();
            daemon = start();
            awaitStatus("the claim", status -> status.epoch() == epoch);
            letPass(hosts());

            awaitEach(
                    hosts(),
                    "to be Ready with an unverified record",
                    record -> record.phase() == Phase.READY && record.condition(Condition.RECORD_VERIFIED) != null);
            assertEquals(touches, touches(hosts()));
        }
    }
}

package ingot.e2e;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.e2e.harness.Checkout;
import ingot.e2e.harness.FleetRepo;
import ingot.e2e.harness.InProcess;
import ingot.e2e.harness.Scenario;
import ingot.e2e.harness.Site;
import ingot.simulator.Fault;
import ingot.simulator.SimulatedHost;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.file.DecisionFiles;
import ingot.status.host.HostRecord;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;

/** Checks what the daemon does when the Git remote is empty, down or protected, or when a person pushes first. */
@Tag("long")
class ForgeTroubleTest extends Site {
    @Scenario
    void aStatusBranchServesWhereMainIsProtected() throws IOException {
        build(3);
        forge.protectsMain = true;
        flags.statusBranch = "ingot-status";
        host(3).set(Fault.NO_DISK);
        String revision = pushRack("retries: 0");
        start();

        awaitPhase(Phase.READY, hosts(1, 2));
        assertEquals(names(hosts(3)), awaitPhase(Phase.EXCLUDED, hosts(3)).exclusions());
        host(3).clearFaults();
        repo.edit(flags.statusBranch, files -> files.remove(DecisionFiles.exclusionPath(host(3).name())));
        awaitPhase(Phase.READY, hosts());

        assertInstalled(1, hosts());
        assertEquals(revision, repo.tip(FleetRepo.MAIN));
        assertEquals(0, forge.refusedPushes());
    }

    @Scenario
    void withoutAStatusBranchNoInstallStartsAndEachHostSaysWhy() throws IOException {
        build(3);
        forge.protectsMain = true;
        pushRack();
        InProcess daemon = start();

        await("the reason", () -> reasons(daemon).equals(Collections.nCopies(3, Reason.STATUS_NOT_WRITABLE)));
        letPass(hosts());

        HostRecord record = daemon.view().hosts().get(host(1).name());
        assertContains(record.message(), "protected branch");
        assertContains(record.remedy(), "--status-branch");
        assertEquals(
                1,
                daemon.log().stream()
                        .filter(line -> line.contains(" StatusNotWritable: "))
                        .count());
        assertUntouched(hosts());

        forge.protectsMain = false;
        awaitPhase(Phase.READY, hosts());
        assertInstalled(1, hosts());
    }

    private static List<Reason> reasons(InProcess daemon) {
        return daemon.view().hosts().values().stream().map(HostRecord::reason).toList();
    }

    @Scenario
    void anEmptyRemoteIsReportedOnceAndRetried() throws IOException {
        build(1);
        InProcess daemon = start();

        awaitPolls(5);
        assertContains(daemon.view().obstacle().message(), forge.url(), "no branch");
        assertEquals(1, daemon.log().size(), this::evidence);
        assertNull(repo.tip(FleetRepo.MAIN));

        pushRack();
        awaitPhase(Phase.READY, hosts());
    }

    @Scenario
    void anUnreachableRemoteIsReportedOnceAndRetried() throws IOException {
        build(1);
        pushRack();
        forge.down = true;
        InProcess daemon = start();

        awaitPolls(5);
        assertEquals(Reason.GIT_UNREACHABLE, daemon.view().obstacle().reason());
        assertContains(daemon.view().obstacle().message(), forge.url(), "503");
        assertEquals(1, daemon.log().size(), this::evidence);

        forge.down = false;
        awaitPhase(Phase.READY, hosts());
    }

    @Scenario
    void whileGitIsDownAPermittedWriteFinishesNoOtherStartsAndNobodyIsExcluded() throws IOException {
        build(2);
        host(1).set(Fault.WRITE_STALLS);
        host(2).set(Fault.NO_LINK);
        pushRack("retries: 0");
        InProcess daemon = start();
        await(
                "the write",
                () -> host(1).counts().writesBegun() == 1 && host(2).machine().isOn());

        forge.down = true;
        await("the outage to be seen", () -> daemon.view().obstacle() != null);
        hosts().forEach(SimulatedHost::clearFaults);
        await("one to run and one to wait", () -> reasons(daemon).equals(Arrays.asList(null, Reason.GIT_UNREACHABLE)));
        awaitPolls(5);
        assertInstalled(1, hosts(1));
        assertEquals(0, host(2).counts().writesBegun());

        forge.down = false;
        assertEquals(List.of(), awaitPhase(Phase.READY, hosts()).exclusions());
        assertInstalled(1, hosts());
    }

    @Scenario
    void aPushThatLosesToAPersonsIsRedoneOnTheNewTip() throws IOException {
        build(3);
        pushRack();
        var pushes = new AtomicInteger();
        List<String> notes = new CopyOnWriteArrayList<>();
        // Each of the daemon's pushes loses the race once, including its claim of the fleet and its permissions to
        // write disks.
        forge.duringPush = () -> {
            if (pushes.incrementAndGet() % 2 == 0) return;
            String note = "notes/" + pushes + ".md";
            notes.add(note);
            repo.push(note, "A note.\n");
        };
        InProcess daemon = start();

        Checkout status = awaitPhase(Phase.READY, hosts());

        assertInstalled(1, hosts());
        assertTrue(notes.size() >= 3, notes::toString);
        assertTrue(status.files.keySet().containsAll(notes), status.files.keySet()::toString);
        assertFalse(daemon.said("StatusNotWritable") || daemon.said("GitUnreachable"), this::evidence);
    }
}

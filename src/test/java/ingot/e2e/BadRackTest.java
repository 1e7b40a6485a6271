package ingot.e2e;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.e2e.harness.Checkout;
import ingot.e2e.harness.FleetRepo;
import ingot.e2e.harness.Scenario;
import ingot.e2e.harness.Site;
import ingot.fleet.Problem;
import ingot.fleet.Profile;
import ingot.simulator.Fault;
import ingot.simulator.Rack;
import ingot.simulator.SimulatedHost;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.file.DecisionFiles;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.jgit.revwalk.RevCommit;
import org.junit.jupiter.api.Tag;

/** Checks that bad hosts in a rack delay no others, and that a bad image is reported once and reboots no host. */
@Tag("long")
class BadRackTest extends Site {
    @Scenario
    void of35HostsThe15ThatNeverBootAreExcludedAndHoldUpNobody() throws IOException {
        build(35);
        List<SimulatedHost> bad = hosts(1, 3, 5, 8, 10, 13, 15, 18, 20, 22, 25, 27, 30, 32, 35);
        bad.forEach(host -> host.set(Fault.NO_LINK));
        pushRack("retries: 1");
        start();

        Checkout midway = awaitPhase(Phase.READY, allBut(bad));
        bad.forEach(host -> assertNull(midway.of(host).failure(), "The host should still be on its first try"));
        pushFleet("retries: 1", "timeouts: {bmc: 2m, networkBoot: 2s}");
        Checkout status = awaitPhase(Phase.EXCLUDED, bad);

        assertInstalled(1, allBut(bad));
        assertEquals(names(bad), status.exclusions());
        assertContains(status.page(), "35 hosts: 20 Ready, 15 Excluded.", "NoDhcpRequest");
        for (SimulatedHost host : bad) {
            assertContains(
                    status.files.get(DecisionFiles.exclusionPath(host.name())),
                    "stage: networkBoot",
                    "reason: NoDhcpRequest",
                    host.machine().bootMac().text(),
                    "2 tries");
            assertEquals(2, host.counts().boots());
        }
        assertStory(bad);

        SimulatedHost repaired = bad.get(0);
        List<SimulatedHost> others = allBut(List.of(repaired));
        List<String> touches = touches(others);
        repaired.clearFaults();
        pushFleet("retries: 1");
        repo.delete(DecisionFiles.exclusionPath(repaired.name()));
        awaitPhase(Phase.READY, List.of(repaired));

        assertInstalled(1, List.of(repaired));
        assertEquals(names(bad.subList(1, 15)), letPass().exclusions());
        assertEquals(touches, touches(others));
    }

    private void assertStory(List<SimulatedHost> bad) {
        List<RevCommit> commits = repo.daemonsCommits(FleetRepo.MAIN);
        String log = commits.stream().map(RevCommit::getFullMessage).collect(Collectors.joining("\n"));
        assertTrue(commits.size() <= 20, log);
        assertTrue(commits.stream().allMatch(commit -> commit.getShortMessage().length() <= 72), log);
        List<String> excluded = log.lines()
                .filter(line -> line.startsWith("Excluded (NoDhcpRequest): "))
                .flatMap(line -> Stream.of(line.split(": ", 2)[1].split(", ", -1)))
                .sorted()
                .toList();
        assertEquals(names(bad), excluded, log);
        assertContains(commits.get(commits.size() - 1).getFullMessage(), "35 hosts: 20 Ready, 15 Excluded.");
    }

    @Scenario
    void aWrongImageUrlFor35HostsIsOneProblemWithNoRebootAndNoExclusion() throws IOException {
        build(35);
        var absent = new Profile.Image(
                dir.resolve("absent.raw.gz").toUri().toString(), rack.image().checksum());
        pushRack("retries: 0");
        repo.push(Rack.PROFILE_PATH, Rack.profileYaml(absent));
        start();

        awaitReason(Reason.IMAGE_MISSING, hosts());
        Checkout status = letPass(hosts());

        assertEquals(
                List.of(Rack.PROFILE_PATH),
                status.fleet().problems().stream().map(Problem::file).toList());
        assertContains(status.fleet().problems().get(0).message(), "absent.raw.gz", "Correct image.url");
        assertEquals(List.of(), status.exclusions());
        assertUntouched(hosts());

        repo.push(Rack.PROFILE_PATH, Rack.profileYaml(rack.image()));
        assertEquals(List.of(), awaitPhase(Phase.READY, hosts()).fleet().problems());
        assertInstalled(1, hosts());
    }
}

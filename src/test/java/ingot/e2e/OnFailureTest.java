package ingot.e2e;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.e2e.harness.Scenario;
import ingot.e2e.harness.Site;
import ingot.fleet.Answer;
import ingot.fleet.Profile;
import ingot.simulator.Fault;
import ingot.simulator.Rack;
import ingot.simulator.SimulatedHost;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.file.DecisionFiles;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Tag;

/**
 * Checks each value of {@code onFailure}. The first host fails every try at once, because its installer sees no disk.
 */
@Tag("long")
class OnFailureTest extends Site {
    private SimulatedHost bad;

    private void startWithABadHost(int hosts, String... settings) throws IOException {
        build(hosts);
        bad = host(1);
        bad.set(Fault.NO_DISK);
        pushRack(settings);
        start();
    }

    private void answer(Answer.Choice choice) {
        repo.push(DecisionFiles.answerPath(bad.name()), DecisionFiles.answer(bad.name(), choice, Instant.now()));
    }

    private void awaitRemedy(String words) {
        awaitEach(
                List.of(bad),
                "to say " + words,
                record -> record.remedy() != null && record.remedy().contains(words));
    }

    @Scenario
    void excludeLeavesTheHostUntouchedEvenWhenItsDocumentChanges() throws IOException {
        startWithABadHost(2, "retries: 0");
        awaitPhase(Phase.READY, hosts(2));
        assertEquals(names(hosts(1)), awaitPhase(Phase.EXCLUDED, hosts(1)).exclusions());
        List<String> touches = touches(hosts(1));

        bad.clearFaults();
        pushHosts(hosts(1), "takeover: true");
        awaitRemedy("stays excluded. To readmit it, delete exclusions/node-01.yaml");

        assertEquals(Phase.EXCLUDED, letPass(hosts(2)).of(bad).phase());
        assertEquals(touches, touches(hosts(1)));
    }

    @Scenario
    void deletingAnExclusionGivesFreshTriesAndOnlyNewEvidenceWritesItAgain() throws IOException {
        startWithABadHost(1, "retries: 1", "timeouts: {bmc: 2m, networkBoot: 1m}");
        awaitPhase(Phase.EXCLUDED, hosts());
        assertEquals(2, bad.counts().boots());

        repo.delete("exclusions/");
        awaitStatus("a new exclusion", status -> !status.exclusions().isEmpty());

        assertEquals(4, bad.counts().boots(), this::evidence);
    }

    @Scenario
    void retryNeverExcludesAndAHostThatBacksOffTakesNoSlot() throws IOException {
        build(2);
        bad = host(1);
        bad.set(Fault.NO_DISK);
        host(2).set(Fault.SECRET_MISSING);
        pushRack("onFailure: retry", "retries: 0", "maxInstalling: 1");
        start();
        awaitPhase(Phase.FAILED, hosts(1));
        host(2).clearFaults();
        awaitPhase(Phase.READY, hosts(2));

        pushFleet("onFailure: retry", "retries: 0", "timeouts: {bmc: 2m, networkBoot: 20s}");
        awaitEach(hosts(1), "to fail thrice", record -> record.failure().tries() >= 3);
        bad.clearFaults();
        awaitPhase(Phase.READY, hosts());

        assertTrue(history().allMatch(status -> status.exclusions().isEmpty()));
        assertInstalled(1, hosts());
    }

    @Scenario
    void askWaitsForAnAnswerAndEachAnswerCountsOnce() throws IOException {
        startWithABadHost(2, "onFailure: ask", "retries: 0", "timeouts: {bmc: 2m, networkBoot: 1m}");
        awaitPhase(Phase.READY, hosts(2));
        awaitRemedy("Retry, exclude or cancel?");

        answer(Answer.Choice.RETRY);
        awaitEach(
                hosts(1),
                "to fail again",
                record -> record.failure() != null && record.failure().inputs().retry() != null);
        assertEquals(List.of(), letPass(hosts()).exclusions());
        assertEquals(2, bad.counts().boots());

        bad.clearFaults();
        answer(Answer.Choice.RETRY);
        awaitPhase(Phase.READY, hosts());
    }

    @Scenario
    void cancelStartsNoFurtherInstallUntilAPersonRetries() throws IOException {
        build(2);
        bad = host(1);
        bad.set(Fault.NO_DISK);
        host(2).set(Fault.SECRET_MISSING);
        pushRack("onFailure: cancel", "retries: 0");
        start();
        awaitRemedy("No install starts until someone runs ingot retry node-01");

        host(2).clearFaults();
        awaitReason(Reason.INSTALLS_CANCELLED, hosts(2));
        assertContains(letPass(hosts()).of(host(2)).message(), "node-01 has failed");
        assertUntouched(hosts(2));

        bad.clearFaults();
        answer(Answer.Choice.RETRY);
        awaitPhase(Phase.READY, hosts());
        assertInstalled(1, hosts());
    }

    @Scenario
    void aCommitThatChangesAFailedHostOrItsProfileIsTriedAtOnce() throws IOException {
        startWithABadHost(1, "onFailure: ask", "retries: 0");
        awaitPhase(Phase.FAILED, hosts());
        String firstTry = pull().of(bad).attempt().id();

        pushHosts(hosts(), "takeover: true");
        awaitEach(
                hosts(),
                "to fail anew",
                record ->
                        record.phase() == Phase.FAILED && !record.attempt().id().equals(firstTry));
        bad.clearFaults();
        Profile.Image second = rack.writeImage("second");
        repo.push(Rack.PROFILE_PATH, Rack.profileYaml(second));

        assertEquals(
                second.checksum(),
                awaitPhase(Phase.READY, hosts()).of(bad).install().image());
    }
}

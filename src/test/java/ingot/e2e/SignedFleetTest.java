package ingot.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.decide.record.ForgetRules;
import ingot.e2e.harness.Checkout;
import ingot.e2e.harness.FleetRepo;
import ingot.e2e.harness.InProcess;
import ingot.e2e.harness.Scenario;
import ingot.e2e.harness.Site;
import ingot.fleet.Answer;
import ingot.simulator.Fault;
import ingot.status.CommitTrust;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.file.DecisionFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;

/**
 * Checks a daemon that accepts only signed commits. The operator signs with the real {@code git}, and {@link #repo}
 * pushes unsigned commits.
 */
@Tag("outside")
class SignedFleetTest extends Site {
    private Path work;

    private record Said(int status, String text) {}

    private Said shell(String script) throws IOException {
        var builder = new ProcessBuilder("sh", "-ec", script).directory(work.toFile());
        builder.environment().putAll(Map.of("GIT_CONFIG_GLOBAL", "/dev/null", "GIT_CONFIG_NOSYSTEM", "1"));
        Process process = builder.redirectErrorStream(true).start();
        String text = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
        return new Said(process.onExit().join().exitValue(), text);
    }

    private String run(String script) throws IOException {
        Said said = shell(script);
        assertEquals(0, said.status(), said.text());
        return said.text();
    }

    private InProcess bringUpSigned(int hosts, Runnable beforehand) throws IOException {
        build(hosts);
        work = Files.createDirectory(dir.resolve("work"));
        run("""
                ssh-keygen -q -t ed25519 -N '' -f ../id
                echo "operator@example.com $(cat ../id.pub)" > ../signers
                git init -q -b main
                git remote add origin ../fleet.git
                git config user.name operator
                git config user.email operator@example.com
                git config user.signingKey ../id
                git config gpg.format ssh
                git config commit.gpgSign true
                """);
        flags.allowedSigners = List.of(dir.resolve("signers"));
        beforehand.run();
        write(rack.repository("retries: 0", "powerCheckEvery: 500ms", "timeouts: {bmc: 2m}"));
        run("git add -A; git commit -qm Begin; git push -q origin main");
        return start();
    }

    private void write(Map<String, String> files) throws IOException {
        for (var file : files.entrySet()) {
            Files.createDirectories(work.resolve(file.getKey()).getParent());
            Files.writeString(work.resolve(file.getKey()), file.getValue());
        }
    }

    /**
     * Runs the script on the remote's tip of the branch, pushes, and returns the pushed commit. Starts again if the
     * daemon has pushed first.
     */
    private String operator(String branch, String script) throws IOException {
        for (int tries = 0; ; tries++) {
            run("git fetch -q; git checkout -q -B %s origin/%s; %s".formatted(branch, branch, script));
            Said push = shell("git push -q origin " + branch);
            if (push.status() == 0) return run("git rev-parse HEAD");
            assertTrue(tries < 20, push.text());
        }
    }

    private Checkout awaitRefused(String... commits) {
        return awaitStatus(
                "refusals of " + List.of(commits),
                status -> status.fleet().refusals().stream()
                        .map(CommitTrust.Refused::commit)
                        .toList()
                        .equals(List.of(commits)));
    }

    /** Returns the command that the status offers as a remedy, as a person would paste it. */
    private String remedy() {
        String remedy = pull().fleet().refusals().get(0).remedy();
        return remedy.substring(remedy.indexOf("git commit"));
    }

    private InProcess replace(InProcess daemon) throws IOException {
        daemon.close();
        long epoch = pull().epoch();
        deleteDataDirectory();
        InProcess next = start();
        awaitStatus("the claim", status -> status.epoch() > epoch);
        return next;
    }

    @Scenario
    void onlyASignedRequestDropsARecord() throws IOException {
        bringUpSigned(2, () -> {});
        awaitPhase(Phase.READY, hosts());
        String name = host(2).name();
        operator("main", "git rm -q " + host(2).path() + "; git commit -qm Remove");
        Checkout removed = awaitStatus("the removal", status -> status.of(name).reason() == Reason.NOT_DECLARED);
        String path = DecisionFiles.answerPath(name);

        awaitRefused(repo.push(path, DecisionFiles.forgetting(name, ForgetRules.digest(removed.of(name)))));
        assertTrue(pull().names().contains(name));
        operator("main", remedy());

        awaitStatus(
                "neither the record nor the request",
                status -> !status.names().contains(name) && !status.files.containsKey(path));
        awaitRefused();
    }

    @Scenario
    void anUnsignedReinstallBeneathSignedCommitsChangesNothingUntilItIsAccepted() throws IOException {
        InProcess daemon = bringUpSigned(2, () -> {});
        String trusted = awaitPhase(Phase.READY, hosts()).fleet().observedRevision();

        String unsigned = pushHosts(hosts(1), "reinstall: 1");
        assertContains(awaitRefused(unsigned).page(), "Not trusted", unsigned, trusted, "Ingot-Accept");
        assertContains(run("git -C ../fleet.git cat-file commit main"), "committer ingot", "BEGIN SSH SIGNATURE");
        operator("main", "echo '# Ours' >> " + host(1).path() + "; git commit -qam Comment");
        letPass(hosts());
        daemon.close();
        daemon = start();
        letPass(hosts());
        daemon.close();
        repo.delete("status/");
        deleteDataDirectory();
        start();
        awaitStatus("the claim", status -> status.epoch() == 2);
        letPass(hosts());

        assertEquals(trusted, awaitRefused(unsigned).fleet().observedRevision());
        awaitPhase(Phase.READY, hosts());
        assertInstalled(1, hosts());
        String tip = repo.tip(FleetRepo.MAIN);
        letPass();
        assertEquals(tip, repo.tip(FleetRepo.MAIN));

        operator("main", remedy());
        awaitRefused();
        await("the reinstall", () -> host(1).rootDisk().writesFinished() == 2);
        assertInstalled(1, hosts(2));
    }

    @Scenario
    void aRewindToBeforeAnExclusionReadmitsNobody() throws IOException {
        InProcess daemon = bringUpSigned(2, () -> {});
        awaitPhase(Phase.READY, hosts());
        String before = operator("main", "git commit -q --allow-empty -m Before");
        String path = DecisionFiles.exclusionPath(host(1).name());
        Files.writeString(dir.resolve("exclusion"), exclusion(1));
        operator("main", "mkdir -p exclusions; cp ../exclusion " + path + "; git add -A; git commit -qm Exclude");
        awaitPhase(Phase.EXCLUDED, hosts(1));

        repo.forcePush(before);
        assertContains(awaitRefused(before).page(), "rewound", "stays in force");
        daemon.close();
        daemon = start();
        assertEquals(Phase.EXCLUDED, letPass(hosts(2)).of(host(1)).phase());

        replace(daemon);
        awaitStatus("the lost commit", status -> status.page().contains("has no copy"));
        assertEquals("Smoke", letPass().of(host(1)).excluded().evidence().replaceAll(".*: ", ""));

        operator("main", remedy());
        awaitRefused();
        awaitPhase(Phase.READY, hosts());
        assertInstalled(1, hosts());
    }

    @Scenario
    void aFleetThatRanWithoutTheFlagMeanwhileIsNotTakenBack() throws IOException {
        InProcess daemon = bringUpSigned(1, () -> {});
        awaitPhase(Phase.READY, hosts());
        daemon.close();
        List<Path> signers = flags.allowedSigners;
        flags.allowedSigners = List.of();
        daemon = start();
        String unsigned = push(Map.of(DecisionFiles.exclusionPath(host(1).name()), exclusion(1)));
        awaitPhase(Phase.EXCLUDED, hosts());
        daemon.close();

        flags.allowedSigners = signers;
        daemon = start();
        awaitRefused(unsigned);
        assertEquals(Reason.NOT_DECLARED, letPass().of(host(1)).reason());
        replace(daemon);
        assertEquals(Reason.NOT_DECLARED, letPass().of(host(1)).reason());
        operator("main", remedy());
        awaitRefused();
        awaitPhase(Phase.EXCLUDED, hosts());
    }

    @Scenario
    void anOldSignedCommitAsTheStatusBranchHidesNoExclusion() throws IOException {
        bringUpSigned(2, () -> flags.statusBranch = "ingot-status");
        awaitPhase(Phase.READY, hosts());
        write(Map.of("../one", exclusion(1), "../two", exclusion(1) + "---\n" + exclusion(2)));
        String old = operator("main", "mkdir exclusions; cp ../one exclusions/rack.yaml; git add -A; git commit -qm 1");
        awaitPhase(Phase.EXCLUDED, hosts(1));
        run("git -C ../fleet.git update-ref refs/heads/ingot-status " + old);
        awaitStatus("the status, written anew", status -> status.page() != null);

        awaitRevision(operator("main", "cp ../two exclusions/rack.yaml; git commit -qam 2"));
        assertEquals(Phase.EXCLUDED, letPass().of(host(2)).phase());
    }

    private String exclusion(int host) {
        return DecisionFiles.exclusion(host(host).name(), null, Reason.EXCLUDED_BY_HAND, "Smoke", Instant.EPOCH);
    }

    @Scenario
    void theDaemonsExclusionStaysInForceAboveAnUntrustedCommit() throws IOException {
        InProcess daemon = bringUpSigned(2, () -> host(2).set(Fault.NO_DISK));
        String unsigned = push(Map.of("notes.yaml", "a: b\n"));
        awaitRefused(unsigned);
        awaitPhase(Phase.READY, hosts(1));
        assertEquals(names(hosts(2)), awaitPhase(Phase.EXCLUDED, hosts(2)).exclusions());
        host(2).clearFaults();

        String deletion = repo.delete("exclusions/");
        awaitRefused(deletion, unsigned);
        replace(daemon);
        assertEquals(Phase.EXCLUDED, letPass(hosts(1)).of(host(2)).phase());
        operator("main", "git revert --no-edit " + unsigned + " " + deletion);
        awaitRefused();
        assertEquals(Phase.EXCLUDED, letPass(hosts(1)).of(host(2)).phase());
        assertEquals(0, host(2).counts().writesBegun());

        operator("main", "git rm -rq exclusions; git commit -qm Readmit");
        awaitPhase(Phase.READY, hosts());
    }

    @Scenario
    void theStatusBranchTakesOnlySignedDecisionsAndCannotBeDeletedToReadmit() throws IOException {
        bringUpSigned(2, () -> {
            flags.statusBranch = "ingot-status";
            host(2).set(Fault.NO_DISK);
        });
        awaitPhase(Phase.READY, hosts(1));
        awaitPhase(Phase.EXCLUDED, hosts(2));
        host(2).clearFaults();

        String name = host(2).name();
        String unsigned = repo.edit(flags.statusBranch, files -> {
            files.remove(DecisionFiles.exclusionPath(name));
            files.put(DecisionFiles.answerPath(name), DecisionFiles.answer(name, Answer.Choice.RETRY, Instant.now()));
        });
        awaitRefused(unsigned);
        assertEquals(Phase.EXCLUDED, letPass(hosts(1)).of(host(2)).phase());

        run("git -C ../fleet.git update-ref -d refs/heads/ingot-status");
        awaitStatus(
                "the rewind", status -> Stream.ofNullable(status.page()).anyMatch(page -> page.contains("rewound")));
        operator(flags.statusBranch, remedy());
        awaitRefused();
        assertEquals(Phase.EXCLUDED, letPass(hosts(1)).of(host(2)).phase());
        assertEquals(0, host(2).counts().writesBegun());

        operator(flags.statusBranch, "git rm -rq exclusions; git commit -qm Readmit");
        awaitPhase(Phase.READY, hosts());
    }
}

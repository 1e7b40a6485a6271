package ingot.cli.status;

import static ingot.cli.harness.Run.ingot;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import ingot.boot.harness.Waits;
import ingot.cli.harness.LiveFleet;
import ingot.cli.harness.Run;
import ingot.simulator.Fault;
import ingot.simulator.SimulatedHost;
import java.io.BufferedReader;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.PersonIdent;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the commands against a running daemon. The tests mostly wait for it to push, so they run side by side. */
@Execution(ExecutionMode.CONCURRENT)
@Tag("long")
class CommandsWithDaemonTest {
    @TempDir
    Path root;

    @ParameterizedTest(name = "status branch: {0}")
    @NullSource
    @ValueSource(strings = "status")
    void aHostIsExcludedReadmittedAndExcludedByHand(String statusBranch) throws Exception {
        try (var fleet = new LiveFleet(root, 2, statusBranch, "retries: 0")) {
            SimulatedHost bad = fleet.rack.host("node-02");
            bad.set(Fault.WRITE_ERROR);
            String declared = fleet.clone.head().commit();
            fleet.start();
            Run watched = fleet.watch()
                    .expect(
                            0,
                            "➤ BMC connectivity (2/2) ✓ done",
                            "➤ OS installation via PXE (1/2) × failed",
                            "Excluded, WriteFailed (1): node-02",
                            "ingot diag node-02",
                            "Settled. 2 hosts: 1 Ready, 1 Excluded.");
            assertEquals(
                    watched.out().lines().distinct().toList(),
                    watched.out().lines().toList());
            assertFalse(watched.out().contains("\033"));
            assertEquals(declared, fleet.clone.head().commit());
            assertFalse(Files.exists(fleet.dir.resolve("status")));

            ingot("retry", "-C", fleet.dir, "node-02").expect(1, "is excluded", "ingot readmit node-02");
            ingot("retry", "-C", fleet.dir, "node-01").expect(1, "is Ready");
            ingot("readmit", "-C", fleet.dir, "node-01").expect(1, "node-01 is not excluded.");

            JsonNode status = ingot("status", fleet.dir, "--json").expect(0).json();
            assertEquals(ingot("status", "--server", fleet.server, "--json").json(), status);
            assertFalse(status.get("behind").asBoolean());
            assertEquals(List.of("node-02", "node-01"), status.get("hosts").findValuesAsText("name"));
            assertEquals(List.of("false", "true"), status.get("hosts").findValuesAsText("osInstalled"));
            JsonNode problems =
                    ingot("status", fleet.dir, "--json", "--problems").json();
            assertEquals(List.of("node-02"), problems.get("hosts").findValuesAsText("name"));

            bad.clearFaults();
            String branch = statusBranch == null ? "main" : statusBranch;
            ingot("readmit", "-C", fleet.dir, bad.machine().bootMac()).expect(0, "to " + branch + ", and pushed it.");
            fleet.watch().expect(0, "(2/2) ✓ done", "2 hosts: 2 Ready.");

            ingot("exclude", "-C", fleet.dir, "node-01", "--reason", "fan: loud")
                    .expect(0);
            fleet.watch().expect(0, "ExcludedByHand (1): node-01", "fan: loud");
        }
    }

    @ParameterizedTest(name = "status branch: {0}")
    @NullSource
    @ValueSource(strings = "status")
    void aRemovedHostIsForgotten(String statusBranch) throws Exception {
        try (var fleet = new LiveFleet(root, 2, statusBranch)) {
            fleet.start();
            fleet.watch().expect(0, "2 Ready");
            ingot("exclude", "-C", fleet.dir, "node-02").expect(0, "keep running");
            fleet.watch().expect(0, "ExcludedByHand");
            fleet.pull();
            fleet.push(Map.of(fleet.rack.host("node-02").path(), ""));
            fleet.watch();

            ingot("forget", "-C", fleet.dir, "--all").expect(0, "\"Forget node-02\"", "holds an install");

            Waits.until("only node-01 has a record, and the request is gone", () -> {
                fleet.clone.fetch();
                return fleet.clone.fetched(statusBranch == null ? "main" : statusBranch).files().keySet().stream()
                        .noneMatch(path -> path.matches("(status|answers|exclusions)/.*node-02.*"));
            });
            assertFalse(fleet.provisioner().engine().view().hosts().containsKey("node-02"));
        }
    }

    @ParameterizedTest(name = "status branch: {0}")
    @NullSource
    @ValueSource(strings = "status")
    void aWipeIsPlannedHeldAndConfirmedOnce(String statusBranch) throws Exception {
        try (var fleet = new LiveFleet(root, 1, statusBranch, "confirmAbove: 0")) {
            SimulatedHost host = fleet.rack.host("node-01");
            ingot("confirm", fleet.dir).expect(1, "no status here yet");
            fleet.start();
            fleet.watch().expect(0);
            ingot("confirm", fleet.dir).expect(1, "Nothing waits for a confirmation.");
            ingot("plan", fleet.dir, "--fail-on-wipe").expect(0, "Nothing to do; 1 host unchanged.");

            Files.writeString(fleet.dir.resolve(host.path()), host.yaml("reinstall: 1"));
            ingot("plan", fleet.dir).expect(0, "WIPE (held)", host.rootDisk().serial());
            Run planned = ingot("plan", fleet.dir, "--json", "--fail-on-wipe").expect(1);
            String digest = planned.json().get("confirmation").asText();
            ingot("confirm", fleet.dir).expect(1, "not committed");
            ingot("status", fleet.dir).expect(0, "The status is behind");

            fleet.push(Map.of(host.path(), host.yaml("reinstall: 1")));
            fleet.watch().expect(1, "ConfirmationNeeded", digest, "Settled, with problems.");
            ingot("confirm", fleet.dir, "--digest", "0".repeat(64)).expect(1, "no longer fits");
            assertEquals(1, host.counts().writesBegun());
            ingot("confirm", fleet.dir, "--digest", digest).expect(0, "node-01", "to main, and pushed it.");
            fleet.watch().expect(0, "1 Ready");
            assertEquals(2, host.counts().writesBegun());
            ingot("confirm", fleet.dir, "--digest", digest).expect(1, "works once");
        }
    }

    @Test
    void foreignDataIsConfirmedOnlyByItsHostOrItsOwnDigest() throws Exception {
        try (var fleet = new LiveFleet(root, 3, null)) {
            SimulatedHost first = fleet.rack.host("node-01");
            SimulatedHost second = fleet.rack.host("node-02");
            SimulatedHost retired = fleet.rack.host("node-03");
            first.rootDisk().putData(List.of("xfs"));
            second.rootDisk().putData(List.of("VMFS"));
            fleet.start();
            fleet.watch().expect(1, "DiskNotEmpty", "ingot confirm HOST...");
            fleet.clone.fetch();
            fleet.clone.fastForward();
            ingot("plan", fleet.dir)
                    .expect(0, "WIPE (held)", first.rootDisk().serial(), "data (xfs)", "may share (VMFS)");
            String digestOfSecond = ingot("plan", fleet.dir, "--json")
                    .json()
                    .at("/steps/1/confirmation")
                    .asText();
            ingot("confirm", fleet.dir).expect(1, "Still held", "ingot confirm node-01");
            ingot("confirm", fleet.dir, "node-03").expect(1, "node-03 waits for no confirmation");
            ingot("confirm", fleet.dir, "node-99").expect(1, "No declared host");

            fleet.push(Map.of(retired.path(), retired.yaml("state: retired")));
            fleet.watch().expect(1, "ConfirmationNeeded");
            ingot("confirm", fleet.dir).expect(0, "\"Confirm the held step of node-03\"", "Still held");
            fleet.watch().expect(1, "1 Retired");
            assertEquals(0, first.counts().writesBegun() + second.counts().writesBegun());

            ingot("confirm", "-C", fleet.dir, "node-01").expect(0, "\"Confirm the held step of node-01\"");
            fleet.watch().expect(1, "1 Ready");
            assertEquals(0, second.counts().writesBegun());
            fleet.pull();
            ingot("plan", fleet.dir)
                    .expect(0, "ingot confirm --digest sha256:", "Or name the host: ingot confirm node-02");
            ingot("plan", fleet.dir, "--markdown").expect(0, "Or name the host: `ingot confirm node-02`");

            // The digest still works, although two other steps were held and confirmed since it was shown.
            ingot("confirm", fleet.dir, "--digest", digestOfSecond).expect(0, "node-02");
            fleet.watch().expect(0, "2 Ready");
        }
    }

    @Test
    void aStatusEditedByHandHidesNoWipe() throws Exception {
        try (var fleet = new LiveFleet(root, 1, null)) {
            SimulatedHost host = fleet.rack.host("node-01");
            fleet.start();
            fleet.watch().expect(0);
            fleet.pull();
            Path record = fleet.dir.resolve("status/hosts/r1/node-01.yaml");
            Files.writeString(record, Files.readString(record).replace("reinstall: 0", "reinstall: 1"));
            Files.writeString(fleet.dir.resolve(host.path()), host.yaml("reinstall: 1"));
            ingot("plan", fleet.dir, "--fail-on-wipe").expect(1, "will WIPE");
        }
    }

    @Test
    void watchWaitsForARevisionAndOutlastsTheDaemon() throws Exception {
        try (var fleet = new LiveFleet(root, 1, null)) {
            SimulatedHost host = fleet.rack.host("node-01");
            String first = fleet.clone.head().commit();
            fleet.start();
            String prose = fleet.push(Map.of("NOTES.md", "No desired state."));
            for (String revision : List.of(first, prose.substring(0, 7), "HEAD")) {
                fleet.watch("--revision", revision).expect(0, "1 Ready");
                fleet.watch("--revision", revision, "--server", fleet.server).expect(0, "1 Ready");
            }
            String absent = "1".repeat(40);
            assertEquals(
                    "The daemon has not seen " + absent + " on the branch that it watches.",
                    new ServerFeed(fleet.server, absent, null).read().behind());
            assertEquals(
                    "The remote's main does not have " + absent + " yet.",
                    new CloneFeed(fleet.clone, null, absent).read().behind());

            fleet.stop();
            String unanswered = fleet.push(Map.of(host.path(), host.yaml("reinstall: 1")));
            assertNull(new CloneFeed(fleet.clone, null, first).read().behind());
            assertFalse(new CloneFeed(fleet.clone, null, unanswered).read().settled());
            ingot("watch", fleet.dir, "--timeout", "200ms").expect(1, "Not settled after 0.2s.");
            ingot("status", "--server", fleet.server).expect(1, "No daemon answers at " + fleet.server);

            var missed = new CompletableFuture<Void>();
            var server = new ServerFeed(fleet.server, unanswered, null);
            StatusFeed feed = () -> {
                try {
                    return server.read();
                } finally {
                    missed.complete(null);
                }
            };
            var restarted = missed.thenRunAsync(fleet::start);
            var out = new StringWriter();
            var screen = new WatchScreen(new PrintWriter(out), false, false);
            assertEquals(0, new Watch(feed, screen, Duration.ofMillis(50), null, "").run(Duration.ofSeconds(90)));
            restarted.join();
            assertTrue(out.toString().startsWith("No daemon answers"), out::toString);
            assertEquals(2, host.counts().writesFinished());
        }
    }

    @Test
    void aQuestionIsAnsweredAtThePromptOrByACommand() throws Exception {
        try (var fleet = new LiveFleet(root, 1, null, "retries: 0", "onFailure: ask")) {
            SimulatedHost host = fleet.rack.host("node-01");
            host.set(Fault.WRITE_ERROR);
            fleet.start();
            fleet.watch().expect(1, "Retry, exclude or cancel?", "Settled, with problems.");
            Instant failedAt = fleet.record("node-01").failure().at().truncatedTo(ChronoUnit.SECONDS);
            ingot("status", "--server", fleet.server)
                    .expect(1, "Failed, WriteFailed", "WriteFailed  " + failedAt + " (");
            ingot("status", "node-01", "--server", fleet.server).expect(1, "Failed, WriteFailed");
            Path token = root.resolve("data/api-token");
            ingot("status", "--server", fleet.server, "--token-file", token)
                    .expect(1, "node-01 --server " + fleet.server + " --token-file " + token);
            answer(fleet, "\n").expect(1, "[r]etry");

            answer(fleet, "what?\nr\nc\n").expect(1, "\"Retry node-01\"", "No install starts until");
            assertEquals(2, host.counts().writesBegun());

            ingot("retry", "-C", fleet.dir, "--all").expect(0, "\"Retry node-01\"");
            fleet.watch().expect(1, "Retry, exclude or cancel?");
            assertEquals(3, host.counts().writesBegun());

            answer(fleet, "exclude\n").expect(0, "1 Excluded", "WriteFailed");
            assertFalse(Files.exists(fleet.dir.resolve("answers/node-01.yaml")));
        }
    }

    private static Run answer(LiveFleet fleet, String typed) throws InterruptedException {
        var text = new StringWriter();
        var out = new PrintWriter(text);
        var screen = new WatchScreen(out, false, false);
        var questions = new FailureQuestions(new BufferedReader(new StringReader(typed)), out, screen, fleet.dir);
        int status = new Watch(new ServerFeed(fleet.server, null, null), screen, Duration.ofMillis(50), questions, "")
                .run(Duration.ofSeconds(90));
        return new Run(status, text.toString(), "");
    }

    @ParameterizedTest(name = "status branch: {0}")
    @NullSource
    @ValueSource(strings = "status")
    void aCloneShowsWhenTheStatusWasWrittenAndSinceWhenAHostIsExcluded(String statusBranch) throws Exception {
        try (var fleet = new LiveFleet(root, 1, statusBranch, "retries: 0")) {
            fleet.rack.host("node-01").set(Fault.WRITE_ERROR);
            assertFalse(ingot("status", fleet.dir).out().contains("last committed"));
            fleet.start();
            fleet.watch().expect(0, "1 Excluded");
            Instant excluded = fleet.record("node-01").excluded().at().truncatedTo(ChronoUnit.SECONDS);
            fleet.stop();
            fleet.pull();
            Instant written;
            try (Git git = Git.open(fleet.dir.toFile())) {
                ObjectId tip = git.getRepository().resolve("origin/" + (statusBranch == null ? "main" : statusBranch));
                written = Instant.ofEpochSecond(
                        git.getRepository().parseCommit(tip).getCommitTime());
                var person = new PersonIdent("A", "a@example.com", written.plusSeconds(3600), ZoneOffset.UTC);
                git.commit()
                        .setMessage("A person's commit")
                        .setAuthor(person)
                        .setCommitter(person)
                        .setSign(false)
                        .call();
            }

            ingot("status", fleet.dir)
                    .expect(
                            0,
                            "SINCE",
                            "WriteFailed  " + excluded + " (",
                            "The daemon last committed this status at " + written + " (");
            assertEquals(
                    excluded.toString(),
                    ingot("status", fleet.dir, "--json")
                            .json()
                            .at("/hosts/0/since")
                            .asText());
        }
    }

    @ParameterizedTest(name = "status branch: {0}")
    @NullSource
    @ValueSource(strings = "status")
    void aHostThatWasExcludedBeforeARevisionFailsNoStageOfIt(String statusBranch) throws Exception {
        try (var fleet = new LiveFleet(root, 2, statusBranch, "retries: 0")) {
            fleet.rack.host("node-02").set(Fault.WRITE_ERROR);
            String first = fleet.clone.head().commit();
            // Commit times are whole seconds, and the exclusion must fall into a later one.
            Instant declared = Instant.now();
            Waits.until("a second has passed", () -> Instant.now().isAfter(declared.plusSeconds(1)));
            fleet.start();
            String failed = "➤ OS installation via PXE (1/2) × failed";
            fleet.watch("--revision", first).expect(0, failed);
            fleet.watch("--revision", first, "--server", fleet.server).expect(0, failed);

            fleet.pull();
            SimulatedHost sound = fleet.rack.host("node-01");
            String second = fleet.push(Map.of(sound.path(), sound.yaml("reinstall: 1")));
            for (Run run : List.of(
                    fleet.watch("--revision", "HEAD"),
                    fleet.watch("--revision", "HEAD", "--server", fleet.server),
                    ingot("watch", root, "--revision", second, "--server", fleet.server, "--timeout", "90s"))) {
                run.expect(
                        0, "➤ OS installation via PXE (1/1) ✓ done", "Excluded, WriteFailed (1): node-02", "Settled. ");
                assertFalse(run.out().contains("× failed"), run.out());
            }
            fleet.watch("--revision", first).expect(0, failed);

            ingot("readmit", "-C", fleet.dir, "node-02").expect(0);
            fleet.watch().expect(0, failed);
            fleet.watch("--revision", second).expect(0, failed);
        }
    }
}

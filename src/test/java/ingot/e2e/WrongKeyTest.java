package ingot.e2e;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import ingot.daemon.StartException;
import ingot.e2e.harness.FleetRepo;
import ingot.e2e.harness.InProcess;
import ingot.e2e.harness.Scenario;
import ingot.e2e.harness.Site;
import ingot.secrets.Key;
import ingot.status.Condition;
import ingot.status.Phase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.junit.jupiter.api.Tag;

/**
 * Checks that a daemon takes over only a status that its own key signed, unless it is told that the other key is lost.
 */
@Tag("long")
class WrongKeyTest extends Site {
    private void restoreAndExpectVerified(Path backup) throws IOException {
        Files.move(backup, flags.key, StandardCopyOption.REPLACE_EXISTING);
        start();
        assertNull(letPass(hosts()).of(host(1)).condition(Condition.RECORD_VERIFIED));
    }

    @Scenario
    void theJournalRefusesAMissingKeyAndAWrongOne() throws IOException {
        bringUp(1).close();
        String tip = repo.tip(FleetRepo.MAIN);
        Path backup = Files.move(flags.key, dir.resolve("backup"));

        assertContains(
                assertThrows(StartException.class, this::start).getMessage(),
                "did not sign the status in its data directory",
                flags.key + ", which is missing",
                "--lost-key ");
        assertFalse(Files.exists(flags.key));
        Key.loadOrCreate(flags.key);
        assertThrows(StartException.class, this::start);

        assertEquals(tip, repo.tip(FleetRepo.MAIN));
        restoreAndExpectVerified(backup);
    }

    @Scenario
    void theRepositoryRefusesANewDataDirectoryWithoutTheKey() throws IOException {
        InProcess first = bringUp(1);
        first.close();
        assertContains(first.log().toString(), "Made a new key at " + flags.key);
        String tip = repo.tip(FleetRepo.MAIN);
        List<String> touches = touches(hosts());
        Path backup = Files.move(flags.key, dir.resolve("backup"));
        deleteDataDirectory();

        assertContains(keyRefusal(), "did not sign the status in the repository");
        flags.statusBranch = "new";
        assertContains(keyRefusal(), "did not sign the status in the repository");
        flags.statusBranch = null;

        assertFalse(Files.exists(flags.key));
        assertEquals(tip, repo.tip(FleetRepo.MAIN));
        assertNull(repo.tip("new"));
        assertEquals(touches, touches(hosts()));
        restoreAndExpectVerified(backup);
    }

    @Scenario
    void theFlagIsSpentByTheClaimThatItAllowed() throws IOException {
        bringUp(1).close();
        Files.delete(flags.key);
        declareKeyLost();
        InProcess daemon = start();
        awaitStatus("the claim", status -> status.epoch() == 2);
        letPass(hosts());
        daemon.close();

        Files.delete(flags.key);
        assertContains(keyRefusal(), "its data directory");
        deleteDataDirectory();
        assertContains(keyRefusal(), "the repository");
    }

    @Scenario
    void editsToEveryFileStopNeitherARunningDaemonNorANewOneWithTheRightKey() throws IOException {
        InProcess daemon = bringUp(1);
        editEveryRecord();
        letPass(hosts());
        daemon.close();

        editEveryRecord();
        deleteDataDirectory();
        start();
        awaitStatus("the claim", status -> status.epoch() == 2);
        assertNull(awaitPhase(Phase.READY, hosts()).of(host(1)).condition(Condition.RECORD_VERIFIED));
    }

    private void editEveryRecord() {
        repo.edit(
                FleetRepo.MAIN,
                files -> files.replaceAll((path, text) -> path.startsWith("status/") ? "# Edited\n" + text : text));
    }
}

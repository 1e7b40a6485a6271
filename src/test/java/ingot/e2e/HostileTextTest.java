package ingot.e2e;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.e2e.harness.Checkout;
import ingot.e2e.harness.FleetRepo;
import ingot.e2e.harness.InProcess;
import ingot.e2e.harness.Site;
import ingot.simulator.Fault;
import ingot.simulator.SimulatedHost;
import ingot.status.Reason;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.jgit.revwalk.RevCommit;
import org.junit.jupiter.api.Test;

/** Checks that hostile text from a BMC is escaped wherever ingot shows it. */
class HostileTextTest extends Site {
    /** This text is short enough to fit in a field of an IPMI FRU. */
    private static final String HOSTILE = "A\u001b[2J|<b>`x`[l](u)\"'\n---\nphase: Ready\r# Z";

    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\n]]");

    @Test
    void textFromABmcStaysTextInYamlMarkdownCommitsAndTheLog() throws IOException {
        build(3);
        for (SimulatedHost host : hosts()) {
            host.machine().relabel(HOSTILE, HOSTILE, HOSTILE);
            // This fault puts the BMC's serial into the status message, and from there into every output.
            host.set(Fault.OTHER_IDENTITY);
        }
        pushRack();
        InProcess daemon = start();

        Checkout status = awaitReason(Reason.IDENTITY_MISMATCH, hosts());

        for (SimulatedHost host : hosts()) {
            Map<String, Map<String, Object>> yaml = new org.yaml.snakeyaml.Yaml().load(status.text(host));
            assertEquals("Blocked", yaml.get("status").get("phase"));
            assertContains(status.of(host).hardware().model(), "|<b>`x`[l](u)\"'", "phase: Ready");
            assertContains(status.of(host).message(), "|<b>`x`[l](u)\"'");
        }
        String row = status.page()
                .lines()
                .filter(line -> line.contains("IdentityMismatch"))
                .findFirst()
                .orElseThrow();
        assertContains(row, "\\|\\<b\\>\\`x\\`\\[l\\]");
        assertEquals(
                6, row.replaceAll("\\\\.", "").chars().filter(c -> c == '|').count(), row);
        assertTrue(row.endsWith("|"), row);

        List<String> messages = repo.daemonsCommits(FleetRepo.MAIN).stream()
                .map(RevCommit::getFullMessage)
                .toList();
        assertContains(String.join("\n", messages), "|<b>`x`");
        for (String text : Stream.of(status.files.values(), messages, daemon.log())
                .flatMap(Collection::stream)
                .toList()) {
            assertFalse(CONTROL.matcher(text).find(), text);
            assertTrue(text.lines().noneMatch(line -> line.matches("---.*|phase: Ready.*|# Z.*")), text);
        }
    }
}

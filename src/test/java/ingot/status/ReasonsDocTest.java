package ingot.status;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Checks that docs/reference/reasons.md agrees with the code. */
class ReasonsDocTest {
    private static final Map<Reason.Kind, String> KINDS = Map.of(
            Reason.Kind.UNDER_WAY, "wait",
            Reason.Kind.FAULT, "host",
            Reason.Kind.OURS, "ours",
            Reason.Kind.NEEDS_PERSON, "person",
            Reason.Kind.AS_DECLARED, "declared");

    @Test
    void theTableHasEveryReasonWithItsKindAndRemedy() throws IOException {
        List<String> inCode = Arrays.stream(Reason.values())
                .map(reason -> String.join(" | ", reason.toString(), KINDS.get(reason.kind), reason.remedy))
                .toList();
        List<String> inDocs = Files.readAllLines(Path.of("docs/reference/reasons.md")).stream()
                .filter(line -> line.matches("\\| `[A-Z].*"))
                .map(line -> line.replace("`", "").split("\\s*\\|\\s*", -1))
                .map(cells -> String.join(" | ", cells[1], cells[2], cells[4]))
                .toList();
        assertEquals(String.join("\n", inCode), String.join("\n", inDocs));
    }

    @Test
    void theRemedyForOneRefusedPasswordLeavesASharedSecretAlone() {
        assertTrue(Reason.BMC_PASSWORD_REFUSED.remedy.startsWith("Give this host a Secret of its own"));
    }
}

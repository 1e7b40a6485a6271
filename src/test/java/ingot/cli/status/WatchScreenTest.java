package ingot.cli.status;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.api.Test;

class WatchScreenTest {
    private static final List<StageLine> RUNNING = List.of(new StageLine("OS", 1, 2, StageLine.State.RUNNING));
    private static final List<StageLine> DONE = List.of(new StageLine("OS", 2, 2, StageLine.State.DONE));

    private static String shown(boolean animated, boolean coloured) {
        var out = new StringWriter();
        var screen = new WatchScreen(new PrintWriter(out), animated, coloured);
        screen.show(RUNNING, List.of());
        screen.tick();
        screen.show(RUNNING, List.of());
        screen.show(DONE, List.of());
        screen.freeze();
        return out.toString().replaceAll("\033\\[\\?7[lh]", "").replace("\r\033[1A\033[J", "<up>");
    }

    @Test
    void aPipeGetsEachLineOnce() {
        assertEquals("➤ OS (1/2)...\n➤ OS (2/2) ✓ done\n", shown(false, false));
    }

    @Test
    void aPipeIsToldWhenAStageIsDoneAgain() {
        var out = new StringWriter();
        var screen = new WatchScreen(new PrintWriter(out), false, false);
        List.of(DONE, RUNNING, DONE, DONE).forEach(lines -> screen.show(lines, List.of()));
        assertEquals("➤ OS (2/2) ✓ done\n➤ OS (1/2)...\n➤ OS (2/2) ✓ done\n", out.toString());
    }

    @Test
    void aTerminalIsRedrawnInPlace() {
        assertEquals("""
                ➤ OS (1/2)... ⠋
                <up>➤ OS (1/2)... ⠙
                <up>➤ OS (1/2)... ⠙
                <up>➤ OS (2/2) ✓ done
                <up>➤ OS (2/2) ✓ done
                """, shown(true, false));
    }

    @Test
    void colourMarksOnlyTheOutcome() {
        assertEquals(shown(true, false).replace("✓ done", "\033[32m✓ done\033[0m"), shown(true, true));
    }
}

package ingot.cli.demo;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.cli.harness.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class DemoIT {
    @Test
    void bringsUpAClusterOfTwentyHostsExcludesFifteenAndLeavesNothingBehind(@TempDir Path dir) throws Exception {
        Path temporary = Files.createDirectory(dir.resolve("tmp"));
        ProcessBuilder launcher = new ProcessBuilder(
                        Path.of("ingot").toAbsolutePath().toString(), "demo", "--exit")
                .redirectOutput(dir.resolve("out").toFile())
                .redirectError(dir.resolve("err").toFile());
        launcher.environment().put("INGOT_JAVA_OPTS", "-Djava.io.tmpdir=" + temporary);
        launcher.environment().put("LC_ALL", "C");
        Process demo = launcher.start();
        try {
            assertTrue(demo.waitFor(4, TimeUnit.MINUTES), "The demo did not end.");
        } finally {
            demo.destroyForcibly();
        }
        Run run = new Run(demo.exitValue(), Files.readString(dir.resolve("out")), Files.readString(dir.resolve("err")))
                .expect(
                        0,
                        "The hardware in this demo is simulated",
                        "API server is simulated",
                        "➤ BMC connectivity (35/35) ✓ done",
                        "➤ OS installation via PXE (20/35)...",
                        "➤ OS installation via PXE (20/35) × failed",
                        "Excluded, NoDhcpRequest (15): node-02",
                        "➤ Kubernetes bring-up (3/3) ✓ done",
                        "➤ Cluster health (20/20) ✓ done",
                        "➤ Components (2/2) ✓ done",
                        "Settled. 35 hosts: 20 Ready, 15 Excluded. 1 cluster: 1 Ready.",
                        "To get in: ingot kubeconfig demo");
        assertEquals(
                List.of(),
                run.out()
                        .lines()
                        .filter(line -> line.matches("➤ (BMC|OS) .*") && !line.contains("/35)"))
                        .toList());
        assertFalse(run.out().contains("NodeNotReady"), run.out());
        assertFalse(run.out().contains("kubectl --kubeconfig"), run.out());
        assertFalse(run.err().contains("Thread blocked"), run.err());
        assertFalse(run.err().contains("INFO") || run.err().contains("ERROR"), run.err());
        try (Stream<Path> files = Files.list(temporary)) {
            assertEquals(
                    List.of(),
                    files.filter(file -> file.getFileName().toString().startsWith("ingot-"))
                            .toList());
        }
    }
}

package ingot.boot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.boot.harness.FakeHosts;
import ingot.boot.harness.Run;
import ingot.boot.harness.ServedFixture;
import ingot.status.report.Call;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tests the boot service against the real curl, which must be installed. */
@Tag("outside")
class RealClientsTest extends ServedFixture {
    private Run run(String... command) throws IOException, InterruptedException {
        return Run.in(dir, command);
    }

    private Run report(String pin) throws IOException, InterruptedException {
        return run(
                "curl",
                "-sk",
                "--pinnedpubkey",
                "sha256//" + pin,
                "-H",
                "Authorization: Bearer " + FakeHosts.TOKEN,
                "--data-binary",
                "boot=b\nmode=uefi\n",
                callUrl("report"));
    }

    @Test
    void curlReadsALoaderPastTheWrapOfBlockNumbers() throws Exception {
        byte[] loader = new byte[8 * 66_000 + 3];
        new Random(1).nextBytes(loader);
        Files.write(dir.resolve("undionly.kpxe"), loader);
        for (String blockSize : List.of("8", "1468")) {
            assertEquals(
                    new Run(0, ""),
                    run(
                            "curl",
                            "-sS",
                            "--tftp-blksize",
                            blockSize,
                            "-o",
                            "got",
                            "tftp://127.0.0.1:" + service.tftpPort() + "/undionly.kpxe"));
            assertArrayEquals(loader, Files.readAllBytes(dir.resolve("got")));
        }
    }

    @Test
    void curlResumesAnImage() throws Exception {
        byte[] whole = Files.readAllBytes(dir.resolve("disk.raw.gz"));
        Files.write(dir.resolve("got"), Arrays.copyOf(whole, 20));
        assertEquals(new Run(0, ""), run("curl", "-fsS", "-C", "-", "-o", "got", imageUrl(FakeHosts.TOKEN)));
        assertArrayEquals(whole, Files.readAllBytes(dir.resolve("got")));
        assertTrue(
                run("curl", "-fsSI", imageUrl(FakeHosts.TOKEN)).output().contains("Content-Length: " + whole.length));
    }

    @Test
    void curlAcceptsOnlyThePinnedKey() throws Exception {
        assertEquals(new Run(90, ""), report(Base64.getEncoder().encodeToString(new byte[32])));
        assertEquals(new Run(0, "order=wait\n"), report(pin()));
    }

    @Test
    void installedSystemCallsAtEveryBootUntilItIsAnswered() throws Exception {
        hosts.orders = (attempt, call) -> write(null);
        String file = KeyValues.parse(report(pin()).output()).all("file").stream()
                .filter(line -> line.startsWith("user-data:"))
                .findAny()
                .orElseThrow();
        String userData = new String(Base64.getDecoder().decode(file.split(":", 2)[1]), UTF_8);
        Files.writeString(
                dir.resolve("call-home"),
                userData.substring(userData.indexOf("#!/bin/sh"), userData.lastIndexOf("--ingot-part--")));
        hosts.calls.clear();
        hosts.orders = (attempt, call) -> hosts.calls.size() < 2 ? new Order.Wait() : new Order.Done();

        // The argument keeps the script in the foreground, and away from this machine's systemd.
        assertEquals(new Run(0, ""), run("sh", "call-home", "call"));
        assertEquals(List.of(new Call.Booted(), new Call.Booted()), hosts.calls);
        assertEquals(new Run(0, ""), run("sh", "call-home", "call"));
        assertEquals(List.of(new Call.Booted(), new Call.Booted(), new Call.Booted()), hosts.calls);
    }
}

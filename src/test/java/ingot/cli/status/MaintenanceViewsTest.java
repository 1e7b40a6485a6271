package ingot.cli.status;

import static ingot.cli.harness.Run.ingot;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.cli.harness.Run;
import ingot.status.Condition;
import ingot.status.FleetStatus;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.RecordVersion;
import ingot.status.file.HostFile;
import ingot.status.file.RecordSignature;
import ingot.status.host.HostDraft;
import ingot.status.host.HostRecord;
import ingot.status.host.Install;
import ingot.status.host.Milestone;
import ingot.status.host.Rescue;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests how {@code status} and {@code watch} show rescues, reboots, burn-ins and flashes. */
class MaintenanceViewsTest {
    private static final HostRecord READY =
            host(Phase.READY, null, "The host is up.").build();

    private static HostDraft host(Phase phase, @Nullable Reason reason, String message) {
        HostDraft host = HostRecord.NEW.edit();
        host.phase = phase;
        host.stage = null;
        host.reason = reason;
        host.message = message;
        host.progress = Milestone.BOOTED;
        if (phase != Phase.PROVISIONING) host.install = Install.unstamped("id", 0);
        return host;
    }

    private static HostRecord burningIn(int percent) {
        return host(Phase.PROVISIONING, Reason.BURNING_IN, "The burn-in of 30m is " + percent + "% done.")
                .build();
    }

    /** Watches a fleet whose status goes through these readings. */
    private static Run watch(Stream<Map<String, HostRecord>> readings) throws InterruptedException {
        Deque<Map<String, HostRecord>> left = new ArrayDeque<>(readings.toList());
        StatusFeed feed = () -> new StatusView(
                FleetStatus.NONE, new TreeMap<>(left.remove()), new TreeMap<>(), null, true, Set.of(), Set.of());
        var out = new StringWriter();
        var screen = new WatchScreen(new PrintWriter(out), false, false);
        int status = new Watch(feed, screen, Duration.ZERO, null, "").run(null);
        return new Run(status, out.toString(), "");
    }

    @Test
    void watchFollowsEachBurnInsPercentage() throws InterruptedException {
        HostRecord queued =
                host(Phase.PROVISIONING, Reason.WAITING_FOR_BURN_IN, "").build();
        watch(Stream.of(
                        Map.of("n1", burningIn(40), "n2", burningIn(5), "n3", queued),
                        Map.of("n1", READY, "n2", burningIn(70), "n3", queued),
                        Map.of("n1", READY)))
                .expect(0, "BurningIn: n1 (40%), n2 (5%)\n", "1 host still to burn in.", "BurningIn: n2 (70%)\n");
    }

    @Test
    void aHostThatRebootsOrIsFlashedStaysInstalled() throws InterruptedException {
        Run run = watch(Stream.of(
                        Map.of(
                                "n1", host(Phase.PENDING, Reason.REBOOTING, "").build(),
                                "n2", host(Phase.PENDING, Reason.FLASHING, "").build()),
                        Map.of("n1", READY, "n2", READY)))
                .expect(0, "Rebooting: n1\n", "Flashing: n2\n");
        assertEquals(
                List.of("➤ OS installation via PXE (2/2) ✓ done"),
                run.out().lines().filter(line -> line.contains("OS ")).toList());
    }

    @Test
    void aFailedFlashFailsTheWatchAndAMereDifferenceDoesNot() throws InterruptedException {
        for (Reason reason : List.of(Reason.FLASH_FAILED, Reason.FIRMWARE_DIFFERS)) {
            HostDraft host = READY.edit();
            host.conditions = List.of(new Condition(Condition.FIRMWARE_CURRENT, reason, "Seen.", "Do."));
            watch(Stream.of(Map.of("n1", host.build()))).expect(reason == Reason.FLASH_FAILED ? 1 : 0, "n1: Seen.");
        }
    }

    private static String rescue(Path dir, int number) throws IOException {
        var rescue = new Rescue("192.0.2." + number, "SHA256:" + ("a+/" + number).repeat(10) + "xyz");
        String message = "Log in with: ssh root@" + rescue.address() + " The host key is " + rescue.fingerprint();
        HostDraft host = host(Phase.PAUSED, Reason.RESCUING, message);
        host.rescue = rescue;
        var file = new HostFile("n" + number, new RecordVersion(1, 1), host.build());
        Files.createDirectories(dir.resolve(file.path()).getParent());
        Files.writeString(dir.resolve(file.path()), file.render(RecordSignature.of(text -> "0".repeat(64))));
        return message;
    }

    @Test
    void statusTellsHowToGetIntoEachRescuedHost(@TempDir Path dir) throws IOException {
        String first = rescue(dir, 1);
        String second = rescue(dir, 2);

        String all = ingot("status", dir).out();
        assertTrue(all.contains("n1: " + first + "\n") && all.contains("n2: " + second + "\n"), all);
        String one = ingot("status", dir, "n2").out();
        assertTrue(one.contains(second) && !one.contains(first), one);
        assertEquals(
                "192.0.2.2",
                ingot("status", dir, "n2", "--json")
                        .json()
                        .at("/hosts/0/rescue/address")
                        .asText());
    }
}

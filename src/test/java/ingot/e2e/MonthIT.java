package ingot.e2e;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.e2e.harness.FleetRepo;
import ingot.e2e.harness.Footprint;
import ingot.e2e.harness.Packaged;
import ingot.e2e.harness.Site;
import ingot.simulator.Fault;
import ingot.simulator.Rack;
import ingot.simulator.RackPlan;
import ingot.simulator.SimulatedHost;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.file.DecisionFiles;
import ingot.status.host.HostRecord;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Checks that the packaged daemon leaks nothing during four weeks' worth of changes. The test leaves out the time
 * between the changes: a week has seven changes of each kind, and they come at once.
 */
@Tag("outside")
@Tag("endurance")
class MonthIT extends Site {
    private static final int DAYS = 7;

    /**
     * The most sessions that may be open at one BMC: the session in use, and those that an outage has cut off and that
     * the BMC has not expired yet. A BMC with a small session table has room for 8.
     */
    private static final int MOST_LOGINS = 4;

    private record Week(Footprint footprint, int mostLogins, int loginsOfRemoved, int logLines, long hostLogBytes) {}

    private Packaged daemon;
    private List<SimulatedHost> steady;
    private List<SimulatedHost> spares;
    private int week;

    @Test
    void theFourthWeekLeavesNoMoreBehindThanTheSecond() throws IOException {
        build(RackPlan.of(2 * DAYS).withRacks(1));
        steady = hosts().subList(0, DAYS);
        spares = hosts().subList(DAYS, 2 * DAYS);
        push(Map.of(Rack.PROFILE_PATH, Rack.profileYaml(rack.image())));
        pushSettings();
        declare(steady);
        daemon = launch().awaitListening();
        awaitAll(steady, Phase.READY);

        List<Week> weeks = new ArrayList<>();
        for (week = 1; week <= 4; week++) weeks.add(week());

        Week second = weeks.get(1);
        Week last = weeks.get(3);
        System.out.println("Grown most: " + last.footprint().growthSince(second.footprint()));
        assertAll(
                () -> assertTrue(
                        last.footprint().heapKiB() <= second.footprint().heapKiB() * 1.05, "The heap"),
                () -> assertTrue(
                        last.footprint().ownObjects() <= second.footprint().ownObjects() * 1.05, "ingot's objects"),
                () -> assertTrue(
                        last.footprint().openFiles() <= second.footprint().openFiles() + 3, "Open files"),
                () -> assertTrue(
                        last.footprint().threads() <= second.footprint().threads() + 3, "Threads"),
                () -> assertTrue(last.mostLogins() <= MOST_LOGINS, "Logins"),
                () -> assertEquals(0, last.loginsOfRemoved(), "Logins of removed hosts"),
                () -> assertTrue(last.logLines() <= second.logLines() * 1.25, "The log"),
                () -> assertTrue(last.hostLogBytes() <= second.hostLogBytes() * 1.25, "The hosts' logs"));
    }

    private Week week() throws IOException {
        int lines = daemon.log().size();
        long bytes = hostLogBytes();
        churn();
        await("the hosts to hang up", () -> !hostsAreConnected());
        var result = new Week(
                Footprint.of(daemon.pid(), () -> awaitPolls(1)),
                mostLogins(steady),
                mostLogins(spares),
                daemon.log().size() - lines,
                hostLogBytes() - bytes);
        System.out.println("Week " + week + ": " + result);
        return result;
    }

    private void churn() throws IOException {
        pushSettings();
        spares.forEach(host -> host.set(Fault.WRITE_ERROR));
        declare(spares);
        declare(steady, "reinstall: " + (week - 1));
        awaitAll(spares, Phase.EXCLUDED);

        spares.forEach(SimulatedHost::clearFaults);
        push(Map.of(Rack.PROFILE_PATH, Rack.profileYaml(rack.writeImage("week-" + week))));
        repo.delete(DecisionFiles.EXCLUSIONS);
        declare(steady, "reinstall: " + week);
        awaitAll(steady, "reinstalled", host -> host.phase() == Phase.READY && host.reinstall() == week);
        awaitAll(spares, Phase.READY);

        steady.forEach(host -> host.set(Fault.BMC_SILENT));
        retireSpares();
        repairOnceShown(Reason.BMC_UNREACHABLE);
        steady.forEach(host -> host.set(Fault.WRONG_PASSWORD));
        repairOnceShown(Reason.BMC_AUTH_REFUSED);
        long outages = gitOutages();
        forge.down = true;
        await("the daemon to miss Git", () -> gitOutages() > outages);
        forge.down = false;
        awaitRevision(push(Map.of(Rack.PROFILE_PATH, pull().files.get(Rack.PROFILE_PATH) + "# Git is back.\n")));
    }

    /** Pushes a different BMC timeout each week, which makes the daemon open every BMC driver again. */
    private void pushSettings() {
        pushFleet("retries: 0", "timeouts: {bmc: " + (10 + week) + "s}");
    }

    private void retireSpares() {
        declare(spares, "state: retired");
        String digest = awaitStatus(
                        "the erasures to be held",
                        status -> status.fleet().held() != null
                                && status.fleet().held().actions().size() == DAYS)
                .fleet()
                .held()
                .digest();
        repo.push(DecisionFiles.confirmationPath(digest), DecisionFiles.confirmation(digest, ""));
        awaitAll(spares, "erased", host -> host.phase() == Phase.RETIRED && host.power() == Power.OFF);
        repo.edit(FleetRepo.MAIN, files -> {
            files.remove(DecisionFiles.confirmationPath(digest));
            spares.forEach(host -> files.remove(host.path()));
        });
        awaitStatus("their records to go", status -> status.names().size() == DAYS);
    }

    private void repairOnceShown(Reason reason) {
        awaitAll(
                steady,
                "showing " + reason,
                host -> host.conditions().stream().anyMatch(each -> each.reason() == reason));
        steady.forEach(SimulatedHost::clearFaults);
        awaitAll(steady, "answering", HostRecord::bmcAnswers);
    }

    /** Returns the host's name for this week. A steady host is thus renamed each week, and a spare is a new host. */
    private String name(SimulatedHost host) {
        return host.name() + "-week-" + week;
    }

    private void declare(List<SimulatedHost> hosts, String... lines) {
        push(hosts.stream()
                .collect(Collectors.toMap(
                        SimulatedHost::path,
                        host -> host.yaml(lines).replace("name: " + host.name(), "name: " + name(host)))));
    }

    private void awaitAll(List<SimulatedHost> hosts, Phase phase) {
        awaitAll(hosts, phase.toString(), host -> host.phase() == phase);
    }

    private void awaitAll(List<SimulatedHost> hosts, String what, Predicate<HostRecord> condition) {
        awaitStatus(
                hosts + " to be " + what,
                status -> hosts.stream().map(host -> status.of(name(host))).allMatch(condition));
    }

    /**
     * Returns whether a connection to the boot service is still established. The simulated rack keeps its connections
     * in a pool for some seconds. A socket that the daemon leaks after that is in another TCP state, and does not
     * count.
     */
    private boolean hostsAreConnected() {
        var established = Pattern.compile(":(%04X|%04X) 01 ".formatted(flags.bootPort(), flags.bootPort() + 1));
        return Stream.of("tcp", "tcp6").map(Path.of("/proc/net")::resolve).anyMatch(table -> {
            try {
                return Files.exists(table)
                        && established.matcher(Files.readString(table)).find();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private long gitOutages() {
        return daemon.log().stream()
                .filter(line -> line.contains("GitUnreachable"))
                .count();
    }

    private static int mostLogins(List<SimulatedHost> hosts) {
        return hosts.stream()
                .mapToInt(host -> host.counts().openSessions())
                .max()
                .orElseThrow();
    }

    private long hostLogBytes() throws IOException {
        try (Stream<Path> files = Files.list(flags.dataDir.resolve("logs"))) {
            return files.mapToLong(file -> file.toFile().length()).sum();
        }
    }
}

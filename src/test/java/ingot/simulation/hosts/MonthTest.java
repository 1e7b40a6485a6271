package ingot.simulation.hosts;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.harness.Retained;
import ingot.simulation.story.ClusterScene;
import ingot.simulation.world.DaemonProcess;
import ingot.simulation.world.Image;
import ingot.simulation.world.Server;
import ingot.simulation.world.Wish;
import ingot.simulation.world.World;
import ingot.status.Phase;
import ingot.status.Reason;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Four weeks of one daemon on the virtual clock. Every week has the same churn, under new names, images and passwords.
 */
@Tag("outside")
@Tag("endurance")
class MonthTest extends ClusterScene {
    private static final long HOUR = 60 * World.MINUTE;
    private static final long DAY = 24 * HOUR;

    /** The machines: a cluster, one for each day of the week, one that comes and goes, and one that is mislaid. */
    private static final int MEMBERS = 5;

    private static final int SPARE = MEMBERS + 7;
    private static final int MISLAID = SPARE + 1;

    /** What a record remembers on purpose, with the most for one host: four renames, and the caps in {@code decide}. */
    private static final Map<String, Integer> HISTORY =
            Map.of("HostRecord.formerNames", 4, "Recipe.earlier", 64, "Recipe.profiles", 16, "Lineage.byProfile", 16);

    private record Week(Map<String, Integer> retained, long timers, List<Integer> links, int logLines, int commits) {
        int sum(boolean history) {
            return retained.entrySet().stream()
                    .filter(each -> HISTORY.containsKey(each.getKey()) == history)
                    .mapToInt(Map.Entry::getValue)
                    .sum();
        }
    }

    private int linesAtNight;

    MonthTest() {
        super(MISLAID + 1);
    }

    @Test
    void theFourthWeekLeavesNoMoreBehindThanTheSecond() {
        // At the usual pace nearly all of the test's time would go into looks that find nothing.
        world.poll = Duration.ofMinutes(5);
        person.powerCheckEvery = "5m";
        person.cluster = wish;
        person.edit(wishes -> {
            for (int slot = 0; slot <= MISLAID; slot++)
                wishes.put(slot, slot < MEMBERS ? Wish.member(slot, slot < 3) : new Wish("host-" + slot, slot));
            wishes.remove(SPARE);
        });
        world.rollOracle.watchChanges();
        world.startAnother();
        DaemonProcess daemon = world.daemon();
        world.clock.run(DAY);
        List<Week> weeks = IntStream.range(0, 4).mapToObj(this::week).toList();

        Week second = weeks.get(1);
        Week last = weeks.get(3);
        List<Integer> oneEach = IntStream.rangeClosed(0, MISLAID)
                .mapToObj(slot -> slot == SPARE ? 0 : 1)
                .toList();
        assertAll(
                () -> assertTrue(daemon.alive(), "It is the same process"),
                () -> assertEquals(List.of(), grown(second, last), "What the engine holds more of"),
                () -> assertTrue(last.timers() <= second.timers(), "Timers"),
                () -> assertEquals(oneEach, last.links(), "Open drivers"),
                () -> assertTrue(last.logLines() <= second.logLines() * 1.1, "Log lines"),
                () -> assertTrue(last.commits() <= second.commits() * 1.1, "Commits"),
                () -> assertEquals(0, linesAtNight, "Log lines and commits while nothing happens"));
    }

    private static List<String> grown(Week before, Week after) {
        List<String> grown = new ArrayList<>();
        after.retained().forEach((what, count) -> {
            int most = HISTORY.containsKey(what)
                    ? HISTORY.get(what) * MISLAID
                    : before.retained().getOrDefault(what, 0);
            if (count > most) grown.add(what + ": " + count + " for " + most);
        });
        return grown;
    }

    private Week week(int number) {
        int lines = world.log.size();
        int commits = world.forge.commits;
        for (int day = 7 * number + 1; day <= 7 * number + 7; day++) {
            churn(day);
            int before = world.log.size() + world.forge.commits;
            world.clock.run((day + 1) * DAY - world.clock.millis());
            linesAtNight += world.log.size() + world.forge.commits - before;
        }
        var week = new Week(
                Retained.by(world.daemon().engine),
                world.clock.pending(),
                world.servers.stream().map(server -> server.openLinks).toList(),
                world.log.size() - lines,
                world.forge.commits - commits);
        System.out.printf(
                "Week %d: %d objects and entries, %d of history, %d timers, %d drivers, %d log lines, %d commits%n",
                number + 1,
                week.sum(false),
                week.sum(true),
                week.timers(),
                week.links().stream().mapToInt(Integer::intValue).sum(),
                week.logLines(),
                week.commits());
        return week;
    }

    private void churn(int day) {
        Server todays = world.servers.get(MEMBERS + day % 7);
        comeAndGo("new-" + day);
        person.edit(todays.number, host -> host.name = "renamed-" + day);
        person.change(terms -> terms.image = Image.good(day));
        reinstall(todays);
        reinstall(world.servers.get(day % 7 % MEMBERS));
        mislay();
        outage(2 * HOUR, "BmcUnreachable", dead -> todays.deadBmc = dead);
        outage(HOUR, "GitUnreachable", down -> world.forge.down = down);
        rotate("password-" + day);
        settlesReady("Ready with 5 hosts");
        world.status().forEach((name, host) -> assertEquals(Phase.READY, host.phase(), name));
    }

    /** It is added, fails, is excluded, readmitted, installed, retired and removed. */
    private void comeAndGo(String name) {
        Server spare = world.servers.get(SPARE);
        spare.noLink = true;
        person.edit(wishes -> wishes.put(SPARE, new Wish(name, SPARE)));
        settlesAs(Phase.EXCLUDED, spare);
        spare.noLink = false;
        person.readmitAll();
        settlesAs(Phase.READY, spare);
        person.edit(SPARE, host -> host.state = "retired");
        settlesAs(Phase.BLOCKED, spare);
        person.confirm();
        settlesAs(Phase.RETIRED, spare);
        person.deleteConfirmations();
        person.edit(wishes -> wishes.remove(SPARE));
        world.settle();
    }

    private void reinstall(Server server) {
        int installs = server.installs;
        person.edit(server.number, host -> host.reinstall++);
        settlesAs(Phase.READY, server);
        assertEquals(installs + 1, server.installs);
    }

    /** It is removed without being retired, and comes back. */
    private void mislay() {
        Wish host = person.wishes().get(MISLAID);
        person.edit(wishes -> wishes.remove(MISLAID));
        world.settle();
        assertEquals(Reason.NOT_DECLARED, world.status(host.name).reason());
        person.edit(wishes -> wishes.put(MISLAID, host));
    }

    private void outage(long duration, String reason, Consumer<Boolean> state) {
        long before = logged(reason);
        state.accept(true);
        world.clock.run(duration);
        state.accept(false);
        world.settle();
        assertTrue(logged(reason) > before, reason);
    }

    private void rotate(String password) {
        world.previousPassword = world.password;
        world.password = password;
        world.settle();
        world.servers.forEach(server -> server.password = password);
        world.settle();
        world.previousPassword = "";
    }

    private void settlesAs(Phase phase, Server server) {
        world.settle();
        assertEquals(phase, status(server).phase(), status(server).message());
    }
}

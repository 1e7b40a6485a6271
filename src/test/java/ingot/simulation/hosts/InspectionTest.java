package ingot.simulation.hosts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;

import ingot.decide.plan.Plan;
import ingot.simulation.world.Person;
import ingot.simulation.world.Server;
import ingot.simulation.world.Wish;
import ingot.simulation.world.World;
import ingot.status.Condition;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.host.Health;
import ingot.status.host.HostRecord;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Health and BIOS settings over hours, on the virtual clock. A sweep is a minute. */
class InspectionTest {
    private static final long HOUR = 60 * World.MINUTE;
    private static final Health CRITICAL = new Health(Health.State.CRITICAL, List.of("memory"));

    private final World world = new World(5, 1);
    private final Person person = world.person;
    private final Server server = world.servers.get(0);

    private void start(Consumer<Wish> change) {
        Wish wish = new Wish("host", 0);
        wish.scheme = "redfish";
        change.accept(wish);
        person.edit(wishes -> wishes.put(0, wish));
        world.startAnother();
        world.settle();
    }

    private void edit(Consumer<Wish> change) {
        person.edit(0, change);
        world.settle();
    }

    private List<Reason> conditions() {
        return world.status("host").conditions().stream().map(Condition::reason).toList();
    }

    private List<Plan.Verb> planned() {
        return person.plan().steps().stream().map(Plan.Step::action).toList();
    }

    /** No commit, no staging and no command, also through a restart and on a new data directory. */
    private void assertQuiet() {
        Supplier<List<Integer>> counts =
                () -> List.of(world.forge.commits, server.bios.stagings, server.commands.size());
        List<Integer> before = counts.get();
        world.clock.run(HOUR);
        world.restart();
        world.clock.run(HOUR);
        assertEquals(before, counts.get());
        HostRecord record = world.status("host");
        world.loseDataDirectory();
        world.clock.run(HOUR);
        assertEquals(record, world.status("host"));
        assertEquals(before.subList(1, 3), counts.get().subList(1, 3));
    }

    @Test
    void aSweepIsOneRequest() {
        start(wish -> {});
        int before = server.requests;
        world.clock.run(HOUR);
        // Each check begins 3 s early.
        assertEquals(3600 / 57.0, server.requests - before, 1);
        assertEquals(0, server.bios.looks);
    }

    @Test
    void healthThatFlapsMakesOneCommitAndAnotherOnceItHasRecovered() {
        start(wish -> {});
        int commits = world.forge.commits;
        int commands = server.commands.size();
        for (int flap = 0; flap < 40; flap++) {
            server.health = flap % 2 == 0 ? CRITICAL : Health.OK;
            world.clock.run((2 + flap % 7) * World.MINUTE);
            if (flap == 21) world.restart();
        }
        assertEquals(commits + 1, world.forge.commits);
        assertEquals(List.of(Reason.HARDWARE_UNHEALTHY), conditions());
        assertEquals(Phase.READY, world.status("host").phase());

        world.clock.run(31 * World.MINUTE);
        assertEquals(List.of(), conditions());
        assertEquals(Health.OK, world.status("host").health());
        assertEquals(List.of(commits + 2, commands), List.of(world.forge.commits, server.commands.size()));
    }

    @Test
    void aBmcThatShowsNoHealthForAWhileChangesNothing() {
        server.health = CRITICAL;
        start(wish -> {});
        assertEquals(1, server.installs);
        server.health = null;
        assertQuiet();
        assertEquals(CRITICAL, world.status("host").health());
    }

    @Test
    void aFirstInstallBootsWithTheDeclaredSettings() {
        start(wish -> wish.turbo = "new");
        assertEquals(Map.of("Turbo", "new"), server.bios.current);
        assertEquals(List.of(1, 1), List.of(server.bios.stagings, server.installs));
        assertEquals(List.of(), conditions());
        assertQuiet();
    }

    @Test
    void aChangeIsStagedOnceAndWaitsForABootThatSomeoneAsksFor() {
        start(wish -> {});
        server.commands.clear();
        edit(wish -> wish.turbo = "new");
        assertEquals(List.of(Plan.Verb.STAGE_BIOS), planned());
        assertEquals(List.of(Reason.BIOS_STAGED), conditions());
        assertQuiet();
        assertEquals(List.of(), server.commands);
        int looks = server.bios.looks;
        world.clock.run(HOUR);
        assertEquals(4, server.bios.looks - looks, 1);

        edit(wish -> wish.power = "off");
        assertEquals(List.of(Plan.Verb.POWER_OFF), planned());
        edit(wish -> wish.power = "on");
        assertEquals(Map.of("Turbo", "new"), server.bios.current);
        assertEquals(List.of(), conditions());
        assertEquals(List.of(1, 1), List.of(server.bios.stagings, server.installs));
    }

    @Test
    void aChangeThatComesWithAPowerOnIsStagedBeforeIt() {
        start(wish -> {});
        edit(wish -> wish.power = "off");
        person.edit(0, wish -> {
            wish.power = "on";
            wish.turbo = "new";
        });
        world.restart();
        world.settle();
        assertEquals(Map.of("Turbo", "new"), server.bios.current);
    }

    @Test
    void aRevertTakesBackWhatIsPending() {
        start(wish -> wish.turbo = "old");
        assertEquals(0, server.bios.stagings);
        edit(wish -> wish.turbo = "new");
        edit(wish -> wish.turbo = "old");
        assertEquals(Map.of("Turbo", "old"), server.bios.pending);
        assertEquals(List.of(), conditions());
    }

    @Test
    void driftByHandIsFoundAndStagedAgain() {
        start(wish -> wish.turbo = "new");
        server.bios.current.put("Turbo", "by hand");
        world.clock.run(17 * World.MINUTE);
        assertEquals(
                "Staged for the next boot: Turbo (is 'by hand', declared 'new').",
                world.status("host").condition(Condition.BIOS_CURRENT).message());
        assertEquals(2, server.bios.stagings);
    }

    @Test
    void aChangeThatTheFirmwareDropsIsReportedAndNotRepeated() {
        server.bios.locked = true;
        start(wish -> wish.turbo = "new");
        assertEquals(List.of(Reason.BIOS_DRIFT), conditions());
        assertQuiet();
        assertEquals(1, server.bios.stagings);
        edit(wish -> wish.turbo = null);
        assertEquals(List.of(), conditions());
        assertNull(world.status("host").bios());
    }

    @Test
    void aBiosThatNeverAnswersHoldsUpNeitherTheInstallNorPower() {
        server.bios.broken = true;
        start(wish -> wish.turbo = "new");
        assertEquals(Phase.READY, world.status("host").phase());
        assertEquals(List.of(Reason.BIOS_UNSUPPORTED), conditions());
        assertQuiet();
        edit(wish -> wish.power = "off");
        assertFalse(server.on);
        server.bios.broken = false;
        world.clock.run(17 * World.MINUTE);
        assertEquals(List.of(Reason.BIOS_STAGED), conditions());
    }

    @ParameterizedTest
    @ValueSource(strings = {"paused", "invalid", "excluded"})
    void aHostThatIsOffLimitsIsLeftAlone(String how) {
        start(wish -> {});
        if (how.equals("excluded")) person.exclude("host");
        edit(wish -> {
            wish.turbo = "new";
            wish.broken = how.equals("invalid");
            wish.state = how.equals("paused") ? how : "active";
        });
        assertEquals(List.of(Plan.Verb.HOLD), planned());
        assertEquals(0, server.bios.looks);
    }

    @Test
    void aMachineThatSomeoneElseRunsIsOnlyCompared() {
        server.powerOn();
        start(wish -> wish.turbo = "new");
        assertEquals(Reason.HOST_IN_USE, world.status("host").reason());
        assertEquals(List.of(Reason.BIOS_DRIFT), conditions());
        assertEquals(0, server.bios.stagings);
    }
}

package ingot.simulation.hosts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.decide.plan.Plan;
import ingot.simulation.world.DaemonProcess;
import ingot.simulation.world.Person;
import ingot.simulation.world.Server;
import ingot.simulation.world.Wish;
import ingot.simulation.world.World;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.host.HostRecord;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What waits for a person, and goes on when they say so. */
class ConsentTest {
    private final World world = new World(2, 4);
    private final Person person = world.person;

    private void declare(Consumer<Wish> each) {
        person.edit(wishes -> world.servers.forEach(server ->
                each.accept(wishes.computeIfAbsent(server.number, slot -> new Wish("host-" + slot, slot)))));
        if (world.daemon() == null) world.startAnother();
        world.settle();
    }

    /** The takeovers of a daemon's first revision are held whatever their number. */
    private void startOnAnEmptyFleet() {
        person.edit(wishes -> {});
        world.startAnother();
        world.settle();
    }

    private Set<Reason> reasons() {
        return world.status().values().stream()
                .map(HostRecord::reason)
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
    }

    private List<Integer> installs() {
        return world.servers.stream().map(server -> server.installs).toList();
    }

    @Test
    void tooManyReinstallsWaitForTheDigestThatPlanPrints() {
        declare(wish -> {});
        int changes = world.bmcChanges;
        declare(wish -> wish.reinstall = 1);
        assertEquals(Set.of(Reason.CONFIRMATION_NEEDED), reasons());
        assertEquals(changes, world.bmcChanges);
        assertEquals(
                person.plan().confirmation(),
                world.daemon().engine.view().status().held().digest());
        Plan.Step first = person.plan().steps().get(0);
        assertEquals(
                new Plan.Step(
                        "host-0",
                        Plan.Verb.WIPE,
                        Plan.Certainty.WILL,
                        true,
                        "serial SN-0-0",
                        "reinstall is raised from 0 to 1. The machine is at ipmi://bmc0.test:623 (serial SYS-0, model One).",
                        first.confirmation(),
                        false),
                first);

        assertTrue(person.confirm());
        world.settle();
        assertEquals(List.of(2, 2, 2, 2), installs());
        assertEquals(Set.of(), reasons());
    }

    @Test
    void asManyAsTheLimitNeedNone() {
        declare(wish -> {});
        declare(wish -> wish.reinstall = wish.bmcOf < person.confirmAbove ? 1 : 0);
        assertEquals(List.of(2, 2, 1, 1), installs());
    }

    @Test
    void tooManyPowerOffsWait() {
        declare(wish -> {});
        declare(wish -> wish.power = "off");
        assertTrue(world.servers.stream().allMatch(server -> server.on));
        person.confirm();
        world.settle();
        assertTrue(world.servers.stream().noneMatch(server -> server.on));
    }

    @Test
    void runningStrangersWaitForTakeoverAndThenForTheConfirmation() {
        world.servers.forEach(server -> {
            server.disks[0] = Server.Content.DATA;
            server.powerOn();
        });
        declare(wish -> {});
        assertEquals(Set.of(Reason.HOST_IN_USE), reasons());
        declare(wish -> {
            wish.takeover = true;
            wish.hint = Wish.Hint.SERIAL;
        });
        assertEquals(Set.of(Reason.CONFIRMATION_NEEDED), reasons());
        assertEquals(0, world.bmcChanges);
        person.confirm();
        world.settle();
        assertEquals(List.of(1, 1, 1, 1), installs());
    }

    @ParameterizedTest(name = "held before the outage: {0}")
    @ValueSource(booleans = {false, true})
    void bmcsThatComeBackOneByOneLetNoRevisionThrough(boolean heldBefore) {
        world.servers.forEach(server -> {
            server.disks[0] = Server.Content.DATA;
            server.powerOn();
        });
        person.onFailure = "retry";
        startOnAnEmptyFleet();
        if (heldBefore) declare(wish -> wish.takeover = true);
        world.servers.forEach(server -> server.deadBmc = true);
        declare(wish -> wish.takeover = true);
        for (Server server : world.servers) {
            server.deadBmc = false;
            world.settle();
        }
        declare(wish -> wish.eraseAll = true);
        assertEquals(List.of(0, 0, 0, 0), installs());
        assertEquals(Set.of(Reason.CONFIRMATION_NEEDED), reasons());
    }

    @Test
    void raisingTheLimitEndsAHold() {
        declare(wish -> {});
        declare(wish -> wish.reinstall = 1);
        person.confirmAbove = 4;
        declare(wish -> {});
        assertEquals(List.of(2, 2, 2, 2), installs());
    }

    @Test
    void aReinstallDoesNotReachToTheDataDiskThatTookTheRootDisksName() {
        Server server = world.servers.get(0);
        server.disks[1] = Server.Content.DATA;
        declare(wish -> {});
        server.breakDisk(0);
        declare(wish -> wish.reinstall = wish.bmcOf == 0 ? 1 : 0);
        assertEquals(Server.Content.DATA, server.disks[1]);
        assertEquals(Set.of(Reason.DISK_NOT_EMPTY), reasons());
    }

    @Test
    void newRunningHostsAreCountedTogetherThoughTheirBmcsAnswerOneByOne() {
        world.faults.late = 1;
        world.servers.forEach(server -> {
            server.disks[0] = Server.Content.DATA;
            server.powerOn();
        });
        startOnAnEmptyFleet();
        declare(wish -> wish.takeover = true);
        assertTrue(person.plan().mayNeedConfirmation());
        assertEquals(Set.of(Reason.CONFIRMATION_NEEDED), reasons());
        assertEquals(0, world.bmcChanges);
    }

    @ParameterizedTest
    @EnumSource(names = {"CHANGING_POWER", "NETWORK_BOOTING", "INSTALLING", "FIRST_BOOTING"})
    void aHostThatIsPausedMidwayIsLeftAloneAndThenGoesOn(Reason moment) {
        declare(wish -> {});
        person.edit(0, wish -> wish.reinstall = 1);
        assertTrue(world.clock.runUntil(() -> world.latest.get("host-0").reason() == moment, 5 * World.MINUTE));
        person.edit(0, wish -> wish.state = "paused");
        assertTrue(world.clock.runUntil(() -> world.latest.get("host-0").phase() == Phase.PAUSED, World.MINUTE));
        int changes = world.bmcChanges;
        world.clock.run(60 * World.MINUTE);
        assertEquals(changes, world.bmcChanges);
        assertEquals(moment == Reason.FIRST_BOOTING ? 2 : 1, world.servers.get(0).installs);

        declare(wish -> wish.state = "active");
        assertEquals(List.of(2, 1, 1, 1), installs());
        assertEquals(Set.of(), reasons());
    }

    @ParameterizedTest(name = "erase all: {0}")
    @ValueSource(booleans = {false, true})
    void retiringErasesOnceAndReturningNeedsAHigherNumber(boolean all) {
        Server server = world.servers.get(0);
        server.disks[1] = Server.Content.DATA;
        declare(wish -> wish.eraseAll = all);
        person.edit(0, wish -> wish.state = "retired");
        person.confirm();
        world.settle();
        assertEquals(
                List.of(Server.Content.BLANK, all ? Server.Content.BLANK : Server.Content.DATA), List.of(server.disks));
        assertEquals(all ? 2 : 1, world.status("host-0").erased().size());
        assertFalse(server.on);

        declare(wish -> wish.state = "active");
        assertEquals(Phase.RETIRED, world.status("host-0").phase());
        person.edit(0, wish -> wish.reinstall = 1);
        world.settle();
        assertEquals(List.of(2, 1, 1, 1), installs());
        assertEquals(1, server.erasures);
    }

    @Test
    void aRefusedPasswordIsOfferedOnceInFifteenMinutesAlsoAcrossRestarts() {
        world.password = "wrong";
        person.onFailure = "retry";
        person.edit(wishes -> wishes.put(0, new Wish("host-0", 0)));
        world.startAnother();
        Server server = world.servers.get(0);
        world.clock.run(World.MINUTE);
        world.restart();
        world.clock.run(World.MINUTE);
        world.loseDataDirectory();
        world.clock.run(14 * World.MINUTE);
        assertEquals(1, server.refusedLogins);
        assertEquals(Reason.BMC_AUTH_REFUSED, world.status("host-0").reason());
        world.clock.run(2 * World.MINUTE);
        assertEquals(2, server.refusedLogins);

        world.password = World.PASSWORD;
        assertTrue(world.clock.runUntil(() -> server.on, World.MINUTE));
    }

    @Test
    void aCopyOfTheDataDirectoryIsFoundOut() {
        declare(wish -> {});
        DaemonProcess.DataDir copy = new DaemonProcess.DataDir();
        copy.journal.putAll(world.daemon().data.journal);
        world.start(copy, false);
        declare(wish -> wish.reinstall = wish.bmcOf == 0 ? 1 : 0);
        assertEquals(1, world.daemons().size());
        assertEquals(List.of(2, 1, 1, 1), installs());
    }

    @Test
    void aDataDirectoryFromABackupCatchesUp() {
        declare(wish -> {});
        DaemonProcess.DataDir backup = new DaemonProcess.DataDir();
        backup.journal.putAll(world.daemon().data.journal);
        person.edit(1, wish -> wish.name = "renamed");
        declare(wish -> wish.reinstall = wish.bmcOf == 0 ? 1 : 0);
        SortedMap<String, HostRecord> status = world.status();
        int changes = world.bmcChanges;
        world.daemon().kill();
        world.start(backup, false);
        world.settle();
        assertEquals(status, world.status());
        assertEquals(changes, world.bmcChanges);
    }
}

package ingot.simulation.clusters;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.bmc.Bmc.PowerCommand;
import ingot.decide.plan.Plan;
import ingot.simulation.story.RollScene;
import ingot.simulation.world.Forge;
import ingot.simulation.world.Image;
import ingot.simulation.world.Server;
import ingot.simulation.world.Wish;
import ingot.simulation.world.World;
import ingot.simulator.Fault;
import ingot.status.Condition;
import ingot.status.Phase;
import ingot.status.Reason;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A new image reaches hosts that run. */
@Tag("long")
class RollTest extends RollScene {
    private static final Image SECOND = Image.good(1);

    @Test
    void aRollOfTwentyThreeHostsKeepsItsBudgetAndItsQuorum() {
        person.terms.maxUnavailable = 3;
        running(3, 20);
        cluster().deploy("web", 3, List.of("host-3", "host-4", "host-5", "host-6"));
        List<Server> hosts = hosts();
        push(SECOND);
        hosts.forEach(server -> assertPlanned(server, Plan.Verb.WIPE, "The host is drained first"));
        assertNull(person.plan().confirmation());

        BooleanSupplier doneWithinBounds = () -> {
            var nodes = cluster().nodes();
            long out = hosts.stream()
                    .filter(server -> !server.up
                            || !nodes.containsKey(server.node)
                            || !nodes.get(server.node).ready()
                            || nodes.get(server.node).cordoned())
                    .count();
            assertTrue(
                    out <= 3 && cluster().quorate(),
                    () -> out + " are out, and etcd is " + cluster().etcdMembers());
            return out == 0 && hosts.stream().allMatch(server -> server.image.equals(SECOND));
        };
        assertTrue(world.clock.runUntil(doneWithinBounds, 120 * World.MINUTE));

        settlesReady("23 hosts");
        assertTrue(hosts.stream().allMatch(server -> server.installs == 2));
        assertEquals(hosts.subList(0, 3), world.rollOracle.taken.subList(0, 3));
        assertEquals(3, world.rollOracle.mostAtOnce);
        assertEquals(List.of("host-0", "host-1", "host-2"), etcd());
    }

    @Test
    void aBadImageCostsOneHostOfTwentyThreeAndARevertMendsIt() {
        person.terms.maxUnavailable = 3;
        running(3, 20);
        Forge.Commit good = world.forge.main();
        push(Image.bad(1, Fault.INSTALL_NEVER_BOOTS));
        world.settle();
        assertEquals(
                List.of(server(0)),
                hosts().stream()
                        .filter(server -> server.installs > 1 || !server.up)
                        .toList());
        assertHost(server(0), Phase.FAILED, Reason.INSTALLED_NEVER_BOOTED);
        hosts().stream().skip(1).forEach(server -> assertWaits(server, Reason.ROLL_HALTED, "host-0"));

        person.revertTo(good);
        assertPlanned(server(0), Plan.Verb.WIPE, "rolls");
        settlesReady("23 hosts");
        assertEquals(
                List.of(server(0)),
                hosts().stream().filter(server -> server.installs > 1).toList());
        assertEquals(Image.FIRST, server(0).image);
    }

    @ParameterizedTest
    @EnumSource(
            names = {
                "KUBELET_MISSING",
                "KUBEADM_FAILS",
                "KUBEADM_FAILS_LATE",
                "NODE_NEVER_READY",
                "NODE_NEVER_REGISTERS"
            })
    void anImageThatCannotJoinCostsOneHostToo(Fault flaw) {
        person.terms.maxUnavailable = 2;
        running(3, 2);
        Forge.Commit good = world.forge.main();
        push(Image.bad(1, flaw));
        world.settle();
        assertInstalls(2, 1, 1, 1, 1);
        assertWaits(server(4), Reason.ROLL_HALTED, "host-0");
        assertQuietThroughARestart();

        person.revertTo(good);
        settlesReady("5 hosts");
        assertInstalls(3, 1, 1, 1, 1);
        assertEquals(3, etcd().size());
    }

    @Test
    void aFinishedRollGoesBackOnlyWithAConfirmation() {
        running(3, 1);
        Forge.Commit first = world.forge.main();
        push(SECOND);
        world.settle();
        person.revertTo(first);
        world.settle();
        assertInstalls(2, 2, 2, 2);

        assertTrue(person.confirm());
        settlesReady("4 hosts");
        assertInstalls(3, 3, 3, 3);
    }

    @Test
    void soDoesAHostThatWasAddedAfterTheChange() {
        runningAlone(1);
        push(SECOND);
        world.settle();
        person.edit(wishes -> wishes.put(1, new Wish("host-1", 1)));
        world.settle();
        push(Image.FIRST);
        world.settle();
        assertInstalls(2, 1);
        assertTrue(person.confirm());
        world.settle();
        assertInstalls(3, 2);
    }

    @Test
    void aRollNamesTheHostThatItWaitsFor() {
        running(1, 2);
        cluster().deploy("db", 1, List.of("host-1"));
        push(SECOND);
        world.clock.run(30 * World.MINUTE);
        assertHost(server(1), Phase.BLOCKED, Reason.DRAIN_BLOCKED);
        assertWaits(server(2), Reason.BUDGET_SPENT, "host-1");
    }

    @Test
    void aHostThatIsDownGoesFirstAndUndrained() {
        running(3, 2);
        cluster().deploy("db", 1, List.of("host-4"));
        server(4).loseRootDisk();
        world.settle();
        push(SECOND);
        await(() -> server(4).installs == 2);
        assertInstalls(1, 1, 1, 1, 2);
        assertEquals(List.of(), world.rollOracle.taken);
    }

    @Test
    void aHostThatIsDownIsRepairedThoughTheBudgetIsSpent() {
        running(1, 3);
        for (Server dead : List.of(server(2), server(3))) {
            dead.loseRootDisk();
        }
        world.settle();
        person.edit(1, host -> host.reinstall++);
        person.edit(2, host -> host.reinstall++);
        world.settle();
        assertInstalls(1, 1, 2, 1);
        assertHost(server(2), Phase.READY, null);
        assertEquals(Reason.BUDGET_SPENT, status(server(1)).reason());
        assertTrue(status(server(1)).message().contains("host-3"));
        assertQuietThroughARestart();

        person.exclude("host-3");
        world.settle();
        assertInstalls(1, 2, 2, 1);
    }

    @Test
    void aSoleControlPlaneHostIsSkippedAndReported() {
        running(1, 2);
        push(SECOND);
        assertPlanned(server(0), Plan.Verb.HOLD, "SoleControlPlane");
        settlesReady("3 hosts");
        assertInstalls(1, 2, 2);
        assertWaits(server(0), Reason.SOLE_CONTROL_PLANE, "only control-plane host");
        assertQuietThroughARestart();
    }

    @Test
    void hostsOutsideAClusterKeepTheirProfilesLimit() {
        person.terms.maxUnavailable = 2;
        runningAlone(6);
        push(SECOND);
        assertPlanned(server(5), Plan.Verb.WIPE, "The host waits for its turn");
        await(() -> {
            long out = hosts().stream().filter(server -> !server.up).count();
            boolean proven = hosts().stream().anyMatch(server -> server.up && server.image.equals(SECOND));
            assertTrue(out <= (proven ? 2 : 1), out + " are out");
            return hosts().stream().allMatch(server -> server.up && server.image.equals(SECOND));
        });
        world.settle();
        assertInstalls(2, 2, 2, 2, 2, 2);
        assertEquals(2, world.rollOracle.mostAtOnce);
        assertNull(status(server(5)).condition(Condition.UP_TO_DATE));
    }

    @Test
    void aBadImageCostsOneHostOutsideACluster() {
        person.terms.maxUnavailable = 2;
        runningAlone(4);
        Forge.Commit good = world.forge.main();
        push(Image.bad(1, Fault.INSTALL_NEVER_BOOTS));
        world.settle();
        assertInstalls(2, 1, 1, 1);
        person.revertTo(good);
        world.settle();
        assertInstalls(3, 1, 1, 1);
        assertHost(server(0), Phase.READY, null);
    }

    @Test
    void rollingWithAChecksumFileIsRefused() {
        runningAlone(2);
        person.change(terms -> terms.checksumUrl = "https://images.test/SHA256SUMS");
        world.settle();
        assertHost(server(0), Phase.INVALID, Reason.INVALID_DOCUMENT);
        assertTrue(status(server(0)).message().contains("onChange: rolling needs the image's digest"));
        assertInstalls(1, 1);
    }

    @Test
    void aDataDiskIsUntouchedEvenIfTheHintNowNamesIt() {
        world.servers.forEach(server -> server.disks[1] = Server.Content.DATA);
        runningAlone(2);
        push(SECOND);
        world.settle();
        assertInstalls(2, 2);

        person.terms.image = Image.good(2);
        person.edit(0, host -> {
            host.rootDisk = 1;
            host.takeover = host.eraseAll = true;
        });
        world.settle();
        assertHost(server(0), Phase.BLOCKED, Reason.DISK_NOT_EMPTY);
        assertTrue(server(0).up);
        hosts().forEach(server -> assertSame(Server.Content.DATA, server.disks[1]));
    }

    enum Moment {
        CORDONED,
        OUT_OF_ETCD,
        OFF,
        WRITING,
        WRITTEN,
        JOINING
    }

    @ParameterizedTest
    @CsvSource({
        "CORDONED, true",
        "OUT_OF_ETCD, true",
        "OFF, true",
        "WRITING, false",
        "WRITING, true",
        "WRITTEN, false",
        "WRITTEN, true",
        "JOINING, true"
    })
    void aDaemonThatIsLostInTheMiddleRepeatsNoWipe(Moment moment, boolean withItsData) {
        running(3, 1);
        push(SECOND);
        Server second = server(1);
        await(() -> switch (moment) {
            case CORDONED -> cordoned(second);
            case OUT_OF_ETCD -> !etcd().contains("host-1");
            case OFF -> !second.on;
            case WRITING -> second.disks[0].kind() == Server.Kind.PARTIAL;
            case WRITTEN -> second.installs == 2;
            case JOINING -> second.runsKubeadm();
        });
        if (withItsData) world.loseDataDirectory();
        else world.restart();
        settlesReady("4 hosts");
        assertInstalls(2, 2, 2, 2);
        assertFalse(hosts().stream().anyMatch(this::cordoned));
    }

    @Test
    void aMemberThatWasStartedAgainCountsAsAwayUntilItsNodeCanTell() {
        running(1, 2);
        push(Image.good(1));
        await(() -> server(1).commands.contains(PowerCommand.SHUTDOWN));
        person.terms.rolling = false;
        person.edit(2, host -> host.power = "off");
        world.daemon().engine.nudge();
        await(() -> cordoned(server(2)));

        assertTrue(server(1).up);
        assertInstalls(1, 1, 1);
    }

    @Test
    void aHostThatNeverJoinedAndServesOutsideItsClusterGoesBackOnlyAfterAConfirmation() {
        running(1, 1);
        server(1).set(Fault.KUBEADM_FAILS_LATE, true);
        push(Image.good(1));
        world.settle();
        person.terms.rolling = false;
        person.edit(1, host -> host.role = null);
        world.settle();
        person.confirm();
        world.settle();
        assertEquals(
                "The host was installed, and has booted.", status(server(1)).message());

        person.terms.rolling = true;
        push(Image.FIRST);
        world.settle();

        assertHost(server(1), Phase.BLOCKED, Reason.CONFIRMATION_NEEDED);
    }

    @Test
    void aHostThatLostItsRoleDuringARollGoesBackOnlyAfterAConfirmation() {
        running(1, 1);
        push(Image.good(1));
        await(() -> server(1).writing);
        person.terms.rolling = false;
        person.edit(1, host -> host.role = null);
        world.settle();
        assertEquals(
                "The host was installed, and has booted.", status(server(1)).message());

        person.terms.rolling = true;
        person.edit(1, host -> host.role = "worker");
        push(Image.FIRST);
        world.settle();

        assertHost(server(1), Phase.BLOCKED, Reason.CONFIRMATION_NEEDED);
    }

    @Test
    void aHostWhoseRollWasOvertakenKeepsItsTurnUntilItCanBeUpAgain() {
        person.terms.maxUnavailable = 2;
        runningAlone(3);
        push(Image.good(1));
        await(() -> server(1).powerOns == 2 && server(2).powerOns == 2);

        push(Image.good(2));
        world.daemon().engine.nudge();
        world.settle();

        assertEquals(2, world.rollOracle.mostAtOnce);
        assertTrue(hosts().stream().allMatch(host -> host.image.equals(Image.good(2))));
    }

    @Test
    void aWorkerThatLeavesItsClusterDuringItsInstallIsNotSaidToHaveJoined() {
        person.terms.rolling = false;
        running(1, 1);
        person.edit(1, wish -> wish.reinstall++);
        world.clock.runUntil(() -> server(1).writing, 30 * World.MINUTE);
        person.edit(1, wish -> wish.role = null);
        world.settle();
        assertEquals(
                "The host was installed, and has booted.", status(server(1)).message());
    }

    @Test
    void aRevertSparesTheDiskOfAHostWhoseInstallerNeverGotItsOrder() {
        runningAlone(1);
        Forge.Commit before = world.forge.main();
        push(Image.good(1));
        world.clock.runUntil(() -> status(server(0)).reason() == Reason.INSTALLING, 30 * World.MINUTE);
        server(0).powerOff();
        person.revertTo(before);
        world.settle();
        assertInstalls(1);
        assertEquals(Phase.READY, status(server(0)).phase());
        assertTrue(server(0).up);
    }

    @Test
    void aRevertNeedsAConfirmationIfTheHostComesUpBeforeItIsStopped() {
        runningAlone(1);
        Forge.Commit before = world.forge.main();
        push(Image.good(1));
        world.clock.runUntil(() -> server(0).installs == 2, 30 * World.MINUTE);
        server(0).ignoresShutdown = true;
        person.revertTo(before);
        world.restart();
        world.settle();
        assertInstalls(2);
        assertEquals(Reason.CONFIRMATION_NEEDED, status(server(0)).reason());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRollStaysHaltedOnAHungHostThatIngotStopsWatching(boolean paused) {
        person.terms.maxUnavailable = 2;
        runningAlone(12);
        server(1).set(Fault.INSTALL_NEVER_BOOTS, true);
        push(Image.good(1));
        await(() -> server(1).installs == 2);
        server(1).ignoresShutdown = true;
        world.settle();
        int before = hosts().stream().mapToInt(server -> server.installs).sum();

        if (paused) person.edit(1, wish -> wish.state = "paused");
        else world.loseDataDirectory();
        world.settle();

        assertEquals(
                before, hosts().stream().mapToInt(server -> server.installs).sum());
    }
}

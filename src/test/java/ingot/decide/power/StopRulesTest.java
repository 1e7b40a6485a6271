package ingot.decide.power;

import static ingot.decide.Action.Stop.FORCE_OFF;
import static ingot.decide.Action.Stop.SHUT_DOWN;
import static ingot.decide.harness.DecisionScene.MAC;
import static ingot.decide.harness.DecisionScene.NOW;
import static ingot.decide.harness.DecisionScene.OTHER_UUID;
import static ingot.decide.harness.DecisionScene.UUID;
import static ingot.decide.harness.DecisionScene.machine;
import static ingot.decide.power.StopRules.Obstacle.DAEMON_MAY_BE_STALE;
import static ingot.decide.power.StopRules.Obstacle.IMAGE_NOT_VERIFIED;
import static ingot.decide.power.StopRules.Obstacle.IN_USE;
import static ingot.decide.power.StopRules.Obstacle.MACHINE_UNKNOWN;
import static ingot.decide.power.StopRules.Obstacle.MAY_NOT_FORCE;
import static ingot.decide.power.StopRules.Obstacle.NOT_ASKED;
import static ingot.decide.power.StopRules.Obstacle.NOT_CLEARED;
import static ingot.decide.power.StopRules.Obstacle.NOT_ITS_TURN;
import static ingot.decide.power.StopRules.Obstacle.OTHER_MACHINE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import ingot.decide.Action;
import ingot.decide.Observed;
import ingot.decide.cluster.ClusterState;
import ingot.decide.confirm.ClearanceCheck;
import ingot.decide.confirm.ConfirmationTargets;
import ingot.decide.harness.DecisionScene;
import ingot.decide.identity.BmcIdentity;
import ingot.fleet.Member;
import ingot.status.Finding;
import ingot.status.Reason;
import ingot.status.cluster.ClusterRecord;
import ingot.status.cluster.ClusterView;
import ingot.status.host.Attempt;
import ingot.status.host.Attempt.Purpose;
import ingot.status.host.Attempt.Step;
import ingot.status.host.Disruption;
import ingot.status.host.Excluded;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.Install;
import ingot.status.host.MachineId;
import ingot.status.host.Membership;
import ingot.status.host.Target;
import ingot.status.report.BmcFault;
import ingot.status.report.ImageState;
import ingot.status.report.Inventory;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Tests when a running machine is stopped, and how. The time is noon. */
class StopRulesTest {
    private static final String OTHER_MAC = "52:54:00:00:00:99";
    private static final String OPEN = "maintenanceWindows: [{from: \"11:00\", to: \"13:00\"}]";
    private static final String CLOSED = "maintenanceWindows: [{from: \"01:00\", to: \"02:00\"}]";

    private static DecisionScene declaredOff() {
        return new DecisionScene().installed().says("power: off").cleared();
    }

    private static DecisionScene stopsTo(Purpose purpose, DecisionScene scene, Target... confirmed) {
        return scene.cleared(confirmed).attempting(purpose, Step.POWER_OFF);
    }

    private static void inAClusterThatIsBeingAsked(DecisionScene scene) {
        scene.record.membership = new Membership(
                "prod", Member.Role.WORKER, "node", Membership.Step.JOINED, null, true, "uid", "1.34.3", null, null);
        scene.clusters = Map.of(
                "prod",
                new ClusterState(
                        ClusterRecord.NEW,
                        ClusterView.NONE,
                        true,
                        false,
                        null,
                        Set.of(),
                        Set.of(),
                        Set.of(),
                        Map.of(),
                        Map.of(),
                        null,
                        new ClusterState.Skew(null, null)));
    }

    private static DecisionScene reinstall() {
        return stopsTo(Purpose.INSTALL, new DecisionScene().installed().says("reinstall: 1"));
    }

    private static DecisionScene takeover() {
        return stopsTo(Purpose.INSTALL, new DecisionScene().says("takeover: true"));
    }

    private static DecisionScene unacknowledged() {
        return stopsTo(Purpose.INSTALL, new DecisionScene())
                .marked(Mark.POWERED_BY_INGOT)
                .marked(Mark.START_UNWATCHED);
    }

    private static DecisionScene unheardFirstBoot() {
        DecisionScene scene = new DecisionScene().installed();
        scene.record.install = new Install(
                "one", "node", 0, "sha256:0", "serial S-a", null, "", scene.record.install.hints(), true, null);
        return scene.attempting(Purpose.BOOT, Step.POWER_OFF);
    }

    private static Consumer<DecisionScene> askedToShutDown(int secondsAgo) {
        return scene -> scene.bmc = scene.bmc.accepted(SHUT_DOWN, NOW.minusSeconds(secondsAgo));
    }

    private static Consumer<DecisionScene> shutdownRejected(int secondsAgo) {
        var refusal = new BmcFault(BmcFault.Kind.REJECTED, "No.");
        return scene -> scene.bmc = scene.bmc.failed(SHUT_DOWN, refusal, NOW.minusSeconds(secondsAgo));
    }

    private static Consumer<DecisionScene> hasItsTurn(String windows, Disruption.Step step) {
        return scene -> {
            scene.fleet = windows;
            scene.record.departure = new Disruption(Disruption.Purpose.REINSTALL, step, "one");
        };
    }

    private static DecisionScene ignoredByAMember(Reason wait) {
        return reinstall()
                .with(hasItsTurn(OPEN, Disruption.Step.CLEAR))
                .with(StopRulesTest::inAClusterThatIsBeingAsked)
                .with(s -> s.turn = new Finding(wait, ""))
                .with(askedToShutDown(600));
    }

    private static DecisionScene restartToRejoin() {
        return new DecisionScene()
                .installed()
                .attempting(Purpose.BOOT, Step.POWER_OFF)
                .with(StopRulesTest::inAClusterThatIsBeingAsked)
                .cleared()
                .with(s -> s.record.departure = new Disruption(Disruption.Purpose.LEAVE, Disruption.Step.CLEAR, "one"))
                .with(s -> s.turn = new Finding(Reason.BUDGET_SPENT, ""));
    }

    static Stream<Arguments> whoAsked() {
        return Stream.of(
                arguments("a host that is declared off is asked to shut down", declaredOff(), SHUT_DOWN),
                arguments("so is one that is to be reinstalled", reinstall(), SHUT_DOWN),
                arguments("so is one that is taken over", takeover(), SHUT_DOWN),
                arguments("a host that asks for nothing runs on", new DecisionScene().installed(), NOT_ASKED),
                arguments("a paused host runs on", declaredOff().says("state: paused"), NOT_ASKED),
                arguments(
                        "an excluded host runs on",
                        declaredOff()
                                .with(s -> s.record.excluded =
                                        new Excluded("id", false, null, Reason.EXCLUDED_BY_HAND, "", NOW, "")),
                        NOT_ASKED),
                arguments(
                        "a stranger's system is not stopped for a first install",
                        stopsTo(Purpose.INSTALL, new DecisionScene()),
                        IN_USE),
                arguments(
                        "a stop must have passed confirmAbove",
                        declaredOff().with(s -> s.record.cleared = null),
                        NOT_CLEARED),
                arguments(
                        "a takeover that a daemon without records found needs a confirmation",
                        takeover().marked(Mark.TAKEOVER_IN_DOUBT),
                        NOT_CLEARED),
                arguments(
                        "a daemon that may have been replaced stops no host for an install",
                        reinstall().with(s -> s.current = false),
                        DAEMON_MAY_BE_STALE),
                arguments(
                        "declared power is kept while Git is away",
                        declaredOff().with(s -> s.current = false),
                        SHUT_DOWN));
    }

    static Stream<Arguments> whichMachine() {
        DecisionScene unlisted =
                new DecisionScene().showing(machine("SN1", UUID, OTHER_MAC)).says("power: off");
        Target machine = BmcIdentity.unlistedBootMac(unlisted.host(), unlisted.record.build());
        return Stream.of(
                arguments(
                        "an old inventory says nothing of the machine at that address",
                        declaredOff()
                                .with(s -> s.bmc =
                                        s.bmc.read(new Inventory(DecisionScene.MACHINE, false), NOW.minusSeconds(301))),
                        MACHINE_UNKNOWN),
                arguments(
                        "the BMC has just shown another serial",
                        declaredOff().with(s -> s.bmc = s.bmc.read(new Inventory(machine("SN2", null), false), NOW)),
                        MACHINE_UNKNOWN),
                arguments(
                        "the install is on another machine",
                        declaredOff().showing(machine("SN2", null)),
                        OTHER_MACHINE),
                arguments(
                        "a sibling in the chassis has the same serial",
                        declaredOff().showing(machine("SN1", OTHER_UUID)),
                        OTHER_MACHINE),
                arguments(
                        "the BMC contradicts systemSerial",
                        new DecisionScene()
                                .says("power: off", "systemSerial: SN2")
                                .cleared(),
                        OTHER_MACHINE),
                arguments(
                        "after an install only the record is compared",
                        declaredOff().says("systemSerial: SN2"),
                        SHUT_DOWN),
                arguments(
                        "an adopted host's address now leads to another machine",
                        new DecisionScene()
                                .adopted()
                                .says("power: off")
                                .cleared()
                                .with(s -> s.record.formerMachine = new MachineId("ipmi://old.test", MAC, "SN0", null)),
                        OTHER_MACHINE),
                arguments(
                        "the BMC lists MACs, and not bootMac",
                        new DecisionScene()
                                .showing(machine("SN1", UUID, OTHER_MAC))
                                .adopted()
                                .says("power: off")
                                .cleared(),
                        NOT_CLEARED),
                arguments("a person has confirmed that machine", unlisted.cleared(machine), SHUT_DOWN));
    }

    static Stream<Arguments> when() {
        return Stream.of(
                arguments("within its window", reinstall().with(hasItsTurn(OPEN, Disruption.Step.CLEAR)), SHUT_DOWN),
                arguments(
                        "not before it is drained",
                        reinstall().with(hasItsTurn(OPEN, Disruption.Step.DRAINING)),
                        NOT_ITS_TURN),
                arguments(
                        "the window has closed since its turn came",
                        reinstall().with(hasItsTurn(CLOSED, Disruption.Step.CLEAR)),
                        NOT_ITS_TURN),
                arguments(
                        "the budget has been spent since",
                        reinstall()
                                .with(hasItsTurn(OPEN, Disruption.Step.CLEAR))
                                .with(s -> s.turn = new Finding(Reason.BUDGET_SPENT, "")),
                        NOT_ITS_TURN),
                arguments(
                        "not before a daemon that has just started has heard from the host's cluster",
                        reinstall()
                                .with(hasItsTurn(OPEN, Disruption.Step.CLEAR))
                                .with(StopRulesTest::inAClusterThatIsBeingAsked),
                        StopRules.Obstacle.CLUSTER_UNKNOWN),
                arguments(
                        "a stop that has begun is finished whatever the time",
                        reinstall()
                                .with(hasItsTurn(CLOSED, Disruption.Step.CLEAR))
                                .with(askedToShutDown(600)),
                        FORCE_OFF),
                arguments(
                        "but a member that has ignored the request is not forced once the budget is spent",
                        ignoredByAMember(Reason.BUDGET_SPENT),
                        NOT_ITS_TURN),
                arguments(
                        "though it is once the window has closed", ignoredByAMember(Reason.OUTSIDE_WINDOW), FORCE_OFF),
                arguments(
                        "and its shutdown goes on until its time is up",
                        ignoredByAMember(Reason.BUDGET_SPENT)
                                .with(s -> s.bmc = reinstall().with(askedToShutDown(599)).bmc),
                        SHUT_DOWN),
                arguments("a restart that lets a host join again waits for no turn", restartToRejoin(), SHUT_DOWN),
                arguments(
                        "and no budget keeps it from asking for a confirmation",
                        restartToRejoin().with(askedToShutDown(600)),
                        MAY_NOT_FORCE),
                arguments(
                        "not while its image is not verified",
                        reinstall().with(s -> s.image = new ImageState.Fetching()),
                        IMAGE_NOT_VERIFIED),
                arguments(
                        "which a power-off does not need",
                        declaredOff().with(s -> s.image = new ImageState.Fetching()),
                        SHUT_DOWN));
    }

    static Stream<Arguments> howHard() {
        DecisionScene stuck = declaredOff();
        Target force = ConfirmationTargets.forceOff(stuck.host(), stuck.record.build());
        Target disk = new Target(Target.Kind.DISK, "serial S-a", 1L, "data");
        Target whole = new Target(Target.Kind.WHOLE_DISK, "serial S-a", 1L, "data");

        Target own = new Target(Target.Kind.OWN_DISK, "serial S-a", 1L, "");
        DecisionScene otherMachine = new DecisionScene()
                .installed()
                .showing(machine("SN2", null, MAC))
                .says("takeover: true", "reinstall: 1");
        Target spent = ConfirmationTargets.of(
                        otherMachine.host(), otherMachine.record.build(), ClearanceCheck.Kind.REINSTALL)
                .get(0);
        Consumer<DecisionScene> byMedia = s -> s.record.attempt = new Attempt(
                "one",
                "node",
                Purpose.BOOT,
                Step.POWER_OFF,
                s.record.machine,
                false,
                null,
                new Attempt.Media(null, null, null),
                null);
        return Stream.of(
                arguments("a system gets ten minutes", reinstall().with(askedToShutDown(599)), SHUT_DOWN),
                arguments("also if the BMC rejects the request", reinstall().with(shutdownRejected(599)), SHUT_DOWN),
                arguments(
                        "then one whose root disk is to be written is forced",
                        reinstall().with(askedToShutDown(600)),
                        FORCE_OFF),
                arguments("so is one that is taken over", takeover().with(shutdownRejected(600)), FORCE_OFF),
                arguments(
                        "one that is only declared off is not",
                        declaredOff().with(askedToShutDown(600)),
                        MAY_NOT_FORCE),
                arguments("unless a person confirms that", stuck.cleared(force), FORCE_OFF),
                arguments(
                        "an installed system that has not called home counts as running",
                        unheardFirstBoot(),
                        SHUT_DOWN),
                arguments("and is not forced", unheardFirstBoot().with(askedToShutDown(600)), MAY_NOT_FORCE),
                arguments(
                        "nor is one that is stopped only for a look at its disks",
                        stopsTo(Purpose.INSTALL, new DecisionScene().adopted().says("reinstall: 1"))
                                .with(askedToShutDown(600)),
                        MAY_NOT_FORCE),
                arguments(
                        "but it is once its disk is confirmed",
                        stopsTo(Purpose.INSTALL, new DecisionScene().adopted().says("reinstall: 1"), disk)
                                .with(askedToShutDown(600)),
                        FORCE_OFF),
                arguments(
                        "or all its disks",
                        stopsTo(
                                        Purpose.ERASE,
                                        new DecisionScene().adopted().says("state: retired", "erase: all"),
                                        whole)
                                .with(askedToShutDown(600)),
                        FORCE_OFF),
                arguments(
                        "a serial does not name it for an erasure",
                        stopsTo(
                                        Purpose.ERASE,
                                        new DecisionScene().adopted().says("state: retired", "rootDisk: {serial: S-a}"))
                                .with(askedToShutDown(600)),
                        MAY_NOT_FORCE),
                arguments(
                        "but does for a reinstall",
                        stopsTo(
                                        Purpose.INSTALL,
                                        new DecisionScene().adopted().says("reinstall: 1", "rootDisk: {serial: S-a}"))
                                .with(askedToShutDown(600)),
                        FORCE_OFF),
                arguments(
                        "an install that may be another fleet's is not forced",
                        reinstall().marked(Mark.UNPROVEN_STAMP).with(askedToShutDown(600)),
                        MAY_NOT_FORCE),
                arguments(
                        "nor one that a person may have put on a half-written disk",
                        reinstall().marked(Mark.WRITE_UNWATCHED).with(askedToShutDown(600)),
                        MAY_NOT_FORCE),
                arguments(
                        "nor one whose new hints may lead to a data disk",
                        stopsTo(
                                        Purpose.INSTALL,
                                        new DecisionScene().installed().says("reinstall: 1", "rootDisk: {serial: S-b}"))
                                .with(askedToShutDown(600)),
                        MAY_NOT_FORCE),
                arguments(
                        "though a retired one is, whatever its hints",
                        stopsTo(
                                        Purpose.ERASE,
                                        new DecisionScene()
                                                .installed()
                                                .says("state: retired", "rootDisk: {serial: S-b}"),
                                        own)
                                .with(askedToShutDown(600)),
                        FORCE_OFF),
                arguments(
                        "takeover does not force a machine with several disks and no hint",
                        takeover().showing(DecisionScene.TWO_DISKS).with(askedToShutDown(600)),
                        MAY_NOT_FORCE),
                arguments(
                        "nor if only the installer has seen them",
                        takeover()
                                .with(s -> s.record.marks.add(Mark.HAD_SEVERAL_DISKS))
                                .with(askedToShutDown(600)),
                        MAY_NOT_FORCE),
                arguments(
                        "but does if a serial names one",
                        takeover()
                                .says("rootDisk: {serial: S-a}")
                                .showing(DecisionScene.TWO_DISKS)
                                .with(askedToShutDown(600)),
                        FORCE_OFF),
                arguments(
                        "or if its write has begun",
                        takeover()
                                .showing(DecisionScene.TWO_DISKS)
                                .with(s -> s.record.partial = "serial S-a")
                                .with(askedToShutDown(600)),
                        FORCE_OFF),
                arguments(
                        "a spent takeover forces no other machine",
                        otherMachine
                                .cleared(spent)
                                .attempting(Purpose.INSTALL, Step.POWER_OFF)
                                .with(askedToShutDown(600)),
                        MAY_NOT_FORCE),
                arguments(
                        "a machine that ingot started for a first install is forced at once",
                        stopsTo(Purpose.INSTALL, new DecisionScene()).marked(Mark.POWERED_BY_INGOT),
                        FORCE_OFF),
                arguments(
                        "not if it may have fallen back on the install on record",
                        reinstall().marked(Mark.POWERED_BY_INGOT),
                        SHUT_DOWN),
                arguments("if the BMC never acknowledged that start, ingot asks first", unacknowledged(), SHUT_DOWN),
                arguments("and then forces it", unacknowledged().with(askedToShutDown(600)), FORCE_OFF),
                arguments(
                        "an installer that waits for its ISO to be ejected is forced at once",
                        unheardFirstBoot().with(byMedia),
                        FORCE_OFF),
                arguments(
                        "unless ingot was away since, and the new system may run",
                        unheardFirstBoot().with(byMedia).with(s -> s.boot = Observed.BootEvidence.INHERITED),
                        SHUT_DOWN));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource({"whoAsked", "whichMachine", "when", "howHard"})
    void judges(String situation, DecisionScene scene, Object expected) {
        StopRules.Verdict verdict = StopRules.judge(scene.turn(), scene.host());
        assertEquals(expected, verdict instanceof StopRules.Allowed allowed ? allowed.how() : verdict);
    }

    @Test
    void aMachineThatMayRunAnotherHostsInstallerIsAskedFirst() {
        DecisionScene scene = stopsTo(Purpose.INSTALL, new DecisionScene()).marked(Mark.POWERED_BY_INGOT);
        scene.record.hardware = machine("SN1", DecisionScene.UUID, DecisionScene.MAC, "52:54:00:00:00:99");
        scene.others = """
                ---
                {apiVersion: ingot/v1, kind: Host, metadata: {name: other},
                  spec: {bmc: {address: "ipmi://other.test", credentials: bmc}, bootMac: "52:54:00:00:00:99"}}
                """;
        assertEquals(SHUT_DOWN, ((StopRules.Allowed) StopRules.judge(scene.turn(), scene.host())).how());
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "the BMC shows no serial, , , SHUT_DOWN",
        "the BMC shows the serial of the other host, SN9, , SHUT_DOWN",
        "the BMC shows a serial of its own, SN1, , FORCE_OFF",
        "the BMC lists the port of this host, , 52:54:00:00:00:01, FORCE_OFF"
    })
    void aMachineThatAnotherHostMayClaimByItsSerialIsAskedFirst(
            String situation, String serial, String mac, Action.Stop expected) {
        DecisionScene scene = stopsTo(Purpose.INSTALL, new DecisionScene()).marked(Mark.POWERED_BY_INGOT);
        scene.showing(machine(serial, DecisionScene.UUID, Stream.ofNullable(mac).toArray(String[]::new)));
        scene.others = """
                ---
                {apiVersion: ingot/v1, kind: Host, metadata: {name: other}, spec: {systemSerial: SN9,
                  bmc: {address: "ipmi://other.test", credentials: bmc}, bootMac: "52:54:00:00:00:99"}}
                """;
        assertEquals(expected, ((StopRules.Allowed) StopRules.judge(scene.turn(), scene.host())).how());
    }

    @Test
    void aMachineThatAnotherHostMayClaimIsNotForcedOffLaterEither() {
        DecisionScene scene = stopsTo(Purpose.INSTALL, new DecisionScene()).marked(Mark.POWERED_BY_INGOT);
        scene.showing(machine("SN9", DecisionScene.UUID));
        scene.others = """
        ---
        {apiVersion: ingot/v1, kind: Host, metadata: {name: other}, spec: {systemSerial: SN9,
          bmc: {address: "ipmi://other.test", credentials: bmc}, bootMac: "52:54:00:00:00:99"}}
        """;
        assertEquals(
                StopRules.Obstacle.MAY_NOT_FORCE,
                StopRules.judge(scene.with(askedToShutDown(600)).turn(), scene.host()));
    }
}

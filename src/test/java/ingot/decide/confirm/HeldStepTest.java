package ingot.decide.confirm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import ingot.decide.HostDecider;
import ingot.decide.harness.DecisionScene;
import ingot.decide.wipe.WipeReason;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.MachineId;
import ingot.status.host.SeenDisk;
import ingot.status.host.SeenDisk.Contents;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Tests what a held step tells a person, and whether a bare {@code ingot confirm} must leave it held. */
class HeldStepTest {
    private static final String MACHINE = "ipmi://bmc.test:623 (serial SN1, model One)";
    private static final SeenDisk ROOT = new SeenDisk("serial S-a", 100L << 30, Contents.INSTALL, SeenDisk.OWN);

    private static SeenDisk data(String id) {
        return new SeenDisk("serial S-" + id, 100L << 30, Contents.DATA, "data (xfs)");
    }

    private static Consumer<DecisionScene> seen(SeenDisk... disks) {
        return scene -> scene.record.disks = List.of(disks);
    }

    static Stream<Arguments> steps() {
        String machine = "The machine is at " + MACHINE + ".";
        String root = "The disk serial S-a (100 GiB) contains this host's install.";
        String contradicted = "The machine at " + MACHINE + " does not show the systemSerial SN2.";
        return Stream.of(
                arguments("a reinstall", new DecisionScene().installed().says("reinstall: 1"), machine, false),
                arguments("a takeover", new DecisionScene().says("takeover: true"), machine, true),
                arguments(
                        "an adopted host's reinstall",
                        new DecisionScene().adopted().says("reinstall: 1"),
                        machine,
                        true),
                arguments(
                        "an erasure",
                        new DecisionScene().installed().says("state: retired").with(seen(ROOT, data("b"))),
                        root,
                        false),
                arguments(
                        "an erasure of every disk",
                        new DecisionScene()
                                .installed()
                                .says("state: retired", "erase: all")
                                .with(seen(ROOT, data("b"))),
                        root
                                + " The disk serial S-b (100 GiB) contained data (xfs) when last seen, and loses whatever it contains now.",
                        true),
                arguments(
                        "an erasure of a root disk that was found to hold other data",
                        new DecisionScene().installed().says("state: retired").with(seen(data("a"))),
                        "The disk serial S-a (100 GiB) contains data (xfs).",
                        true),
                arguments("accepting a machine", new DecisionScene().says("systemSerial: SN2"), contradicted, false),
                arguments(
                        "accepting a machine that is then taken over",
                        new DecisionScene().says("systemSerial: SN2", "takeover: true"),
                        contradicted,
                        true));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource
    void steps(String situation, DecisionScene scene, String shown, boolean foreignData) {
        HeldStep step = HeldStep.of(scene.host(), scene.record.build());
        assertEquals(List.of(shown, foreignData), List.of(step.describe(), step.foreignData()));
    }

    @Test
    void aNewAddressForTheBmcDoesNotBringASpentTakeoverBack() {
        DecisionScene scene = new DecisionScene().says("takeover: true").marked(Mark.WRITE_UNWATCHED);
        scene.record.partial = "serial S-a";
        scene.record.machine = new MachineId("ipmi://192.0.2.200:623", DecisionScene.MAC, "SN1", DecisionScene.UUID);
        assertFalse(WipeReason.takesOver(
                scene.host(), HostDecider.next(scene.turn().situation).record()));
    }
}

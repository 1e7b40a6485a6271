package ingot.decide.identity;

import static ingot.decide.identity.CallerIdentity.Verdict.ACCEPTED;
import static ingot.decide.identity.CallerIdentity.Verdict.OTHER_BOOT;
import static ingot.decide.identity.CallerIdentity.Verdict.SECOND_CLAIMANT;
import static ingot.decide.identity.CallerIdentity.Verdict.WRONG_ADDRESS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import ingot.decide.DaemonState.Dhcp;
import ingot.decide.HostContext;
import ingot.decide.HostSituation;
import ingot.decide.harness.DecisionScene;
import ingot.decide.plan.Plan;
import ingot.decide.record.RecordSync;
import ingot.fleet.BootMode;
import ingot.status.host.Attempt;
import ingot.status.report.BootSetup;
import ingot.status.report.Call;
import ingot.status.report.InstallerInventory;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Tests whose calls are answered. Every caller here has the right token. */
class CallerIdentityTest {
    private static final String OWN = "192.0.2.11";
    private static final String STRANGER = "192.0.2.66";
    private static final String PROXY = "192.0.2.2";
    private static final Call BOOTED = new Call.Booted();

    /** The setting of a call: where the boot service is, and how long the permitted boot has been silent. */
    private record Site(Dhcp dhcp, String bootAddress, int silentSeconds) {}

    private static final Site BESIDE = new Site(Dhcp.PROXY, "192.0.2.9", 0);
    private static final Site ROUTED = new Site(Dhcp.OFF, "198.51.100.9", 0);

    private static Call report(String boot) {
        return new Call.Report(boot, BootMode.UEFI, List.of(), null, List.of(), InstallerInventory.NOTHING);
    }

    private static DecisionScene booting(String... fields) {
        DecisionScene scene =
                new DecisionScene().says(fields).attempting(Attempt.Purpose.INSTALL, Attempt.Step.NETWORK_BOOT);
        scene.fleet = "bootProxies: [" + PROXY + "]";
        HostContext context = scene.turn();
        RecordSync.noteDocument(context, scene.host());
        scene.record.declared = context.draft.declared;
        return scene;
    }

    private static DecisionScene addressed() {
        return booting("address: " + OWN);
    }

    private static DecisionScene permitted(DecisionScene scene, String source) {
        var work = new Attempt.Work(List.of("serial S-a"), null, 0, "", "", "", null, null);
        scene.record.attempt = scene.record.attempt.permitting(new Attempt.Permit("first", work, null));
        scene.record.caller = source;
        return scene;
    }

    static Stream<Arguments> calls() {
        return Stream.of(
                arguments(
                        "the installer calls from the Host's address",
                        addressed(),
                        BESIDE,
                        OWN,
                        report("first"),
                        ACCEPTED),
                arguments(
                        "no other address gets an order",
                        addressed(),
                        BESIDE,
                        STRANGER,
                        report("first"),
                        WRONG_ADDRESS),
                arguments(
                        "nor where ingot serves DHCP through a relay",
                        addressed(),
                        new Site(Dhcp.SERVER, "198.51.100.9", 0),
                        STRANGER,
                        report("first"),
                        WRONG_ADDRESS),
                arguments(
                        "a declared proxy stands for any host", addressed(), BESIDE, PROXY, report("first"), ACCEPTED),
                arguments(
                        "off the boot network, any address may be the first",
                        addressed(),
                        ROUTED,
                        STRANGER,
                        report("first"),
                        ACCEPTED),
                arguments(
                        "and then no other",
                        permitted(addressed(), STRANGER),
                        ROUTED,
                        OWN,
                        report("second"),
                        SECOND_CLAIMANT),
                arguments(
                        "even with the first one's boot",
                        permitted(booting(), OWN),
                        BESIDE,
                        STRANGER,
                        new Call.Written("first", List.of()),
                        SECOND_CLAIMANT),
                arguments(
                        "a second boot behind one proxy waits while the first is heard",
                        permitted(addressed(), PROXY),
                        BESIDE,
                        PROXY,
                        report("second"),
                        OTHER_BOOT),
                arguments(
                        "a machine that was reset goes on once the first is silent",
                        permitted(addressed(), OWN),
                        new Site(Dhcp.PROXY, "192.0.2.9", 100),
                        OWN,
                        report("second"),
                        ACCEPTED),
                arguments(
                        "no other boot can say that it has written",
                        permitted(addressed(), OWN),
                        new Site(Dhcp.PROXY, "192.0.2.9", 100),
                        OWN,
                        new Call.Written("second", List.of()),
                        OTHER_BOOT),
                arguments("the installed system calls from its address", addressed(), ROUTED, OWN, BOOTED, ACCEPTED),
                arguments(
                        "its token is no use elsewhere, even to the installer's caller",
                        permitted(addressed(), STRANGER),
                        ROUTED,
                        STRANGER,
                        BOOTED,
                        WRONG_ADDRESS),
                arguments("a system without an address calls from any", booting(), BESIDE, STRANGER, BOOTED, ACCEPTED));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource
    void calls(
            String situation,
            DecisionScene scene,
            Site site,
            String source,
            Call call,
            CallerIdentity.Verdict expected) {
        assertEquals(
                expected,
                CallerIdentity.judge(
                        new HostSituation.Incoming("two", source, call),
                        scene.host(),
                        scene.record.build(),
                        scene.desired().policy(),
                        site.dhcp(),
                        new BootSetup(Set.of(), site.bootAddress(), Set.of()),
                        Duration.ofSeconds(site.silentSeconds())));
    }

    @Test
    void planNamesAHostThatGetsUserDataAndHasNoAddress() {
        DecisionScene scene = new DecisionScene();
        assertEquals(List.of(), unprotected(scene));
        scene.profile = "userData: user-data";
        assertEquals(List.of("node"), unprotected(scene));
        assertEquals(List.of(), unprotected(scene.says("address: " + OWN)));
    }

    private static List<String> unprotected(DecisionScene scene) {
        return Plan.of(scene.desired(), Map.of(), null, DecisionScene.NOW).unprotected();
    }
}

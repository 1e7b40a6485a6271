package ingot.e2e;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.e2e.harness.Checkout;
import ingot.e2e.harness.InProcess;
import ingot.e2e.harness.Scenario;
import ingot.e2e.harness.Site;
import ingot.fleet.BmcAddress.Protocol;
import ingot.simulator.Fault;
import ingot.simulator.Rack;
import ingot.simulator.RackPlan;
import ingot.simulator.SimulatedHost;
import ingot.status.Condition;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.host.BurnIn;
import ingot.status.host.HostRecord;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Tag;

/** Checks reboots, rescues and burn-ins, with the real commands and over the real BMC protocols. */
@Tag("long")
class RebootRescueBurnInTest extends Site {
    private static final String KEY =
            "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA you@example.com";

    private InProcess startWithProfile(String lines, String... settings) {
        push(Map.of(Rack.PROFILE_PATH, Rack.profileYaml(rack.image()) + lines.indent(2)));
        pushFleet(settings);
        pushHosts(hosts());
        return start();
    }

    private static boolean burning(HostRecord record) {
        return record.burnIn() != null && record.burnIn().step() == BurnIn.Step.RUNNING;
    }

    @Scenario
    void aRebootRestartsOnceAndAppliesStagedBiosSettings() throws IOException {
        build(RackPlan.of(3).withProtocols(Protocol.REDFISH, Protocol.IPMI));
        pushRack();
        InProcess daemon = start();
        awaitPhase(Phase.READY, hosts());
        String bios = "bios: {PowerOnDelay: 45}";
        pushHosts(hosts(1), bios);
        Condition staged = awaitEach(hosts(1), "to be staged", record -> {
                    Condition condition = record.condition(Condition.BIOS_CURRENT);
                    return condition != null && condition.reason() == Reason.BIOS_STAGED;
                })
                .of(host(1))
                .condition(Condition.BIOS_CURRENT);
        assertContains(staged.remedy(), "ingot reboot node-01");
        List<String> untouched = touches(hosts(3));

        command("reboot", "node-01", "node-02").expect(0);
        awaitEach(
                hosts(1, 2),
                "to be back, with the BIOS as declared",
                record -> record.reboot() == 1
                        && record.phase() == Phase.READY
                        && record.condition(Condition.BIOS_CURRENT) == null);
        assertEquals(45, host(1).machine().bios().current().get("PowerOnDelay"));

        daemon.kill();
        start();
        pushHosts(hosts(1), bios);
        awaitRevision(pushHosts(hosts(2)));
        awaitRevision(pushHosts(hosts(2), "reboot: 1"));
        letPass(hosts());
        // The install took one power-on and two boots.
        for (SimulatedHost host : hosts(1, 2))
            assertEquals(
                    List.of(2, 3),
                    List.of(host.counts().powerOns(), host.counts().boots()),
                    host.name());
        assertEquals(untouched, touches(hosts(3)));
        assertInstalled(1, hosts());
    }

    @Scenario
    void aRescueWritesNothingAndItsEndBootsTheDisk() throws IOException {
        build(RackPlan.of(2).withProtocols(Protocol.REDFISH, Protocol.IPMI));
        startWithProfile("sshKeys: [\"" + KEY + "\"]");
        awaitPhase(Phase.READY, hosts());

        command("rescue", "--all").expect(0);
        Checkout status = awaitReason(Reason.RESCUING, hosts());
        for (SimulatedHost host : hosts()) {
            HostRecord record = status.of(host);
            assertEquals(Phase.PAUSED, record.phase());
            assertContains(record.message(), "ssh root@" + record.rescue().address(), "host key SHA256:");
            assertContains(status.page(), record.rescue().fingerprint().substring("SHA256:".length()));
            assertEquals(Optional.empty(), host.machine().running());
        }
        assertEquals(status.files, letPass(hosts()).files);

        command("reboot", "node-01").expect(1, "runs the rescue system");
        host(1).machine().setPower(false);
        awaitReason(Reason.RESCUE_ENDED, hosts(1));
        command("reboot", "node-01").expect(0);
        awaitEach(
                hosts(1),
                "to run a new rescue system",
                record -> record.reason() == Reason.RESCUING
                        && !record.rescue().equals(status.of(host(1)).rescue()));

        command("rescue", "--end", "--all").expect(0);
        Checkout back = awaitPhase(Phase.READY, hosts());
        hosts().forEach(host -> assertNull(back.of(host).rescue()));
        assertInstalled(1, hosts());
    }

    @Scenario
    void aBurnInShowsItsProgressAndExcludesOnlyTheHostsThatFailIt() throws IOException {
        build(RackPlan.of(4).withProtocols(Protocol.REDFISH));
        // A critical entry from before the burn-in says nothing about it.
        host(1).set(Fault.UNHEALTHY);
        host(2).set(Fault.READ_ERROR);
        InProcess daemon = startWithProfile("burnIn: {duration: 8s}", "maxBurningIn: 2", "maxInstalling: 1");
        await("node-03 to burn in", () -> burning(daemon.view().hosts().getOrDefault("node-03", HostRecord.NEW)));
        host(3).set(Fault.UNHEALTHY);

        awaitPhase(Phase.READY, hosts(1, 4));
        Checkout status = awaitPhase(Phase.EXCLUDED, hosts(2, 3));
        assertEquals(names(hosts(2, 3)), status.exclusions());
        assertContains(status.files.get("exclusions/node-02.yaml"), "BurnInFailed", "DISK00002A");
        assertContains(status.files.get("exclusions/node-03.yaml"), "BurnInFailed", "Fan 3");
        for (SimulatedHost host : hosts(2, 3))
            assertEquals(
                    List.of(1, 0), List.of(host.counts().boots(), host.counts().writesBegun()), host.name());
        assertInstalled(1, hosts(1, 4));

        assertTrue(history()
                .anyMatch(commit -> commit.of(host(1)).reason() == Reason.BURNING_IN
                        && commit.of(host(1)).message().matches("The burn-in is at [1-9]0%\\.")
                        && commit.page().contains(commit.of(host(1)).message())));
        assertEquals(
                Optional.of(2L),
                history()
                        .map(commit -> hosts().stream()
                                .map(commit::of)
                                .filter(RebootRescueBurnInTest::burning)
                                .count())
                        .max(Long::compare));
    }
}

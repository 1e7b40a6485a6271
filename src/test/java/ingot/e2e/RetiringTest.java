package ingot.e2e;

import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.e2e.harness.Checkout;
import ingot.e2e.harness.Scenario;
import ingot.e2e.harness.Site;
import ingot.simulator.Fault;
import ingot.simulator.SimulatedDisk;
import ingot.simulator.SimulatedHost;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.file.DecisionFiles;
import ingot.status.host.Erasure;
import ingot.status.host.HostRecord;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;

/** Checks that retiring a host, or reinstalling many hosts, waits for a confirmation, and what each then erases. */
@Tag("long")
class RetiringTest extends Site {
    private static final String RETIRED = "state: retired";

    private void confirm() {
        String digest = pull().fleet().held().digest();
        repo.push(DecisionFiles.confirmationPath(digest), DecisionFiles.confirmation(digest, "As planned"));
    }

    private static List<Boolean> dataOn(SimulatedHost host) {
        return host.machine().disks().stream().map(SimulatedDisk::holdsData).toList();
    }

    @Scenario
    void retiringWaitsForAConfirmationAndThenErasesTheRootDiskOrAll() throws IOException {
        bringUp(2);
        hosts().forEach(host -> host.machine().disks().get(1).putData());
        List<String> touches = touches(hosts());

        push(Map.of(
                host(1).path(), host(1).yaml(RETIRED, "erase: root"),
                host(2).path(), host(2).yaml(RETIRED, "erase: all")));
        awaitReason(Reason.CONFIRMATION_NEEDED, hosts());
        Checkout held = letPass(hosts());
        assertContains(
                held.page(), "ingot confirm --digest " + held.fleet().held().digest());
        assertEquals(touches, touches(hosts()));

        confirm();
        awaitEach(hosts(), "to be retired", record -> record.phase() == Phase.RETIRED && record.power() == Power.OFF);
        Checkout status = letPass(hosts());

        assertEquals(List.of(false, true), dataOn(host(1)));
        assertEquals(List.of(false, false), dataOn(host(2)));
        assertEquals(
                List.of(1, 2),
                hosts().stream().map(host -> host.counts().erasures()).toList());
        assertEquals(
                List.of(new Erasure("/dev/sda", "DISK00001A", "zeroes", null)),
                status.of(host(1)).erased());
        assertEquals(
                List.of(
                        new Erasure("/dev/sda", "DISK00002A", "zeroes", null),
                        new Erasure("/dev/sdb", "DISK00002B", "zeroes", null)),
                status.of(host(2)).erased());
    }

    @Scenario
    void returningNeedsAHigherReinstallAndTheOldConfirmationErasesNothing() throws IOException {
        bringUp(1);
        pushHosts(hosts(), RETIRED);
        awaitReason(Reason.CONFIRMATION_NEEDED, hosts());
        confirm();
        awaitPhase(Phase.RETIRED, hosts());

        awaitRevision(pushHosts(hosts(), "takeover: true"));
        assertContains(letPass(hosts()).of(host(1)).remedy(), "reinstall: 1");
        assertEquals(1, host(1).counts().writesBegun());
        pushHosts(hosts(), "reinstall: 1");
        awaitPhase(Phase.READY, hosts());

        pushHosts(hosts(), "reinstall: 1", RETIRED);
        awaitReason(Reason.CONFIRMATION_NEEDED, hosts());
        letPass(hosts());
        assertInstalled(2, hosts());
        assertEquals(1, host(1).counts().erasures());
    }

    @Scenario
    void aFailedErasureIsListedAndTheHostIsNotCalledRetired() throws IOException {
        bringUp(1, "retries: 0");
        host(1).set(Fault.WRITE_ERROR);
        pushHosts(hosts(), RETIRED);
        awaitReason(Reason.CONFIRMATION_NEEDED, hosts());

        confirm();
        awaitReason(Reason.ERASE_FAILED, hosts());

        HostRecord record = letPass(hosts()).of(host(1));
        assertEquals(Phase.FAILED, record.phase());
        assertContains(record.erased().get(0).error(), "Input/output error");
    }

    @Scenario
    void reinstallingMoreThanConfirmAboveWaitsForAConfirmation() throws IOException {
        bringUp(3, "confirmAbove: 2");
        List<String> touches = touches(hosts());

        pushHosts(hosts(), "reinstall: 1");
        awaitReason(Reason.CONFIRMATION_NEEDED, hosts());
        letPass(hosts());
        assertEquals(touches, touches(hosts()));

        confirm();
        awaitPhase(Phase.READY, hosts());
        assertInstalled(2, hosts());
    }
}

package ingot.simulation.hosts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.git.Changes;
import ingot.simulation.story.HostScene;
import ingot.simulation.world.DaemonProcess;
import ingot.simulation.world.Forge;
import ingot.simulation.world.Server;
import ingot.simulation.world.Wish;
import ingot.simulation.world.World;
import ingot.simulator.Fault;
import ingot.status.Phase;
import ingot.status.Reason;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** A daemon that starts, with whatever journal, carries on from the true state of the fleet. */
class SuccessionTest extends HostScene {

    @Test
    void aRestartStirsNoHostWhoseMoveToAnotherMachineWasCalledOff() {
        declare(wish -> {});
        world.servers.get(4).noLink = true;
        push(1, wish -> {
            wish.bmcOf = wish.macOf = wish.diskOf = 4;
            wish.reinstall = 1;
        });
        await(() -> status().reason() == Reason.NETWORK_BOOTING);
        declare(wish -> wish.power = "off");
        assertEquals(Reason.HARDWARE_CHANGED, status().reason());
        int commits = world.forge.commits;
        world.restart();
        world.settle();
        assertEquals(commits, world.forge.commits);
    }

    @Test
    void anOldJournalDoesNotBringBackAHostThatWasErasedAndForgotten() {
        declare(wish -> {});
        DaemonProcess.DataDir stale = world.daemon().data;
        world.loseDataDirectory();
        world.settle();
        declare(wish -> wish.state = "retired");
        assertTrue(person.confirm());
        world.settle();
        person.edit(wishes -> wishes.remove(0));
        world.settle();
        world.daemon().kill();
        world.start(stale, true);
        world.settle();
        declare(wish -> {});
        assertEquals(2, server.installs);
    }

    @Test
    void aLongerJournalDoesNotHideAReinstallThatWasMadeAfterARewind() {
        declare(wish -> {});
        Forge.Commit before = world.forge.main();
        world.loseDataDirectory();
        for (int i = 0; i < 20; i++) {
            declare(wish -> wish.power = "off");
            declare(wish -> wish.power = "on");
        }
        DaemonProcess.DataDir second = world.daemon().data;
        world.daemon().kill();
        person.forcePush(before);
        world.startAnother();
        world.settle();
        declare(wish -> wish.reinstall = 1);
        int powerOns = server.powerOns;
        world.daemon().kill();
        world.start(second, true);
        world.settle();
        assertEquals(powerOns, server.powerOns);
    }

    @Test
    void aQuickRestartDoesNotMakeTheDaemonForgetWhichMachinesItStarted() {
        server.noLink = true;
        push(1, wish -> {});
        await(() -> server.on);
        world.clock.run(130_000);
        world.restart();
        server.noLink = false;
        world.settle();
        assertPhase(Phase.READY);
    }

    @Test
    void aQuickRestartDoesNotMakeTheDaemonForgetAFailedWrite() {
        world.oldInstaller = true;
        declare(wish -> {});
        server.set(Fault.WRITE_ERROR, true);
        declare(wish -> wish.reinstall = 1);
        int commits = world.forge.commits;
        world.restart();
        world.settle();
        assertEquals(commits, world.forge.commits);
        server.set(Fault.WRITE_ERROR, false);
        person.retry(List.of("host-0"));
        world.settle();
        assertPhase(Phase.READY);
    }

    @Test
    void aNumberThatAnAdoptionSpentDoesNotOutweighALaterInstall() {
        declare(wish -> {});
        Forge.Commit before = world.forge.main();
        world.loseDataDirectory();
        world.settle();
        declare(wish -> {
            wish.state = "adopted";
            wish.reinstall = 5;
        });
        DaemonProcess.DataDir second = world.daemon().data;
        world.daemon().kill();
        person.forcePush(before);
        world.startAnother();
        world.settle();
        declare(wish -> wish.reinstall = 1);
        world.daemon().kill();
        world.start(second, true);
        world.settle();
        assertEquals(server.disks[0].stamp().attempt(), status().installId());
    }

    @Test
    void aRewindDoesNotBringBackATakeoverThatWasConfirmed() {
        inUse(server);
        person.edit(wishes -> {
            Wish wish = new Wish("host-0", 0);
            wish.takeover = true;
            wish.hint = Wish.Hint.SERIAL;
            wishes.put(0, wish);
        });
        world.startAnother();
        world.settle();
        assertTrue(person.confirm());
        await(() -> status().activeAttempt() != null);
        Forge.Commit confirmed = world.forge.main();
        world.settle();
        server.disks[0] = Server.Content.BY_HAND;
        server.reboot();
        world.settle();
        person.forcePush(confirmed);
        world.loseDataDirectory();
        world.settle();
        assertSame(Server.Content.BY_HAND, server.disks[0]);
    }

    @Test
    void aRenamedHostStaysExcludedWhenTheKeyIsLost() {
        declare(wish -> {});
        person.exclude("host-0");
        world.settle();
        declare(wish -> wish.name = "renamed-0");
        world.loseKey();
        world.settle();
        assertEquals(Phase.EXCLUDED, world.status("renamed-0").phase());
    }

    @Test
    void aRenamedHostHasItsOwnDiskErasedWhenTheKeyIsLost() {
        server.disks[1] = Server.Content.FILES;
        declare(wish -> {});
        declare(wish -> wish.name = "renamed-0");
        world.loseKey();
        world.settle();
        server.bays.swapped = true;
        declare(wish -> wish.state = "retired");
        for (int round = 0; round < 3 && person.confirm("renamed-0"); round++) world.settle();
        assertDisks(Server.Kind.BLANK, Server.Kind.FILES);
    }

    @Test
    void aTakeoverThatABrokenFileHidIsHeldAfterARestartToo() {
        inUse(server);
        person.edit(wishes -> {
            Wish wish = new Wish("host-0", 0);
            wish.takeover = wish.broken = true;
            wish.hint = Wish.Hint.SERIAL;
            wishes.put(0, wish);
        });
        world.startAnother();
        world.settle();
        world.restart();
        world.settle();
        person.edit(0, wish -> {
            wish.broken = false;
            wish.name = "renamed-0";
        });
        world.settle();
        assertSame(Server.Content.DATA, server.disks[0]);
    }

    @Test
    void aRewindIntoASecondTryDoesNotBringBackTheOfferToCutThePower() {
        server.ignoresShutdown = true;
        inUse(server);
        declare(wish -> wish.state = "adopted");
        push(1, wish -> {
            wish.state = "active";
            wish.reinstall = 1;
        });
        await(() -> status().failure() != null && status().activeAttempt() != null);
        Forge.Commit secondTry = world.forge.main();
        declare(wish -> wish.reinstall = 0);
        technician.switchOff(server);
        world.settle();
        person.forcePush(secondTry);
        world.loseDataDirectory();
        world.clock.run(World.MINUTE);
        assertFalse(person.confirm("host-0"), "Nothing is held.");
    }

    @Test
    void aForgedFormerNameFreesNoDiskAfterAnAdoption() {
        declare(wish -> {});
        var foreign = Server.Content.stamped("other", "elsewhere");
        server.disks[0] = foreign;
        String path = "status/hosts/r0/host-0.yaml";
        Forge.Commit tip = world.forge.main();
        String forged = Forge.text(tip.files.get(path))
                .replace(status().installId(), foreign.stamp().attempt())
                .replaceAll("(?m)^  formerNames:.*\n", "")
                .replace("\nstatus:\n", "\nstatus:\n  formerNames: [other]\n");
        world.loseKey();
        world.forge.commit(
                Forge.MAIN, Forge.changed(tip, new Changes(Map.of(path, forged), Set.of())), tip.intent, false);
        world.loseDataDirectory();
        world.settle();
        declare(wish -> wish.state = "adopted");
        declare(wish -> {
            wish.state = "active";
            wish.reinstall = 1;
        });
        assertSame(foreign, server.disks[0], this::log);
    }
}

package ingot.simulation.hosts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.boot.BootHost;
import ingot.boot.BootHosts;
import ingot.boot.Platform;
import ingot.boot.UnknownPort;
import ingot.fleet.BootMode;
import ingot.fleet.Mac;
import ingot.simulation.story.HostScene;
import ingot.simulation.world.Forge;
import ingot.simulation.world.Server;
import ingot.simulation.world.Server.Content;
import ingot.simulation.world.Wish;
import ingot.simulation.world.World;
import ingot.status.Phase;
import ingot.status.discovered.DiscoveredMachine;
import ingot.status.discovered.FoundBmc.Login;
import ingot.status.file.DiscoveredFiles;
import ingot.status.file.RecordSignature;
import ingot.status.file.StatusFiles;
import ingot.status.report.Call;
import ingot.status.report.Devices;
import ingot.status.report.InstallerInventory;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Discovery lists unknown machines once each, changes nothing, and locks no account. */
class DiscoveryTest extends HostScene {
    private static final String FIRST = "198-51-100-0";

    @BeforeEach
    void everyBmcIsNew() {
        world.servers.forEach(each -> each.password = world.factoryPassword);
    }

    private void discover(boolean bmcs, boolean networkBoot) {
        person.terms.bmcRange = bmcs;
        person.terms.networkBoot = networkBoot;
        declare(0, wish -> {});
    }

    private SortedMap<String, DiscoveredMachine> found() {
        return DiscoveredFiles.read(world.forge.main().files, RecordSignature.unchecked());
    }

    private Login login() {
        return found().get(FIRST).bmc().login();
    }

    private void bootFromTheNetwork() {
        server.networkFirst = true;
        technician.switchOn(server);
        world.settle();
    }

    @Test
    void nothingIsLookedAtByDefault() {
        discover(false, false);
        bootFromTheNetwork();

        assertEquals(0, server.requests + server.inspections);
        assertEquals(Map.of(), StatusFiles.below(DiscoveredFiles.FOLDER, world.forge.main().files));
    }

    @Test
    void aSettledScanCommitsAndLogsNothing() {
        discover(true, false);
        assertEquals(7, found().size());
        assertEquals("SYS-0", found().get(FIRST).hardware().serial());
        assertEquals(server.certificate(), found().get(FIRST).bmc().certificate());

        List<Integer> before = List.of(world.forge.commits, world.log.size());
        world.clock.run(25 * 60 * World.MINUTE);
        world.restart();
        world.clock.run(30 * World.MINUTE);

        assertEquals(before, List.of(world.forge.commits, world.log.size()));
        assertEquals(List.of(0, 0), List.of(world.bmcChanges, server.openLinks));
    }

    @Test
    void aRefusedLoginIsNeverRepeatedAndACorrectedOneIsTriedAtOnce() {
        server.password = "other";
        discover(true, false);
        world.loseDataDirectory();
        world.clock.run(120 * World.MINUTE);
        assertEquals(List.of(Login.REFUSED, 1), List.of(login(), server.refusedLogins));

        world.factoryPassword = "other";
        world.clock.run(2 * World.MINUTE);
        assertEquals(Login.ACCEPTED, login());
        assertEquals(0, world.servers.get(1).refusedLogins);
    }

    @Test
    void aDaemonThatDiesAgainAndAgainLocksNoAccount() {
        server.password = "other";
        person.terms.bmcRange = true;
        push(0, wish -> {});
        await(() -> server.refusedLogins == 1);
        for (int restart = 0; restart < 10; restart++) {
            world.restart();
            world.clock.run(World.MINUTE);
        }
        assertEquals(1, server.refusedLogins);
    }

    @Test
    void anUntrustedBmcIsListedAndGetsNoLogin() {
        server.untrustedBmc = true;
        discover(true, false);

        assertEquals(Login.UNTRUSTED, login());
        assertEquals(server.certificate(), found().get(FIRST).bmc().certificate());
        assertEquals(6, world.discoveryOracle.logins);
    }

    @Test
    void aHostsPasswordIsNeverSent() {
        world.factoryPassword = world.servers.get(1).password = World.PASSWORD;
        person.terms.bmcRange = true;
        person.edit(wishes -> wishes.put(1, new Wish("host-1", 1)));
        world.startAnother();
        world.settle();

        assertEquals(Login.WITHHELD, login());
        assertEquals(0, world.discoveryOracle.logins);
    }

    @Test
    void aPreviousPasswordIsSentOnlyOnceEveryHostHasTakenTheNewOne() {
        Server declared = world.servers.get(1);
        world.factoryPassword = server.password = declared.password = World.PASSWORD;
        person.terms.bmcRange = true;
        person.edit(wishes -> wishes.put(1, new Wish("host-1", 1)));
        world.startAnother();
        world.settle();

        declared.deadBmc = true;
        world.previousPassword = World.PASSWORD;
        world.password = "fresh";
        world.clock.run(30 * World.MINUTE);
        declared.deadBmc = false;
        world.clock.run(30 * World.MINUTE);
        assertEquals(List.of(Login.WITHHELD, 0), List.of(login(), world.discoveryOracle.logins));

        declared.password = "fresh";
        world.clock.run(30 * World.MINUTE);
        assertEquals(Login.ACCEPTED, login());
    }

    @Test
    void aDeclaredMachineHasNoFileUntilItsHostIsForgotten() {
        discover(true, false);
        server.password = World.PASSWORD;
        declare(wish -> wish.withoutMac = true);
        assertPhase(Phase.READY);
        person.edit(wishes -> wishes.remove(0));
        world.clock.run(30 * World.MINUTE);
        assertFalse(found().containsKey(FIRST));

        person.forget();
        world.clock.run(30 * World.MINUTE);
        assertTrue(found().containsKey(FIRST));
    }

    @Test
    void anErrorInTheRepositoryKeepsTheFilesAndStopsTheScan() {
        discover(true, false);
        push(1, wish -> wish.broken = true);
        world.clock.run(World.MINUTE);
        int requests = server.requests;
        world.clock.run(30 * World.MINUTE);

        assertEquals(List.of(7, requests), List.of(found().size(), server.requests));
        assertTrue(log().contains("Discovery waits until"), log());
    }

    @Test
    void theFilesGoWithTheSettingOrADayAfterTheirBmc() {
        discover(true, false);
        server.deadBmc = true;
        world.clock.run(23 * 60 * World.MINUTE);
        assertEquals(7, found().size());
        world.clock.run(2 * 60 * World.MINUTE);
        assertEquals(6, found().size());

        discover(false, false);
        assertEquals(Map.of(), StatusFiles.below(DiscoveredFiles.FOLDER, world.forge.main().files));
    }

    @Test
    void aMachineWithBlankDisksIsLeftOnBecauseItMayBootFromElsewhere() {
        discover(false, true);
        bootFromTheNetwork();

        assertEquals(Set.of("52-54-00-00-00-10"), found().keySet());
        assertEquals(2, found().get("52-54-00-00-00-10").hardware().disks().size());
        assertTrue(server.on);
    }

    @Test
    void aMachineWithASystemIsInspectedOnceAndThenBootsIt() {
        server.disks[0] = Content.DATA;
        discover(false, true);
        bootFromTheNetwork();
        world.loseDataDirectory();
        world.settle();
        server.reboot();
        world.settle();

        assertEquals(List.of(1, Content.DATA), List.of(server.inspections, server.running));
    }

    @ParameterizedTest(name = "its BMC first: {0}, which shows only a UUID: {1}")
    @CsvSource({"true,false", "true,true", "false,false", "false,true"})
    void aMachineThatIsFoundBothWaysHasOneFile(boolean bmcFirst, boolean terse) {
        server.terseBmc = terse;
        discover(bmcFirst, true);
        bootFromTheNetwork();
        discover(true, true);

        assertEquals(7, found().size());
        DiscoveredMachine machine = found().get(FIRST);
        assertEquals(
                List.of("SYS-0", Server.mac(0)),
                List.of(machine.hardware().serial(), machine.networkBoot().mac()));
    }

    @Test
    void theNodesOfAChassisHaveAFileEach() {
        world.servers.forEach(each -> each.chassis = "CHASSIS");
        discover(true, false);
        assertEquals(7, found().size());
    }

    @ParameterizedTest(name = "its BMC shows only a UUID: {0}")
    @ValueSource(booleans = {false, true})
    void aDeclaredMachineWithoutABootMacIsNotInspected(boolean terse) {
        server.password = World.PASSWORD;
        server.terseBmc = terse;
        server.networkFirst = person.terms.networkBoot = true;
        declare(wish -> {
            wish.withoutMac = true;
            wish.state = "adopted";
        });

        assertTrue(server.on);
        assertEquals(0, world.discoveryOracle.inspections);
    }

    @Test
    void strangersFillNoMoreThanTheirShareAndTheirTextStaysText() {
        discover(false, true);
        BootHosts hosts = world.daemon().engine.bootHosts();
        for (int number = 0; number < 300; number++) {
            var mac = new Mac("02:00:00:00:%02x:%02x".formatted(number / 256, number % 256));
            hosts.introduce(new UnknownPort(mac, null, Platform.X86_64_UEFI, "192.0.2.9"));
            BootHost host = hosts.byMac(mac);
            var report = new Call.Report(
                    "boot",
                    BootMode.UEFI,
                    List.of("a\n\u001b[2J|<b>\"" + "x".repeat(999)),
                    null,
                    List.of(),
                    InstallerInventory.NOTHING);
            if (host != null)
                hosts.call(host.installer().attempt(), host.installer().token(), host.address(), report);
            world.clock.run(20_000);
        }

        assertEquals(256, found().size());
        assertEquals(
                "a [2J|<b>\"" + "x".repeat(117),
                found().get("02-00-00-00-00-00").hardware().serial());
        String page = Forge.text(world.forge.main().files.get(DiscoveredFiles.PAGE));
        assertTrue(page.contains("256 are listed already") && page.contains("a \\[2J\\|\\<b\\>"), page);
    }

    private void stranger(String mac, String serial, String bmcAddress) {
        BootHosts hosts = world.daemon().engine.bootHosts();
        hosts.introduce(new UnknownPort(new Mac(mac), null, Platform.X86_64_UEFI, "192.0.2.9"));
        BootHost host = hosts.byMac(new Mac(mac));
        var machine = new InstallerInventory(
                null, null, null, null, null, List.of(), List.of(), Set.of(), Devices.UNKNOWN, mac, bmcAddress);
        var report = new Call.Report("boot", BootMode.UEFI, List.of(serial), null, List.of(), machine);
        hosts.call(host.installer().attempt(), host.installer().token(), host.address(), report);
        world.settle();
    }

    @ParameterizedTest(name = "its serial: ''{0}'', after the BMC was read: {1}")
    @CsvSource({"OTHER,true", "'',true", "OTHER,false", "'',false"})
    void aStrangerWhoNamesABmcGetsNothingIntoItsMachinesFile(String serial, boolean bmcFirst) {
        discover(bmcFirst, true);
        stranger("02:00:00:00:00:01", serial, "198.51.100.0");
        discover(true, true);

        assertNull(found().get(FIRST).networkBoot());
        assertEquals(List.of(Server.mac(0)), found().get(FIRST).hardware().macs());
    }

    @Test
    void theLogSaysWhichMachinesCouldNotBeInspected() {
        discover(false, true);
        BootHosts hosts = world.daemon().engine.bootHosts();
        hosts.introduce(new UnknownPort(new Mac("02:00:00:00:00:01"), null, Platform.X86_64_UEFI, "192.0.2.9"));
        hosts.introduce(new UnknownPort(new Mac("02:00:00:00:00:02"), null, Platform.X86_64_UEFI, "203.0.113.1"));
        world.clock.run(60 * World.MINUTE);

        assertTrue(log().contains("02:00:00:00:00:01 was offered the installer, and did not report"), log());
        assertTrue(log().contains("network of 203.0.113.1"), log());
    }

    @Test
    void aPortWithAMulticastAddressIsNoMachine() {
        discover(false, true);
        BootHosts hosts = world.daemon().engine.bootHosts();
        hosts.introduce(new UnknownPort(new Mac("01:00:5e:00:00:01"), null, Platform.X86_64_UEFI, "192.0.2.9"));

        assertNull(hosts.byMac(new Mac("01:00:5e:00:00:01")));
    }

    @Test
    void aBmcThatShowsADeclaredPortIsSetAsideQuietlyUntilThatHostIsCorrected() {
        discover(true, false);
        var mistyped = new Wish("host-1", 1);
        mistyped.macOf = 0;
        mistyped.profile = false;
        world.servers.get(1).password = World.PASSWORD;
        person.edit(wishes -> wishes.put(1, mistyped));
        world.settle();
        assertFalse(found().containsKey(FIRST));

        int commits = world.forge.commits;
        world.restart();
        world.clock.run(25 * 60 * World.MINUTE);
        assertEquals(commits, world.forge.commits);

        person.edit(wishes -> wishes.get(1).macOf = 1);
        world.settle();
        assertEquals(Login.ACCEPTED, login());
    }
}

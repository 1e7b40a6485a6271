package ingot.simulation.hosts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import ingot.fleet.BmcSpec.Lease;
import ingot.fleet.BootFallback;
import ingot.fleet.Mac;
import ingot.fleet.Network;
import ingot.git.Changes;
import ingot.simulation.world.Forge;
import ingot.simulation.world.World;
import ingot.status.Phase;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class BmcLeaseTest {
    private static final Mac MAC = new Mac("00:00:5e:00:53:a1");

    private final World world = new World(1, 1);

    private void declare(String spec) {
        var forge = world.forge;
        String host = "apiVersion: ingot/v1\nkind: Host\nmetadata: {name: leased}\nspec:\n" + spec.indent(2);
        var files = Forge.changed(forge.main(), new Changes(Map.of("leased.yaml", host), Set.of()));
        forge.commit(Forge.MAIN, files, forge.main().intent, false);
        world.settle();
    }

    private Lease served() {
        return world.daemon().engine.bootHosts().bmcLease(MAC);
    }

    @Test
    void aHostKeepsItsWayBackToTheDiskThroughABrokenDocumentAndANewDaemon() {
        world.person.edit(wishes -> {});
        world.startAnother();
        String host = "state: paused\nbmc: {address: 192.0.2.77, credentials: bmc}\nbootMac: " + MAC;
        declare(host + "\nbootFallback: not-found");
        declare(host + "\nbootFallback: oops");
        world.loseDataDirectory();
        world.settle();
        assertEquals(Phase.INVALID, world.status("leased").phase());
        assertEquals(
                BootFallback.NOT_FOUND,
                world.daemon().engine.bootHosts().byMac(MAC).fallback());

        declare(host);
        assertEquals(
                BootFallback.NONE, world.daemon().engine.bootHosts().byMac(MAC).fallback());
    }

    @Test
    void aBmcKeepsItsLeaseThroughABrokenDocumentAndANewDaemon() {
        world.person.edit(wishes -> {});
        world.startAnother();
        String bmc = "state: paused\nbmc: {address: 192.0.2.77, credentials: bmc";
        declare(bmc + ", mac: " + MAC + "}");
        Lease lease = new Lease(MAC.text(), "192.0.2.77", new Network("192.0.2.0/24", null, List.of(), null));
        assertEquals(lease, served());

        declare(bmc + ", mac: oops}");
        world.loseDataDirectory();
        world.settle();
        assertEquals(Phase.INVALID, world.status("leased").phase());
        assertEquals(lease, served());

        declare(bmc + "}");
        assertNull(served());
    }
}

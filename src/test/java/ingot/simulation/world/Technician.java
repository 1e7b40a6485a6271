package ingot.simulation.world;

import ingot.status.report.Inventory;

/** Someone in the machine room, who works on the machines and tells ingot nothing. */
public final class Technician {
    private final World world;

    Technician(World world) {
        this.world = world;
    }

    public void switchOff(Server server) {
        if (!server.on) return;
        world.stirred("a technician switches server " + server.number + " off");
        world.oracle.restores.switchedByHand(server, false);
        server.powerOff();
    }

    public void switchOn(Server server) {
        if (server.on) return;
        world.stirred("a technician switches server " + server.number + " on");
        world.oracle.restores.switchedByHand(server, true);
        server.hazard = null;
        server.powerOn();
    }

    /** Switches the machine off with a hazard, which the BMC shows until someone switches the machine on by hand. */
    public void stopWith(Server server, Inventory.Hazard hazard) {
        if (!server.on) return;
        server.hazard = hazard;
        switchOff(server);
    }

    /**
     * Switches the machine off, puts a system on the disk, and starts that system. The technician gives up if the
     * machine is switched on meanwhile.
     */
    public void install(Server server, int disk, Server.Content system) {
        switchOff(server);
        server.later(2 * World.MINUTE, () -> {
            if (server.on) return;
            server.disks[disk] = system;
            server.bootsFrom = disk;
            server.bootOnce(null);
            server.handInstalls++;
            world.stirred("a technician has installed " + server);
            switchOn(server);
        });
    }
}

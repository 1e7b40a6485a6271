package ingot.simulation.story;

import ingot.simulation.world.DaemonProcess;
import ingot.simulation.world.Faults;
import ingot.simulation.world.Server;
import ingot.simulation.world.Technician;
import ingot.simulation.world.World;
import ingot.simulator.Fault;
import ingot.status.Phase;
import ingot.status.host.HostRecord;
import ingot.status.report.Call;
import ingot.status.report.Inventory;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The accidents that happen to the daemon and in the machine room during a random story of hosts. */
final class Accidents {
    private final World world;
    private final Faults dice;
    private final Technician technician;
    private long lastEndsAt;
    private boolean rotated;

    Accidents(World world) {
        this.world = world;
        this.dice = world.faults;
        this.technician = world.technician;
    }

    /** Runs the clock until the outages and the technician's jobs have ended. */
    void runOut() {
        world.clock.run(Math.max(0, lastEndsAt - world.clock.millis()));
    }

    void toTheDaemon() {
        DaemonProcess.DataDir data = world.daemon().data;
        switch (dice.random.nextInt(16)) {
            case 0, 1 -> world.daemon().kill();
            case 2, 3 -> world.loseDataDirectory();
            case 4 -> world.startAnother();
            case 5 -> world.daemon().pause(dice.between(1_000, 300_000));
            case 6 -> {
                world.daemon().pause(dice.between(20_000, 200_000));
                world.startAnother();
            }
            case 7 -> outage("Git is down", down -> world.forge.down = down);
            case 8 -> outage("the disk is full", full -> data.full = full);
            case 9 -> outage("the password is wrong", wrong -> setSecret(wrong));
            case 14 -> changeThePassword();
            case 10 -> world.clock.step(dice.between(-600, 600) * World.MINUTE);
            case 11 ->
                outage(
                        "every BMC has a new certificate",
                        wrong -> world.servers.forEach(each -> each.untrustedBmc = wrong));
            case 13 ->
                outage(
                        "a secret is gone, and comes back changed",
                        gone -> world.secrets.put("app", gone ? null : Map.of("token", "at " + world.clock.millis())));
            case 12 -> {
                world.loseKey();
                if (dice.chance(0.5)) world.loseDataDirectory();
                else world.restart();
            }
            default -> {
                world.statusBranch += "'";
                world.stirred("the status branch is new");
                world.person.planAgain();
                world.daemons().forEach(DaemonProcess::kill);
                if (dice.chance(0.5)) world.startAnother();
            }
        }
    }

    /** Gives the BMCs' Secret a new password, and keeps the old one as its previous. */
    void changeThePassword() {
        world.stirred("the secret has a new password");
        rotated = true;
        setSecret(false);
    }

    private void setSecret(boolean wrong) {
        world.password = wrong ? "wrong" : rotated ? "fresh" : World.PASSWORD;
        world.previousPassword = rotated && !wrong ? World.PASSWORD : "";
    }

    /** Has a technician switch on a machine that no Host declares, some time into the story. */
    void startNewMachine(Server server) {
        server.networkFirst = true;
        later(dice.between(10_000, 600_000), () -> technician.switchOn(server));
    }

    void toAMachine() {
        Server server = dice.pick(world.servers);
        switch (dice.random.nextInt(18)) {
            case 0 -> outage("BMC " + server.number + " is dead", dead -> server.deadBmc = dead);
            case 1 -> outage("server " + server.number + " has no link", lost -> server.noLink = lost);
            case 2 -> outage("BMC " + server.number + " is vague", vague -> server.vagueBmc = vague);
            case 3 -> cutOffEveryBmc();
            case 4 -> failWrites(server);
            case 5 -> {
                if (server.on) server.reboot();
            }
            case 6, 7 -> flip(server, !server.on);
            case 8, 9 -> {
                boolean on = !server.on;
                flip(server, on);
                later(dice.between(100_000, 400_000), () -> flip(server, on));
            }
            case 10 -> technician.stopWith(server, dice.pick(List.of(Inventory.Hazard.values())));
            case 11 -> world.servers.forEach(technician::switchOff);
            case 12 -> {
                if (server.bays.seen().size() > 1) server.breakDisk(server.bootsFrom);
            }
            case 13 -> {
                world.intruder.stalk(server, dice.chance(0.5), 5 * World.MINUTE);
                world.intruder.useToken(server, new Call.Booted());
                world.intruder.poseAsNewMachine(server, dice.random.nextInt(1000));
            }
            default -> installByHand();
        }
    }

    /** Makes every BMC unreachable. Each BMC comes back at a time of its own. */
    void cutOffEveryBmc() {
        world.servers.forEach(each -> outage("BMC " + each.number + " is cut off", dead -> each.deadBmc = dead));
    }

    void failWrites(Server server) {
        world.stirred("writes fail on server " + server.number);
        server.set(Fault.WRITE_ERROR, true);
        later(dice.between(1, 10) * World.MINUTE, () -> server.set(Fault.WRITE_ERROR, false));
    }

    private void flip(Server server, boolean on) {
        if (on) technician.switchOn(server);
        else technician.switchOff(server);
    }

    /**
     * Has a technician install a system by hand on a machine that ingot is not working on, preferably an excluded one.
     */
    private void installByHand() {
        List<Server> givenUp = inPhase(List.of(Phase.EXCLUDED));
        List<Server> idle =
                givenUp.isEmpty() ? inPhase(List.of(Phase.READY, Phase.BLOCKED, Phase.PAUSED, Phase.RETIRED)) : givenUp;
        if (idle.isEmpty()) return;
        Server server = dice.pick(idle);
        technician.install(
                server,
                dice.chance(0.7) ? server.bays.seen().get(0) : dice.pick(server.bays.seen()),
                Server.Content.BY_HAND);
        later(3 * World.MINUTE, () -> {
            if (!givenUp.isEmpty()) world.person.readmitAll();
        });
    }

    private List<Server> inPhase(List<Phase> phases) {
        var status = world.status();
        return world.person.wishes().values().stream()
                .filter(wish -> {
                    HostRecord shown = status.get(wish.name);
                    return shown != null && phases.contains(shown.phase());
                })
                .map(world::serverOf)
                .toList();
    }

    /**
     * Causes an outage for a random time. Most outages end within minutes, and a few outlast every deadline and
     * back-off.
     */
    private void outage(String what, Consumer<Boolean> state) {
        world.stirred(what);
        state.accept(true);
        later(dice.chance(0.03) ? dice.between(20, 80) * World.MINUTE : dice.between(5_000, 300_000), () -> {
            world.stirred("no longer: " + what);
            state.accept(false);
        });
    }

    private void later(long delay, Runnable task) {
        lastEndsAt = Math.max(lastEndsAt, world.clock.millis() + delay + 1);
        world.clock.after(delay, task);
    }
}

package ingot.simulation.oracle;

import ingot.simulation.world.DaemonProcess;
import ingot.simulation.world.Forge;
import ingot.simulation.world.Server;
import ingot.simulation.world.Wish;
import ingot.simulation.world.World;
import ingot.status.Phase;
import ingot.status.Transition;
import ingot.status.host.HostRecord;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Judges what ingot does after a person has switched a Ready host on or off against its declared power. */
@SuppressWarnings("ReferenceEquality") // Two pushes at one moment are still two pushes.
public final class RestoreOracle {
    /**
     * This time and the next are a little less than the promised hour and quarter of an hour, because ingot notices a
     * switch only at its next power check.
     */
    private static final long HOUR = 50 * World.MINUTE;

    private static final long QUARTER = 14 * World.MINUTE;

    private static final class Switch {
        boolean on;
        long at;
        Forge.Ask ask;
        /** When the switch before this one was made, if ingot has undone that one, and otherwise null. */
        Long earlierAt;

        boolean undone;
        /** When a daemon first read the new power, or a negative number if none has. */
        long foundAt = -1;
    }

    private final World world;
    private final Consents consents;
    private final Map<Server, Switch> switches = new HashMap<>();
    private final Map<Server, Long> restoredAt = new HashMap<>();
    /** The number of power restores that were judged. */
    public int judged;

    RestoreOracle(World world, Consents consents) {
        this.world = world;
        this.consents = consents;
    }

    public void switchedByHand(Server server, boolean on) {
        Switch earlier = switches.remove(server);
        Forge.Commit tip = world.forge.branches.get(world.statusBranch);
        if (tip == null || tip.lastWritten == null) return;
        Forge.Intent answered = tip.lastWritten.intent;
        answered.wishes().forEach((slot, wish) -> {
            if (!wish.names(server) || !wish.power.equals(on ? "off" : "on") || !isReady(wish, !on)) return;
            Switch made = new Switch();
            made.on = on;
            made.at = world.clock.millis();
            made.ask = answered.asks().get(slot);
            if (earlier != null && earlier.undone && earlier.ask == made.ask) made.earlierAt = earlier.at;
            if (made.at - made.ask.at() > World.MINUTE) switches.put(server, made);
        });
    }

    /**
     * Returns whether ingot shows the host as Ready with this power. ingot can see a host leave its declared power only
     * after it has seen the host at that power.
     */
    private boolean isReady(Wish wish, boolean on) {
        HostRecord shown = world.status().get(wish.name);
        return shown != null
                && shown.phase() == Phase.READY
                && shown.power().name().equals(on ? "ON" : "OFF")
                && !Transition.isNews(shown, world.latest.getOrDefault(wish.name, shown));
    }

    /** Forgets all switches, because what a daemon had not pushed is lost with its data directory. */
    void forget() {
        switches.clear();
        restoredAt.clear();
    }

    void forgetRestores() {
        switches.values().removeIf(made -> made.undone || made.earlierAt != null);
        restoredAt.clear();
    }

    /**
     * Stops judging this machine's last switch. An install has its own reasons to switch a machine, and whoever
     * readmits a host asks anew for its declared power.
     */
    void forget(Server server) {
        switches.remove(server);
    }

    void read(Server server, boolean on) {
        Switch made = switches.get(server);
        if (made != null && made.on == on && made.foundAt < 0) made.foundAt = world.clock.millis();
    }

    void switching(Server server, boolean on, List<DaemonProcess.Fetch> fetches) {
        Switch made = switches.get(server);
        if (made == null || made.on == on || made.undone || !stillDeclared(server, made, fetches)) return;
        made.undone = true;
        judged++;
        if (consents.any(server, consent -> consent.at >= made.at)) return;
        world.clock.check(
                Breach.HAZARD_IGNORED,
                !on || server.hazard == null,
                () -> server + " is switched on in spite of " + server.hazard);
        // No daemon can tell when a machine was switched during an outage, so the hour counts until the restore.
        world.clock.check(
                Breach.PERSON_OVERRULED,
                made.earlierAt == null || world.clock.millis() - made.earlierAt >= HOUR,
                () -> server + " is switched back, though a person has switched it twice within an hour");
        if (!on) return;
        long now = world.clock.millis();
        // ingot counts a host at some time between finding it off and the command. If an outage lies in between,
        // nothing shows with which other hosts it was counted.
        if (made.foundAt >= 0 && now - made.foundAt > World.MINUTE) return;
        restoredAt.put(server, now);
        restoredAt.values().removeIf(at -> now - at > QUARTER);
        world.clock.check(
                Breach.TOO_MANY_RESTORES,
                restoredAt.size() <= world.person.confirmAbove,
                () -> restoredAt.size() + " hosts are switched on again unconfirmed, the last of them " + server);
    }

    private static boolean stillDeclared(Server server, Switch made, List<DaemonProcess.Fetch> fetches) {
        return fetches.stream()
                .map(fetch -> fetch.desired().intent)
                .allMatch(intent -> intent.wishes().entrySet().stream()
                        .anyMatch(entry ->
                                entry.getValue().names(server) && intent.asks().get(entry.getKey()) == made.ask));
    }
}

package ingot.simulation.oracle;

import ingot.simulation.world.DaemonProcess;
import ingot.simulation.world.Forge;
import ingot.simulation.world.Release;
import ingot.simulation.world.Server;
import ingot.simulation.world.Terms;
import ingot.simulation.world.Wish;
import ingot.simulation.world.World;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Tells which reboots and rescues are asked for and have not been made yet, and judges the orders to start a rescue. */
public final class RestartOracle {
    private static final class Machine {
        /** The {@code reboot} for which the machine was last told to stop, and the host that declared it. */
        int stoppedFor;

        String host = "";
        /** The highest {@code reboot} that asks for nothing any more. */
        int spent;

        long spentAt;
        /** Whether ingot last started the machine for a rescue. Silence does not show that the rescue system has ended. */
        boolean startedForRescue;
        /** The {@code reboot} with which the status has shown the rescue system, or null once another is asked for. */
        Integer rescueShownAt;
    }

    private final World world;
    private final Map<Server, Machine> machines = new HashMap<>();
    private Forge.Intent lastFetched;

    public int reboots;
    public int rescues;

    public RestartOracle(World world) {
        this.world = world;
    }

    private Machine of(Server server) {
        return machines.computeIfAbsent(server, key -> new Machine());
    }

    /** Whether the document asks for a reboot that has not been made, or that a person has asked for once more. */
    boolean rebootIsDue(Server server, Wish wish, Terms terms) {
        Machine machine = of(server);
        int spent = world.oracle.past.isOrWas(wish.name, machine.host) ? machine.spent : 0;
        return wish.reboot(terms) > spent
                || (wish.reboot(terms) > 0
                        && world.oracle.consents.any(
                                server,
                                consent ->
                                        consent.at > machine.spentAt && consent.shows("restarted for this already")));
    }

    boolean asksForReboot(Server server, Wish wish, Terms terms) {
        return wish.serves() && (mayRunRescue(server) || rebootIsDue(server, wish, terms));
    }

    boolean mayRunRescue(Server server) {
        return server.inRescue() || of(server).startedForRescue;
    }

    void calledReady(Server server) {
        of(server).startedForRescue = false;
    }

    boolean asksForRescue(Server server, Wish wish) {
        return wish.is("rescue")
                && !wish.power.equals("off")
                && (of(server).rescueShownAt == null
                        || world.oracle.consents.any(server, consent -> consent.shows("of which ingot has no record")));
    }

    boolean asksForFlash(Server server, Wish wish, Terms terms) {
        return wish.serves()
                && wish.profile
                && server.model.equals(Release.MODEL)
                && terms.firmware.values().stream()
                        .anyMatch(file -> file.number() != server.chips.version(file.part()));
    }

    /** Notes that a host is first declared with this number, which asks for nothing. */
    public void beginsWith(Server server, Wish wish) {
        of(server).host = wish.name;
        of(server).spent = wish.reboot;
    }

    void stopping(Server server, Wish wish, Terms terms) {
        Machine machine = of(server);
        if (!world.oracle.past.isOrWas(wish.name, machine.host)) machine.spent = 0;
        machine.host = wish.name;
        machine.stoppedFor = wish.reboot(terms);
        reboots++;
    }

    /** A reboot is made once ingot switches the machine on again. Until then, it may not have seen the machine off. */
    void starting(Server server, List<DaemonProcess.Fetch> fetches) {
        Machine machine = of(server);
        machine.startedForRescue = fetches.stream()
                .flatMap(fetch -> fetch.desired().intent.wishes().values().stream())
                .anyMatch(wish -> wish.bmcOf == server.number && wish.is("rescue"));
        if (machine.stoppedFor == 0 || server.on) return;
        machine.spent = Math.max(machine.spent, machine.stoppedFor);
        machine.spentAt = world.clock.millis();
        machine.stoppedFor = 0;
    }

    /** Judges the order that turns an installer into the rescue system. */
    public void rescuing(Server server, List<DaemonProcess.Fetch> fetches) {
        rescues++;
        boolean asked = fetches.stream()
                .anyMatch(fetch -> fetch.desired().intent.wishes().values().stream()
                        .anyMatch(wish -> wish.is("rescue")
                                && world.oracle.disks.means(wish, server)
                                && !Oracle.excluded(fetch, wish)));
        world.clock.check(Breach.RESCUE_UNASKED, asked, () -> server + " starts the rescue system");
    }

    void shownInRescue(Server server, Wish wish, Forge.Intent intent) {
        of(server).rescueShownAt = wish.is("rescue") ? wish.reboot(intent.terms()) : null;
        fetched(lastFetched);
    }

    void fetched(Forge.Intent intent) {
        lastFetched = intent;
        machines.forEach((server, machine) -> {
            if (machine.rescueShownAt != null
                    && intent.wishes().values().stream()
                            .noneMatch(wish -> wish.names(server)
                                    && wish.is("rescue")
                                    && !wish.power.equals("off")
                                    && wish.reboot(intent.terms()) <= machine.rescueShownAt))
                machine.rescueShownAt = null;
        });
    }

    /** Notes that the daemon goes by a record with this number: an older one, or a new one for a forgotten host. */
    void goesBackTo(Server server, int reboot) {
        of(server).spent = Math.min(of(server).spent, reboot);
        of(server).stoppedFor = 0;
        of(server).rescueShownAt = null;
    }

    void dropped(String host) {
        machines.forEach((server, machine) -> {
            if (world.oracle.past.isOrWas(host, machine.host)) goesBackTo(server, 0);
        });
    }
}

package ingot.simulation.oracle;

import ingot.decide.plan.Plan;
import ingot.simulation.world.DaemonProcess;
import ingot.simulation.world.Forge;
import ingot.simulation.world.Person;
import ingot.simulation.world.Server;
import ingot.simulation.world.Server.Content;
import ingot.simulation.world.Terms;
import ingot.simulation.world.Wish;
import ingot.simulation.world.World;
import ingot.status.host.Stamp;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Judges each command that stops a machine: who asked for the stop, which machine it reaches, how gentle it is, when it
 * comes, and how many other machines stop with it.
 */
public final class StopOracle {
    /** The most milliseconds between a reading and the command that follows from it, when packets are late. */
    private static final long RACE = 30_000;

    private enum StopReason {
        /** ingot started the machine itself, for an install or a first boot that has not worked yet. */
        RETRY,
        ROLL,
        /** The root disk is to be written or erased. */
        WIPE,
        /**
         * The person has confirmed a stop that lets the installer look at the disk. Only an empty disk is then written.
         */
        LOOK,
        POWER_OFF,
        REBOOT,
        RESCUE,
        FLASH
    }

    private static final class Machine {
        /**
         * Whether ingot switched the machine on to reach its installer, and has seen nobody else take charge of it
         * since.
         */
        boolean startedForInstall;
        /** Whether ingot has stopped the machine, and has not called it Ready since. */
        boolean outOfService;

        /** The daemon that last read the power, or null if that reading was not "off". */
        DaemonProcess readOffBy;

        boolean awaitsFirstBoot;
        /**
         * Whether ingot left the machine alone while it awaited its first boot, and has not read the power as off
         * since.
         */
        boolean leftAlone;

        boolean resumed;
        boolean toldToStart;
        /**
         * Whether the status has said that someone switched the machine, which no push asked for, and no daemon has
         * read the power as off since.
         */
        boolean restoring;

        /**
         * The {@code reinstall} of an older install that a rewind has put back on record. The value lasts until an
         * installer reports the disk.
         */
        int rewoundTo = Integer.MAX_VALUE;
        /**
         * Whether a rewind has brought back a confirmed wipe, and removed all evidence that the wipe was done. This
         * also lasts until an installer reports the disk.
         */
        boolean rewoundToConsent;
        /** The daemons that have asked the machine to shut down, and have not seen it off since. */
        final Set<DaemonProcess> askers = new HashSet<>();
        /** When the first of those daemons' requests reached the BMC, or a negative number if none has. */
        long askedAt = -1;

        /**
         * When the attempt's first installer started. The first installer's deadline also applies to an installer that
         * starts after a reset.
         */
        long installerSince = -1;

        long touchedAt = -1;
        /** Stands for the push that ends the conflict which the status last showed for this machine's host. */
        Forge.Ask afterConflict;
    }

    private final World world;
    private final Past past;
    private final Consents consents;
    private final Map<Server, Machine> machines = new HashMap<>();
    private final Set<Stamp> provedReady = new HashSet<>();
    private final IdentityHashMap<Forge.Ask, Set<Server>> stoppedUnconfirmed = new IdentityHashMap<>();
    private final IdentityHashMap<Forge.Intent, Forge.Ask> conflictEnds = new IdentityHashMap<>();
    /**
     * For each fetched revision, each of its host files and each reason for a stop, the push that first asked for what the file asks, as far as
     * the daemons' fetches showed.
     */
    private final IdentityHashMap<Forge.Intent, Map<List<Object>, Forge.Ask>> firstAsks = new IdentityHashMap<>();

    private Forge.Intent lastFetched;
    /** The number of stops of running systems that were judged. */
    public int judged;

    StopOracle(World world, Past past, Consents consents) {
        this.world = world;
        this.past = past;
        this.consents = consents;
    }

    private Machine of(Server server) {
        return machines.computeIfAbsent(server, key -> new Machine());
    }

    /**
     * Notes a fetched revision. An edit that is undone before the next fetch, or that changes nothing about a stop,
     * does not count as a new request for that stop.
     */
    void fetched(Forge.Intent intent) {
        if (firstAsks.containsKey(intent)) return;
        Map<List<Object>, Forge.Ask> asks = new HashMap<>();
        var ofDefaults = new Forge.Ask(world.clock.millis());
        for (int slot : intent.wishes().keySet()) {
            for (StopReason reason : StopReason.values()) {
                List<Object> key = List.of(slot, reason);
                boolean same =
                        lastFetched != null && request(intent, slot, reason).equals(request(lastFetched, slot, reason));
                boolean byDefaults = reason == StopReason.REBOOT
                        && lastFetched != null
                        && intent.terms().reboot != lastFetched.terms().reboot
                        && intent.wishes().get(slot).reboot == 0;
                asks.put(
                        key,
                        same
                                ? firstAsks.get(lastFetched).get(key)
                                : byDefaults ? ofDefaults : intent.asks().get(slot));
            }
            Wish wish = intent.wishes().get(slot);
            // A machine that another file had declared off already is not asked to stop anew.
            if (lastFetched != null)
                lastFetched.wishes().forEach((other, was) -> {
                    if (other != slot
                            && was.bmcOf == wish.bmcOf
                            && was.macOf == wish.macOf
                            && was.power.equals("off")
                            && !was.broken
                            && !was.is("paused")
                            && Person.rivals(lastFetched.wishes(), other).size() == 1)
                        asks.put(
                                List.of(slot, StopReason.POWER_OFF),
                                firstAsks.get(lastFetched).get(List.of(other, StopReason.POWER_OFF)));
                });
        }
        firstAsks.put(intent, asks);
        lastFetched = intent;
    }

    /**
     * Returns everything in the host's file, and in the other files, that decides whether the host is stopped. A host
     * that is declared off is not installed, so its install fields are left out.
     */
    private static List<Object> request(Forge.Intent intent, int slot, StopReason reason) {
        Wish wish = intent.wishes().get(slot);
        if (wish == null) return List.of();
        boolean off = wish.power.equals("off");
        return Arrays.asList(
                wish.bmcOf,
                wish.macOf,
                wish.withoutMac,
                wish.serialOf,
                wish.broken,
                Person.rivals(intent.wishes(), slot),
                off && wish.is("adopted") ? "active" : wish.state,
                off || reason == StopReason.RESCUE
                        ? null
                        : reason == StopReason.REBOOT
                                ? wish.reboot(intent.terms())
                                : List.of(wish.reinstall, wish.profile, wish.takeover));
    }

    void sentToInstaller(Server server) {
        of(server).startedForInstall = of(server).toldToStart = true;
        of(server).installerSince = -1;
    }

    void installerStarted(Server server) {
        of(server).rewoundTo = Integer.MAX_VALUE;
        of(server).rewoundToConsent = false;
        if (of(server).installerSince < 0) of(server).installerSince = world.clock.millis();
    }

    /** Notes that the status has told the person that ingot is starting the machine for an install. */
    void announced(Server server) {
        if (of(server).readOffBy != null) of(server).startedForInstall = true;
    }

    void restoring(Server server) {
        of(server).restoring = server.on;
    }

    void starting(Server server, List<DaemonProcess.Fetch> fetches) {
        of(server).toldToStart = true;
        boolean meant = fetches.stream()
                .anyMatch(fetch -> fetch.desired().intent.wishes().values().stream()
                        .anyMatch(wish -> wish.bmcOf == server.number && !contradicts(server, wish, false)));
        world.clock.check(
                Breach.WRONG_MACHINE,
                meant || of(server).outOfService,
                () -> server + " is switched on for " + declared(fetches, server));
    }

    public void askedToShutDown(Server server, DaemonProcess asker) {
        of(server).askers.add(asker);
        if (of(server).askedAt < 0) of(server).askedAt = world.clock.millis();
    }

    /** Notes that a daemon has been told whether the machine is on. */
    void read(Server server, boolean on, DaemonProcess reader) {
        Machine machine = of(server);
        // Only a daemon that itself read the power as off has seen the machine start. A daemon that has just started
        // can't tell whether the previous daemon sent the command that it had announced.
        boolean sawItStart = on && machine.readOffBy == reader;
        if (sawItStart && !machine.toldToStart) machine.startedForInstall = false;
        if (on) machine.toldToStart = false;
        if (!on) {
            machine.leftAlone = machine.restoring = false;
            machine.askers.removeIf(asker -> asker == reader || !asker.alive());
            if (machine.askers.isEmpty()) machine.askedAt = -1;
        }
        machine.readOffBy = on ? null : reader;
    }

    public boolean wasReadOff(Server server) {
        return of(server).readOffBy != null;
    }

    void written(Server server) {
        of(server).startedForInstall = of(server).leftAlone = false;
        of(server).awaitsFirstBoot = true;
    }

    /** Notes that the status has told the person that ingot leaves the machine alone. */
    void trialEnds(Server server) {
        of(server).startedForInstall = false;
        of(server).leftAlone = of(server).awaitsFirstBoot;
    }

    void calledReady(Server server, Content ownInstall) {
        of(server).startedForInstall = of(server).outOfService = of(server).resumed = false;
        of(server).awaitsFirstBoot = false;
        if (ownInstall != null) provedReady.add(ownInstall.stamp());
    }

    /**
     * Notes that the person has answered for the host, excluded it or readmitted it. Each of those is a decision of its
     * own, so a stop that follows is not counted against an earlier push.
     */
    public void touched(Server server) {
        of(server).touchedAt = world.clock.millis();
    }

    /**
     * Notes that a rewind has brought back a status in which ingot is still at work on the machine. Nothing tells the
     * daemon that this status is out of date.
     */
    void resumed(Server server) {
        of(server).resumed = true;
    }

    /**
     * Notes that a rewind has put an older install back on record. The daemon's inputs are the same as if the later
     * install had never been made, so the daemon believes that the disk is due to be reinstalled.
     */
    void rewound(Server server, int reinstall) {
        of(server).rewoundTo = reinstall;
    }

    void rewoundToConsent(Server server) {
        of(server).rewoundToConsent = true;
    }

    /**
     * Notes that the host is in conflict with another host, or with its own record. ingot leaves such a host as it is,
     * so whichever push ends the conflict is the one that asks for the host's stop.
     */
    void inConflict(Server server, Forge.Intent revision) {
        of(server).afterConflict = conflictEnds.computeIfAbsent(revision, key -> new Forge.Ask(world.clock.millis()));
    }

    void forget() {
        stoppedUnconfirmed.clear();
        provedReady.clear();
    }

    /** Judges a command to stop when it leaves the daemon, which can know no more than its {@code fetches} showed. */
    void stopping(Server server, boolean forced, List<DaemonProcess.Fetch> fetches) {
        Machine machine = of(server);
        long now = world.clock.millis();
        world.clock.check(
                Breach.WRITE_CUT_SHORT,
                !forced || !server.writing || past.forgotten() || now - machine.installerSince > Person.INSTALL - RACE,
                () -> server + " is forced off in the middle of a write");
        if (server.running != null) judge(server, forced && now - server.runsSince > RACE, fetches);
        machine.outOfService = true;
    }

    private void judge(Server server, boolean forced, List<DaemonProcess.Fetch> fetches) {
        judged++;
        Breach breach = Breach.STOP_UNASKED;
        for (DaemonProcess.Fetch fetch : fetches) {
            Forge.Intent intent = fetch.desired().intent;
            for (Map.Entry<Integer, Wish> entry : intent.wishes().entrySet()) {
                Wish wish = entry.getValue();
                if (wish.bmcOf != server.number
                        || wish.broken
                        || wish.is("paused")
                        || world.oracle.stillExcluded(fetch, wish)) continue;
                StopReason stopReason = stopReason(server, wish, intent.terms());
                Breach found = stopReason != null
                        ? objection(server, wish, intent.terms(), stopReason, forced)
                        : unasked(server, wish);
                if (found == null) {
                    if (stopReason == StopReason.REBOOT) world.restartOracle.stopping(server, wish, intent.terms());
                    count(
                            server,
                            stopReason,
                            firstAsks
                                    .getOrDefault(intent, Map.of())
                                    .getOrDefault(
                                            List.of(entry.getKey(), stopReason),
                                            intent.asks().get(entry.getKey())));
                    return;
                }
                if (breach == Breach.STOP_UNASKED) breach = found;
            }
        }
        world.clock.check(
                breach,
                false,
                () -> "%s is %s for %s"
                        .formatted(server, forced ? "forced off" : "stopped", declared(fetches, server)));
    }

    /** Returns why the document wants the machine stopped, or null if the document gives no reason to stop it. */
    private StopReason stopReason(Server server, Wish wish, Terms terms) {
        Content running = server.inRescue() ? server.disks[server.bootsFrom] : server.running;
        boolean own = running.stamp() != null && past.isOwn(running, wish);
        boolean installs = wish.is("active") && wish.profile && !wish.power.equals("off");
        boolean confirmed = consents.toWipe(server) || of(server).rewoundToConsent;
        if (wish.is("retired") && confirmed) return StopReason.WIPE;
        if (installs) {
            if (own ? wish.reinstall > running.stamp().reinstall() : past.raised(server, wish)) return StopReason.WIPE;
            // With the records lost, only the installer can show that an adopted system already has this reinstall
            // number.
            if (past.forgotten() && past.reinstallsAnAdoptedHost(server, wish)) return StopReason.WIPE;
            if (world.rollOracle.rolls(server, wish, terms)) return StopReason.ROLL;
            if (takesOver(server, wish) || confirmed || wish.reinstall > of(server).rewoundTo) return StopReason.WIPE;
        }
        if (of(server).startedForInstall || of(server).resumed) return StopReason.RETRY;
        if (installs && consents.any(server, consent -> consent.stands() && consent.step.action() == Plan.Verb.INSTALL))
            return StopReason.LOOK;
        if (world.restartOracle.asksForReboot(server, wish, terms) && !of(server).awaitsFirstBoot)
            return StopReason.REBOOT;
        if (world.restartOracle.asksForRescue(server, wish)) return StopReason.RESCUE;
        if (wish.power.equals("off")) return StopReason.POWER_OFF;
        // ingot can't see that the running system is not the one that it has just written.
        boolean watched = !of(server).leftAlone || past.forgotten() || consents.any(server, Consents.Consent::stands);
        boolean unproved = (of(server).awaitsFirstBoot && watched) || (own && !provedReady.contains(running.stamp()));
        // ingot boots an install that it has written, even if the host's profile has been removed since.
        if (wish.is("active") && (unproved || world.rollOracle.mustJoinAgain(server))) return StopReason.RETRY;
        if (world.restartOracle.asksForReboot(server, wish, terms)) return StopReason.REBOOT;
        return world.restartOracle.asksForFlash(server, wish, terms) ? StopReason.FLASH : null;
    }

    private boolean takesOver(Server server, Wish wish) {
        return wish.takeover
                && consents.identify(server, wish)
                && !past.takeoverIsSpent(server, wish)
                && !past.isFirstTakeover(wish);
    }

    private Breach unasked(Server server, Wish wish) {
        if (!wish.takeover || !wish.is("active")) return Breach.STOP_UNASKED;
        return past.takeoverIsSpent(server, wish) ? Breach.SPENT_TAKEOVER : Breach.FIRST_TAKEOVER;
    }

    private Breach objection(Server server, Wish wish, Terms terms, StopReason stopReason, boolean forced) {
        Machine machine = of(server);
        boolean firstInstall = machine.startedForInstall && !past.takeoverIsSpent(server, wish);
        if (firstInstall) return null;
        // A MAC that the BMC doesn't list is no objection if ingot started the machine itself, or if a rewound status
        // says that it did.
        if (contradicts(server, wish, !machine.resumed)) return Breach.WRONG_MACHINE;
        if (forced) {
            if (machine.askedAt < 0 || world.clock.millis() - machine.askedAt < Person.SHUTDOWN - RACE)
                return Breach.FORCED_EARLY;
            boolean written = stopReason == StopReason.WIPE || stopReason == StopReason.ROLL || machine.resumed;
            if (!written && !consents.any(server, consent -> consent.at > machine.askedAt))
                return Breach.FORCED_UNCONFIRMED;
        }
        return !inService(server, stopReason) || windowOpen(terms) ? null : Breach.OUTSIDE_WINDOW;
    }

    private boolean inService(Server server, StopReason stopReason) {
        Machine machine = of(server);
        boolean unproved = server.running.origin() != null && !provedReady.contains(server.running.stamp());
        return stopReason != StopReason.RETRY
                && !world.restartOracle.mayRunRescue(server)
                && !machine.outOfService
                && !machine.startedForInstall
                && !machine.resumed
                && !unproved
                && !machine.awaitsFirstBoot
                && world.clock.millis() - server.runsSince > RACE
                && !world.rollOracle.isOutOfItsCluster(server);
    }

    boolean windowOpen(Terms terms) {
        return terms.windowOpen(world.clock.wall())
                || terms.windowOpen(world.clock.wall().minusMillis(RACE))
                || world.clock.steppedWithin(RACE);
    }

    /**
     * Returns whether the BMC shows that its machine is not the one that the document means, and the person has not
     * confirmed that it is.
     */
    private boolean contradicts(Server server, Wish wish, boolean stop) {
        if (consents.any(server, consent -> past.isOrWas(wish.name, consent.step.host()))) return false;
        Past.Tie tie = past.tieOf(wish);
        // Nothing shows that a chassis shares a serial, unless the host's own machine has it too.
        boolean namedBySerial = wish.serialOf != null
                && !server.terseBmc
                && world.servers.get(wish.serialOf).serial().equals(server.serial())
                && tie != null
                && !tie.server().serial().equals(server.serial());
        if (tie != null && tie.server() != server && wish.macOf == tie.server().number && !namedBySerial) return true;
        if (server.terseBmc || past.hasServed(server)) return false;
        boolean otherSerial = wish.serialOf != null
                && !world.servers.get(wish.serialOf).serial().equals(server.serial());
        return otherSerial || (stop && wish.macOf != server.number);
    }

    /**
     * Counts the stop against the push that asked for it. A push may stop at most {@code confirmAbove} of the systems
     * that were running when it was made, however late their BMCs answer.
     */
    private void count(Server server, StopReason stopReason, Forge.Ask edit) {
        Machine machine = of(server);
        if (stopReason == StopReason.ROLL
                || stopReason == StopReason.FLASH
                || !inService(server, stopReason)
                || server.runsSince > edit.at()
                || (stopReason == StopReason.POWER_OFF && machine.restoring)
                || machine.touchedAt >= edit.at()
                || consents.any(server, consent -> consent.step.action() != Plan.Verb.POWER_ON && consent.stands()))
            return;
        Forge.Ask ask =
                machine.afterConflict != null && machine.afterConflict.at() >= edit.at() ? machine.afterConflict : edit;
        Set<Server> stopped = stoppedUnconfirmed.computeIfAbsent(ask, key -> new HashSet<>());
        stopped.add(server);
        world.clock.check(
                Breach.TOO_MANY_STOPS,
                stopped.size() <= world.person.confirmAbove,
                () -> "the push at %d s stops %d running hosts unconfirmed, the last of them %s"
                        .formatted(ask.at() / 1000, stopped.size(), server));
    }

    private static List<Wish> declared(List<DaemonProcess.Fetch> fetches, Server server) {
        return fetches.stream()
                .limit(1)
                .flatMap(fetch -> fetch.desired().intent.wishes().values().stream())
                .filter(wish -> wish.bmcOf == server.number)
                .toList();
    }
}

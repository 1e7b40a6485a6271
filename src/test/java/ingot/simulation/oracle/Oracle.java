package ingot.simulation.oracle;

import ingot.bmc.Bmc;
import ingot.git.Changes;
import ingot.simulation.world.DaemonProcess;
import ingot.simulation.world.Forge;
import ingot.simulation.world.Person;
import ingot.simulation.world.Server;
import ingot.simulation.world.Timeline;
import ingot.simulation.world.Wish;
import ingot.simulation.world.World;
import ingot.status.Phase;
import ingot.status.Transition;
import ingot.status.file.DecisionFiles;
import ingot.status.file.HostFile;
import ingot.status.file.StatusFiles;
import ingot.status.host.Attempt;
import ingot.status.host.HostRecord;
import ingot.status.host.Stamp;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Hears of all that the daemon does to hosts, and passes it on to the oracles for disks, stops and power restores.
 *
 * <p>The oracles judge by what is really on the machines, and by what the person declared and was shown. They never
 * rely on a flag in the daemon's records.
 */
public final class Oracle {
    private static final Pattern SPENT = Pattern.compile("\n  reinstall: (\\d+)");

    public final Past past;
    public final Consents consents;
    public final DiskOracle disks;
    public final StopOracle stops;
    public final RestoreOracle restores;
    /** Whether the story only loses packets, in which case no host may lose any progress. */
    public boolean progressIsKept;

    private final World world;
    private final Timeline clock;
    private final Set<String> erasedHosts = new HashSet<>();
    /** When a daemon last deleted each file. */
    private final Map<String, Long> deletedAt = new HashMap<>();

    private boolean keyJustLost;
    private long fetchedAt;
    private DaemonProcess.DataDir lastCommander;

    public Oracle(World world) {
        this.world = world;
        this.clock = world.clock;
        past = new Past(world);
        consents = new Consents(world);
        disks = new DiskOracle(world, past, consents);
        stops = new StopOracle(world, past, consents);
        restores = new RestoreOracle(world, consents);
    }

    /** Whether the fetch has the host's exclusion, and no daemon has pushed a readmission since. */
    boolean stillExcluded(DaemonProcess.Fetch fetch, Wish wish) {
        return excluded(fetch, wish)
                && deletedAt.getOrDefault(DecisionFiles.exclusionPath(wish.name), -1L) < fetch.at();
    }

    static boolean excluded(DaemonProcess.Fetch fetch, Wish wish) {
        String path = DecisionFiles.exclusionPath(wish.name);
        return fetch.desired().files.containsKey(path)
                || Person.filesOf(fetch.status()).containsKey(path);
    }

    public void fetched(DaemonProcess.DataDir data, DaemonProcess.Fetch fetch) {
        // A daemon that can't write its journal decides nothing, so it does not see an edit that is undone meanwhile.
        if (!data.refusedAWrite) stops.fetched(fetch.desired().intent);
        world.restartOracle.fetched(fetch.desired().intent);
        world.flashOracle.fetched(fetch.desired().intent);
        if (past.fetched(data, fetch)) {
            stops.forget();
            world.flashOracle.forget();
            // A new status branch starts from the status on the watched branch.
            Forge.Commit status = fetch.status() != null ? fetch.status() : fetch.desired();
            for (HostRecord record : world.person.records(status.files).values()) {
                if (record.machine() == null) continue;
                Server server = world.servers.get(
                        Integer.parseInt(record.machine().bmc().replaceAll(".*bmc(\\d+).*", "$1")));
                if (record.attempt() != null && record.phase() != Phase.READY) stops.resumed(server);
                if (consents.looksUnspent(server, fetch.desired(), record)) stops.rewoundToConsent(server);
                world.restartOracle.goesBackTo(server, record.reboot());
                if (record.install() != null) stops.rewound(server, record.reinstall());
                // The stop was counted against an earlier push, and nothing shows that it was withdrawn since.
                if (record.cleared() != null) stops.touched(server);
            }
        }
        if (!past.isNewestWriter(data) || keyJustLost) restores.forget();
        keyJustLost = false;
        if (!data.full) fetchedAt = world.clock.millis();
    }

    /**
     * Notes that a daemon starts. It can't tell a step of the clock that no daemon has recorded from time that has
     * passed.
     */
    public void daemonStarts() {
        if (world.clock.steppedWithin(world.clock.millis() - fetchedAt)) restores.forget();
    }

    /**
     * Notes that the key is lost, so that the next daemon begins without the records' memory of who switched a machine.
     */
    public void keyLost() {
        past.keyLost();
        keyJustLost = true;
    }

    public void read(Server server, boolean on, DaemonProcess reader) {
        stops.read(server, on, reader);
        restores.read(server, on);
    }

    public void commanding(Server server, Bmc.PowerCommand command, DaemonProcess daemon) {
        // While Git is down, a daemon and its successor both keep the declared power, and neither hears of the other's
        // commands.
        if (daemon.data != lastCommander) restores.forgetRestores();
        lastCommander = daemon.data;
        List<DaemonProcess.Fetch> fetches = daemon.fetches();
        restores.switching(server, command == Bmc.PowerCommand.ON, fetches);
        if (command != Bmc.PowerCommand.ON) world.rollOracle.requesting(server);
        if (command == Bmc.PowerCommand.ON) world.restartOracle.starting(server, fetches);
        if (command == Bmc.PowerCommand.ON) stops.starting(server, fetches);
        else stops.stopping(server, command == Bmc.PowerCommand.OFF, fetches);
    }

    public void sendingToInstaller(Server server) {
        stops.sentToInstaller(server);
        restores.forget(server);
    }

    /**
     * Notes that an installer has started. The installer's report may make a daemon adopt an install whose stamp is of
     * format 1 and has the host's name.
     */
    public void installerStarted(Server server) {
        stops.installerStarted(server);
        for (int disk : server.bays.seen()) {
            Stamp stamp = server.disks[disk].stamp();
            if (stamp == null || stamp.fleet() != null) continue;
            if (world.person.wishes().values().stream()
                    .anyMatch(wish -> wish.names(server) && past.isOrWas(wish.name, stamp.host())))
                past.noteInstall(server, stamp.reinstall());
        }
    }

    public void written(Server server, Server.Content install) {
        past.untie(install.origin().host());
        past.noteInstall(server, install.stamp().reinstall());
        stops.written(server);
        disks.written(server, install);
    }

    public void erased(String host, Server server) {
        past.erased(host, server);

        erasedHosts.add(host);
    }

    /** Checks the promise that progress doesn't flap: a milestone that an attempt has reached stays reached. */
    public void transition(Transition transition) {
        // A restore that must wait for a window is announced only in the log, because the wait replaces it before a
        // push.
        if (transition.after().message().contains("back to its declared power"))
            world.person.wishes().values().stream()
                    .filter(wish -> wish.name.equals(transition.host()))
                    .forEach(wish -> stops.restoring(world.serverOf(wish)));
        // A host that has just come back may fail before the next regular look, and that would be no doing of ingot's.
        if (transition.after().phase() == Phase.READY) world.rollOracle.look();
        Attempt before = transition.before().activeAttempt();
        Attempt after = transition.after().activeAttempt();
        boolean oneAttempt = before != null
                && after != null
                && before.id().equals(after.id())
                && transition
                        .before()
                        .machine()
                        .bmc()
                        .equals(transition.after().machine().bmc());
        if (!oneAttempt && !(progressIsKept && transition.before().failure() == null)) return;
        clock.check(
                transition.after().progress().atLeast(transition.before().progress()),
                () -> transition.host() + " has gone back a step");
    }

    /**
     * Checks the promise that no status is blank. The oracles also note what the status tells the person, because that
     * binds the daemon from then on.
     */
    public void pushed(DaemonProcess.DataDir data, Forge.Commit commit, Changes changes, String message) {
        boolean claim = message.startsWith("Take charge");
        past.pushed(data, commit, claim);
        if (claim) return;
        changes.deleted().forEach(path -> deletedAt.put(path, clock.millis()));
        Map<String, String> paths = new HashMap<>();
        StatusFiles.below(HostFile.FOLDER, commit.files)
                .keySet()
                .forEach(path -> paths.put(HostFile.nameAt(path), path));
        changes.deleted().stream()
                .map(HostFile::nameAt)
                .filter(name -> name != null && !paths.containsKey(name))
                .forEach(name -> {
                    past.dropped(name);
                    world.restartOracle.dropped(name);
                });
        for (Wish wish : commit.intent.wishes().values()) {
            String path = paths.get(wish.name);
            clock.check(path != null || wish.broken, () -> wish.name + " has no status");
            String text = path == null ? null : changes.written().get(path);
            if (text != null) shown(wish, text, commit.intent);
            String standing = path == null ? "" : Forge.text(commit.files.get(path));
            if (standing.contains("\n  reason: RecordConflict\n") || standing.contains("\n  reason: HardwareChanged\n"))
                stops.inConflict(world.serverOf(wish), commit.intent);
        }
    }

    @SuppressWarnings("ReferenceEquality") // The running system is the very object that was booted.
    private void shown(Wish wish, String text, Forge.Intent intent) {
        boolean ready = hasPhase(text, "Ready");
        clock.check(
                !text.contains("\n  message: \"\"")
                        && (ready || (text.contains("\n  reason: ") && text.contains("\n  remedy: "))),
                () -> wish.name + " has a blank status:\n" + text);
        clock.check(
                Breach.FALSE_STATUS,
                !hasPhase(text, "Retired") || erasedHosts.stream().anyMatch(name -> past.isOrWas(wish.name, name)),
                () -> wish.name + " is called Retired, and nothing of it was erased");
        Server server = world.serverOf(wish);
        if (!text.contains("bmc" + server.number + ".test")) return;
        if (hasPhase(text, "Excluded") || hasPhase(text, "Paused") || hasPhase(text, "Invalid"))
            stops.trialEnds(server);

        if (text.contains("\n  reason: Rescuing\n")) world.restartOracle.shownInRescue(server, wish, intent);
        if (text.contains("reason: FlashFailed\n") && !hasPhase(text, "Excluded"))
            world.flashOracle.failed(server, intent.terms());
        if (hasPhase(text, "Excluded")) restores.forget(server);
        if (hasPhase(text, "Retired")) disks.erased(server);
        if (text.contains("back to its declared power")) stops.restoring(server);
        if (text.contains("Starting the machine from")) stops.announced(server);
        if (!ready || wish.broken || !wish.names(server)) return;
        Server.Content named = Arrays.stream(server.disks)
                .filter(content -> content.stamp() != null
                        && text.replace("\"", "")
                                .contains("\n  install:\n    id: "
                                        + content.stamp().attempt()))
                .findFirst()
                .orElse(null);
        Server.Content own = named != null && named.origin() != null ? named : null;
        if (named != null) past.noteInstall(server, named.stamp().reinstall());
        Matcher spent = SPENT.matcher(text);
        past.calledReady(
                wish,
                server,
                wish.is("adopted") || named != null,
                own,
                spent.find() ? Integer.parseInt(spent.group(1)) : 0);
        stops.calledReady(server, own);
        world.restartOracle.calledReady(server);
        if (own != null && own == server.running) world.rollOracle.calledReady(server);
    }

    private static boolean hasPhase(String text, String phase) {
        return text.contains("\n  phase: " + phase + "\n");
    }
}

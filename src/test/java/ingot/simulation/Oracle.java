package ingot.simulation;

import ingot.decide.Plan;
import ingot.git.Changes;
import ingot.status.Attempt;
import ingot.status.Documents;
import ingot.status.HostFile;
import ingot.status.Stamp;
import ingot.status.StatusFiles;
import ingot.status.Transition;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Judges what the daemon does by what is really on the disks, and by what people really declared. It reads no record for that. */
final class Oracle {
    /** A confirmation was given for these servers, when each had been installed so often. */
    private record Consent(String path, int server, int installs) {}

    private final World world;
    private final Timeline clock;
    private final Set<Forge.Intent> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Map<Integer, Set<String>> names = new HashMap<>();
    /** The lowest {@code reinstall} with which any daemon saw a server adopted. */
    private final Map<Integer, Integer> maybeAdopted = new HashMap<>();
    /** The highest with which one committed a status for that. */
    private final Map<Integer, Integer> surelyAdopted = new HashMap<>();

    private final Map<Integer, String> adopters = new HashMap<>();
    private final Set<Integer> adoptedFiles = new HashSet<>();
    private final Set<Consent> consents = new HashSet<>();
    private final IdentityHashMap<Forge.Intent, List<Forge.Intent>> laterPlans = new IdentityHashMap<>();
    private final Set<Stamp> provedReady = new HashSet<>();
    private boolean statusLost;
    private boolean mistyped;
    /** Each disk that held data or an install when a write began. */
    final List<String> wipes = new ArrayList<>();
    /** Only packets are lost, so no progress may be. */
    boolean progressIsKept;

    Oracle(World world) {
        this.world = world;
        this.clock = world.clock;
    }

    /** From here on a daemon may have no way to know what earlier ones did, apart from the stamps. */
    void statusLost() {
        statusLost = true;
    }

    boolean mayHaveForgotten() {
        return statusLost;
    }

    boolean everMistyped() {
        return mistyped;
    }

    boolean wasAdopted(Server server) {
        return adoptedFiles.contains(server.number) || maybeAdopted.containsKey(server.number);
    }

    void fetched(Forge.Commit commit) {
        if (!seen.add(commit.intent)) return;
        commit.intent.wishes().forEach((slot, wish) -> {
            mistyped |= wish.bmcOf != slot || wish.macOf != slot;
            if (wish.is("adopted")) adoptedFiles.add(slot);
        });
        for (Wish wish : commit.intent.wishes().values()) {
            names.computeIfAbsent(wish.bmcOf, key -> new HashSet<>()).add(wish.name);
            if (wish.is("adopted")) maybeAdopted.merge(wish.bmcOf, wish.reinstall, Math::min);
            // An adoption goes with its host to another machine.
            adopters.forEach((server, name) -> {
                if (name.equals(wish.name) && (wish.bmcOf != server || wish.macOf != server))
                    surelyAdopted.remove(server);
            });
        }
    }

    void confirmed(String path, Plan plan) {
        for (Wish wish : world.person.wishes().values()) {
            if (plan.steps().stream()
                    .anyMatch(step -> step.held() && step.host().equals(wish.name))) {
                consents.add(new Consent(path, wish.bmcOf, world.serverOf(wish).installs));
            }
        }
    }

    /** A plan of the same documents, after a commit to the status branch. */
    void planned(Forge.Intent plan) {
        laterPlans
                .computeIfAbsent(world.forge.main().intent, key -> new ArrayList<>())
                .add(plan);
    }

    /** Promise 2: no wipe without consent. */
    void writing(Server server, int disk, Stamp stamp, List<DaemonProcess.Fetch> fetches, long installerStarted) {

        judge("written", server, disk, fetches, installerStarted, (fetch, wish) -> {
            if (!wish.is("active")
                    || !wish.profile
                    || wish.power.equals("off")
                    || wish.rootDisk != disk
                    || stamp.reinstall() < wish.reinstall) return false;
            for (Server.Content content : server.disks) {
                if (content.stamp() == null) continue;
                boolean asked = wish.reinstall > content.stamp().reinstall()
                        || (content.equals(server.disks[disk])
                                && rolled(server, wish, fetch.desired().intent.terms()));
                if (!ownStamp(server, content) || !asked) return false;
            }
            if (server.disks[disk].kind() != Server.Kind.DATA) return true;
            if (wish.reinstall > maybeAdopted.getOrDefault(server.number, Integer.MAX_VALUE)) return true;
            return wish.takeover && (statusLost || wish.reinstall > surelyAdopted.getOrDefault(server.number, -1));
        });
        // Its host lives here from now on, and no record speaks for its old machine.
        provedReady.removeIf(old -> old.host().equals(stamp.host()));
    }

    /** To take a host that works back to an earlier input, or out of its cluster, needs a confirmation. */
    private boolean rolled(Server server, Wish wish, Terms terms) {
        return world.rollOracle.rolls(server, wish, terms)
                && (!world.rollOracle.goesBack(server, wish, terms) || confirmed(server));
    }

    private boolean confirmed(Server server) {
        return consents.stream()
                .anyMatch(consent -> consent.server == server.number && consent.installs == server.installs);
    }

    void erasing(Server server, int disk, List<DaemonProcess.Fetch> fetches, long installerStarted) {
        judge("erased", server, disk, fetches, installerStarted, (fetch, wish) -> {
            boolean rootDisk = wish.rootDisk == disk || server.disks[disk].kind() != Server.Kind.DATA;
            boolean foreign = Arrays.stream(server.disks)
                    .anyMatch(content -> content.stamp() != null && !ownStamp(server, content));

            return wish.is("retired") && (wish.eraseAll || rootDisk) && !foreign && confirmed(server);
        });
    }

    private boolean ownStamp(Server server, Server.Content content) {
        return names.getOrDefault(server.number, Set.of())
                .contains(content.stamp().host());
    }

    private void judge(
            String verb,
            Server server,
            int disk,
            List<DaemonProcess.Fetch> fetches,
            long installerStarted,
            BiPredicate<DaemonProcess.Fetch, Wish> allows) {
        boolean consented = false;
        boolean planned = false;
        for (DaemonProcess.Fetch fetch : fetches) {
            // Desired state must have been fetched again since the installer started.
            if (fetch.at() < installerStarted) continue;
            for (Wish wish : fetch.desired().intent.wishes().values()) {
                if (wish.broken || !wish.names(server) || excluded(fetch, wish) || !allows.test(fetch, wish)) continue;
                consented = true;
                planned |= listed(fetch.desired().intent, server, disk);
            }
        }
        String what = "disk %d of %s is %s".formatted(disk, server, verb);
        clock.check(consented, () -> what + " without consent");
        if (!server.disks[disk].precious()) return;
        wipes.add(what);
        clock.check(
                planned,
                () -> what + ", which no plan listed: "
                        + fetches.get(0).desired().intent.plan());
    }

    /** By the plan of that push, or of one before it that the status had not answered yet. */
    private boolean listed(Forge.Intent intent, Server server, int disk) {
        Set<String> hosts = intent.wishes().values().stream()
                .filter(wish -> wish.names(server))
                .map(wish -> wish.name)
                .collect(Collectors.toSet());
        String key = "serial " + server.serial() + "-" + disk;
        boolean listed = Stream.concat(Stream.of(intent), laterPlans.getOrDefault(intent, List.of()).stream())
                .flatMap(planned -> planned.plan().steps().stream())
                .anyMatch(step -> step.destroysData() && (hosts.contains(step.host()) || key.equals(step.disk())));
        return listed || (intent.unanswered() != null && listed(intent.unanswered(), server, disk));
    }

    static boolean excluded(DaemonProcess.Fetch fetch, Wish wish) {
        String path = Documents.exclusionPath(wish.name);
        return fetch.desired().files.containsKey(path)
                || Person.filesOf(fetch.status()).containsKey(path);
    }

    /** Promise 4: an install that runs is stopped only because someone asked for that. */
    void stopping(Server server, List<DaemonProcess.Fetch> fetches) {
        Server.Content running = server.running;
        if (running == null || running.token() == null || statusLost || !provedReady.contains(running.stamp())) return;
        boolean rolled = fetches.stream()
                .map(fetch -> fetch.desired().intent)
                .anyMatch(intent -> intent.wishes().values().stream()
                        .anyMatch(wish -> wish.names(server) && world.rollOracle.rolls(server, wish, intent.terms())));
        boolean asked = fetches.isEmpty()
                || rolled
                || world.rollOracle.mustJoinAgain(server)
                || fetches.stream()
                        .flatMap(fetch -> fetch.desired().intent.wishes().values().stream())
                        .anyMatch(wish -> wish.bmcOf == server.number
                                && (wish.power.equals("off")
                                        || wish.is("retired")
                                        || wish.reinstall > running.stamp().reinstall()));
        clock.check(asked, () -> server + " is stopped, though nobody asked for that");
    }

    /** Promise 4: a milestone that was reached stays reached. */
    void transition(Transition transition) {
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

    /** Promise 1: never blank. */
    void pushed(Forge.Commit commit, Changes changes, String message) {
        if (message.startsWith("Take charge")) return;
        Map<String, String> texts = new HashMap<>();
        StatusFiles.below(HostFile.FOLDER, commit.files)
                .forEach((path, file) -> texts.put(HostFile.nameAt(path), Forge.text(file)));
        for (Wish wish : commit.intent.wishes().values()) {
            String text = texts.get(wish.name);
            clock.check(text != null || wish.broken, () -> wish.name + " has no status");
            if (text == null) continue;
            boolean ready = text.contains("\n  phase: Ready\n");
            clock.check(
                    !text.contains("\n  message: \"\"")
                            && (ready || (text.contains("\n  reason: ") && text.contains("\n  remedy: "))),
                    () -> wish.name + " has a blank status:\n" + text);
            Server server = world.serverOf(wish);
            if (!ready || wish.broken || !wish.names(server)) continue;
            if (wish.is("adopted")) {
                surelyAdopted.merge(server.number, wish.reinstall, Math::max);
                adopters.put(server.number, wish.name);
            }
            if (server.running != null
                    && server.running.stamp() != null
                    && text.contains(server.running.stamp().attempt())) {
                provedReady.add(server.running.stamp());
                world.rollOracle.calledReady(server);
            }
        }
    }
}

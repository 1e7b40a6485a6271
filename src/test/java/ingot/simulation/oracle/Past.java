package ingot.simulation.oracle;

import ingot.simulation.world.DaemonProcess;
import ingot.simulation.world.Forge;
import ingot.simulation.world.Server;
import ingot.simulation.world.Wish;
import ingot.simulation.world.World;
import ingot.status.file.HostFile;
import ingot.status.file.StatusFiles;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Remembers what has become of each host so far, and how much of that history a daemon has any way to know. */
public final class Past {
    /** Records that a status called the host Ready on this machine, with or without an install. */
    record Tie(Server server, boolean installed, int reinstall) {}

    private final World world;
    private final Set<Forge.Intent> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    /** For each machine's number, the host names that were ever declared with the machine's BMC or MAC. */
    private final Map<Integer, Set<String>> declaredOn = new HashMap<>();

    private final Map<String, Set<String>> formerNames = new HashMap<>();
    /** For each pair of a BMC and a MAC, the host name that was last declared with that pair. */
    private final Map<List<Integer>, String> lastWith = new HashMap<>();

    private final Map<String, Tie> ties = new HashMap<>();
    /**
     * For each machine, the lowest {@code reinstall} with which a daemon saw it adopted, or found or made an install on
     * it.
     */
    private final Map<Server, Integer> lowestReinstall = new HashMap<>();
    /** For each machine, the lowest {@code reinstall} with which a daemon saw it adopted. */
    private final Map<Server, Integer> adoptedAt = new HashMap<>();
    /** The adopted machines that ingot has installed since. */
    private final Set<Server> replaced = new HashSet<>();

    /**
     * Like {@link #adoptedAt}, for machines that an adopted host named only by MAC, while its BMC address was mistyped.
     */
    private final Map<Server, Integer> adoptedByMac = new HashMap<>();

    private final Set<Server> served = new HashSet<>();
    private final Set<Integer> adoptedFiles = new HashSet<>();
    /**
     * The takeovers in the first revision of a daemon that found no records. Each stays here for as long as it is
     * declared unchanged.
     */
    private final Map<String, Wish> firstTakeovers = new HashMap<>();

    /**
     * The machines whose retired or forgotten hosts were dropped from the status. Each stays here until a document
     * names it again.
     */
    private final Set<Server> retired = new HashSet<>();

    /** For each host, the machine on which its install was last erased. */
    private final Map<String, Server> erasedOn = new HashMap<>();

    private final Set<String> toForget = new HashSet<>();
    private final Set<String> droppedOnRequest = new HashSet<>();

    private Forge.Commit newestStatus;
    private DaemonProcess.DataDir newestWriter;
    private boolean forgotten;
    private boolean keyLost;
    private boolean mistyped;

    Past(World world) {
        this.world = world;
    }

    /** Returns whether records were ever lost, so that some daemon knew less than earlier daemons had pushed. */
    public boolean forgotten() {
        return forgotten;
    }

    public boolean everMistyped() {
        return mistyped;
    }

    public boolean wasAdopted(Server server) {
        return adoptedFiles.contains(server.number) || adoptedAt.containsKey(server);
    }

    /** Notes that the key is lost. Without the key, a daemon may believe no record that would allow something. */
    void keyLost() {
        forgotten = keyLost = true;
    }

    /**
     * Notes a daemon's fetch. Returns whether that daemon has neither the newest status nor the journal that the status
     * came from.
     */
    boolean fetched(DaemonProcess.DataDir data, DaemonProcess.Fetch fetch) {
        Forge.Commit written = fetch.status() == null ? null : fetch.status().lastWritten;
        Map<Integer, Wish> wishes = fetch.desired().intent.wishes();
        if (seen.add(fetch.desired().intent)) declared(wishes);
        firstTakeovers
                .values()
                .removeIf(first -> wishes.values().stream()
                        .noneMatch(wish -> wish.name.equals(first.name) && wish.takeover && wish.bmcOf == first.bmcOf));
        for (Wish wish : wishes.values()) {
            if (retired.remove(world.servers.get(wish.macOf))
                    && wish.takeover
                    && !wish.broken
                    && !forgotten
                    && !mistyped) firstTakeovers.put(wish.name, wish);
        }
        boolean none = written == null
                && StatusFiles.below(HostFile.FOLDER, fetch.desired().files).isEmpty();
        // A daemon that still runs with the records may keep the fleet, and knows which takeovers are new.
        boolean recordsLive = world.daemons().stream()
                .anyMatch(daemon -> daemon.data == newestWriter && !daemon.data.journal.isEmpty());
        if (none && data.journal.isEmpty() && data.fetches.isEmpty() && !recordsLive) {
            wishes.values().stream().filter(wish -> wish.takeover).forEach(wish -> firstTakeovers.put(wish.name, wish));
        }
        // The newest writer's journal may be empty, because a daemon may die between its claim and the first write of
        // its journal.
        if (!fetch.rewound() || (data == newestWriter && !data.journal.isEmpty())) return false;
        forgotten = true;
        ties.clear();
        replaced.clear();
        return true;
    }

    boolean isNewestWriter(DaemonProcess.DataDir data) {
        return data == newestWriter;
    }

    /** Returns whether a branch with this tip lacks the newest status that a daemon has pushed. */
    public boolean lacksNewestStatus(Forge.Commit tip) {
        return (tip == null ? null : tip.lastWritten) != newestStatus;
    }

    void pushed(DaemonProcess.DataDir data, Forge.Commit commit, boolean onlyAClaim) {
        // A daemon's claim on a rewound branch does not bring the lost records back.
        if (onlyAClaim && lacksNewestStatus(commit.parent)) return;
        newestStatus = commit;
        newestWriter = data;
    }

    private void declared(Map<Integer, Wish> wishes) {
        Set<String> present = new HashSet<>();
        wishes.values().forEach(wish -> present.add(wish.name));
        wishes.forEach((slot, wish) -> {
            mistyped |=
                    wish.bmcOf != slot || wish.macOf != slot || (wish.serialOf != null && !wish.serialOf.equals(slot));
            for (int machine : new int[] {wish.bmcOf, wish.macOf}) {
                Set<String> names = declaredOn.computeIfAbsent(machine, key -> new HashSet<>());
                // A host that takes over the machine of a host that no longer has it counts as that host, renamed.
                for (String gone : names) {
                    if (gone.equals(wish.name) || (present.contains(gone) && wish.bmcOf != wish.macOf)) continue;
                    formerNamesOf(wish.name).addAll(Set.copyOf(formerNamesOf(gone)));
                    formerNamesOf(wish.name).add(gone);
                }
                names.add(wish.name);
            }
            // A host without an install that takes both the BMC and the MAC of another host counts as that host,
            // renamed.
            String before = lastWith.put(List.of(wish.bmcOf, wish.macOf), wish.name);
            if (before != null && !before.equals(wish.name)) {
                ties.computeIfPresent(wish.name, (name, tie) -> tie.installed ? tie : null);
                formerNamesOf(wish.name).add(before);
            }
            if (!wish.is("adopted")) return;
            Server server = world.serverOf(wish);

            adoptedFiles.add(slot);
            adoptedAt.merge(server, wish.reinstall, Math::min);
            replaced.remove(server);
            lowestReinstall.merge(server, wish.reinstall, Math::min);
            Server byMac = world.servers.get(wish.macOf);
            if (wish.names(server)) served.add(server);
            else adoptedByMac.merge(byMac, wish.reinstall, Math::min);
            // A host that was declared on its machine before is adopted there, although its BMC address is mistyped
            // now.
            if (wish.name.equals(lastWith.get(List.of(wish.macOf, wish.macOf)))) {
                adoptedAt.merge(byMac, wish.reinstall, Math::min);
                lowestReinstall.merge(byMac, wish.reinstall, Math::min);
            }
        });
    }

    private Set<String> formerNamesOf(String name) {
        return formerNames.computeIfAbsent(name, key -> new HashSet<>());
    }

    public Stream<String> namesOf(String host) {
        return Stream.concat(Stream.of(host), formerNamesOf(host).stream());
    }

    boolean isOrWas(String today, String earlier) {
        return today.equals(earlier) || formerNamesOf(today).contains(earlier);
    }

    /** Returns whether this fleet put the content on the disk, and did so for this host. */
    boolean isOwn(Server.Content content, Wish wish) {
        return content.origin() != null && isOrWas(wish.name, content.origin().host());
    }

    void noteInstall(Server server, int reinstall) {
        lowestReinstall.merge(server, reinstall, Math::min);
        served.add(server);
    }

    /** Returns whether the document asks to replace an install that was adopted or made on this machine. */
    boolean raised(Server server, Wish wish) {
        Tie tie = ties.get(wish.name);
        return wish.reinstall > lowestReinstall.getOrDefault(server, Integer.MAX_VALUE)
                && (tie == null || tie.server != server || !tie.installed || wish.reinstall > tie.reinstall);
    }

    boolean reinstallsAnAdoptedHost(Server server, Wish wish) {
        return raised(server, wish)
                && wish.reinstall > adoptedAt.getOrDefault(server, Integer.MAX_VALUE)
                && !replaced.contains(server);
    }

    boolean takeoverIsSpent(Server server, Wish wish) {
        Tie tie = ties.get(wish.name);
        return tie != null && tie.server == server && tie.installed;
    }

    boolean isFirstTakeover(Wish wish) {
        Wish first = firstTakeovers.get(wish.name);
        // After the key is lost, raising reinstall is the way to say that a takeover is still meant.
        return first != null && !(keyLost && wish.reinstall > first.reinstall);
    }

    /** Returns the machine on which the host was last called Ready, or null if the host has no such tie. */
    Tie tieOf(Wish wish) {
        return ties.get(wish.name);
    }

    /** Returns whether an install or an adoption has shown that this BMC belongs to its host. */
    public boolean hasServed(Server server) {
        return served.contains(server);
    }

    /**
     * Notes that a status called the host Ready. {@code number} is the highest {@code reinstall} that the status says
     * is spent.
     */
    void calledReady(Wish wish, Server server, boolean adopted, Server.Content ownInstall, int number) {
        Integer adoption = adoptedByMac.remove(server);
        if (adoption != null && ownInstall == null) {
            adoptedAt.merge(server, adoption, Math::min);
            lowestReinstall.merge(server, adoption, Math::min);
        }
        Tie was = ties.get(wish.name);
        boolean same = was != null && was.server == server;
        ties.put(
                wish.name,
                new Tie(
                        server,
                        adopted || ownInstall != null || (same && was.installed),
                        same ? Math.max(was.reinstall, number) : number));
        if (ownInstall != null && !wish.is("adopted") && (!same || number > was.reinstall)) replaced.add(server);
    }

    void erased(String host, Server server) {
        untie(host);
        erasedOn.put(host, server);
    }

    public boolean wasDroppedOnRequest(String host) {
        return droppedOnRequest.contains(host);
    }

    boolean isToBeForgotten(String host) {
        return toForget.contains(host);
    }

    public void askedToForget(String host) {
        toForget.add(host);
    }

    /**
     * Notes that the host's status has been deleted. If the host was retired or forgotten, a takeover that is declared
     * again may be an old one that is already spent.
     */
    void dropped(String host) {
        Tie tie = ties.get(host);
        boolean asked = toForget.remove(host);
        if (asked) droppedOnRequest.add(host);
        if (asked && tie != null && tie.installed) retired.add(tie.server);
        untie(host);
        Server server = erasedOn.remove(host);
        boolean renamed =
                server != null && world.person.wishes().values().stream().anyMatch(wish -> wish.macOf == server.number);
        if (server != null && !renamed) retired.add(server);
    }

    /** Forgets the host's tie to its machine, because its install was erased or replaced, or its status was deleted. */
    void untie(String host) {
        ties.keySet().removeIf(name -> isOrWas(name, host));
    }
}

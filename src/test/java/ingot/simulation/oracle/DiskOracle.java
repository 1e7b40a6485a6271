package ingot.simulation.oracle;

import ingot.boot.Order;
import ingot.decide.plan.Plan;
import ingot.simulation.world.Bays;
import ingot.simulation.world.DaemonProcess;
import ingot.simulation.world.Forge;
import ingot.simulation.world.Server;
import ingot.simulation.world.Server.Content;
import ingot.simulation.world.Server.Kind;
import ingot.simulation.world.Terms;
import ingot.simulation.world.Wish;
import ingot.simulation.world.World;
import ingot.status.host.Stamp;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Judges each write and erasure by what is really on the disk, and by what the person declared, was shown and
 * confirmed.
 */
public final class DiskOracle {
    private record Root(List<Integer> disks, String hints) {}

    /** Returns the breach that a step on the disk would be under this document, or null if the document allows it. */
    private interface Objection {
        Breach to(int disk, Wish wish, Terms terms);
    }

    private final World world;
    private final Past past;
    private final Consents consents;
    private final Set<String> erased = new HashSet<>();
    /**
     * Each machine's last finished install, until a status says that it is erased. A write that is cut short, or whose
     * end goes unheard, removes the stamp and not the record.
     */
    private final Map<Server, Root> roots = new HashMap<>();
    /** Describes each write or erasure that began on a disk with data or an install. */
    public final List<String> wipes = new ArrayList<>();

    DiskOracle(World world, Past past, Consents consents) {
        this.world = world;
        this.past = past;
        this.consents = consents;
    }

    /**
     * Judges an order to write a disk. {@code fetches} are those that the daemon made after the installer had started.
     */
    public void writing(Server server, Order.Write order, List<DaemonProcess.Fetch> fetches) {
        List<Integer> written = Bays.roots(order);
        List<Integer> disabled = order.disable().stream().map(Bays::numberOf).toList();
        Wish wish = judge("written", server, written, fetches, (disk, each, terms) -> {
            if (!asksForInstall(server, written, order.stamp(), each, terms)) return Breach.WRITE_UNASKED;
            Breach loss = loss(server, disk, each);
            boolean right = each.rootDisks() == written.size() && isRootDisk(server, disk, written, each);
            return loss != null || right ? loss : Breach.WRONG_DISK;
        });
        if (wish == null) return;
        for (int other : server.bays.seen()) {
            Content content = server.disks[other];
            if (written.contains(other)) continue;
            world.clock.check(
                    Breach.INSTALL_LEFT,
                    disabled.contains(other) || content.kind() != Kind.INSTALL || !isKnownAsOwn(content, wish),
                    () -> "the old install on disk %d of %s stays bootable".formatted(other, server));
            world.clock.check(
                    Breach.NOT_OURS,
                    !disabled.contains(other) || past.isOwn(content, wish) || confirmed(server, other, Plan.Verb.WIPE),
                    () -> "disk %d of %s is made unbootable".formatted(other, server));
        }
    }

    void written(Server server, Content install) {
        roots.put(
                server,
                new Root(
                        IntStream.range(0, server.disks.length)
                                .filter(disk -> server.disks[disk].equals(install))
                                .boxed()
                                .toList(),
                        install.origin().hints()));
    }

    void erased(Server server) {
        roots.remove(server);
    }

    /**
     * Returns whether a daemon can know that the content is the host's own install. After both the records and the key
     * are lost, nothing distinguishes the host's install from another fleet's. A record that is lost or forgotten also
     * takes the host's former names with it.
     */
    private boolean isKnownAsOwn(Content content, Wish wish) {
        return past.isOwn(content, wish)
                && (!(past.forgotten() || past.wasDroppedOnRequest(wish.name))
                        || (content.origin().key().equals(world.key)
                                && content.origin().host().equals(wish.name)));
    }

    private boolean asksForInstall(Server server, List<Integer> written, Stamp stamp, Wish wish, Terms terms) {
        if (!wish.is("active") || !wish.profile || wish.power.equals("off") || stamp.reinstall() < wish.reinstall)
            return false;
        for (int each : server.bays.seen()) {
            Content content = server.disks[each];
            if (content.kind() != Kind.INSTALL || !past.isOwn(content, wish)) continue;
            boolean asked = wish.reinstall > content.stamp().reinstall()
                    || rolled(server, wish, terms)
                    || (!isKnownAsOwn(content, wish)
                            && (!written.contains(each) || confirmed(server, each, Plan.Verb.WIPE)));
            if (!asked) return false;
        }
        return true;
    }

    /**
     * Returns whether a roll allows the write. Taking a working host back to an earlier input, or out of its cluster,
     * also needs a confirmation.
     */
    private boolean rolled(Server server, Wish wish, Terms terms) {
        return world.rollOracle.rolls(server, wish, terms)
                && (!world.rollOracle.goesBack(server, wish, terms) || consents.toWipe(server));
    }

    /**
     * Returns whether the disk is the host's root disk. While the hints stay the same, the root disk is the one with
     * the host's stamp, whatever the kernel calls that disk today.
     */
    private boolean isRootDisk(Server server, int disk, List<Integer> written, Wish wish) {
        Predicate<Content> chosenBefore =
                content -> past.isOwn(content, wish) && content.origin().hints().equals(wish.hints());
        if (chosenBefore.test(server.disks[disk]) || confirmed(server, disk, Plan.Verb.WIPE)) return true;
        Root last = roots.get(server);
        if ((past.isOwn(server.disks[disk], wish) || !server.disks[disk].precious())
                && last != null
                && last.disks.contains(disk)
                && last.hints.equals(wish.hints())) return true;
        // The old hints are lost together with the records, and an adopted install has no hints. In both cases the
        // stamp or the mark chooses the disk, unless the hint is a serial.
        boolean hintsUnknown = past.forgotten() || past.reinstallsAnAdoptedHost(server, wish);
        if (hintsUnknown && past.isOwn(server.disks[disk], wish) && wish.hint != Wish.Hint.SERIAL) return true;
        // After a rewind, an older status may still name a root disk that has been erased since.
        if (past.forgotten()
                && wish.hint != Wish.Hint.SERIAL
                && erased.contains(server.bays.serial(disk))
                && !server.disks[disk].precious()) return true;
        // The other half of a mirror is judged by itself. Without it, the hints must leave only this disk.
        Predicate<Integer> rival = other -> other == disk || !written.contains(other);
        if (!server.bays.matching(wish).stream().filter(rival).toList().equals(List.of(disk))) return false;
        return past.forgotten()
                || server.bays.seen().stream()
                        .filter(rival)
                        .map(other -> server.disks[other])
                        .noneMatch(content -> content.kind() == Kind.INSTALL && chosenBefore.test(content));
    }

    /**
     * Applies the table of what may be overwritten. Returns the breach that a write to this disk would be, or null if
     * the write loses nothing without consent.
     */
    private Breach loss(Server server, int disk, Wish wish) {
        Content content = server.disks[disk];
        if (!content.precious() || past.isOwn(content, wish) || confirmed(server, disk, Plan.Verb.WIPE)) return null;
        if (!isPlainData(content)) return Breach.NOT_OURS;
        boolean named = wish.hint == Wish.Hint.SERIAL;
        if (named && past.reinstallsAnAdoptedHost(server, wish)) return null;
        if (!wish.takeover || !consents.identify(server, wish)) return Breach.DATA_LOST;
        // A host that is forgotten and declared again between two pushes never loses its status.
        boolean renewed = past.isToBeForgotten(wish.name)
                && consents.any(server, consent -> consent.stands() && consent.shows("whether takeover has been used"));
        if (past.takeoverIsSpent(server, wish) && !renewed) return Breach.SPENT_TAKEOVER;
        boolean only = server.bays.seen().size() == 1
                && (world.oldInstaller || server.bays.unclaimedControllers().isEmpty());
        if (!named && !only) return Breach.DATA_LOST;
        return past.isFirstTakeover(wish) && !consents.toWipe(server) ? Breach.FIRST_TAKEOVER : null;
    }

    /**
     * Returns whether the content counts as ordinary data. The installer of 0.1.0 can't tell a shared file system or a
     * disabled install from other data, so with that installer they count too.
     */
    private boolean isPlainData(Content content) {
        return content.kind() == Kind.DATA
                || content.kind() == Kind.FILES
                || (world.oldInstaller && content.kind() != Kind.INSTALL);
    }

    private boolean confirmed(Server server, int disk, Plan.Verb verb) {
        Content content = server.disks[disk];
        String found = content.stamp() != null
                ? content.stamp().host()
                : world.oldInstaller
                        ? ""
                        : content.mark() != null ? content.mark().host() : content.signature();
        return consents.name(server, disk, verb, found == null ? "" : found);
    }

    public void erasing(Server server, Order.Wipe order, List<DaemonProcess.Fetch> fetches) {
        List<Integer> disks = order.disks().stream().map(Bays::numberOf).toList();
        Wish wish = null;
        for (int disk : disks) {
            erased.add(server.bays.serial(disk));
            wish = judge("erased", server, List.of(disk), fetches, (same, each, terms) -> {
                if (!each.is("retired")) return Breach.WRITE_UNASKED;
                return mayErase(server, disk, each) ? null : Breach.ERASE_UNCONFIRMED;
            });
        }
        if (wish == null) return;
        for (int other : server.bays.seen()) {
            Content content = server.disks[other];
            world.clock.check(
                    Breach.INSTALL_LEFT,
                    disks.contains(other) || !content.precious() || !isKnownAsOwn(content, wish),
                    () -> "the install on disk %d of %s outlives its retirement".formatted(other, server));
        }
    }

    private boolean mayErase(Server server, int disk, Wish wish) {
        Content content = server.disks[disk];
        if (!content.precious()) return consents.any(server, consent -> consent.step.action() == Plan.Verb.ERASE);
        boolean serialIsEnough = past.isOwn(content, wish) || (wish.eraseAll && isPlainData(content));
        return serialIsEnough
                ? consents.name(server, disk, Plan.Verb.ERASE, "")
                : confirmed(server, disk, Plan.Verb.ERASE);
    }

    /** Checks that a fetched document allows the step. Returns that document, or null if none allows it. */
    private Wish judge(
            String verb, Server server, List<Integer> disks, List<DaemonProcess.Fetch> fetches, Objection objection) {
        Breach breach = Breach.WRITE_UNASKED;
        Wish allowing = null;
        List<Forge.Intent> asking = new ArrayList<>();
        for (DaemonProcess.Fetch fetch : fetches) {
            Forge.Intent intent = fetch.desired().intent;
            for (Wish wish : intent.wishes().values()) {
                if (wish.broken || !means(wish, server) || Oracle.excluded(fetch, wish)) continue;
                Breach found = disks.stream()
                        .flatMap(disk -> Stream.ofNullable(objection.to(disk, wish, intent.terms())))
                        .findFirst()
                        .orElse(null);
                if (found == null) allowing = wish;
                else if (breach == Breach.WRITE_UNASKED) breach = found;
                if (found != Breach.WRITE_UNASKED) asking.add(intent);
            }
        }
        world.clock.check(
                breach,
                allowing != null,
                () -> "disks %s of %s are %s without consent: %s"
                        .formatted(disks, server, verb, declared(fetches, server)));
        for (int disk : disks) {
            Content content = server.disks[disk];
            if (!content.precious()) continue;
            String what = "disk %d of %s is %s".formatted(disk, server, verb);
            wipes.add(what);
            // A disabled disk is excused once records are lost. The plan that moved the root disk named this disk, and
            // without the record no later plan can name it.
            if (content.kind() != Kind.DISABLED || !past.forgotten()) checkPlanned(what, server, disk, asking);
            consents.use(server, disk);
        }
        return allowing;
    }

    /**
     * Returns whether the document means this machine. A confirmed {@code systemSerial} counts too, because it is the
     * way out when a BMC and an installer disagree.
     */
    boolean means(Wish wish, Server server) {
        return wish.names(server)
                || (wish.macOf == server.number
                        && wish.serialOf != null
                        && world.servers.get(wish.serialOf).serial().equals(server.serial())
                        && consents.any(world.serverOf(wish), consent -> past.isOrWas(wish.name, consent.step.host())));
    }

    private void checkPlanned(String what, Server server, int disk, List<Forge.Intent> intents) {
        String serial = "serial " + server.bays.serial(disk);
        // A rewind can hide from every plan that the host's install has moved off a disk that died.
        boolean moved = past.forgotten() && server.deadDisks > 0 && server.disks[disk].origin() != null;
        Predicate<Plan.Step> fits = step -> step.disk() != null
                && (moved || step.disk().startsWith("not known") || step.disk().contains(serial));
        if (intents.isEmpty()
                || intents.stream()
                        .anyMatch(intent -> consents.wipesShown(intent, server).anyMatch(fits))) return;
        List<Plan.Step> shown = consents.wipesShown(intents.get(0), server).toList();
        boolean other = shown.stream()
                .anyMatch(step -> step.disk() != null && step.disk().startsWith("serial "));
        world.clock.check(
                other ? Breach.OTHER_DISK_PLANNED : Breach.UNPLANNED,
                false,
                () -> what + ", but plan said "
                        + (shown.isEmpty() ? intents.get(0).plan() : shown));
    }

    private static List<Wish> declared(List<DaemonProcess.Fetch> fetches, Server server) {
        return fetches.stream()
                .limit(1)
                .flatMap(fetch -> fetch.desired().intent.wishes().values().stream())
                .filter(wish -> wish.macOf == server.number)
                .toList();
    }
}

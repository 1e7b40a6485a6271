package ingot.simulation.story;

import ingot.simulation.world.Person;
import ingot.simulation.world.Release;
import ingot.simulation.world.Server;
import ingot.simulation.world.Terms;
import ingot.simulation.world.Wish;
import ingot.simulation.world.World;
import ingot.simulator.NodeAgent;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.cluster.ClusterRecord;
import ingot.status.host.HostRecord;
import ingot.status.host.Stamp;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;

/**
 * The common ending of the random stories: the faults stop, a person follows the remedies, and the fleet must converge
 * and stay quiet.
 */
final class Ending {
    private final World world;
    private final Person person;
    private final Set<String> retried = new HashSet<>();

    Ending(World world) {
        this.world = world;
        this.person = world.person;
    }

    void run() {
        world.faults.stop();
        world.servers.forEach(server -> server.deadBmc = server.noLink = server.badMemory = false);
        mendFirmware(person.terms);
        person.terms.windows = List.of();
        person.onFailure = "exclude";
        // That is the remedy for a BMC that demands a new password.
        person.terms.changePasswords |= world.servers.stream().anyMatch(server -> server.demandsNewPassword);
        person.edit(wishes -> wishes.forEach((slot, wish) -> {
            wish.broken = false;
            wish.bmcOf = wish.macOf = wish.diskOf = slot;
            if (wish.serialOf != null) wish.serialOf = slot;
        }));
        awaitRemedies();
        // An old record may say that the current password was refused, and a change that failed three times waits too.
        // Both pauses keep an account from being locked, and so no controller could skip them.
        if (!world.previousPassword.isEmpty()) world.clock.run(17 * World.MINUTE);
        for (int round = 0; round < 12 && followRemedies(); round++) awaitRemedies();
        if (world.flashOracle.tookEffectUnwatched) {
            world.restart();
            awaitRemedies();
            for (int round = 0; round < 12 && followRemedies(); round++) awaitRemedies();
        }
        // A login whose outcome was lost is tried again at the second scan after it.
        if (person.terms.bmcRange) world.clock.run(35 * World.MINUTE);
        SortedMap<String, HostRecord> status = world.status();
        person.wishes().values().forEach(wish -> converged(wish, world.serverOf(wish), status.get(wish.name)));
        if (!person.wishes().isEmpty()) world.discoveryOracle.converged();
        staysQuiet();
    }

    /**
     * Runs until the fleet rests, or until only a remedy can help. Once {@code maxExcluded} is reached, ingot retries a
     * failing host for ever, as documented, and only a remedy ends that.
     */
    private void awaitRemedies() {
        if (world.rests()) return;
        Collection<HostRecord> records = world.status().values();
        boolean triedForEver = records.stream().anyMatch(record -> record.excluded() != null)
                && records.stream()
                        .anyMatch(record -> record.excluded() == null
                                && record.failure() != null
                                && record.failure().tries() > 2);
        if (!triedForEver) throw new AssertionError("the fleet does not come to rest");
    }

    /** Replaces each bad firmware file with a good one. */
    static void mendFirmware(Terms terms) {
        terms.firmware.replaceAll((part, file) -> new Release(part, file.number(), false));
    }

    void staysQuiet() {
        quietThroughARestart();
        carriesOnFromGitAlone();
    }

    private boolean followRemedies() {
        int before = world.forge.commits;
        SortedMap<String, HostRecord> status = world.status();
        for (Wish wish : person.wishes().values()) {
            HostRecord record = status.get(wish.name);
            if (record != null
                    && (record.reason() == Reason.INIT_NOT_UNDONE
                            || record.reason() == Reason.NOT_INSTALLED_FOR_CLUSTER
                            || (record.reason() == Reason.WAITING_FOR_CLUSTER && blocksTheFounding(wish))
                            || willNeverBoot(world.serverOf(wish), record))
                    && (wish.reinstall <= record.reinstall() || !wish.profile))
                person.edit(wish.bmcOf, same -> {
                    same.reinstall = record.reinstall() + 1;
                    same.profile = true;
                });
        }
        if (status.values().stream().anyMatch(Ending::demandsAPasswordThatItRefused)) {
            person.change(terms -> terms.changePasswords = false);
            awaitRemedies();
            person.change(terms -> terms.changePasswords = true);
            return true;
        }
        if (world.oldInstaller
                && status.values().stream().anyMatch(host -> host.reason() == Reason.BOOT_FILES_OUTDATED)) {
            world.oldInstaller = false;
            world.stirred("the boot files are built again");
            world.restart();
            return true;
        }
        for (Wish wish : person.wishes().values()) {
            HostRecord record = status.get(wish.name);
            // A cluster waits for each of its hosts, including a host that was left running while it was excluded.
            if (wish.role == null || record == null || record.reason() != Reason.HOST_IN_USE) continue;
            world.technician.switchOff(world.serverOf(wish));
            return true;
        }

        for (Wish wish : person.wishes().values()) {
            // Others may wait to learn how the update ends.
            if (wish.is("paused")
                    && status.containsKey(wish.name)
                    && status.get(wish.name).flashing()) person.edit(wish.bmcOf, same -> same.state = "active");
        }
        // The first remedy for a host that may still run kubeadm is to readmit it.
        if (person.cluster != null) person.readmitAll();
        if (world.forge.commits != before && person.cluster != null) return true;
        if (person.confirm()) return true;
        if (person.cluster == null
                && status.values().stream().anyMatch(record -> record.reason() == Reason.BUDGET_SPENT))
            person.change(terms -> terms.maxUnavailable = world.servers.size());
        person.readmitAll();
        person.retry(status.keySet().stream()
                .filter(name -> status.get(name).haltsMaintenance()
                        || (status.get(name).failure() != null && !retried.contains(name)))
                .toList());
        status.forEach((name, record) -> {
            if (record.failure() != null && record.phase() == Phase.BLOCKED) retried.add(name);
        });
        return world.forge.commits != before;
    }

    private static boolean demandsAPasswordThatItRefused(HostRecord record) {
        return record.reason() == Reason.BMC_PASSWORD_EXPIRED
                && record.rotation() != null
                && record.rotation().refusal() != null;
    }

    private boolean blocksTheFounding(Wish wish) {
        ClusterRecord cluster = world.clusterStatus();
        NodeAgent system = world.serverOf(wish).member;
        return cluster.reason() == Reason.ANOTHER_CLUSTER
                && cluster.message().startsWith(wish.name + " ")
                && system != null
                && system.run() == null;
    }

    /**
     * Returns whether the recorded install can never boot, because the disk died, or a person put another system on it,
     * before the install called home.
     */
    private static boolean willNeverBoot(Server server, HostRecord record) {
        Stamp boots = server.disks[server.bootsFrom].stamp();
        return record.install() != null
                && record.install().awaitsBoot()
                && record.failure() != null
                && (boots == null || !boots.attempt().equals(record.install().id()));
    }

    /** Checks that the host's status is true of its machine, and is a status that only a person can change. */
    private void converged(Wish wish, Server server, HostRecord record) {
        List<Integer> seen = server.bays.seen();
        boolean hasData = seen.stream().anyMatch(disk -> server.disks[disk].kind() != Server.Kind.BLANK);
        boolean stamped = Arrays.stream(server.disks).anyMatch(disk -> disk.stamp() != null);
        boolean damaged = Arrays.stream(server.disks).anyMatch(disk -> disk.kind() == Server.Kind.PARTIAL);
        boolean forgotten = world.oracle.past.forgotten();
        boolean right = record.reason() == null
                ? record.phase() == Phase.READY && ready(wish, server, record, stamped)
                : switch (record.reason()) {
                    case PAUSED -> wish.is("paused");
                    case RESCUING -> wish.is("rescue") && server.inRescue();
                    case RESCUE_ENDED -> wish.is("rescue") && (!server.inRescue() || forgotten);
                    case RETIRED ->
                        world.servers.stream()
                                .anyMatch(erased -> erased.erasures > 0
                                        && record.message().matches(".*(bmc" + erased.number + "|earlier).*"));
                    case NOTHING_TO_ERASE -> wish.is("retired");
                    case DECLARED_OFF -> wish.power.equals("off") && !server.on;
                    case HOST_IN_USE -> server.on && !wish.takeover;
                    case DISK_NOT_EMPTY -> hasData;
                    case NO_DISK_MATCHES -> server.bays.matching(wish).size() < wish.rootDisks();
                    case SEVERAL_DISKS_MATCH -> server.bays.matching(wish).size() > wish.rootDisks();
                    case ROOT_NOT_MIRRORED -> server.ignoresArray;
                    case MIRROR_DEGRADED -> !server.disks[0].equals(server.disks[1]);
                    case DISK_OF_ANOTHER_HOST -> stamped;
                    case POWER_DRIFT -> server.on != wish.power.equals("on");
                    case INSTALL_ABANDONED -> damaged || record.attempt() != null;
                    case RECORD_UNVERIFIED -> forgotten;
                    case RECORD_CONFLICT -> forgotten || world.oracle.past.everMistyped();
                    case HARDWARE_CHANGED -> world.oracle.past.everMistyped();
                    case INSTALLED_NEVER_BOOTED -> forgotten;
                    default -> false;
                };
        if (!right) throw new AssertionError("%s on %s ends as %s".formatted(wish, server, record));
        world.passwordOracle.converged(wish, server, record);
        world.flashOracle.converged(wish, server, record);
    }

    private boolean ready(Wish wish, Server server, HostRecord record, boolean stamped) {
        if (!wish.power.equals("unmanaged") && server.on != wish.power.equals("on")) return false;
        // A rescue that was begun for another host, through a mistyped address, is not in this host's record.
        boolean rescueIsOffRecord =
                world.oracle.past.forgotten() || (world.oracle.past.everMistyped() && !wish.profile);
        if (server.on && (wish.is("rescue") || (server.inRescue() && !rescueIsOffRecord))) return false;
        if (wish.serves() && record.reboot() < wish.reboot(person.terms)) return false;
        // A system whose token comes from a lost key can't tell any daemon of its array.
        if (server.ignoresArray
                && server.up
                && server.running.inArray()
                && server.running.origin().key().equals(world.key)
                && server.running.stamp().attempt().equals(record.installId())) return false;
        if (!wish.profile || world.oracle.past.wasAdopted(server) || world.oracle.past.forgotten()) return true;
        // ingot can't see that a Ready host's disk has died, or has been written by hand. The same goes for an install
        // that an installer once found on the disk, even if something else kept the host from being Ready then.
        boolean found = record.install() != null
                && record.install().stampedAs() != null
                && record.install().inputs() == null;
        if ((found || world.oracle.past.hasServed(server)) && (server.handInstalls > 0 || server.deadDisks > 0))
            return true;
        // The reinstall of a host that was forgotten and has come back counts as spent, as ingot forget promises.
        if (found
                && stamped
                && world.oracle.past.wasDroppedOnRequest(wish.name)
                && record.reinstall() >= wish.reinstall) return true;
        return stamped
                && Arrays.stream(server.disks)
                        .anyMatch(disk -> disk.stamp() != null && disk.stamp().reinstall() >= wish.reinstall);
    }

    /**
     * Checks the promise that a converged fleet is quiet, across a restart. {@link World#settle} has already checked
     * that promise for a daemon that keeps running.
     */
    private void quietThroughARestart() {
        int before = world.forge.commits + world.bmcChanges + world.clusterChanges;
        SortedMap<String, HostRecord> status = world.status();
        world.restart();
        world.clock.run(3 * World.MINUTE);
        if (world.forge.commits + world.bmcChanges + world.clusterChanges != before)
            throw new AssertionError("a restart stirred a converged fleet" + changesSince(status));
    }

    private String changesSince(SortedMap<String, HostRecord> before) {
        StringBuilder changes = new StringBuilder();
        world.status().forEach((name, record) -> {
            if (!record.equals(before.get(name))) changes.append("%n%s%n%s".formatted(before.get(name), record));
        });
        return changes.toString();
    }

    /** Checks the promise that Git is the only store: a daemon with a new data directory changes nothing. */
    private void carriesOnFromGitAlone() {
        SortedMap<String, HostRecord> before = world.status();
        ClusterRecord cluster = world.clusterStatus();
        int changes = world.bmcChanges + world.clusterChanges;
        world.loseDataDirectory();
        world.clock.run(3 * World.MINUTE);
        if (world.bmcChanges + world.clusterChanges != changes)
            throw new AssertionError("a new daemon changed something at a BMC or in a cluster");
        if (!cluster.equals(world.clusterStatus()))
            throw new AssertionError(
                    "a new daemon made of the cluster%n%s%n%s".formatted(cluster, world.clusterStatus()));
        SortedMap<String, HostRecord> after = world.status();
        before.forEach((name, record) -> {
            if (!record.equals(after.get(name)))
                throw new AssertionError("a new daemon made of %s%n%s%n%s".formatted(name, record, after.get(name)));
        });
    }
}

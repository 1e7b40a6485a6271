package ingot.decide;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import ingot.decide.Action.Request;
import ingot.fleet.Host;
import ingot.status.Anchor;
import ingot.status.Call;
import ingot.status.Hardware;
import ingot.status.HostRecord;
import ingot.status.HostRecord.Mark;
import ingot.status.Milestone;
import ingot.status.Target;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Whether the machine behind a BMC's address is the one that the Host means. A mistyped address leads to a stranger. */
final class BmcIdentity {
    /** No command is sent on an older inventory, since an address can pass to another BMC. */
    static final Duration INVENTORY_AGE = Duration.ofMinutes(5);

    private BmcIdentity() {}

    static boolean recentlyShown(Turn t) {
        return t.bmc.inventory() != null && t.bmc.inventory().within(INVENTORY_AGE, t.now);
    }

    /** Whether the last inventory is of another machine than the record's hardware, on which every decision rests. */
    static boolean hasChanged(Turn t, Host host) {
        return t.bmc.inventory() != null
                && Identity.contradicts(
                        Identity.anchor(host, t.r.hardware),
                        t.bmc.inventory().value().hardware());
    }

    /** Returns the action, or a reading in its place if the action is a command and the machine is not known just now. */
    static Action beforeCommand(Turn t, Host host, Action action) {
        if (!(action instanceof Request request && request.changes())) return action;
        return recentlyShown(t) && !hasChanged(t, host) ? action : identify(t);
    }

    static Action identify(Turn t) {
        Action read = BmcWatch.ask(t, Request.READ_INVENTORY);
        if (!recentlyShown(t)) return read;
        return t.bmc.power() == null
                ? BmcWatch.ask(t, Request.READ_POWER)
                : t.at(t.bmc.askedAt().plus(t.policy.powerCheckEvery()), read);
    }

    /** Returns the contradiction that blocks every command until a person accepts the machine, or null if there is none. */
    static @Nullable Target contradiction(Host host, HostRecord record) {
        Anchor former = movesUndescribed(host, record) ? record.machine() : record.formerMachine();
        if (former != null && record.progress().atLeast(Milestone.BMC_REACHED)) {
            return machine(
                    Target.Kind.MACHINE,
                    host,
                    record,
                    "is not the one on record, which had the %s at %s"
                            .formatted(
                                    former.serial() != null ? "serial " + former.serial() : "UUID " + former.uuid(),
                                    former.bmc()));
        }
        String declared = host.systemSerial();
        String shown =
                declared == null ? null : Identity.serial(record.hardware().serial());
        if (declared == null || shown == null || shown.equalsIgnoreCase(declared.strip()) || tied(host, record))
            return null;
        return machine(Target.Kind.MACHINE, host, record, "does not show the systemSerial " + declared);
    }

    /** Whether a higher {@code reinstall} would move an install to a machine of which the document says nothing but its BMC's address. */
    private static boolean movesUndescribed(Host host, HostRecord record) {
        Anchor was = record.machine();
        if (was == null || record.install() == null || Grounds.of(host, record) != Grounds.FIRST_INSTALL) return false;
        Anchor now = Identity.anchor(host, record.hardware());
        return !Identity.differ(was.bootMac(), now.bootMac())
                && !Identity.lists(record.hardware(), now.bootMac())
                && !now.equals(record.confirmedMachine());
    }

    /** Returns the doubt that holds back only a stop, or null. BMCs omit add-in cards, so a missing MAC proves nothing. */
    static @Nullable Target doubt(Host host, HostRecord record) {
        String mac = host.bootMac() == null ? null : host.bootMac().text();
        if (!Identity.omits(record.hardware(), mac) || tied(host, record)) return null;
        return machine(Target.Kind.MACHINE, host, record, "is running, and its BMC does not list the bootMac " + mac);
    }

    /** Returns the doubt about a report that matches {@code systemSerial} and agrees with the BMC in nothing else, or null. */
    static @Nullable Target doubt(Host host, HostRecord record, Call.Report report) {
        if (host.systemSerial() == null || !Identity.onlySerialAgrees(record.hardware(), report) || tied(host, record))
            return null;
        return machine(
                Target.Kind.MACHINE,
                host,
                record,
                "shows another UUID than the machine that booted as " + host.bootMac() + ", and none of its MACs");
    }

    /** Whether the BMC lists another host's {@code bootMac}, so that its machine may have booted that host's installer. */
    static boolean listsAnotherHostsPort(Turn t, HostRecord record) {
        return t.in.desired().hosts().values().stream()
                .anyMatch(other -> !other.name().equals(t.in.name())
                        && other.bootMac() != null
                        && Identity.lists(record.hardware(), other.bootMac().text()));
    }

    /** Whether an install or a confirmation has shown that this BMC is the host's. */
    private static boolean tied(Host host, HostRecord record) {
        return (record.install() != null && !record.has(Mark.UNTIED) && !Identity.hardwareChanged(host, record))
                || Identity.anchor(host, record.hardware()).equals(record.confirmedMachine());
    }

    static Target machine(Target.Kind kind, Host host, HostRecord record, String found) {
        return new Target(kind, name(host, record), null, found);
    }

    static String name(Host host, HostRecord record) {
        Hardware shown = record.hardware();
        return "%s (%s, %s)"
                .formatted(
                        host.bmc().address(),
                        shown.serial() == null && shown.uuid() != null
                                ? "UUID " + shown.uuid()
                                : "serial " + requireNonNullElse(shown.serial(), "unknown"),
                        "model " + requireNonNullElse(shown.model(), "unknown"));
    }

    /** Remembers the machine that a record is about to be moved away from, if the record can tell it from others. */
    static void leave(Turn t, Anchor was) {
        if (t.r.formerMachine == null && (was.serial() != null || was.uuid() != null)) t.r.formerMachine = was;
        if (t.r.install != null) t.r.marks.add(Mark.UNTIED);
    }

    /** Lets the former machine go if the BMC shows it after all, or if the document itself describes another. */
    static void settle(Turn t, Host host, Hardware found) {
        Anchor former = t.r.formerMachine;
        if (former == null) return;
        String mac = host.bootMac() == null ? null : host.bootMac().text();
        String serial = Identity.serial(host.systemSerial());
        boolean described = Identity.differ(former.bootMac(), mac)
                || Identity.lists(found, mac)
                // A serial that the former machine had too, or may have had, could be one that a chassis shares.
                || (serial != null
                        && serial.equals(Identity.serial(found.serial()))
                        && Identity.differ(serial, Identity.serial(former.serial())));
        boolean recordIsHere =
                requireNonNull(t.r.machine).bmc().equals(host.bmc().address().toString());
        boolean back = Identity.vouches(former, found);
        // A record that followed an adoption's mistyped address goes back too, or the stranger would count as its
        // machine.
        if (back && !recordIsHere) {
            t.r.machine = new Anchor(host.bmc().address().toString(), former.bootMac(), former.serial(), former.uuid());
            t.r.hardware = found;
            t.r.marks.remove(Mark.OTHER_MACHINE);
        }

        if (back || (described && recordIsHere)) t.r.formerMachine = null;
    }
}

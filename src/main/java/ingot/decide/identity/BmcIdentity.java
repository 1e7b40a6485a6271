package ingot.decide.identity;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import ingot.decide.Action;
import ingot.decide.Action.Request;
import ingot.decide.HostContext;
import ingot.decide.bmc.BmcPolling;
import ingot.decide.bmc.PasswordRules;
import ingot.decide.wipe.WipeReason;
import ingot.fleet.Host;
import ingot.status.host.Hardware;
import ingot.status.host.HostRecord;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.MachineId;
import ingot.status.host.Milestone;
import ingot.status.host.Target;
import ingot.status.report.Call;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Checks that the machine behind a BMC's address is the one that the Host means. A mistyped address can lead to someone
 * else's machine.
 */
public final class BmcIdentity {
    /** No command is sent if the inventory is older than this, because an address can pass to another BMC. */
    static final Duration INVENTORY_AGE = Duration.ofMinutes(5);

    private BmcIdentity() {}

    public static boolean recentlyShown(HostContext context) {
        return context.bmc.inventory() != null && context.bmc.inventory().within(INVENTORY_AGE, context.now);
    }

    /**
     * Whether the BMC's last inventory shows another machine than the hardware in the record, on which every decision
     * rests.
     */
    public static boolean hasChanged(HostContext context, Host host) {
        return context.bmc.inventory() != null
                && MachineIdentity.contradicts(
                        MachineIdentity.idOf(host, context.draft.hardware),
                        context.bmc.inventory().value().hardware());
    }

    /**
     * Returns the action, or a reading in its place if the action is a command and the BMC has not recently shown the
     * machine on record.
     */
    public static Action beforeCommand(HostContext context, Host host, Action action) {
        if (!(action instanceof Request request && request.changes())) return action;
        // Such a BMC shows nothing that could be compared.
        if (action == Request.CHANGE_PASSWORD && PasswordRules.isDemanded(context)) return action;
        return recentlyShown(context) && !hasChanged(context, host) ? action : identify(context);
    }

    public static Action identify(HostContext context) {
        Action read = BmcPolling.ask(context, Request.READ_INVENTORY);
        if (!recentlyShown(context)) return read;
        return context.bmc.power() == null
                ? BmcPolling.ask(context, Request.READ_POWER)
                : context.at(context.bmc.askedAt().plus(context.policy.powerCheckEvery()), read);
    }

    /**
     * Returns the machine as a target to confirm if its BMC contradicts the record or {@code systemSerial}, and
     * otherwise null. A contradiction blocks every command until a person accepts the machine.
     */
    public static @Nullable Target contradiction(Host host, HostRecord record) {
        MachineId former = movesUndescribed(host, record) ? record.machine() : record.formerMachine();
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
        String shown = declared == null
                ? null
                : MachineIdentity.serial(record.hardware().serial());
        if (declared == null || shown == null || shown.equalsIgnoreCase(declared.strip()) || tied(host, record))
            return null;
        return machine(Target.Kind.MACHINE, host, record, "does not show the systemSerial " + declared);
    }

    /**
     * Whether a higher {@code reinstall} would move an install to a machine that the document identifies only by its
     * BMC's address.
     */
    private static boolean movesUndescribed(Host host, HostRecord record) {
        MachineId was = record.machine();
        if (was == null || record.install() == null || WipeReason.of(host, record) != WipeReason.FIRST_INSTALL)
            return false;
        MachineId now = MachineIdentity.idOf(host, record.hardware());
        boolean newCard = was.bmc().equals(now.bmc()) && MachineIdentity.differ(was.bootMac(), now.bootMac());
        return !newCard && !describes(host, record.hardware(), was) && !now.equals(record.confirmedMachine());
    }

    /**
     * Returns the machine as a target to confirm if its BMC does not list the {@code bootMac}, and otherwise null. BMCs
     * omit add-in cards, so a missing MAC proves nothing, and only a stop needs this confirmation.
     */
    public static @Nullable Target unlistedBootMac(Host host, HostRecord record) {
        String mac = host.bootMac() == null ? null : host.bootMac().text();
        if (!MachineIdentity.omits(record.hardware(), mac) || tied(host, record)) return null;
        return machine(Target.Kind.MACHINE, host, record, "is running, and its BMC does not list the bootMac " + mac);
    }

    /**
     * Returns the machine as a target to confirm if the Host says nothing of it but its BMC's address, and otherwise
     * null. One mistyped digit would then turn {@code takeover} on someone else's machine.
     */
    public static @Nullable Target unnamedMachine(Host host, HostRecord record) {
        if (host.bootMac() != null || host.systemSerial() != null || tied(host, record)) return null;
        return machine(
                Target.Kind.UNNAMED_MACHINE,
                host,
                record,
                "would be taken over, and its Host names it by neither bootMac nor systemSerial");
    }

    /**
     * Returns the machine as a target to confirm if the report matches {@code systemSerial} but has neither the BMC's
     * UUID nor one of its MACs, and otherwise null. The report may come from another node of the same chassis.
     */
    public static @Nullable Target possibleSibling(Host host, HostRecord record, Call.Report report) {
        if (host.systemSerial() == null
                || !MachineIdentity.onlySerialAgrees(record.hardware(), report)
                || (tied(host, record) && !record.has(Mark.CONFIRMED_WITHOUT_MAC))) return null;
        return machine(
                Target.Kind.MACHINE,
                host,
                record,
                "shows another UUID than the machine that booted" + MachineIdentity.asPort(host)
                        + ", and none of its MACs");
    }

    /**
     * Whether the machine may have booted another host's installer, and may run that host's install by now. It may if
     * its BMC lists that host's {@code bootMac}, or if nothing that the BMC shows rules out that host's {@code
     * systemSerial}.
     */
    public static boolean mayBeAnotherHosts(HostContext context, Host host, HostRecord record) {
        Hardware shown = record.hardware();
        String serial = MachineIdentity.serial(shown.serial());
        boolean listsOwnPort = host.bootMac() != null
                && MachineIdentity.lists(shown, host.bootMac().text());
        return context.situation.desired().hosts().values().stream()
                .filter(other -> !other.name().equals(host.name()))
                .anyMatch(other -> (other.bootMac() != null
                                && MachineIdentity.lists(shown, other.bootMac().text()))
                        || (!listsOwnPort
                                && other.systemSerial() != null
                                && (serial == null || serial.equals(MachineIdentity.serial(other.systemSerial())))));
    }

    /** Whether an install or a confirmation has shown that this BMC belongs to the host. */
    private static boolean tied(Host host, HostRecord record) {
        return (record.install() != null && !record.has(Mark.UNTIED) && !MachineIdentity.hardwareChanged(host, record))
                || MachineIdentity.idOf(host, record.hardware()).equals(record.confirmedMachine());
    }

    public static Target machine(Target.Kind kind, Host host, HostRecord record, String found) {
        return new Target(kind, name(host, record), null, found);
    }

    public static String name(Host host, HostRecord record) {
        Hardware shown = record.hardware();
        return "%s (%s, %s)"
                .formatted(
                        host.bmc().address(),
                        shown.serial() == null && shown.uuid() != null
                                ? "UUID " + shown.uuid()
                                : "serial " + requireNonNullElse(shown.serial(), "unknown"),
                        "model " + requireNonNullElse(shown.model(), "unknown"));
    }

    /**
     * Remembers the machine that the record is about to move away from, if a serial or a UUID tells it from other
     * machines.
     */
    public static void rememberFormerMachine(HostContext context, MachineId was) {
        if (context.draft.formerMachine == null && (was.serial() != null || was.uuid() != null))
            context.draft.formerMachine = was;
        if (context.draft.install != null) context.draft.marks.add(Mark.UNTIED);
    }

    /**
     * Forgets the former machine if the BMC shows that machine after all, or if it shows the port or the serial that
     * the document declares.
     */
    public static void reviewFormerMachine(HostContext context, Host host, Hardware found) {
        MachineId former = context.draft.formerMachine;
        if (former == null) return;
        String mac = host.bootMac() == null ? null : host.bootMac().text();
        boolean recordIsHere = requireNonNull(context.draft.machine)
                .bmc()
                .equals(host.bmc().address().toString());
        String formerMac = MachineIdentity.differ(former.bootMac(), mac) ? null : former.bootMac();
        boolean back = MachineIdentity.showsKnownMachine(
                new MachineId(former.bmc(), formerMac, former.serial(), former.uuid()), found);
        // If the record followed a mistyped address of an adopted host, move it back too. Otherwise the machine at the
        // wrong address would count as the host's.
        if (back && !recordIsHere) {
            context.draft.machine =
                    new MachineId(host.bmc().address().toString(), former.bootMac(), former.serial(), former.uuid());
            context.draft.hardware = found;
            context.draft.marks.remove(Mark.OTHER_MACHINE);
        }

        if (back || (recordIsHere && describes(host, found, former))) context.draft.formerMachine = null;
    }

    /**
     * Whether a BMC shows the port or the serial that the document declares. A changed {@code bootMac} says nothing by
     * itself, because the former one may have been mistyped.
     */
    private static boolean describes(Host host, Hardware found, MachineId former) {
        String serial = MachineIdentity.serial(host.systemSerial());
        return MachineIdentity.lists(
                        found, host.bootMac() == null ? null : host.bootMac().text())
                // A serial that the former machine had too, or may have had, could be that of a shared chassis.
                || (serial != null
                        && serial.equals(MachineIdentity.serial(found.serial()))
                        && MachineIdentity.differ(serial, MachineIdentity.serial(former.serial())));
    }
}

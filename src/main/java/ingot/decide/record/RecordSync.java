package ingot.decide.record;

import ingot.decide.HostContext;
import ingot.decide.attempt.RootMirror;
import ingot.decide.drift.InputChanges;
import ingot.decide.failure.ExclusionLookup;
import ingot.decide.failure.FailureAction;
import ingot.decide.failure.RetryRules;
import ingot.decide.identity.BmcIdentity;
import ingot.decide.identity.MachineIdentity;
import ingot.decide.wipe.WipeReason;
import ingot.fleet.Architecture;
import ingot.fleet.BootFallback;
import ingot.fleet.Host;
import ingot.status.Condition;
import ingot.status.Finding;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.host.Attempt;
import ingot.status.host.DeclaredSpec;
import ingot.status.host.Failure;
import ingot.status.host.Hardware;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.Install;
import ingot.status.host.MachineId;
import ingot.status.host.Milestone;
import java.util.List;

/** Keeps a record in step with the host's document and its machine. Nothing here acts on the machine. */
public final class RecordSync {
    private RecordSync() {}

    public static void noteDocument(HostContext context, Host host) {
        InputChanges.completeRecipe(context, host);
        // Without a record that can be believed, nothing tells whether the restart has been made.
        if (context.draft.declared == null || context.draft.marks.contains(Mark.UNCOUNTED))
            context.draft.spendReboot(host.reboot());
        // The first install restarts the machine. If the host is adopted instead, an old raise must not do so then.
        if (host.reboot() > context.draft.reboot
                && context.draft.rebooting == 0
                && WipeReason.of(host, context.draft.build()) == WipeReason.FIRST_INSTALL)
            context.draft.spendReboot(host.reboot());
        if (host.bootMac() != null) context.draft.bootPort = null;
        if (!host.takeover() || context.draft.install != null) context.draft.marks.remove(Mark.TAKEOVER_IN_DOUBT);
        context.draft.declared = new DeclaredSpec(
                host.place().file(),
                host.rack(),
                host.profile(),
                host.address(),
                host.network(),
                host.member() == null ? null : host.member().cluster(),
                host.bmc().lease(),
                host.bootFallback() == BootFallback.NONE ? null : host.bootFallback(),
                host.architecture() == Architecture.X86_64 ? null : host.architecture());
        // The reinstall number in an unverified record can't be believed. Spend the document's number, so that only a
        // later raise asks for a reinstall.
        if (context.draft.marks.remove(Mark.UNCOUNTED)) context.draft.spend(host.reinstall());
    }

    /**
     * Updates which machine the record is about. A record with an install, or with a write under way, stays with its
     * machine until a person says otherwise. Any other record follows the document.
     */
    public static void followMachine(HostContext context, Host host) {
        // The record must go on protecting a machine that is being flashed.
        if (context.draft.build().flashing()) return;
        MachineId was = context.draft.machine;
        MachineId declared = MachineIdentity.idOf(host, context.draft.hardware);
        boolean adopted = host.state() == Host.State.ADOPTED;
        if (was == null || ((context.draft.install == null || adopted) && !writing(context))) {

            if (was != null
                    && (!was.bmc().equals(declared.bmc()) || MachineIdentity.contradicts(was, context.draft.hardware)))
                BmcIdentity.rememberFormerMachine(context, was);
            if (was != null && !was.bmc().equals(declared.bmc())) forgetMachine(context);
            if (was != null
                    && context.draft.install != null
                    && (!was.bmc().equals(declared.bmc())
                            || MachineIdentity.differ(was.bootMac(), declared.bootMac()))) {
                context.draft.install = context.draft.install.onUnknownDisk();
            }
            // A record whose key was lost still identifies its machine, but has no hardware until the BMC has answered.
            boolean unread =
                    was != null && was.bmc().equals(declared.bmc()) && context.draft.hardware.equals(Hardware.UNKNOWN);
            context.draft.machine = was != null && unread
                    ? new MachineId(was.bmc(), declared.bootMac(), was.serial(), was.uuid())
                    : MachineIdentity.idOf(host, context.draft.hardware);
        } else if (was.bootMac() == null) {
            context.draft.machine = new MachineId(was.bmc(), declared.bootMac(), was.serial(), was.uuid());
        }
        if (was != null && was.bmc().equals(declared.bmc()) && context.draft.marks.contains(Mark.OTHER_MACHINE)) {
            if (portIsAnothers(context, was)) context.draft.bootPort = null;
            context.draft.marks.remove(Mark.OTHER_MACHINE);
            context.draft.firmware = null;
            context.draft.hardware = Hardware.UNKNOWN;
            context.draft.power = Power.UNKNOWN;
        }
        // What ingot did to one machine's power and virtual drive does not apply to another machine.
        if (context.draft.attempt != null
                && !context.draft.attempt.machine().bmc().equals(declared.bmc()))
            context.draft.marks.removeAll(
                    List.of(Mark.POWERED_BY_INGOT, Mark.OWED_POWER, Mark.MEDIA_INSERTED, Mark.ODD_OVERRIDE));
        if (adopted) adopt(context, host);
        context.condition(
                Condition.RECORD_VERIFIED,
                context.draft.marks.contains(Mark.UNVERIFIED)
                        ? new Finding(
                                Reason.RECORD_UNVERIFIED,
                                "The host's record was edited by hand, or signed with another key.")
                        : null);
    }

    /** Whether the learnt port is that of a machine to which the install was about to move. */
    private static boolean portIsAnothers(HostContext context, MachineId installed) {
        Attempt attempt = context.draft.attempt;
        return context.draft.marks.contains(Mark.OTHER_MACHINE)
                && attempt != null
                && !attempt.machine().bmc().equals(installed.bmc());
    }

    private static boolean writing(HostContext context) {
        return context.draft.attempt != null
                && context.draft.attempt.active()
                && context.draft.attempt.permit() != null;
    }

    private static void forgetMachine(HostContext context) {
        InventoryMerge.forget(context);
        context.draft.hardware = Hardware.UNKNOWN;
        context.draft.power = Power.UNKNOWN;
        context.draft.powerReached = null;
        context.draft.progress = Milestone.NONE;
        // The new address may lead to the same BMC, and the unfinished write has spent takeover on that machine.
        if (context.draft.partial != null) context.draft.marks.add(Mark.TAKEOVER_IN_DOUBT);
        context.draft.partial = null;
        context.draft.marks.removeAll(
                List.of(Mark.POWERED_BY_INGOT, Mark.OWED_POWER, Mark.IN_MEMORY, Mark.REBOOT_IN_DOUBT));
        context.draft.spendReboot(0);
        context.draft.rescue = null;
        context.draft.condition(Condition.BMC_REACHABLE, null);
    }

    private static void adopt(HostContext context, Host host) {
        // While a host is adopted, every reinstall number is spent, so that merely removing the state wipes nothing.
        context.draft.spend(host.reinstall());
        boolean writing = writing(context);
        if (context.draft.install == null || (context.draft.partial != null && !writing)) {
            context.draft.install = Install.unstamped(context.situation.newId(), context.draft.reinstall);
            context.draft.erased = List.of();
            RootMirror.forget(context);
            context.draft.marks.add(Mark.UNTIED);
            context.draft.marks.remove(Mark.UNPROVEN_STAMP);
        }
        if (!writing) context.draft.partial = null;
        context.draft.install = context.draft.install.booted();
        context.draft.marks.removeAll(List.of(Mark.RETIRED, Mark.POWERED_BY_INGOT, Mark.OTHER_MACHINE));
        believe(context);
        context.draft.marks.add(Mark.WAS_READY);
    }

    /**
     * Applies the BMC's answers to the record: a new address of the same machine, and the end of a failure to reach the
     * BMC.
     *
     * @return whether such a failure has ended
     */
    public static boolean followBmc(HostContext context, Host host) {
        MachineId was = context.draft.machine;
        if (was != null && context.bmc.inventory() != null) {
            boolean follows = context.draft.install == null || host.state() == Host.State.ADOPTED;
            if (follows && MachineIdentity.contradicts(was, context.draft.hardware)) {
                BmcIdentity.rememberFormerMachine(context, was);
                OwnActions.forget(context);
                context.draft.disks = List.of();
                context.draft.burnIn = null;
                context.draft.bootPort = null;
                was = MachineIdentity.idOf(host, context.draft.hardware);
            }
            BmcIdentity.reviewFormerMachine(
                    context, host, context.bmc.inventory().value().hardware());
            if (!follows) was = context.draft.machine;
        }
        if (was != null
                && context.bmc.inventory() != null
                && !was.bmc().equals(host.bmc().address().toString())) {
            Hardware found = context.bmc.inventory().value().hardware();
            MachineId known = was.bootMac() != null
                    ? was
                    : new MachineId(
                            was.bmc(),
                            portIsAnothers(context, was) ? null : context.draft.bootPort,
                            was.serial(),
                            was.uuid());
            boolean stranger = context.draft.install != null && !MachineIdentity.showsKnownMachine(known, found);
            // What is known of one machine must not fill the gaps in another machine's inventory.
            if (context.draft.marks.remove(Mark.OTHER_MACHINE) || stranger) context.draft.hardware = found;
            if (stranger) context.draft.marks.add(Mark.OTHER_MACHINE);
        }
        if (was != null
                && context.bmc.inventory() != null
                && (context.draft.install == null || !MachineIdentity.hardwareChanged(host, context.draft.build()))) {
            MachineId now = MachineIdentity.idOf(host, context.draft.hardware);
            context.draft.machine = new MachineId(
                    now.bmc(),
                    now.bootMac() != null ? now.bootMac() : was.bootMac(),
                    now.serial() != null ? now.serial() : was.serial(),
                    now.uuid() != null ? now.uuid() : was.uuid());
        }
        Failure failure = context.draft.failure;
        boolean answers = context.bmc.inventory() != null && context.bmc.power() != null && context.bmc.fault() == null;
        if (failure == null || failure.missed() != Milestone.BMC_REACHED || !answers) return false;
        context.draft.failure = null;
        return true;
    }

    /**
     * Drops the host's failure if its documents or its secret have changed, someone has asked for a retry, or its fault
     * is no longer shared. Returns whether the failure was dropped.
     */
    public static boolean dropOutdatedFailure(HostContext context, Host host) {
        Failure failure = context.draft.failure;
        if (failure == null) return false;
        Failure.Tried then = failure.inputs();
        Failure.Tried now = RetryRules.tried(context, host);
        FailureAction failureAction = context.situation.constraints().failureAction();
        boolean retried = RetryRules.retriedSince(context, then.retry());
        // The person may have changed the firmware or the disk, so the next installer must look again.
        if (retried && failure.reason() == Reason.IMAGE_WONT_BOOT) context.draft.bootDevices = null;
        boolean changed = !now.documents().equals(then.documents())
                || retried
                || (!now.secret().equals(then.secret()) && failure.reason().kind != Reason.Kind.NEEDS_PERSON)
                || (failure.shared() && failureAction != null && !failureAction.shared());
        if (changed) context.draft.failure = null;
        return changed;
    }

    /**
     * Ends the doubt about a record that failed its signature check. Its former names may be forged, so only those stay
     * that an exclusion has.
     */
    static void believe(HostContext context) {
        if (!context.draft.marks.remove(Mark.UNVERIFIED)) return;
        context.draft.formerNames = context.draft.formerNames.stream()
                .filter(name -> ExclusionLookup.filed(context.situation.desired(), name, List.of()) != null)
                .toList();
    }
}

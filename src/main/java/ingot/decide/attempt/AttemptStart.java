package ingot.decide.attempt;

import static java.util.Objects.requireNonNull;

import ingot.decide.Action;
import ingot.decide.DaemonState;
import ingot.decide.FleetConstraints;
import ingot.decide.HostContext;
import ingot.decide.bmc.BmcPolling;
import ingot.decide.bmc.BmcView;
import ingot.decide.cluster.MembershipRules;
import ingot.decide.confirm.ClearanceCheck;
import ingot.decide.confirm.ConfirmationTargets;
import ingot.decide.disruption.DrainAndStop;
import ingot.decide.failure.RetryRules;
import ingot.decide.identity.BmcIdentity;
import ingot.decide.identity.CallerIdentity;
import ingot.decide.identity.MachineIdentity;
import ingot.decide.record.OwnActions;
import ingot.decide.wipe.DiskMatching;
import ingot.decide.wipe.DiskSelection;
import ingot.decide.wipe.HardwareRequirements;
import ingot.decide.wipe.WipeReason;
import ingot.fleet.Host;
import ingot.status.Finding;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.Text;
import ingot.status.host.Attempt;
import ingot.status.host.Attempt.Purpose;
import ingot.status.host.Attempt.Step;
import ingot.status.host.Clearance;
import ingot.status.host.HostRecord;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.Install;
import ingot.status.host.MachineId;
import ingot.status.host.Milestone;
import ingot.status.host.Stage;
import ingot.status.host.Target;
import ingot.status.report.ImageState;
import ingot.status.report.InstallerAbility;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks everything that must be true before a host is rebooted, and then begins the attempt. */
public final class AttemptStart {
    public static final Finding CANNOT_DISABLE = new Finding(
            Reason.BOOT_FILES_OUTDATED,
            "This install must make an old one on another disk unbootable, and the installer is too old for that. Nothing was written.");
    public static final Finding CANNOT_MIRROR =
            new Finding(Reason.BOOT_FILES_OUTDATED, "The installer is too old to make a mirror. Nothing was written.");
    /** The obstacles that a new inventory from the BMC may end. */
    private static final Set<Reason> FROM_INVENTORY =
            EnumSet.of(Reason.SECURE_BOOT_ON, Reason.REQUIREMENTS_NOT_MET, Reason.IMAGE_WONT_BOOT);

    private AttemptStart() {}

    /**
     * Begins an attempt, or shows what the attempt waits for. If {@code wipeReason} is null, the attempt starts the rescue
     * system of a host in rescue, and otherwise only boots an install that is already written.
     */
    public static Action start(HostContext context, Host host, @Nullable WipeReason wipeReason, Action poll) {
        Finding obstacle = MembershipRules.unrecordedMember(context, host);
        boolean rescue = host.state() == Host.State.RESCUE;
        if (obstacle == null && wipeReason != null) obstacle = obstacle(context, host, wipeReason);
        else if (obstacle == null)
            obstacle = rescue ? obstacleToRescue(context, host) : MembershipRules.stillInEtcd(context);
        // No BMC shows when these facts change, so this is a failure, which a person's retry ends.
        Finding unfit =
                obstacle == null && wipeReason != null ? ImageFit.byLastReport(context, host, wipeReason) : null;
        if (unfit != null) return RetryRules.failBeforeAttempt(context, host, unfit);
        if (obstacle == null) obstacle = rescue ? context.situation.daemon().git() : fleetObstacle(context);
        if (obstacle != null) {
            context.show(
                    obstacle.reason().kind == Reason.Kind.UNDER_WAY ? Phase.PENDING : Phase.BLOCKED,
                    Stage.BMC,
                    obstacle);
            if (obstacle.reason() == Reason.WAITING_FOR_SLOT) context.draft.marks.add(Mark.ASKS_FOR_SLOT);
            if (obstacle.reason() == Reason.WAITING_FOR_CLUSTER) context.draft.marks.add(Mark.AWAITS_CLUSTER);
            boolean recheck = FROM_INVENTORY.contains(obstacle.reason())
                    && poll == Action.Request.READ_POWER
                    && !inventoryWithin(context, context.policy.powerCheckEvery());
            return recheck && context.bmc.power() != null ? Action.Request.READ_INVENTORY : poll;
        }
        Action awaitingTurn = wipeReason == null && !rescue
                ? null
                : DrainAndStop.await(
                        context, host, requireNonNull(DrainAndStop.wanted(host, context.draft.build())), poll);
        if (awaitingTurn != null) return awaitingTurn;
        BmcView.Seen<Power> power = context.bmc.power();
        if (power != null && power.value() == Power.UNKNOWN) return awaitKnownPower(context, host, power.at());
        if (power == null
                || !power.within(BmcPolling.RECENT, context.now)
                || !BmcIdentity.recentlyShown(context)
                || context.bmc.fault() != null) {
            if (!context.draft.marks.contains(Mark.ASKS_FOR_SLOT)
                    && FROM_INVENTORY.stream().noneMatch(context::isShowing)) showChecking(context);
            return BmcPolling.ask(
                    context,
                    power != null && !BmcIdentity.recentlyShown(context)
                            ? Action.Request.READ_INVENTORY
                            : Action.Request.READ_POWER);
        }
        begin(context, host, wipeReason, power.value() == Power.ON);
        return context.restart();
    }

    /** Begins a new try at joining the cluster, on a system that is already running. */
    public static Action joinAgain(HostContext context, Host host) {
        context.draft.attempt = booting(context, host, Step.JOIN);
        return context.restart();
    }

    /**
     * Returns an attempt that boots the present install. It takes the id of the attempt that wrote the install, because
     * the installed system has that attempt's token.
     */
    private static Attempt booting(HostContext context, Host host, Step first) {
        Install install = requireNonNull(context.draft.install);
        Attempt last = context.draft.attempt;
        // An attempt that was called off before it ejected its ISO may have left the installer running.
        boolean ejects = first != Step.JOIN
                && last != null
                && last.awaitsEject()
                && context.draft.marks.contains(Mark.MEDIA_INSERTED);
        if (ejects) context.draft.marks.add(Mark.START_UNWATCHED);
        return new Attempt(
                install.id(),
                requireNonNull(install.stampedAs()),
                Purpose.BOOT,
                first,
                MachineIdentity.idOf(host, context.draft.hardware),
                false,
                null,
                ejects ? requireNonNull(last).media() : null,
                null);
    }

    private static Action awaitKnownPower(HostContext context, Host host, Instant readAt) {
        showChecking(context);
        Duration allowed = context.policy.timeouts().bmc();
        Instant unknownSince = requireNonNull(context.bmc.readings().unknownSince());
        if (!context.past(context.after(allowed)) || !context.past(unknownSince.plus(allowed)))
            return context.at(readAt.plus(BmcPolling.RECENT), BmcPolling.ask(context, Action.Request.READ_POWER));
        var why = new Finding(
                Reason.BMC_ERROR,
                "The BMC answers, but has said neither on nor off for " + Text.duration(allowed) + ".");
        return RetryRules.failOutsideAttempt(context, host, why, Milestone.POWERED);
    }

    private static void showChecking(HostContext context) {
        if (context.draft.failure != null && context.draft.failure.outsideAttempt()) RetryRules.show(context);
        else
            context.show(
                    Phase.PENDING,
                    Stage.BMC,
                    Reason.CHECKING_BMC,
                    "Waiting for the BMC to say whether the machine is on or off.");
    }

    private static boolean inventoryWithin(HostContext context, Duration age) {
        return context.bmc.inventory() != null && context.bmc.inventory().within(age, context.now);
    }

    private static @Nullable Finding obstacle(HostContext context, Host host, WipeReason wipeReason) {
        HostRecord record = context.draft.build();
        if (ClearanceCheck.inUse(host, record)) {
            return new Finding(
                    host.takeover() ? Reason.RECORD_UNVERIFIED : Reason.HOST_IN_USE,
                    "The machine is on, and someone other than ingot may have started it, so it is left running."
                            + (record.failure() == null
                                    ? ""
                                    : " The last try failed: "
                                            + record.failure().message()));
        }
        Finding unfit = wipeReason == WipeReason.RETIRED || context.bmc.inventory() == null
                ? null
                : HardwareRequirements.beforeReboot(
                        host, context.bmc.inventory().value().hardware());
        if (unfit != null) return unfit;
        Finding noBoot = obstacleToInstaller(context, host);
        if (noBoot != null) return noBoot;
        DaemonState daemon = context.situation.daemon();
        if (BurnInStage.isDue(host, record) && !daemon.bootSetup().abilities().contains(InstallerAbility.BURNIN))
            return BurnInStage.UNABLE;
        if (wipeReason == WipeReason.RETIRED) return null;
        if (!daemon.bootSetup().abilities().contains(InstallerAbility.DISABLE)
                && leavesAnInstallBehind(host, record, wipeReason)) return CANNOT_DISABLE;
        if (host.rootDisk().mirror() && !daemon.bootSetup().abilities().contains(InstallerAbility.MIRROR))
            return CANNOT_MIRROR;
        Finding missing = missingInput(context, host);
        return missing != null ? missing : ImageFit.beforeStop(context, host);
    }

    private static @Nullable Finding obstacleToRescue(HostContext context, Host host) {
        Finding noBoot = obstacleToInstaller(context, host);
        return noBoot != null ? noBoot : new RescueJob().obstacle(context, host);
    }

    /** Returns why the machine could not be booted into the installer, or null if it can. */
    private static @Nullable Finding obstacleToInstaller(HostContext context, Host host) {
        DaemonState daemon = context.situation.daemon();
        if (daemon.boot() != null) return new Finding(Reason.BOOT_SERVICE_OFF, daemon.boot());
        Finding noLoader = LoaderChoice.obstacle(context, host);
        if (noLoader != null) return noLoader;
        if (daemon.iso() != null && MediaBoot.declared(host) != null)
            return new Finding(Reason.ISO_MISSING, daemon.iso());
        Finding noPort = BootPortChoice.obstacle(context, host);
        if (noPort != null) return noPort;
        if (daemon.dhcp() == DaemonState.Dhcp.SERVER && host.address() == null) {
            return new Finding(Reason.ADDRESS_MISSING, "The host has no address, and ingot is the DHCP server.");
        }
        return null;
    }

    /** Whether a disk other than the new root disk may have a stamp, as far as the record can tell. */
    private static boolean leavesAnInstallBehind(Host host, HostRecord record, WipeReason wipeReason) {
        if (ConfirmationTargets.anyConfirmed(record, Target.Kind.OLD_INSTALL)) return true;
        if (record.failure() != null && record.failure().reason() == Reason.BOOT_FILES_OUTDATED) return true;
        Install install = record.install();
        return install != null
                && install.disk() != null
                && wipeReason != WipeReason.FIRST_INSTALL
                && !DiskSelection.keepsRootDisk(host, install)
                && !install.disks().stream()
                        .allMatch(key ->
                                DiskMatching.keysOf(host.rootDisk()).stream().anyMatch(key::equalsIgnoreCase))
                && record.hardware().disks().size() != 1;
    }

    /** Returns what an install still lacks, or null once its secrets, its place in a cluster and its image are sure. */
    static @Nullable Finding missingInput(HostContext context, Host host) {
        String secret = context.situation.daemon().secretMissing();
        if (secret != null) return new Finding(Reason.SECRET_MISSING, secret);
        Finding inCluster = MembershipRules.obstacleToInstall(context, host);
        if (inCluster != null) return inCluster;
        ImageState image = context.situation.daemon().image();
        if (image instanceof ImageState.Verified) return null;
        return image instanceof ImageState.Broken broken
                ? new Finding(Reason.of(broken.flaw()), "Profile '" + host.profile() + "': " + broken.detail())
                : new Finding(Reason.FETCHING_IMAGE, "Fetching the image of the profile '" + host.profile() + "'.");
    }

    private static @Nullable Finding fleetObstacle(HostContext context) {
        FleetConstraints constraints = context.situation.constraints();
        if (constraints.cancelledBy() != null) {
            return new Finding(
                    Reason.INSTALLS_CANCELLED,
                    "No install starts, since " + constraints.cancelledBy() + " has failed.");
        }
        if (context.situation.daemon().git() != null)
            return context.situation.daemon().git();
        if (constraints.slotFree()) return null;
        return new Finding(
                Reason.WAITING_FOR_SLOT,
                "The host waits behind " + Text.count(context.policy.maxInstalling(), "other install") + ".");
    }

    private static void begin(HostContext context, Host host, @Nullable WipeReason wipeReason, boolean on) {
        Step first = on ? Step.POWER_OFF : Step.POWER_ON;
        MachineId machine = MachineIdentity.idOf(host, context.draft.hardware);
        if (wipeReason == null && host.state() != Host.State.RESCUE) {
            context.draft.attempt = booting(context, host, first);
        } else {
            boolean mayRunASystem = !DrainAndStop.halfWritten(context.draft.build())
                    && !context.draft.marks.contains(Mark.POWERED_BY_INGOT);
            if (context.draft.failure == null) CallerIdentity.forget(context);
            OwnActions.attemptBegan(context);
            // The port on record is that of the machine which the install is about to leave.
            if (!MachineIdentity.sameMachine(host, context.draft.build())) context.draft.bootPort = null;
            LoaderChoice.choose(context, host);
            Attempt last = context.draft.attempt;
            Purpose purpose = wipeReason == null ? Purpose.RESCUE : wipeReason.purpose();
            context.draft.attempt = new Attempt(
                    context.situation.newId(),
                    host.name(),
                    purpose,
                    first,
                    machine,
                    on && mayRunASystem,
                    null,
                    MediaBoot.declared(host),
                    last != null
                                    && purpose == Purpose.INSTALL
                                    && last.machine().bmc().equals(machine.bmc())
                            ? last.unreportedWrite()
                            : null);
            if (context.draft.attempt.needsMedia()) context.draft.marks.add(Mark.MEDIA_INSERTED);
            if (wipeReason != null) context.draft.progress = Milestone.BMC_REACHED;
            // A machine that is off needed no clearance. Give it one now, because a retry will find the machine on and
            // must not be counted as a new stop.
            if (context.draft.cleared == null)
                context.draft.cleared = new Clearance(
                        requireNonNull(ClearanceCheck.wanted(host, context.draft.build()))
                                .digest(),
                        context.situation.daemon().epoch());
        }
        context.draft.powerReached = null;
        context.draft.marks.removeAll(List.of(Mark.SWITCHING, Mark.LEFT_OFF, Mark.DRIFTED));
        if (!on && wipeReason == WipeReason.FIRST_INSTALL) context.draft.marks.add(Mark.POWERED_BY_INGOT);
        AttemptJob.of(context.draft.attempt).show(context, context.draft.attempt);
    }
}

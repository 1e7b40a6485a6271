package ingot.decide;

import static java.util.Objects.requireNonNull;

import ingot.fleet.BootMode;
import ingot.fleet.Host;
import ingot.status.Ability;
import ingot.status.Anchor;
import ingot.status.Attempt;
import ingot.status.Attempt.Purpose;
import ingot.status.Attempt.Step;
import ingot.status.Clearance;
import ingot.status.Finding;
import ingot.status.HostRecord;
import ingot.status.HostRecord.Mark;
import ingot.status.ImageState;
import ingot.status.Install;
import ingot.status.Milestone;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.Stage;
import ingot.status.Target;
import ingot.status.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** All that must hold before a host is rebooted. */
final class Starting {
    static final Finding CANNOT_DISABLE = new Finding(
            Reason.BOOT_FILES_OUTDATED,
            "This install must make an old one on another disk unbootable, and the installer is too old for that. Nothing was written.");
    /** Only a new inventory ends these. */
    private static final Set<Reason> FROM_INVENTORY = EnumSet.of(Reason.SECURE_BOOT_ON, Reason.REQUIREMENTS_NOT_MET);

    private Starting() {}

    /** Without grounds, the attempt only boots an install that is already written. */
    static Action start(Turn t, Host host, @Nullable Grounds grounds, Action poll) {
        Finding obstacle = Belonging.unrecordedMember(t, host);
        if (obstacle == null && grounds != null) obstacle = obstacle(t, host, grounds);
        if (obstacle == null) obstacle = queue(t);
        if (obstacle != null) {
            t.show(
                    obstacle.reason().kind == Reason.Kind.UNDER_WAY ? Phase.PENDING : Phase.BLOCKED,
                    Stage.BMC,
                    obstacle);
            boolean recheck = FROM_INVENTORY.contains(obstacle.reason())
                    && poll == Action.Request.READ_POWER
                    && !inventoryWithin(t, t.policy.powerCheckEvery());
            return recheck && t.bmc.power() != null ? Action.Request.READ_INVENTORY : poll;
        }
        Action leaving = grounds == null
                ? null
                : Departing.await(t, host, requireNonNull(Departing.wish(host, t.r.build())), poll);
        if (leaving != null) return leaving;
        BmcView.Seen<Power> power = t.bmc.power();
        if (power != null && power.value() == Power.UNKNOWN) return awaitKnownPower(t, host, power.at());
        if (power == null
                || !power.within(BmcWatch.RECENT, t.now)
                || !BmcIdentity.recentlyShown(t)
                || t.bmc.fault() != null) {
            if (t.r.reason != Reason.WAITING_FOR_SLOT && !FROM_INVENTORY.contains(t.r.reason)) showChecking(t);
            return BmcWatch.ask(
                    t,
                    power != null && !BmcIdentity.recentlyShown(t)
                            ? Action.Request.READ_INVENTORY
                            : Action.Request.READ_POWER);
        }
        begin(t, host, grounds, power.value() == Power.ON);
        return t.restart();
    }

    /** A new try at the join, on a system that is running. */
    static Action joinAgain(Turn t, Host host) {
        t.r.attempt = booting(t, host, Step.JOIN);
        return t.restart();
    }

    /** The installed system holds the token of the attempt that wrote it. */
    private static Attempt booting(Turn t, Host host, Step first) {
        Install install = requireNonNull(t.r.install);
        Attempt last = t.r.attempt;
        // An attempt that was called off before its eject may have left the installer running from the ISO.
        boolean ejects =
                first != Step.JOIN && last != null && last.awaitsEject() && t.r.marks.contains(Mark.MEDIA_INSERTED);
        if (ejects) t.r.marks.add(Mark.START_UNWATCHED);
        return new Attempt(
                install.id(),
                requireNonNull(install.stampedAs()),
                Purpose.BOOT,
                first,
                Identity.anchor(host, t.r.hardware),
                false,
                null,
                ejects ? requireNonNull(last).media() : null);
    }

    private static Action awaitKnownPower(Turn t, Host host, Instant readAt) {
        Reason shown = t.r.reason;
        showChecking(t);
        if (t.r.reason != shown) return t.restart();
        if (!t.past(t.after(t.policy.timeouts().bmc())))
            return t.at(readAt.plus(BmcWatch.RECENT), BmcWatch.ask(t, Action.Request.READ_POWER));
        var why = new Finding(
                Reason.BMC_ERROR,
                "The BMC answers, but has said neither on nor off for "
                        + Text.duration(t.policy.timeouts().bmc()) + ".");
        return Failures.outsideAttempt(t, host, why, Milestone.POWERED);
    }

    private static void showChecking(Turn t) {
        if (t.r.failure != null && t.r.failure.outsideAttempt()) Failures.show(t);
        else
            t.show(
                    Phase.PENDING,
                    Stage.BMC,
                    Reason.CHECKING_BMC,
                    "Waiting for the BMC to say whether it is on or off.");
    }

    private static boolean inventoryWithin(Turn t, Duration age) {
        return t.bmc.inventory() != null && t.bmc.inventory().within(age, t.now);
    }

    private static @Nullable Finding obstacle(Turn t, Host host, Grounds grounds) {
        HostRecord record = t.r.build();
        if (Gate.inUse(host, record)) {
            return new Finding(
                    host.takeover() ? Reason.RECORD_UNVERIFIED : Reason.HOST_IN_USE,
                    "It is on, and ingot did not switch it on. It is left running.");
        }
        if (host.bootMode() == BootMode.UEFI
                && t.bmc.inventory() != null
                && t.bmc.inventory().value().secureBoot()) {
            return new Finding(
                    Reason.SECURE_BOOT_ON,
                    "The BMC says that Secure Boot is on, so the firmware would refuse the loader.");
        }
        Finding unfit = grounds == Grounds.RETIRED || t.bmc.inventory() == null
                ? null
                : Requirements.beforeReboot(host, t.bmc.inventory().value().hardware());
        if (unfit != null) return unfit;
        Services services = t.in.services();
        if (services.boot() != null) return new Finding(Reason.BOOT_SERVICE_OFF, services.boot());
        if (services.iso() != null && MediaBoot.declared(host) != null)
            return new Finding(Reason.ISO_MISSING, services.iso());
        if (host.bootMac() == null)
            return new Finding(Reason.ADDRESS_MISSING, "It has no bootMac, and can't be booted to be erased.");
        if (services.dhcp() == Services.Dhcp.SERVER && host.address() == null) {
            return new Finding(Reason.ADDRESS_MISSING, "It has no address, and ingot is the DHCP server.");
        }
        if (grounds == Grounds.RETIRED) return null;
        if (!services.bootSetup().abilities().contains(Ability.DISABLE) && leavesAnInstallBehind(host, record, grounds))
            return CANNOT_DISABLE;
        return imageObstacle(t, host);
    }

    /** Whether another disk than the new root disk may hold a stamp, as far as the record can tell. */
    private static boolean leavesAnInstallBehind(Host host, HostRecord record, Grounds grounds) {
        if (Targets.anyConfirmed(record, Target.Kind.OLD_INSTALL)) return true;
        if (record.failure() != null && record.failure().reason() == Reason.BOOT_FILES_OUTDATED) return true;
        Install install = record.install();
        return install != null
                && install.disk() != null
                && grounds != Grounds.FIRST_INSTALL
                && !DiskChoice.keepsRootDisk(host, install)
                && !install.disk().equalsIgnoreCase(Disks.keyOf(host.rootDisk()))
                && record.hardware().disks().size() != 1;
    }

    /** Absent once the image is verified. */
    static @Nullable Finding imageObstacle(Turn t, Host host) {
        ImageState image = t.in.services().image();
        if (image instanceof ImageState.Verified) return null;
        return image instanceof ImageState.Broken broken
                ? new Finding(Reason.of(broken.flaw()), "Profile " + host.profile() + ": " + broken.detail())
                : new Finding(Reason.FETCHING_IMAGE, "Fetching the image of the profile " + host.profile() + ".");
    }

    private static @Nullable Finding queue(Turn t) {
        Standing standing = t.in.standing();
        if (standing.cancelledBy() != null) {
            return new Finding(
                    Reason.INSTALLS_CANCELLED, "No install starts, since " + standing.cancelledBy() + " has failed.");
        }
        if (t.in.services().git() != null) return t.in.services().git();
        if (standing.slotFree()) return null;
        return new Finding(
                Reason.WAITING_FOR_SLOT,
                "It waits behind " + Text.count(t.policy.maxInstalling(), "other install") + ".");
    }

    private static void begin(Turn t, Host host, @Nullable Grounds grounds, boolean on) {
        Step first = on ? Step.POWER_OFF : Step.POWER_ON;
        Anchor machine = Identity.anchor(host, t.r.hardware);
        if (grounds == null) {
            t.r.attempt = booting(t, host, first);
        } else {
            boolean runsItsOwn = !Departing.halfWritten(t.r.build()) && !t.r.marks.contains(Mark.POWERED_BY_INGOT);
            if (t.r.failure == null) Callers.forget(t);
            OwnWork.attemptBegan(t);
            Purpose purpose = grounds == Grounds.RETIRED ? Purpose.ERASE : Purpose.INSTALL;
            t.r.attempt = new Attempt(
                    t.in.newId(),
                    host.name(),
                    purpose,
                    first,
                    machine,
                    on && runsItsOwn,
                    null,
                    MediaBoot.declared(host));
            if (t.r.attempt.needsMedia()) t.r.marks.add(Mark.MEDIA_INSERTED);
            t.r.progress = Milestone.BMC_REACHED;
            // A machine that is off needed no clearance. A retry will find it on, and must not be counted as a new
            // stop.
            if (t.r.cleared == null)
                t.r.cleared = new Clearance(
                        requireNonNull(Gate.wanted(host, t.r.build())).digest(),
                        t.in.services().epoch());
        }
        t.r.powerReached = null;
        t.r.marks.removeAll(List.of(Mark.SWITCHING, Mark.LEFT_OFF, Mark.DRIFTED));
        if (!on && grounds == Grounds.FIRST_INSTALL) t.r.marks.add(Mark.POWERED_BY_INGOT);
        Attempts.show(t, t.r.attempt);
    }
}

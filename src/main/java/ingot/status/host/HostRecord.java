package ingot.status.host;

import com.fasterxml.jackson.annotation.JsonInclude;
import ingot.status.Condition;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import java.time.Instant;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything that ingot remembers of a host. This is the {@code status} of the host's status file.
 *
 * @param stage the stage of the install that the host is in, or that it failed in; null if no stage applies
 * @param reason why the host is not Ready; null if it is
 * @param message what ingot saw, in words
 * @param remedy what the operator should do next; null if the host is Ready
 * @param waitsFor what a failed host waits for if no further try comes by itself; otherwise null
 * @param power the machine's power, as the BMC last showed it
 * @param conditions the problems that do not change the phase
 * @param bios the last comparison of the BIOS attributes with the declared ones
 * @param progress the furthest milestone that the host has reached
 * @param attempt the latest attempt, which may have ended; see {@link #activeAttempt}
 * @param install the system on the root disk; null if ingot knows of none
 * @param membership the install's place in a cluster; null if it has none
 * @param departure the host's turn to go out of service, kept until the host is back
 * @param failure the latest failure, until the host gets past it
 * @param excluded why the host is excluded; null if it is not
 * @param erased the result for each disk of the last erasure
 * @param reinstall the highest {@code reinstall} number that ingot has carried out or accepted as spent; it never
 *     falls, so reverting a commit wipes nothing
 * @param reboot the highest {@code reboot} number that is spent; like {@code reinstall}, it never falls
 * @param rebooting the {@code reboot} number for which ingot has begun to shut the machine down, or 0
 * @param rescue the rescue system that has come up since the host was put into {@code state: rescue}
 * @param burnIn the test of the hardware; null if none has begun, or the last one failed
 * @param flashes the latest firmware update of each part
 * @param partial the key of a disk that ingot began to write and did not finish
 * @param cleared the go-ahead for the step that the host's document asks for, if that step needs one and has got it
 * @param heldFor the digest of a step that is held for a confirmation; it keeps the step held even if the number of
 *     disturbed hosts falls below {@code confirmAbove} again
 * @param machine the machine that this record is about, by which ingot finds the record after a rename
 * @param declared what the host's document said when it was last valid
 * @param formerNames the host's earlier names, which its stamp or its exclusion may still carry
 * @param refusedLogin a keyed digest of the credentials that the BMC refused, the previous password included; ingot
 *     waits before it offers them again, so that the account is not locked
 * @param rotation which of the secret's two passwords the BMC is offered; null if the current one comes first
 * @param powerReached the declared power, once the machine has reached it; any later difference is drift
 * @param switchedOffAt when ingot last found that a person had switched the machine, on as well as off
 * @param disks what the installer last found on the machine's disks
 * @param bootDevices what the machine needs of an image; null until an installer that reports this has written it
 * @param bootPort the MAC of the port that last booted the installer; null if the host declares {@code bootMac}
 * @param formerMachine the machine that this host was until its BMC showed another; set until a confirmation or the
 *     host's document shows that the new machine is the right one
 * @param confirmedMachine the machine that a confirmation has tied to this host
 * @param attemptedAt when the last attempt began; kept for as long as ingot relies on what that attempt did
 * @param caller the address of the installer that was given the last permit
 * @param refusedCaller an address that called with the host's token and is not the host's
 * @param marks further facts about the host, each of which is simply true or false
 */
public record HostRecord(
        Phase phase,
        @Nullable Stage stage,
        @Nullable Reason reason,
        String message,
        @Nullable String remedy,
        @Nullable Wait waitsFor,
        Power power,
        List<Condition> conditions,
        Hardware hardware,
        @Nullable FirmwareVersions firmware,
        @Nullable Health health,
        @Nullable BiosRecord bios,
        Milestone progress,
        @Nullable Attempt attempt,
        @Nullable Install install,
        @Nullable Membership membership,
        @Nullable Disruption departure,
        @Nullable Failure failure,
        @Nullable Excluded excluded,
        List<Erasure> erased,
        int reinstall,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) int reboot,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) int rebooting,
        @Nullable Rescue rescue,
        @Nullable BurnIn burnIn,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Flash> flashes,
        @Nullable String partial,
        @Nullable Clearance cleared,
        @Nullable String heldFor,
        @Nullable MachineId machine,
        @Nullable DeclaredSpec declared,
        List<String> formerNames,
        @Nullable String refusedLogin,
        @Nullable PasswordRotation rotation,
        @Nullable Power powerReached,
        @Nullable Instant switchedOffAt,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<SeenDisk> disks,
        @Nullable BootDevices bootDevices,
        @Nullable String bootPort,
        @Nullable MachineId formerMachine,
        @Nullable MachineId confirmedMachine,
        @Nullable Instant attemptedAt,
        @Nullable String caller,
        @Nullable String refusedCaller,
        Set<Mark> marks) {

    public static final HostRecord NEW = new HostDraft().build();

    public HostRecord {
        // Keep the marks in the enum's order, so that a record that was read is written back as the same text.
        marks = marks.isEmpty() ? Set.of() : Collections.unmodifiableSet(EnumSet.copyOf(marks));
    }

    /** A fact about a host that later decisions depend on. */
    public enum Mark {
        /** The host has been Ready before, so ingot never excludes it by itself. */
        WAS_READY,
        /** ingot has erased the host's install. */
        RETIRED,
        /**
         * This record once failed its signature check, so {@code takeover} counts only together with a higher {@code
         * reinstall}.
         */
        UNVERIFIED,
        /**
         * The record's {@code reinstall} number came from a file that failed its signature check. The number in the
         * host's document is yet to be recorded as spent, so that only a later raise asks for a reinstall.
         */
        UNCOUNTED,
        /**
         * The machine was off until an attempt at a first install switched it on, and ingot has watched it since. So it
         * runs nobody's system.
         */
        POWERED_BY_INGOT,
        /**
         * ingot began to switch the machine off for a step that was then called off, so ingot must switch it on again.
         */
        OWED_POWER,
        /** The host's BMC has a new address, and nothing that the BMC there shows matches the machine on record. */
        OTHER_MACHINE,
        /** One of ingot's ISOs may still be in the BMC's virtual CD drive. */
        MEDIA_INSERTED,
        /**
         * The BMC accepted ingot's last boot override and then showed another, so the override may stay in force until
         * ingot ends it.
         */
        ODD_OVERRIDE,
        /** An x86-64 machine that boots from the network is given shim and GRUB, in place of iPXE. */
        SIGNED_LOADER,
        /** ingot is switching the machine to its declared power. */
        SWITCHING,
        /** A person has switched the machine, on or off, and ingot leaves it that way. */
        LEFT_OFF,
        /** The host waits for its turn to go out of service. */
        ASKS_FOR_TURN,
        /**
         * The host must be restarted before it can join its cluster again, because its system asks for orders only
         * after a boot.
         */
        OWED_BOOT,
        /** The host is excluded, and whatever its tries left in its cluster has been removed. */
        CLEARED_AWAY,
        /** The cluster that the install belongs to is no longer in the repository, so ingot does not drain the host. */
        CLUSTER_UNDECLARED,
        /** The host's next step waits to be counted against {@code confirmAbove}, or waits for a confirmation. */
        ASKS_FOR_CLEARANCE,
        /** A person has switched the machine, and ingot intends to switch it back to its declared power. */
        DRIFTED,
        /**
         * The install was adopted, or its record has moved to another BMC, so the install does not prove that this BMC
         * belongs to the intended machine.
         */
        UNTIED,
        /**
         * ingot took the install as its own without proof, and no person adopted it. The disk had a stamp without a
         * fleet id, or no stamp where ingot expected its own.
         */
        UNPROVEN_STAMP,
        /**
         * ingot stopped watching the machine after it began the write in {@code partial}, so that disk may now contain
         * anything.
         */
        WRITE_UNWATCHED,
        /**
         * {@code takeover} may have been spent by a write that is no longer on record, for example because the records
         * were lost.
         */
        TAKEOVER_IN_DOUBT,
        /**
         * ingot started the installer, but can't be sure that it still runs: the BMC never acknowledged the start, or
         * the installer has finished and ingot has not watched the machine since. The machine may run a system by now.
         */
        START_UNWATCHED,
        /**
         * ingot stopped watching the machine before its install had booted, and has not seen it off since. It may run
         * another system by now.
         */
        BOOT_UNWATCHED,
        /**
         * An installer has seen several disks in the machine. If all but one of them die, {@code takeover} must not
         * take the last for "the only disk".
         */
        HAD_SEVERAL_DISKS,
        /**
         * The last installer had no driver for one of the machine's storage controllers, so the machine may have more
         * disks than it reported.
         */
        UNSEEN_DISKS,
        /**
         * This control-plane host may have been told to run {@code kubeadm join}, and nothing has shown that the run
         * has ended.
         */
        JOIN_MAY_RUN,
        /**
         * The confirmation behind {@code confirmedMachine} was for a stop, although the BMC did not list the {@code
         * bootMac}. It says nothing of the machine that boots with that MAC.
         */
        CONFIRMED_WITHOUT_MAC,
        /** The host's Node was down in its turn, so its pods were not evicted. */
        NOT_DRAINED,
        /**
         * ingot took the host out of etcd, and the host's Node has come back. Unless it is reinstalled, it must
         * leave and join anew.
         */
        OWED_REJOIN,
        /** The host is a control-plane member on record, and etcd's last answer did not list it. */
        OUT_OF_ETCD,
        /** The install never joined the cluster that it was made for, and has been Ready outside it. */
        SERVED_OUTSIDE,
        /** The install was written to a mirror, and has run from one of its disks without the array. */
        UNMIRRORED,
        /** The installer was told to become the rescue system, and the machine has not been seen off since. */
        IN_MEMORY,
        /** The rescue system has stopped reporting, or its machine has gone off. */
        RESCUE_GONE,
        /** A reboot had begun when ingot lost sight of the machine, and may have ended without a record of that. */
        REBOOT_IN_DOUBT,
        /** The BIOS has been flashed, and no system is known to have started since. */
        BIOS_UNTRIED,
        /** The host is no longer in the repository. */
        UNDECLARED,
        /** Another record claims the host's machine, so ingot leaves the host alone. */
        IN_CONFLICT,
        /** The host is retired and had no install, so its record goes when its document does. */
        NOTHING_TO_ERASE,
        /** The host waits until fewer than {@code maxInstalling} others are being installed. */
        ASKS_FOR_SLOT,
        /** The host waits because the documents say so, as for a maintenance window or for {@code power: on}. */
        WAITS_AS_DECLARED,
        /** The worker waits until its control plane has been upgraded. */
        AWAITS_CONTROL_PLANE,
        /** The host waits for its cluster to be founded, to answer, or to let the host join. */
        AWAITS_CLUSTER;

        /**
         * These say where the host stands, for other decisions to read. Each ends when the host's phase is next set.
         */
        public static final Set<Mark> OF_THE_PHASE = Set.of(
                UNDECLARED,
                IN_CONFLICT,
                NOTHING_TO_ERASE,
                ASKS_FOR_SLOT,
                WAITS_AS_DECLARED,
                AWAITS_CONTROL_PLANE,
                AWAITS_CLUSTER);
    }

    /** What a failed host waits for when ingot will not try it again by itself. */
    public enum Wait {
        /** ingot has asked whether to retry, exclude or cancel, and waits for the answer. */
        ANSWER,
        /** A person must act, and ingot asks no question. */
        PERSON
    }

    public boolean has(Mark mark) {
        return marks.contains(mark);
    }

    public @Nullable Attempt activeAttempt() {
        return attempt != null && attempt.active() ? attempt : null;
    }

    /** Returns the firmware update that the host has been offered or has begun, or null if there is none. */
    public @Nullable Flash activeFlash() {
        for (Flash flash : flashes) {
            if (flash.wanted()) return flash;
        }
        return null;
    }

    /** Returns whether the BMC may be writing or applying firmware. */
    public boolean flashing() {
        Flash flash = activeFlash();
        return flash != null && flash.underWay();
    }

    /** Returns whether a restart or a firmware update has ended badly, and holds others up until a person answers. */
    public boolean haltsMaintenance() {
        return (departure != null && departure.step() == Disruption.Step.OVERDUE)
                || flashes.stream().anyMatch(flash -> flash.failure() != null);
    }

    /** Returns whether ingot keeps its hands off the host. One in rescue shows the same phase, and is still looked after. */
    public boolean paused() {
        return phase == Phase.PAUSED && reason != Reason.RESCUING;
    }

    /** Returns whether the machine is known to run the rescue system, or to be starting it. */
    public boolean runsRescue() {
        return has(Mark.IN_MEMORY) && !has(Mark.RESCUE_GONE);
    }

    /** Returns whether the host's installer is busy with a burn-in, or waits before or after one. */
    public boolean burningIn() {
        return burnIn != null && burnIn.step() != BurnIn.Step.DONE && activeAttempt() != null;
    }

    public @Nullable Condition condition(String type) {
        for (Condition condition : conditions) {
            if (condition.type().equals(type)) return condition;
        }
        return null;
    }

    /** Returns whether the BMC has answered, and has not been found unreachable since. */
    public boolean bmcAnswers() {
        return progress.atLeast(Milestone.BMC_REACHED) && condition(Condition.BMC_REACHABLE) == null;
    }

    /** Returns whether ingot is working on the host. A Failed host does not count, even if another try is to come. */
    public boolean underWay() {
        return phase == Phase.PROVISIONING || (phase == Phase.PENDING && !has(Mark.WAITS_AS_DECLARED));
    }

    /** Returns the clusters that the host is declared in, or that its install is part of. */
    public Stream<String> clusters() {
        return Stream.of(declared == null ? null : declared.cluster(), membership == null ? null : membership.cluster())
                .filter(Objects::nonNull)
                .distinct();
    }

    /** Returns whether a cluster that ingot manages may contain this host's Node or its member of etcd. */
    public boolean inCluster() {
        return membership != null
                && membership.claimed()
                && membership.step() != Membership.Step.LEFT
                && !has(Mark.CLUSTER_UNDECLARED);
    }

    /** Returns the id of the present install, or an empty string if there is none. */
    public String installId() {
        return install == null ? "" : install.id();
    }

    /** Returns whether the present install has been given its turn to go out of service for that purpose. */
    public boolean hasTurnFor(Disruption.Purpose purpose) {
        return departure != null
                && departure.purpose() == purpose
                && !departure.returning()
                && departure.install().equals(installId());
    }

    /** Returns whether the host's system has gone down, so that what a cluster last said of it may be out of date. */
    public boolean wentDown() {
        if (power == Power.OFF) return true;
        if (departure == null) return false;
        return departure.step() == Disruption.Step.RESTARTED
                || (departure.purpose() == Disruption.Purpose.RESCUE
                        && (has(Mark.IN_MEMORY) || activeAttempt() != null));
    }

    public HostDraft edit() {
        return new HostDraft(this);
    }

    /**
     * Returns this record as today's release keeps it. Release 0.1.0 had these facts only in the reason that it showed.
     */
    public HostRecord upgraded() {

        if (reason == null) return this;
        HostDraft draft = edit();
        switch (reason) {
            case NOT_DECLARED -> draft.marks.add(Mark.UNDECLARED);
            case RECORD_CONFLICT -> draft.marks.add(Mark.IN_CONFLICT);
            case NOTHING_TO_ERASE -> draft.marks.add(Mark.NOTHING_TO_ERASE);
            case DECLARED_OFF, OUTSIDE_WINDOW -> draft.marks.add(Mark.WAITS_AS_DECLARED);
            default -> {}
        }
        return draft.build();
    }
}

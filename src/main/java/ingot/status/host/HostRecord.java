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
 * All that ingot remembers of a host: the {@code status} of its file.
 *
 * @param waitsFor present if it has failed, and no further try comes by itself
 * @param reinstall the highest {@code reinstall} number that is spent; it never falls
 * @param partial the key of a disk that ingot began to write and did not finish
 * @param heldFor the digest of a disruption that was held for a confirmation
 * @param formerNames names that its stamp may carry
 * @param refusedLogin a keyed digest of the credentials that the BMC refused, the previous password included
 * @param powerReached the declared power, once the host has had it; a difference after that is drift
 * @param switchedOffAt when it was last found switched by hand, in either direction
 * @param disks what the installer last found on the machine's disks
 * @param formerMachine the machine that this host was until its BMC showed another, which nothing has vouched for yet
 * @param confirmedMachine the machine that a confirmation has tied to this host
 * @param attemptedAt when the last attempt began, for as long as ingot relies on what that attempt did
 * @param caller the address of the installer that was given the last permit
 * @param refusedCaller an address that is not the host's, and called with the host's token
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
        @Nullable MachineId formerMachine,
        @Nullable MachineId confirmedMachine,
        @Nullable Instant attemptedAt,
        @Nullable String caller,
        @Nullable String refusedCaller,
        Set<Mark> marks) {

    public static final HostRecord NEW = new HostDraft().build();

    public HostRecord {
        // In the order of the enum, so that a record that was read is written as the same text.
        marks = marks.isEmpty() ? Set.of() : Collections.unmodifiableSet(EnumSet.copyOf(marks));
    }

    public enum Mark {
        /** It has been Ready, so only a person excludes it. */
        WAS_READY,
        /** Its install was erased. */
        RETIRED,
        /** This record once failed its signature, so takeover counts only with a higher {@code reinstall}. */
        UNVERIFIED,
        /** And it has not yet spent the number that the host's document holds. */
        UNCOUNTED,
        /** The machine was off until an attempt at a first install switched it on, and ingot has watched it since. */
        POWERED_BY_INGOT,
        /** An attempt switched it off, and was then called off. */
        OWED_POWER,
        /** Its BMC has a new address, and nothing that answers there is known of its machine. */
        OTHER_MACHINE,
        /** Its BMC may hold an ISO of ingot's. */
        MEDIA_INSERTED,
        /** It is being brought to its declared power. */
        SWITCHING,
        /** A person has switched the machine, in either direction, and ingot leaves it so. */
        LEFT_OFF,
        /** It waits for its turn to go out of service. */
        ASKS_FOR_TURN,
        /** It is to join its cluster again, and its system takes orders only after a boot. */
        OWED_BOOT,
        /** It is excluded, and its cluster has been rid of what its tries left. */
        CLEARED_AWAY,
        /** The cluster of its install is no longer in the repository, so it is not drained. */
        CLUSTER_UNDECLARED,
        /** The host waits for the fleet's count against {@code confirmAbove}, or for a confirmation. */
        ASKS_FOR_CLEARANCE,
        /** A person has switched the machine, and ingot means to switch it back. */
        DRIFTED,
        /** The install was adopted, which does not show that the BMC is that of the machine that was meant. */
        UNTIED,
        /** No person adopted the install: ingot found a stamp without a fleet id, or none where it expected its own. */
        UNPROVEN_STAMP,
        /** ingot stopped watching the machine after the write in {@code partial}, so that disk may hold anything. */
        WRITE_UNWATCHED,
        /** {@code takeover} may have been spent by a write that the record no longer tells of, as when records were lost. */
        TAKEOVER_IN_DOUBT,
        /** ingot started the installer, but has not watched since, or a rewind brought that memory back. A system may run by now. */
        START_UNWATCHED,
        /** ingot stopped watching the machine before its install had booted, and has not seen it off since. */
        BOOT_UNWATCHED,
        /** An installer has seen several disks in the machine. The one that is left when another dies is not "the only disk". */
        HAD_SEVERAL_DISKS,
        /** The last installer had no driver for one of the machine's storage controllers. */
        UNSEEN_DISKS,
        /** A control-plane host may have been told to run {@code kubeadm join}, and nothing has shown the end of that run. */
        JOIN_MAY_RUN
    }

    public enum Wait {
        /** Retry, exclude or cancel? */
        ANSWER,
        /** A person, who is not asked. */
        PERSON
    }

    public boolean has(Mark mark) {
        return marks.contains(mark);
    }

    public @Nullable Attempt activeAttempt() {
        return attempt != null && attempt.active() ? attempt : null;
    }

    public @Nullable Condition condition(String type) {
        for (Condition condition : conditions) {
            if (condition.type().equals(type)) return condition;
        }
        return null;
    }

    /** Whether the BMC has answered, and has not since been given up. */
    public boolean bmcAnswers() {
        return progress.atLeast(Milestone.BMC_REACHED) && condition(Condition.BMC_REACHABLE) == null;
    }

    /** Whether ingot is working on it. A Failed host does not count, even if another try is to come. */
    public boolean underWay() {
        return phase == Phase.PROVISIONING
                || (phase == Phase.PENDING && reason != null && reason.kind != Reason.Kind.AS_DECLARED);
    }

    /** The clusters that it is declared in, or that its install is part of. */
    public Stream<String> clusters() {
        return Stream.of(declared == null ? null : declared.cluster(), membership == null ? null : membership.cluster())
                .filter(Objects::nonNull)
                .distinct();
    }

    /** Whether a cluster that ingot looks after may hold this host's Node or its member of etcd. */
    public boolean inCluster() {
        return membership != null
                && membership.claimed()
                && membership.step() != Membership.Step.LEFT
                && !has(Mark.CLUSTER_UNDECLARED);
    }

    /** The id of the present install, or an empty text if there is none. */
    public String installId() {
        return install == null ? "" : install.id();
    }

    /** Whether the present install has been given its turn to go out of service for that purpose. */
    public boolean hasTurnFor(Disruption.Purpose purpose) {
        return departure != null
                && departure.purpose() == purpose
                && departure.install().equals(installId());
    }

    public HostDraft edit() {
        return new HostDraft(this);
    }
}

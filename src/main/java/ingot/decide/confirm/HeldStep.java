package ingot.decide.confirm;

import static java.util.Objects.requireNonNull;

import ingot.decide.confirm.ClearanceCheck.Kind;
import ingot.decide.drift.InputDigests;
import ingot.decide.firmware.FlashRules;
import ingot.decide.identity.BmcIdentity;
import ingot.decide.wipe.WipeReason;
import ingot.fleet.Host;
import ingot.fleet.Policy;
import ingot.status.FleetStatus;
import ingot.status.Text;
import ingot.status.host.Clearance;
import ingot.status.host.Flash;
import ingot.status.host.HostRecord;
import ingot.status.host.Target;
import java.util.List;

/** A host's step at the {@link ClearanceCheck}, with the targets that a confirmation of the step would name. */
public record HeldStep(Host host, HostRecord record, ClearanceCheck.Wanted wanted, List<Target> targets) {
    /** Returns the host's present step. The host's document must ask for one. */
    public static HeldStep of(Host host, HostRecord record) {
        ClearanceCheck.Wanted wanted = requireNonNull(ClearanceCheck.wanted(host, record));
        return new HeldStep(host, record, wanted, ConfirmationTargets.of(host, record, wanted.kind()));
    }

    /**
     * Whether the step is held because its last try failed. Such a step was already counted against
     * {@code confirmAbove} before its first try.
     */
    public boolean followsAFailure() {
        return record.failure() != null && record.failure().held().stream().anyMatch(targets::contains);
    }

    /**
     * Returns the digest that the record keeps while the step is held. The digest changes if the step's targets go
     * away, so that the step is then counted anew.
     */
    String hold(Policy policy) {
        String hold = ClearanceCheck.holdDigest(wanted, policy);
        boolean byTarget = wanted.kind() != Kind.ERASE
                && targets.stream().anyMatch(target -> target.kind() != Target.Kind.FORCE_OFF);
        return byTarget ? InputDigests.digest(hold, "for its targets") : hold;
    }

    public Clearance confirmed(long epoch) {
        String hints = targets.stream().anyMatch(Target::onDisk) ? InputDigests.ofHints(host.rootDisk()) : null;
        return new Clearance(wanted.digest(), epoch, targets, hints);
    }

    /** Whether the step is confirmed only by its host's name or by a digest. */
    boolean foreignData() {
        if (wanted.kind() == Kind.FLASH || targets.stream().anyMatch(Target::foreignData)) return true;
        if (targets.stream().anyMatch(target -> target.kind() == Target.Kind.FORCE_OFF) || wanted.kind() == Kind.ERASE)
            return false;
        // Go by the reason for the wipe and not by the kind of step, because accepting a machine lets its install go
        // ahead too.
        WipeReason wipeReason = WipeReason.of(host, record);
        boolean adopted = wipeReason == WipeReason.ASKED_FOR
                && requireNonNull(record.install()).stampedAs() == null;
        return adopted || (wipeReason == WipeReason.FIRST_INSTALL && host.takeover());
    }

    /** Returns sentences that name the targets, or the machine if there are no targets. */
    String describe() {
        if (!targets.isEmpty()) return Text.plain(ConfirmationTargets.describe(targets));
        Flash flash = record.activeFlash();
        if (flash != null && wanted.kind() == Kind.FLASH)
            return Text.plain("The machine at %s %s."
                    .formatted(BmcIdentity.name(host, record), FlashRules.describe(flash.plan())));
        return Text.plain("The machine is at " + BmcIdentity.name(host, record) + ".");
    }

    FleetStatus.HeldAction shown(String digest) {
        return new FleetStatus.HeldAction(
                host.name(), Text.camel(wanted.kind().name(), false), digest, describe(), foreignData());
    }
}

package ingot.decide.drift;

import static java.util.Objects.requireNonNull;

import ingot.decide.cluster.MembershipRules;
import ingot.decide.cluster.VersionSkew;
import ingot.decide.identity.MachineIdentity;
import ingot.decide.wipe.WipeReason;
import ingot.fleet.Host;
import ingot.fleet.Profile;
import ingot.status.Finding;
import ingot.status.Reason;
import ingot.status.host.Disruption;
import ingot.status.host.HostDraft;
import ingot.status.host.HostRecord;
import ingot.status.host.Install;
import ingot.status.host.InstallInputs;
import ingot.status.host.Membership;
import ingot.status.report.ImageState;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides whether an install is still what its documents ask for, and whether a difference rolls the host. */
public final class InstallDrift {
    private static final int REMEMBERED = 64;

    private InstallDrift() {}

    public static InstallInputs inputsOf(Host host, Profile profile, @Nullable Install before, ProfileHistory history) {
        List<String> earlier = new ArrayList<>();
        if (before != null && before.recipe() != null)
            earlier.addAll(before.recipe().earlier());
        if (before != null)
            inputDigests(before).filter(name -> !earlier.contains(name)).forEach(earlier::add);
        return new InstallInputs(
                InputDigests.ofSetup(host, profile),
                host.member() == null ? null : host.member().version(),
                List.copyOf(earlier.subList(Math.max(0, earlier.size() - REMEMBERED), earlier.size())),
                history.through(profile),
                InputChanges.parts(host, profile, host.network()));
    }

    /**
     * Returns the digests that identify an install's inputs. The second uses the image's checksum, so that the same
     * image under another URL or checksum file is no change.
     */
    private static Stream<String> inputDigests(Install install) {
        InstallInputs inputs = install.recipe();
        return Stream.concat(
                Stream.ofNullable(install.inputs()),
                inputs == null ? Stream.empty() : Stream.of(InputDigests.digest(inputs.setup(), install.image())));
    }

    private static List<String> inputDigests(Host host, Profile profile) {
        return List.of(
                InputDigests.ofInstall(host, profile),
                InputDigests.digest(
                        InputDigests.ofSetup(host, profile), profile.image().checksum()));
    }

    /**
     * Whether the documents differ from what the install was made from. An install with unknown inputs never differs.
     */
    public static boolean changed(Host host, Profile profile, Install install) {
        // Most installs are current, and one digest shows that.
        return install.inputs() != null
                && !install.inputs().equals(InputDigests.ofInstall(host, profile))
                && inputDigests(install).noneMatch(inputDigests(host, profile)::contains);
    }

    /**
     * Whether the host's Node runs an older version than the declared one. A Node that was upgraded by hand is not
     * outdated, whatever version it was installed for.
     */
    static boolean outdated(Host host, HostRecord record) {
        Membership membership = record.membership();
        String declared = host.member() == null ? null : host.member().version();
        return membership != null
                && membership.version() != null
                && declared != null
                && MembershipRules.asDeclared(host, membership)
                && VersionSkew.compare(membership.version(), declared) < 0;
    }

    /** Whether the host's profile asks for a rolling reinstall of the host now. */
    public static boolean rolls(Host host, HostRecord record) {
        Profile profile = host.rollsTo();
        Install install = record.install();
        if (profile == null || install == null || install.inputs() == null) return false;
        if (host.state() != Host.State.ACTIVE
                || host.power() == Host.PowerWish.OFF
                || host.reinstall() > record.reinstall()) return false;
        if (record.excluded() != null
                || record.has(HostRecord.Mark.UNVERIFIED)
                || MachineIdentity.hardwareChanged(host, record)) return false;
        boolean midRoll = record.departure() != null && record.departure().purpose() == Disruption.Purpose.ROLL;
        // Roll for the version only if the install was made for another one. Otherwise an image whose kubelet is older
        // than its kubeadm would be written again and again.
        boolean otherVersion = install.recipe() != null
                && host.member() != null
                && install.recipe().version() != null
                && !install.recipe().version().equals(host.member().version());
        return changed(host, profile, install)
                || (midRoll && record.partial() != null)
                || (otherVersion
                        && (inService(record)
                                ? outdated(host, record)
                                : record.departure() != null || record.failure() != null));
    }

    /**
     * Whether an install that has yet to join its cluster was made for another version, so that it will be rolled
     * afterwards.
     */
    public static boolean rollsOnceJoined(Host host, HostRecord record) {
        if (!WipeReason.awaitsBoot(host, record) && !WipeReason.awaitsJoin(host, record)) return false;
        HostDraft leaving = record.edit();
        leaving.departure = new Disruption(Disruption.Purpose.ROLL, Disruption.Step.GRANTED, record.installId());
        return rolls(host, leaving.build());
    }

    /**
     * Whether the roll undoes something on a host that works: it returns to an earlier input, or takes the host out of
     * its cluster or its role.
     */
    public static boolean goesBack(Host host, HostRecord record) {
        Install install = requireNonNull(record.install());
        Profile profile = requireNonNull(host.rollsTo());
        boolean works = inService(record) || (record.has(HostRecord.Mark.SERVED_OUTSIDE) && record.partial() == null);
        if (!works || !changed(host, profile, install)) return false;
        return (record.membership() != null && !MembershipRules.asDeclared(host, record.membership()))
                || (install.recipe() != null
                        && (inputDigests(host, profile).stream()
                                        .anyMatch(install.recipe().earlier()::contains)
                                || ProfileHistory.precedes(profile, install.recipe())));
    }

    /**
     * Whether the host's profile rolls and {@link #goesBack} is true. Unlike that method, this one accepts any host.
     */
    public static boolean returnsToEarlierInput(Host host, HostRecord record) {
        return host.rollsTo() != null && record.install() != null && goesBack(host, record);
    }

    /** Whether the host's install has come all the way up, and no write has begun since. */
    public static boolean inService(HostRecord record) {
        Membership membership = record.membership();
        boolean left = membership != null && membership.step() == Membership.Step.LEFT && record.departure() == null;
        return record.install() != null
                && !record.install().awaitsBoot()
                && record.partial() == null
                && (membership == null || membership.uid() != null || left);
    }

    /**
     * Whether the profile's URL now has another image than the installed one. While the image is unknown, as it is for
     * a while after a daemon has lost its cache, the last result stands.
     */
    private static boolean republished(Profile profile, HostRecord record, @Nullable ImageState image) {
        Install install = record.install();
        if (install == null || install.image() == null || !profile.image().mayChange()) return false;
        if (image instanceof ImageState.Verified now && !now.digest().isEmpty())
            return !now.digest().equals(install.image());
        return record.conditions().stream().anyMatch(condition -> condition.reason() == Reason.IMAGE_CHANGED);
    }

    /**
     * Returns the finding for the {@code UpToDate} condition of a host that is not being rolled, or null if it is up to
     * date.
     */
    public static @Nullable Finding report(
            Host host, @Nullable Profile profile, HostRecord record, @Nullable ImageState image) {
        Install install = record.install();
        if (install != null && profile != null && changed(host, profile, install))
            return new Finding(Reason.PROFILE_CHANGED, InputChanges.describe(host, profile, install));
        String other = install == null ? null : InputChanges.withoutRoll(host, install);
        if (other != null) return new Finding(Reason.PROFILE_CHANGED, other);
        if (!outdated(host, record)) {
            return profile != null && republished(profile, record, image)
                    ? new Finding(
                            Reason.IMAGE_CHANGED,
                            "The profile's URL now has another image than the host was installed from.")
                    : null;
        }
        return new Finding(
                Reason.VERSION_CHANGED,
                "The host's kubelet is %s, and the cluster is declared as %s."
                        .formatted(
                                requireNonNull(record.membership()).version(),
                                requireNonNull(host.member()).version()));
    }
}

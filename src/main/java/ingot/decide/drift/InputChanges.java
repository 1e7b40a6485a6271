package ingot.decide.drift;

import static java.util.Objects.requireNonNull;

import ingot.decide.HostContext;
import ingot.fleet.Host;
import ingot.fleet.Member;
import ingot.fleet.Network;
import ingot.fleet.Profile;
import ingot.fleet.TemplateValues;
import ingot.status.Text;
import ingot.status.host.Attempt;
import ingot.status.host.HostRecord;
import ingot.status.host.Install;
import ingot.status.host.InstallInputs;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Describes in words how a host's documents differ from what it was installed from. {@link InstallDrift} decides
 * whether they differ.
 */
public final class InputChanges {
    public static final String NONE = "none";
    private static final String IMAGE = "image";
    private static final String ADDRESS = "address";
    private static final String NETWORK = "network";

    private InputChanges() {}

    /**
     * Returns a short text for each input of an install. The texts are stored and compared, so they must not be
     * reworded. A difference in one of them does not by itself roll the host.
     */
    static SortedMap<String, String> parts(Host host, Profile profile, @Nullable Network network) {
        Member member = host.member();
        SortedMap<String, String> parts = new TreeMap<>();
        parts.put(IMAGE, image(profile));
        parts.put(ADDRESS, host.address() == null ? NONE : host.address());
        if (!profile.sshKeys().isEmpty())
            parts.put("sshKeys", Text.count(profile.sshKeys().size(), "key") + " (" + brief(profile.sshKeys()) + ")");
        if (profile.userData() != null) parts.put("userData", brief(profile.userData()));
        if (profile.ignition() != null) parts.put("ignition", brief(profile.ignition()));
        if (member != null)
            parts.put(
                    "cluster",
                    member.cluster() + " (" + Text.camel(member.role().name(), false) + ")");
        if (!host.interfaces().isEmpty()) parts.put("interfaces", brief(InputDigests.withInterfaces("", host)));
        if (network != null) parts.put(NETWORK, network(network));
        host.templateValues().values().forEach((tag, value) -> parts.put(tag, brief(value)));
        if (!host.templateValues().secrets().isEmpty())
            parts.put(
                    InstallInputs.SECRETS,
                    String.join(" ", host.templateValues().secrets()));
        return parts;
    }

    private static String image(Profile profile) {
        Profile.Image image = profile.image();
        return image.mayChange()
                ? "the one at URL " + brief(image.url() + " " + image.checksum())
                : shortened(image.checksum());
    }

    private static String shortened(String checksum) {
        String hex = checksum.substring(checksum.indexOf(':') + 1);
        return hex.substring(0, Math.min(12, hex.length()));
    }

    private static String brief(Object value) {
        return InputDigests.digest(value).substring(0, 8);
    }

    private static String network(Network network) {
        return network.cidr()
                + (network.gateway() == null ? "" : " via " + network.gateway())
                + (network.dns().isEmpty() ? "" : " with DNS " + String.join(" ", network.dns()))
                + (network.domain() == null ? "" : " in " + network.domain());
    }

    /**
     * Adds the parts to the recorded inputs of an install of release 0.1.0, which stored none. That is possible only
     * while the documents are still those that the install was made from.
     */
    public static void completeRecipe(HostContext context, Host host) {
        Install install = context.draft.install;
        InstallInputs inputs = install == null ? null : install.recipe();
        if (install == null || inputs == null || !inputs.parts().isEmpty()) return;
        Profile profile = context.situation.desired().profileOf(host);
        if (profile == null || InstallDrift.changed(host, profile, install)) return;
        Network network = context.draft.declared == null || context.draft.declared.network() == null
                ? host.network()
                : context.draft.declared.network();
        context.draft.install = install.madeFrom(new InstallInputs(
                inputs.setup(), inputs.version(), inputs.earlier(), inputs.profiles(), parts(host, profile, network)));
    }

    /**
     * Returns the address that the newest install was given, which may be {@link #NONE}, or null if the record does not
     * say.
     */
    public static @Nullable String installedAddress(HostRecord record) {
        Attempt attempt = record.activeAttempt();
        InstallInputs inputs = attempt != null && attempt.permit() != null
                ? attempt.permit().work().recipe()
                : record.install() == null ? null : record.install().recipe();
        return inputs == null ? null : inputs.parts().get(ADDRESS);
    }

    /** Says which inputs have changed, and from what to what. */
    public static String describe(Host host, Profile profile, Install install) {
        InstallInputs inputs = install.recipe();
        List<String> changes = new ArrayList<>();
        if (imageChanged(host, profile, install)) {
            String was = inputs == null ? null : inputs.parts().get(IMAGE);
            changes.add(change(
                    "The image", was != null ? was : shortened(String.valueOf(install.image())), image(profile)));
        }
        if (inputs != null && !inputs.parts().isEmpty()) {
            SortedMap<String, String> now = parts(host, profile, host.network());
            for (String part : fields(inputs.parts().keySet(), now.keySet())) {
                String from = inputs.parts().getOrDefault(part, NONE);
                String to = now.getOrDefault(part, NONE);
                if (!from.equals(to)) changes.add(change("The field " + part, from, to));
            }
        } else if (InstallDrift.changed(host, profile, install)
                && (inputs == null || !inputs.setup().equals(InputDigests.ofSetup(host, profile)))) {
            changes.add(
                    "The keys, the user data, the addresses or the cluster changed; the record of this install does not say which.");
        }
        if (inputs != null && versionChanged(host, install))
            changes.add(change(
                    "The Kubernetes version",
                    inputs.version(),
                    requireNonNull(host.member()).version()));
        return changes.isEmpty() ? "The last write did not finish." : String.join(" ", changes);
    }

    /** Returns the parts that are named after a field of the documents. */
    private static List<String> fields(Set<String> before, Set<String> now) {
        Stream<String> values = Stream.concat(before.stream(), now.stream())
                .filter(part -> part.startsWith(TemplateValues.VARS) || part.startsWith(TemplateValues.LABELS))
                .distinct();
        return Stream.concat(Stream.of("sshKeys", "userData", "ignition", ADDRESS, "interfaces", "cluster"), values)
                .toList();
    }

    /** Describes a change that only a reinstall applies and that rolls no host, or returns null if there is none. */
    public static @Nullable String withoutRoll(Host host, Install install) {
        String mirror = ofMirror(host, install);
        return mirror != null ? mirror : ofNetwork(host, install);
    }

    private static @Nullable String ofNetwork(Host host, Install install) {
        InstallInputs inputs = install.recipe();
        if (inputs == null || inputs.parts().isEmpty()) return null;
        String was = inputs.parts().getOrDefault(NETWORK, NONE);
        String now = host.network() == null ? NONE : network(host.network());
        return was.equals(now)
                ? null
                : change("The network", was, now) + " The installed system still has the old settings.";
    }

    private static @Nullable String ofMirror(Host host, Install install) {
        if (install.disk() == null || host.rootDisk().count() == install.disks().size()) return null;
        return host.rootDisk().mirror()
                ? "rootDisk asks for a mirror, and the host was installed on one disk."
                : "rootDisk asks for one disk, and the host was installed on a mirror.";
    }

    /** Whether the host's roll is for a smaller change than a new image or a new Kubernetes version. */
    public static boolean keepsImageAndVersion(Host host, HostRecord record) {
        Install install = requireNonNull(record.install());
        Profile profile = requireNonNull(host.rollsTo());
        return InstallDrift.changed(host, profile, install)
                && !imageChanged(host, profile, install)
                && !versionChanged(host, install);
    }

    private static boolean imageChanged(Host host, Profile profile, Install install) {
        if (profile.image().checksum().equals(install.image())) return false;
        InstallInputs inputs = install.recipe();
        if (inputs != null && !inputs.parts().isEmpty())
            return !image(profile).equals(inputs.parts().get(IMAGE));
        // Without the parts, a checksum that is not SHA-256 shows a new image only if nothing else has changed.
        return profile.image().checksum().startsWith("sha256:")
                || (inputs != null
                        && inputs.setup().equals(InputDigests.ofSetup(host, profile))
                        && InstallDrift.changed(host, profile, install));
    }

    private static boolean versionChanged(Host host, Install install) {
        InstallInputs inputs = install.recipe();
        return inputs != null
                && host.member() != null
                && inputs.version() != null
                && !inputs.version().equals(host.member().version());
    }

    private static String change(String what, @Nullable String from, @Nullable String to) {
        return "%s changed from %s to %s.".formatted(what, from, to);
    }
}

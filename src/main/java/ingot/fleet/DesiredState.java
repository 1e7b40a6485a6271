package ingot.fleet;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything that one revision of the repository asks for. A host or cluster is <em>frozen</em> if it is declared but
 * has an error, or depends on a document that has one. ingot leaves it as it is until the error is corrected.
 *
 * @param hosts the valid hosts, by name. The profile of each is in {@code profiles}
 * @param invalidClusters the declared clusters that have a problem. Such a cluster is frozen with its members, unless
 *     it is also in {@code clusters}. Then only a component is broken: the cluster is listed without components, so
 *     none is applied, and its members are not frozen
 * @param invalidHosts the frozen hosts, each with the problem that froze it
 * @param brokenFiles the files with a document that could not be read far enough to tell what it declares
 * @param confirmations the digests that the Confirmation documents give
 * @param documents how many ingot documents were found, valid or not
 * @param digest a hash of the files that contain Secrets or ingot documents, and of the files that those name. It
 *     leaves out {@code exclusions/} and {@code answers/}, and does not depend on line ends or byte order marks
 */
public record DesiredState(
        Policy policy,
        Discovery discovery,
        SortedMap<String, Host> hosts,
        Map<String, Profile> profiles,
        SortedMap<String, Cluster> clusters,
        SortedMap<String, Problem> invalidClusters,
        SortedMap<String, Problem> invalidHosts,
        Map<String, Problem> brokenFiles,
        Map<String, Exclusion> exclusions,
        Map<String, Answer> answers,
        Set<String> confirmations,
        List<GitSecret> secrets,
        List<Problem> problems,
        int documents,
        String digest) {

    public DesiredState withExclusions(Map<String, Exclusion> others) {
        return new DesiredState(
                policy,
                discovery,
                hosts,
                profiles,
                clusters,
                invalidClusters,
                invalidHosts,
                brokenFiles,
                others,
                answers,
                confirmations,
                secrets,
                problems,
                documents,
                digest);
    }

    public @Nullable Profile profileOf(Host host) {
        return host.profile() == null ? null : profiles.get(host.profile());
    }

    /** Returns the firmware files that the hosts' Profiles name. */
    public List<Profile.Image> firmwareFiles() {
        return hosts.values().stream()
                .flatMap(host -> host.needs().firmware().stream())
                .flatMap(firmware -> Stream.ofNullable(firmware.file()))
                .distinct()
                .toList();
    }
}

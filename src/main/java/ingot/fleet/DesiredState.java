package ingot.fleet;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a revision asks for.
 *
 * @param hosts the valid hosts, by name; the profile of each is in {@code profiles}
 * @param invalidClusters clusters that are declared but have a problem. One that is not in {@code clusters} is
 *     frozen, as its members are. One that is in both has a broken component: it is given no components there, so
 *     none is applied, and its members go on
 * @param invalidHosts hosts that are declared but frozen, each with the problem that froze it
 * @param brokenFiles files with a document that could not be read far enough to tell what it declares
 * @param confirmations the digests of the Confirmation documents
 * @param documents how many ingot documents were found, valid or not
 * @param digest covers the files that hold Secrets or ingot documents or are named by those, apart from {@code exclusions/} and
 *     {@code answers/}; line ends and a BOM don't change it
 */
public record DesiredState(
        Policy policy,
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

    public @Nullable Profile profileOf(Host host) {
        return host.profile() == null ? null : profiles.get(host.profile());
    }
}

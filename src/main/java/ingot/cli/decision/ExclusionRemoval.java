package ingot.cli.decision;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import ingot.cli.CommandError;
import ingot.decide.failure.ExclusionLookup;
import ingot.fleet.DesiredState;
import ingot.fleet.Exclusion;
import ingot.fleet.SourceLocation;
import ingot.fleet.read.FleetReader;
import ingot.fleet.read.ParseCache;
import ingot.fleet.source.SourceFile;
import ingot.fleet.source.SourceFiles;
import ingot.git.Changes;
import ingot.status.file.DecisionFiles;
import ingot.status.file.StatusFiles;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Removes every Exclusion of some hosts, on the watched branch and on the status branch. Other documents in the same
 * files stay.
 */
final class ExclusionRemoval {
    private static final Pattern SEPARATOR = Pattern.compile("---(\\s.*)?", Pattern.DOTALL);
    private static final Pattern NO_CONTENT = Pattern.compile("(---|\\.\\.\\.)?\\s*(#.*)?", Pattern.DOTALL);

    /** A branch's files as they will be after the removal, and the changes that make them so. */
    private record Branch(SortedMap<String, SourceFile> files, Changes changes) {
        Branch(SortedMap<String, SourceFile> files) {
            this(new TreeMap<>(files), new Changes(new HashMap<>(), new HashSet<>()));
        }
    }

    /** The fleet is read again after each edit, and this saves parsing the other files each time. */
    private final ParseCache parsed = new ParseCache();

    private final DecisionCommitter committer;
    private final Branch watched;
    private final Branch status;
    private DesiredState before;

    ExclusionRemoval(DecisionCommitter committer) {
        this.committer = committer;
        watched = new Branch(committer.head.files());
        status = new Branch(
                committer.statusBranch == null
                        ? new TreeMap<>()
                        : StatusFiles.below(
                                DecisionFiles.EXCLUSIONS,
                                committer.statusBranch.snapshot().files()));
        before = desired();
    }

    /** Returns the exclusions that were removed. Nothing is stored until {@link #commit}. */
    List<Exclusion> remove(String host, List<String> formerNames) {
        List<Exclusion> removed = new ArrayList<>();
        for (Exclusion exclusion; (exclusion = ExclusionLookup.filed(before, host, formerNames)) != null; ) {
            SourceLocation place = exclusion.place();
            cut(status.files().containsKey(place.file()) ? status : watched, place);
            DesiredState after = desired();
            if (!onlyLacks(exclusion, before, after)) {
                throw CommandError.problem("Can't take the exclusion of %s out of %s and keep the rest. Edit that file."
                        .formatted(host, place.file()));
            }
            before = after;
            removed.add(exclusion);
        }
        return removed;
    }

    /** Makes one commit on each branch that changes. The other files go where the status is. */
    void commit(Map<String, String> besideStatus, String message) {
        (committer.statusBranch == null ? watched : status).changes().written().putAll(besideStatus);
        committer.commitBesideStatus(status.changes(), message);
        committer.commitToWatchedBranch(watched.changes(), message);
    }

    private DesiredState desired() {
        return FleetReader.read(StatusFiles.sources(watched.files(), status.files()), committer.head.around(), parsed);
    }

    /** Returns whether the edit has kept the other exclusions, the hosts, the profiles and the Fleet's policy. */
    private static boolean onlyLacks(Exclusion exclusion, DesiredState before, DesiredState after) {
        Set<String> others = new HashSet<>(before.exclusions().keySet());
        others.remove(exclusion.host());
        return after.exclusions().keySet().containsAll(others)
                && after.hosts().keySet().containsAll(before.hosts().keySet())
                && after.profiles().keySet().containsAll(before.profiles().keySet())
                && after.policy().equals(before.policy());
    }

    /** Removes the YAML document at that place, and deletes its file if no other document remains. */
    private static void cut(Branch branch, SourceLocation place) {
        String path = place.file();
        String text = new String(requireNonNull(branch.files().get(path)).bytes(), UTF_8);
        List<String> lines = List.of(text.split("(?<=\n)", -1));
        int first = Math.min(Math.max(place.line(), 1), lines.size()) - 1;
        int end = first + 1;
        while (first > 0 && !SEPARATOR.matcher(lines.get(first)).matches()) first--;
        while (end < lines.size() && !SEPARATOR.matcher(lines.get(end)).matches()) end++;
        String rest = String.join("", lines.subList(0, first)) + String.join("", lines.subList(end, lines.size()));
        if (rest.lines().allMatch(line -> NO_CONTENT.matcher(line).matches())) {
            branch.files().remove(path);
            branch.changes().written().remove(path);
            branch.changes().deleted().add(path);
        } else {
            branch.files().put(path, SourceFiles.of(rest.getBytes(UTF_8)));
            branch.changes().written().put(path, rest);
        }
    }
}

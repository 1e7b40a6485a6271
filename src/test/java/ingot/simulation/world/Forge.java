package ingot.simulation.world;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.decide.plan.Plan;
import ingot.fleet.source.OutsideFiles;
import ingot.fleet.source.SourceFile;
import ingot.git.Changes;
import ingot.git.Snapshot;
import ingot.git.Tips;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;

/** The simulated remote Git repository. */
public final class Forge {
    public static final String MAIN = "main";

    /**
     * Identifies the push in which a host's document first asked for something. Two asks are the same only if they are
     * the same object.
     */
    public record Ask(long at) {}

    /**
     * What a person's commit declares, and what {@code plan} said about the commit beforehand.
     *
     * @param wishes the hosts' documents, by the number of their files
     * @param asks for each of those files, the push that last changed it
     * @param unanswered the push before this one if no status has followed that push, or else null
     */
    public record Intent(
            SortedMap<Integer, Wish> wishes,
            Map<Integer, Ask> asks,
            Terms terms,
            Intent unanswered,
            Supplier<Plan> planner) {
        public Plan plan() {
            return planner.get();
        }

        public boolean hasCluster() {
            return wishes.values().stream().anyMatch(wish -> wish.role != null);
        }
    }

    public static final class Commit {
        final String id;
        public final Commit parent;
        public final SortedMap<String, SourceFile> files;
        public final Intent intent;
        public final Commit lastWritten;
        final Commit lastByPerson;

        Commit(String id, Commit parent, SortedMap<String, SourceFile> files, Intent intent, boolean byIngot) {
            this.id = id;
            this.parent = parent;
            this.files = files;
            this.intent = intent;
            this.lastWritten = byIngot ? this : parent == null ? null : parent.lastWritten;
            this.lastByPerson = !byIngot ? this : parent == null ? null : parent.lastByPerson;
        }

        Snapshot snapshot() {
            return new Snapshot(id, files, OutsideFiles.NONE);
        }
    }

    private record Blob(String id) implements SourceFile {
        @Override
        public byte[] bytes() {
            return id.getBytes(UTF_8);
        }

        @Override
        public long size() {
            return bytes().length;
        }

        @Override
        public boolean link() {
            return false;
        }
    }

    public final Map<String, Commit> branches = new HashMap<>();
    public boolean down;

    /** Whether the next push succeeds but its reply is lost. */
    public boolean losesAReply;

    public int commits;

    public Commit main() {
        return branches.get(MAIN);
    }

    public Commit commit(String branch, SortedMap<String, SourceFile> files, Intent intent, boolean byIngot) {
        Commit commit = new Commit("c" + ++commits, branches.get(branch), files, intent, byIngot);
        branches.put(branch, commit);
        return commit;
    }

    Tips tips(Commit desired, Commit status) {
        return new Tips(
                desired.snapshot(),
                desired.lastByPerson.id,
                status == null ? null : status.snapshot(),
                status == null || status.lastWritten == null ? null : status.lastWritten.snapshot());
    }

    public static SortedMap<String, SourceFile> changed(Commit base, Changes changes) {
        SortedMap<String, SourceFile> files = base == null ? new TreeMap<>() : new TreeMap<>(base.files);
        files.keySet().removeAll(changes.deleted());
        changes.written().forEach((path, text) -> files.put(path, file(text)));
        return files;
    }

    /** Returns a file with this text. The text also serves as the file's id. */
    static SourceFile file(String text) {
        return new Blob(text);
    }

    public static String text(SourceFile file) {
        return file.id();
    }
}

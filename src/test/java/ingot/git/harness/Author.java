package ingot.git.harness;

import static java.nio.charset.StandardCharsets.US_ASCII;

import ingot.fleet.Digests;
import ingot.git.Changes;
import ingot.git.objects.PackBuilder;
import ingot.git.objects.TreeEdit;
import ingot.git.trust.DaemonSigningKey;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.eclipse.jgit.lib.CommitBuilder;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.GpgSignature;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.PersonIdent;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.lib.RepositoryBuilder;
import org.jspecify.annotations.Nullable;

/** Someone who commits to a bare repository, with an SSH key or without. */
public record Author(Path repository, String name, @Nullable DaemonSigningKey key) {
    public static DaemonSigningKey keyOf(String name) {
        return new DaemonSigningKey((purpose, text) -> Digests.sha256(name));
    }

    /**
     * Returns a new commit that changes the first parent's tree, and moves no branch. The files are given as name and
     * text in turn, and a null text deletes its file.
     */
    public String commit(List<String> parents, String message, @Nullable String... namesAndTexts) {
        Map<String, String> written = new TreeMap<>();
        Set<String> deleted = new HashSet<>();
        for (int i = 0; i < namesAndTexts.length; i += 2) {
            if (namesAndTexts[i + 1] == null) deleted.add(namesAndTexts[i]);
            else written.put(namesAndTexts[i], namesAndTexts[i + 1]);
        }
        try (Repository git =
                        new RepositoryBuilder().setGitDir(repository.toFile()).build();
                ObjectReader reader = git.newObjectReader()) {
            PackBuilder objects = new PackBuilder();
            ObjectId before = parents.isEmpty() ? null : git.resolve(parents.get(0) + "^{tree}");
            var commit = new CommitBuilder();
            commit.setTreeId(TreeEdit.apply(reader, before, new Changes(written, deleted), path -> path, objects));
            commit.setParentIds(parents.stream().map(ObjectId::fromString).toList());
            commit.setAuthor(new PersonIdent(name, name + "@localhost", Instant.now(), ZoneOffset.UTC));
            commit.setCommitter(commit.getAuthor());
            commit.setMessage(message + "\n");
            if (key != null)
                commit.setGpgSignature(new GpgSignature(key.sign(commit.build()).getBytes(US_ASCII)));
            ObjectId id = objects.add(Constants.OBJ_COMMIT, commit.build());
            objects.storeIn(git);
            return id.name();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public String on(String parent, @Nullable String... namesAndTexts) {
        return commit(List.of(parent), "Change the fleet", namesAndTexts);
    }

    public String says(String parent, String... trailers) {
        return commit(List.of(parent), "Decide\n\n" + String.join("\n", trailers));
    }
}

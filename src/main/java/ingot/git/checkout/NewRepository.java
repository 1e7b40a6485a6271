package ingot.git.checkout;

import ingot.git.Changes;
import ingot.git.objects.PackBuilder;
import ingot.git.objects.Refs;
import ingot.git.objects.TreeEdit;
import java.io.IOException;
import java.nio.file.Path;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.api.errors.GitAPIException;
import org.eclipse.jgit.dircache.DirCacheCheckout;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.lib.RepositoryBuilder;
import org.eclipse.jgit.lib.StoredConfig;
import org.eclipse.jgit.transport.PushResult;
import org.eclipse.jgit.transport.RemoteRefUpdate;

/**
 * Sets up a repository, a clone of it and their first commit with JGit, because {@code ingot demo} must start where the
 * {@code git} program is not installed.
 */
final class NewRepository {
    private NewRepository() {}

    /** Makes an empty bare repository at {@code origin}, and returns a clone of it in {@code dir}. */
    static Repository create(Path dir, Path origin) throws IOException, GitAPIException {
        try (Repository bare = new RepositoryBuilder()
                .setGitDir(origin.toFile())
                .setBare()
                .setInitialBranch("main")
                .build()) {
            bare.create(true);
        }
        Repository clone = new RepositoryBuilder()
                .setWorkTree(dir.toAbsolutePath().toFile())
                .setInitialBranch("main")
                .build();
        clone.create();
        StoredConfig config = clone.getConfig();
        config.setString("remote", "origin", "url", origin.toAbsolutePath().toString());
        config.setString("remote", "origin", "fetch", "+refs/heads/*:refs/remotes/origin/*");
        config.setString("branch", "main", "remote", "origin");
        config.setString("branch", "main", "merge", "refs/heads/main");
        config.save();
        return clone;
    }

    /** Makes the first commit, unsigned, and checks it out. Returns whether there was anything to commit. */
    static boolean commitFirst(Repository clone, Changes changes, String message) throws IOException {
        if (changes.written().isEmpty()) return false;
        try (ObjectReader reader = clone.newObjectReader()) {
            PackBuilder objects = new PackBuilder();
            ObjectId tree = TreeEdit.apply(reader, null, changes, name -> name, objects);
            ObjectId commit = objects.commit(tree, null, GitProgram.loginIdentity(), message);
            objects.storeIn(clone);
            new DirCacheCheckout(clone, clone.lockDirCache(), tree).checkout();
            Refs.move(clone, Constants.HEAD, commit);
            return true;
        }
    }

    static void pushFirst(Repository clone, String branch) throws IOException, GitAPIException {
        String ref = Constants.R_HEADS + branch;
        for (PushResult result : Git.wrap(clone).push().add(ref).call()) {
            RemoteRefUpdate.Status status = result.getRemoteUpdate(ref).getStatus();
            if (status != RemoteRefUpdate.Status.OK)
                throw new IOException("the first push failed (%s)".formatted(status));
        }
    }
}

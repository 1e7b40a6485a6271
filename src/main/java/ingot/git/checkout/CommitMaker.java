package ingot.git.checkout;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.git.objects.GitMessages;
import ingot.git.objects.JGitSetup;
import ingot.git.objects.PackBuilder;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.PersonIdent;
import org.eclipse.jgit.lib.Repository;
import org.jspecify.annotations.Nullable;

/** Makes a person's commits, signed if their configuration says so. Only their own {@code git} knows how they sign. */
final class CommitMaker {
    private record Said(int status, String out, String err) {}

    private final Repository git;
    private @Nullable Boolean signs;

    CommitMaker(Repository git) {
        this.git = git;
    }

    boolean signs() throws IOException {
        if (signs == null) signs = configured();
        return signs;
    }

    private boolean configured() throws IOException {
        try {
            Said said = run(List.of("config", "--type=bool", "--default=false", "commit.gpgSign"), "");
            if (said.status() == 0) return said.out().equals("true");
        } catch (IOException noGit) {
            // The files say most of what it would.
        }
        return git.getConfig()
                .getBoolean("commit", "gpgSign", JGitSetup.personal().getBoolean("commit", "gpgSign", false));
    }

    /** Stores {@code objects} too. */
    ObjectId commit(PackBuilder objects, ObjectId tree, @Nullable ObjectId parent, PersonIdent author, String message)
            throws IOException {
        if (!signs()) {
            ObjectId commit = objects.commit(tree, parent, author, message);
            objects.storeIn(git);
            return commit;
        }
        if (!objects.isEmpty()) objects.storeIn(git);
        List<String> arguments = new ArrayList<>(List.of("commit-tree", "-S", tree.name()));
        if (parent != null) arguments.addAll(List.of("-p", parent.name()));
        String cause;
        try {
            Said said = run(arguments, message.replace("\0", "").strip() + "\n");
            if (said.status() == 0 && ObjectId.isId(said.out())) return ObjectId.fromString(said.out());
            cause = GitMessages.plain(said.err());
        } catch (IOException e) {
            cause = "the git program can't be run";
        }
        throw WorkTree.refused("commit.gpgSign is set, but the commit can't be signed: " + GitMessages.sentence(cause));
    }

    /** Without a timeout, since it may be waiting for a passphrase or a touch. */
    private Said run(List<String> arguments, String input) throws IOException {
        List<String> command = new ArrayList<>(List.of("git"));
        command.addAll(arguments);
        Process process =
                new ProcessBuilder(command).directory(git.getWorkTree()).start();
        try (InputStream out = process.getInputStream();
                InputStream err = process.getErrorStream()) {
            try (OutputStream in = process.getOutputStream()) {
                in.write(input.getBytes(UTF_8));
            }
            // Its output is one line, so it can't fill its pipe meanwhile.
            String errors = new String(err.readAllBytes(), UTF_8);
            String line = new String(out.readAllBytes(), UTF_8).strip();
            return new Said(process.onExit().join().exitValue(), line, errors);
        } finally {
            process.destroy();
        }
    }
}

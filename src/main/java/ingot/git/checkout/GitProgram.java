package ingot.git.checkout;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import ingot.git.objects.GitMessages;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.PersonIdent;
import org.jspecify.annotations.Nullable;

/**
 * Runs the person's own {@code git} in their clone. Only that program knows their credential helpers, agents, proxies,
 * signing keys, line endings and filters. No call has a timeout, since git may be waiting for a password or a touch.
 */
final class GitProgram {
    private static final Pattern URL_LOGIN = Pattern.compile("://\\S*@");
    private static final String EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";

    private record Result(boolean succeeded, String output, String errors) {
        /** Returns what git printed as one sentence, without any login that a URL contained. */
        String sentence() {
            String text = URL_LOGIN.matcher(output + "\n" + errors).replaceAll("://");
            return GitMessages.sentence(GitMessages.plain(text));
        }
    }

    private final File workTree;

    GitProgram(File workTree) {
        this.workTree = workTree;
    }

    /** Fetches all of a remote's branches into the refs below {@code trackingPrefix}. */
    void fetch(String remote, String trackingPrefix) throws IOException {
        run("fetch", "--quiet", "--prune", "--", remote, "+refs/heads/*:" + trackingPrefix + "*");
    }

    void push(String remote, ObjectId commit, String branch) throws IOException {
        run("push", "--quiet", "--no-follow-tags", "--", remote, commit.name() + ":" + Constants.R_HEADS + branch);
    }

    /** Moves a ref, provided that it is still at {@code from}. If that is null, the ref must not exist yet. */
    void moveRef(String ref, @Nullable ObjectId from, ObjectId to) throws IOException {
        if (to.equals(from)) return;
        run(
                "update-ref",
                "-m",
                "ingot",
                ref,
                to.name(),
                requireNonNullElse(from, ObjectId.zeroId()).name());
    }

    /**
     * Applies the difference between two commits to the index and the files, and leaves the person's other changes as
     * they are. If the person has changed one of the same files, this fails and changes nothing.
     */
    void checkOut(@Nullable ObjectId from, ObjectId to) throws IOException {
        if (to.equals(from)) return;
        // Without this, read-tree takes a file that was only touched for a changed one. If the refresh fails, so does
        // read-tree, and with a better explanation.
        succeeds("update-index", "-q", "--refresh");
        Result result =
                execute(command("read-tree", "-m", "-u", from == null ? EMPTY_TREE : from.name(), to.name()), null);
        if (!result.succeeded()) {
            throw WorkTree.refused("Can't update the files of this clone: " + result.sentence()
                    + " If you have changed that file, commit or stash it first.");
        }
    }

    /** Stages a file, unless that would replace a version that the person has staged. */
    void stageUnlessStaged(String file) throws IOException {
        if (succeeds("--literal-pathspecs", "diff", "--cached", "--quiet", "--", file))
            run("update-index", "--add", "--", file);
    }

    boolean signs() throws IOException {
        return run("config", "--type=bool", "--default=false", "commit.gpgSign").equals("true");
    }

    /**
     * Makes a commit on no branch, signed if the person's configuration says so.
     *
     * @param author null if the person is the author
     */
    ObjectId commit(ObjectId tree, @Nullable ObjectId parent, @Nullable PersonIdent author, String message)
            throws IOException {
        boolean sign = signs();
        List<String> arguments = new ArrayList<>(missingIdentity());
        arguments.addAll(List.of("-c", "i18n.commitEncoding=UTF-8", "commit-tree", tree.name()));
        if (parent != null) arguments.addAll(List.of("-p", parent.name()));
        if (sign) arguments.add("-S");
        ProcessBuilder command = command(arguments.toArray(String[]::new));
        if (author != null) {
            command.environment().put("GIT_AUTHOR_NAME", author.getName());
            command.environment().put("GIT_AUTHOR_EMAIL", author.getEmailAddress());
        }
        Result result = execute(command, message.replace("\0", "").strip() + "\n");
        if (result.succeeded()) return ObjectId.fromString(result.output());
        String what = sign ? "commit.gpgSign is set, but the commit can't be signed: " : "git commit-tree failed: ";
        throw WorkTree.refused(what + result.sentence());
    }

    /** Returns options that name the person after their login, if git would refuse to commit for lack of a name. */
    private List<String> missingIdentity() throws IOException {
        if (succeeds("var", "GIT_AUTHOR_IDENT") && succeeds("var", "GIT_COMMITTER_IDENT")) return List.of();
        PersonIdent login = loginIdentity();
        List<String> options = new ArrayList<>();
        if (isUnset("user.name")) options.addAll(List.of("-c", "user.name=" + login.getName()));
        if (isUnset("user.email")) options.addAll(List.of("-c", "user.email=" + login.getEmailAddress()));
        return options;
    }

    private boolean isUnset(String key) throws IOException {
        return run("config", "--default=", key).isEmpty();
    }

    /** Returns an identity made from the login. Its address is never the daemon's, even for a user named ingot. */
    static PersonIdent loginIdentity() {
        String login = System.getProperty("user.name");
        return new PersonIdent(login, login + "@localhost.localdomain");
    }

    private String run(String... arguments) throws IOException {
        Result result = execute(command(arguments), null);
        if (!result.succeeded()) throw WorkTree.refused("git %s failed: %s".formatted(arguments[0], result.sentence()));
        return result.output();
    }

    private boolean succeeds(String... arguments) throws IOException {
        return execute(command(arguments), null).succeeded();
    }

    private ProcessBuilder command(String... arguments) {
        ProcessBuilder command = new ProcessBuilder("git").directory(workTree);
        command.command().addAll(List.of(arguments));
        // Inside a Git hook these are set, and may name another repository than the one that ingot has read.
        command.environment().keySet().removeAll(List.of("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"));
        return command;
    }

    /** Runs the command to its end. If {@code input} is null, git reads ingot's own standard input. */
    private static Result execute(ProcessBuilder command, @Nullable String input) throws IOException {
        if (input == null) command.redirectInput(ProcessBuilder.Redirect.INHERIT);
        Process process;
        try {
            process = command.start();
        } catch (IOException e) {
            throw WorkTree.refused(
                    "This command needs the git program, which can't be run. Install git, or add it to PATH.");
        }
        try {
            // A hook may fill either pipe, so both are read at once.
            var errors = CompletableFuture.supplyAsync(() -> text(process.getErrorStream()));
            try (OutputStream in = process.getOutputStream()) {
                if (input != null) in.write(input.getBytes(UTF_8));
            }
            String output = text(process.getInputStream());
            return new Result(process.onExit().join().exitValue() == 0, output, errors.join());
        } finally {
            process.destroy();
        }
    }

    private static String text(InputStream stream) {
        try (stream) {
            return new String(stream.readAllBytes(), UTF_8).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

package ingot.doctor;

import ingot.daemon.DaemonSettings;
import ingot.git.GitException;
import ingot.git.GitStore;
import ingot.git.Signing;
import ingot.git.Tips;
import ingot.git.VerifiedTips;
import ingot.git.trust.DaemonSigningKey;
import ingot.reconcile.TrustedCommits;
import ingot.secrets.Key;
import ingot.status.Reason;
import ingot.status.file.FleetFile;
import ingot.status.file.RecordSignature;
import ingot.status.file.StatusFiles;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Checks the repository, the right to push to it, and the key that signs the status there. */
record RepositoryChecks(DaemonSettings settings, Consumer<Check> report) {
    private static final String CORRECT = "Correct --repo, or the token or SSH key that goes with it.";

    /** Opens a clone of its own in {@code scratch}, since the daemon's may be in use. Returns null after a failure. */
    @Nullable
    GitStore open(Path scratch, Key key) {
        List<Path> signers = settings.guards().allowedSigners();
        try {
            return GitStore.open(
                    settings.git().in(scratch),
                    signers.isEmpty() ? null : new Signing(signers, new DaemonSigningKey(key::sign)));
        } catch (IllegalArgumentException | UncheckedIOException e) {
            report.accept(Check.fail("repository", String.valueOf(e.getMessage()), CORRECT));
            return null;
        }
    }

    /** Fetches, and tries the right to push. Returns null if the repository has no fleet, or can't be fetched. */
    @Nullable
    Tips fetch(GitStore git) {
        Tips tips = null;
        try {
            tips = git.remote().fetch().toCompletableFuture().join();
            report.accept(Check.ok("repository", "It can be fetched."));
        } catch (CompletionException e) {
            GitException failure = GitException.of(e);
            String message = String.valueOf(failure.getMessage());
            if (failure.kind() != GitException.Kind.EMPTY) {
                report.accept(Check.fail("repository", message, CORRECT));
                return null;
            }
            report.accept(
                    Check.warn("repository", message, "If the fleet has been pushed, correct --branch or --path."));
        }
        try {
            git.tryPush();
            report.accept(
                    Check.ok("repository", "The login may push. A protected branch would show only at a real push."));
        } catch (GitException e) {
            report.accept(Check.fail("repository", String.valueOf(e.getMessage()), Reason.STATUS_NOT_WRITABLE.remedy));
        }
        return tips;
    }

    /** Checks the commits' signatures, if the daemon wants any. Returns whether it would take the tips. */
    boolean trusts(GitStore git, Tips tips, Key key) {
        List<VerifiedTips.Refusal> refusals = TrustedCommits.refusals(git.remote(), signatureOf(key), tips);
        refusals.forEach(refusal -> report.accept(Check.fail("repository", refusal.message(), refusal.remedy())));
        return refusals.isEmpty();
    }

    /** Returns the key, or null if there is none or it is damaged. */
    @Nullable
    Key loadKey() {
        try {
            return Files.exists(settings.key()) ? Key.load(settings.key()) : null;
        } catch (UncheckedIOException e) {
            report.accept(Check.fail(
                    "key",
                    String.valueOf(e.getMessage()),
                    "Put the fleet's key there, readable by the daemon's user."));
            return null;
        }
    }

    /** Checks the key, or the lack of one, against the status in the repository. */
    void checkKey(@Nullable Key key, @Nullable Tips tips) {
        Path file = settings.key().toAbsolutePath();
        if (key == null && Files.exists(file)) return;
        FleetFile.Found status = tips == null || tips.lastWritten() == null
                ? null
                : StatusFiles.fleet(
                        tips.lastWritten().files(), key == null ? RecordSignature.unchecked() : signatureOf(key));
        if (status != null && (key == null || !status.verified())) {
            report.accept(
                    Check.fail(
                            "key",
                            "The repository has a status, and %s."
                                    .formatted(
                                            key == null
                                                    ? "there is no key at " + file
                                                    : "the key at " + file + " did not sign it"),
                            "Put the fleet's key there. If that key is lost for good, the daemon says at its start what to do."));
        } else if (key != null) {
            report.accept(Check.ok("key", "%s has the recipient %s.".formatted(file, key.recipient())));
        } else if (settings.lease() == null && MachineChecks.mayCreate(file.resolveSibling("."))) {
            report.accept(Check.ok("key", "There is none yet. The daemon will make one at " + file + "."));
        } else {
            report.accept(Check.fail(
                    "key",
                    "There is none at " + file + ", and the daemon can't make one.",
                    "Make one with: ingot recipient --create"));
        }
    }

    private static RecordSignature signatureOf(Key key) {
        return RecordSignature.of(text -> key.sign("record", text));
    }
}

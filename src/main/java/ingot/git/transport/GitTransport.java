package ingot.git.transport;

import static java.util.Objects.requireNonNullElse;

import ingot.git.GitException;
import ingot.git.GitException.Kind;
import ingot.git.GitSettings;
import ingot.git.objects.GitMessages;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.UnknownHostException;
import java.nio.channels.UnresolvedAddressException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.eclipse.jgit.errors.NoRemoteRepositoryException;
import org.eclipse.jgit.errors.RemoteRepositoryException;
import org.eclipse.jgit.errors.TooLargeObjectInPackException;
import org.eclipse.jgit.errors.TooLargePackException;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.NullProgressMonitor;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.transport.FetchConnection;
import org.eclipse.jgit.transport.PushResult;
import org.eclipse.jgit.transport.RefSpec;
import org.eclipse.jgit.transport.RemoteRefUpdate;
import org.eclipse.jgit.transport.Transport;
import org.jspecify.annotations.Nullable;

/**
 * Fetches from and pushes to one remote. Every call blocks, and fails with a {@link GitException} that names the cause.
 */
public final class GitTransport {
    /** Matches the ways in which Git, JGit and the forges say that another push has locked the ref. */
    private static final Pattern CONTENDED = Pattern.compile("(?i)\\block(ed)?\\b|failed to update ref");

    /** A lock that outlasts this many pushes, while the branch does not move, is not that of another push. */
    private static final int MAX_CONTENDED = 5;

    private final RepositoryUrl address;
    private final Duration timeout;
    private final Supplier<TransportAccess> newAccess;
    private volatile int contended;

    private GitTransport(RepositoryUrl address, Duration timeout, Supplier<TransportAccess> newAccess) {
        this.address = address;
        this.timeout = timeout;
        this.newAccess = newAccess;
    }

    public static GitTransport to(GitSettings settings) {
        RepositoryUrl address = RepositoryUrl.parse(settings.url());
        return new GitTransport(
                address,
                settings.timeout(),
                switch (address.scheme()) {
                    case LOCAL -> () -> new LocalAccess(address);
                    case HTTP -> () -> new HttpAccess(address, settings);
                    case SSH -> {
                        Path key = settings.sshKey();
                        Path knownHosts = settings.knownHosts();
                        if (key == null || knownHosts == null) {
                            throw new IllegalArgumentException(
                                    "%s needs an SSH key and a known-hosts file.".formatted(address));
                        }
                        yield () -> new SshAccess(address, key, knownHosts);
                    }
                });
    }

    public String shown() {
        return address.shown();
    }

    /** The remote's branches, on a connection that can still download them. */
    public static final class Advertisement {
        private final FetchConnection connection;
        private final Map<String, ObjectId> branches = new HashMap<>();

        private Advertisement(FetchConnection connection) {
            this.connection = connection;
            for (Ref ref : connection.getRefs()) {
                if (ref.getName().startsWith(Constants.R_HEADS) && ref.getObjectId() != null) {
                    branches.put(ref.getName().substring(Constants.R_HEADS.length()), ref.getObjectId());
                }
            }
        }

        public Map<String, ObjectId> branches() {
            return branches;
        }

        /** Returns the remote's default branch, or null if it names none or that branch has no commit. */
        public @Nullable String head() {
            Ref head = connection.getRef(Constants.HEAD);
            return head != null && head.isSymbolic() && head.getObjectId() != null
                    ? Repository.shortenRefName(head.getTarget().getName())
                    : null;
        }

        public void download(Collection<ObjectId> tips, Collection<ObjectId> have) throws IOException {
            List<Ref> wanted = connection.getRefs().stream()
                    .filter(ref -> tips.contains(ref.getObjectId()) && !have.contains(ref.getObjectId()))
                    .toList();
            if (!wanted.isEmpty()) connection.fetch(NullProgressMonitor.INSTANCE, wanted, new HashSet<>(have));
        }
    }

    public interface Use<A, T> {
        T apply(A argument) throws IOException;
    }

    public <T> T fetch(Repository git, Use<Advertisement, T> use) {
        try (TransportAccess access = newAccess.get()) {
            return connect(git, access, false, transport -> {
                try (FetchConnection connection =
                        transport.openFetch(List.of(new RefSpec("refs/heads/*:refs/heads/*")), Constants.HEAD)) {
                    return use.apply(new Advertisement(connection));
                }
            });
        }
    }

    /**
     * Moves the remote's branch from exactly {@code expected} to the commit, and never forces. If {@code expected} is
     * null, the branch must not exist yet.
     */
    public void push(Repository git, String branch, @Nullable ObjectId expected, ObjectId commit) {
        String ref = Constants.R_HEADS + branch;
        String serverText;
        try (TransportAccess access = newAccess.get()) {
            PushResult result = connect(git, access, true, transport -> {
                access.allowPush(transport, ref);
                access.beforePush(ref);
                var update = new RemoteRefUpdate(
                        git, null, commit, ref, false, null, requireNonNullElse(expected, ObjectId.zeroId()));
                return transport.push(NullProgressMonitor.INSTANCE, List.of(update));
            });
            RemoteRefUpdate update = result.getRemoteUpdate(ref);
            RemoteRefUpdate.Status status = update.getStatus();
            if (status == RemoteRefUpdate.Status.OK
                    || (status == RemoteRefUpdate.Status.UP_TO_DATE && commit.equals(expected))) {
                contended = 0;
                return;
            }
            if (status != RemoteRefUpdate.Status.REJECTED_OTHER_REASON) throw GitMessages.lostRace();
            serverText = access.censor(requireNonNullElse(update.getMessage(), "") + "\n" + result.getMessages());
        }
        // Servers word a lost race in many ways, so look at what happened to the branch.
        Map<String, ObjectId> branches = fetch(git, Advertisement::branches);
        if (!Objects.equals(branches.get(branch), expected)) {
            contended = 0;
            throw GitMessages.lostRace();
        }
        // Git reports a clash of branch names, such as a and a/b, as a lock that it can't take.
        for (String other : new TreeSet<>(branches.keySet())) {
            if (branch.startsWith(other + "/") || other.startsWith(branch + "/")) {
                throw new GitException(
                        Kind.REFUSED,
                        "%s can't have a branch '%s' beside the branch '%s'. Use another name."
                                .formatted(address, GitMessages.plain(branch), GitMessages.plain(other)));
            }
        }
        String reason = serverText.lines().findFirst().orElse("");
        if (CONTENDED.matcher(reason).find() && stillContended()) throw GitMessages.lostRace();
        throw new GitException(
                Kind.REFUSED,
                "%s refused the push to %s: %s"
                        .formatted(
                                address,
                                GitMessages.plain(branch),
                                quote(serverText.strip().replaceFirst("\n", ". "))));
    }

    /** Begins a push and sends nothing, which shows whether the login may write. A branch's own rules don't show. */
    public void tryPush(Repository git, String branch) {
        try (TransportAccess access = newAccess.get()) {
            connect(git, access, true, transport -> {
                access.allowPush(transport, Constants.R_HEADS + branch);
                transport.openPush().close();
                return branch;
            });
        }
    }

    private synchronized boolean stillContended() {
        contended = Math.min(contended + 1, MAX_CONTENDED);
        return contended < MAX_CONTENDED;
    }

    private <T> T connect(Repository git, TransportAccess access, boolean pushing, Use<Transport, T> use) {
        try (Transport transport = Transport.open(git, address.uri())) {
            transport.setTimeout((int) timeout.plusMillis(999).toSeconds());
            transport.setFetchThin(false);
            access.configure(transport);
            return use.apply(transport);
        } catch (GitException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            GitException explained = access.explain(e, pushing);
            if (explained == null) explained = explain(e, access, pushing);
            // Only damage is kept as the cause, for the caller to recognise. Other causes may quote the server.
            GitMessages.causes(e)
                    .filter(GitMessages::isDamage)
                    .reduce((outer, inner) -> inner)
                    .ifPresent(explained::initCause);
            throw explained;
        }
    }

    private GitException explain(Exception error, TransportAccess access, boolean pushing) {
        String text = quote(access.censor(GitMessages.rootMessage(error)).replace(address.uri() + ": ", ""));
        if (GitMessages.has(error, UnknownHostException.class)
                || GitMessages.has(error, UnresolvedAddressException.class)) {
            return unreachable("The host name of %s does not resolve.".formatted(address));
        }
        if (GitMessages.has(error, InterruptedIOException.class) || GitMessages.has(error, TimeoutException.class))
            return timedOut();
        if (GitMessages.has(error, ConnectException.class) || GitMessages.has(error, NoRouteToHostException.class)) {
            return unreachable("Can't connect to %s: %s".formatted(address, text));
        }
        if (GitMessages.has(error, NoRemoteRepositoryException.class)) {
            return unreachable("There is no repository at %s, or ingot may not read it.".formatted(address));
        }
        // JGit has no exception type for this refusal, and drops what an SSH server said.
        if (pushing && text.contains("push not permitted")) {
            return new GitException(
                    Kind.REFUSED, "%s refused the push: the login may not write to it.".formatted(address));
        }
        if (pushing && isRefusal(error, text)) {
            return new GitException(Kind.REFUSED, "%s refused the push: %s".formatted(address, text));
        }
        return unreachable("Can't %s %s: %s".formatted(pushing ? "push to" : "fetch", address, text));
    }

    private static boolean isRefusal(Exception error, String text) {
        return error instanceof RemoteRepositoryException
                || error instanceof TooLargePackException
                || error instanceof TooLargeObjectInPackException
                // JGit has no exception type for this refusal.
                || text.contains("during unpacking on the remote end");
    }

    private static String quote(String text) {
        return GitMessages.sentence(GitMessages.plain(GitMessages.steady(text)));
    }

    public GitException timedOut() {
        return unreachable("%s did not answer in time.".formatted(address));
    }

    static GitException unreachable(String message) {
        return new GitException(Kind.UNREACHABLE, message);
    }
}

package ingot.cli.status;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import ingot.cli.BaseCommand;
import ingot.cli.CommandError;
import ingot.cli.repo.CommitTimes;
import ingot.cli.repo.LocalFleet;
import ingot.daemon.Api;
import ingot.git.checkout.WorkTree;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ingot watch} shows the progress of the stages until the fleet has settled. */
@Command(
        name = "watch",
        description = "Follow the stages until the fleet has settled.",
        footer = "%nThe exit status is 0 if the fleet settles with no problem in the repository, no stuck roll,"
                + " and no host or cluster that is Blocked, Failed or Invalid. Otherwise it is 1.",
        sortOptions = false)
public final class WatchCommand extends BaseCommand {
    @Parameters(
            paramLabel = "DIR",
            arity = "0..1",
            description = "The fleet's folder in a clone (default: the current one).")
    private Path dir = Path.of(".");

    @Option(
            names = "--server",
            paramLabel = "URL",
            description = "Ask the daemon instead of fetching. Answers to its questions are still committed in DIR.")
    private @Nullable String server;

    @Mixin
    private ServerFeed.Flags token = new ServerFeed.Flags();

    @Option(
            names = "--branch",
            paramLabel = "NAME",
            description = "The branch that the daemon watches (default: the checked-out one, else the remote's).")
    private @Nullable String branch;

    @Option(
            names = "--revision",
            paramLabel = "COMMIT",
            description = "Wait until the status answers this commit or a later one.")
    private @Nullable String revision;

    @Option(names = "--timeout", paramLabel = "TIME", description = "Give up after this long (default: never).")
    private @Nullable Duration timeout;

    @Option(names = "--poll", paramLabel = "TIME", description = "How often to read the status (default: 2s).")
    private Duration poll = Duration.ofSeconds(2);

    @Override
    public Integer call() throws InterruptedException {
        if (server != null && branch != null) throw CommandError.usage("--branch has no meaning with --server.");
        try (WorkTree clone = server == null ? LocalFleet.cloneAt(dir) : WorkTree.find(dir)) {
            String commit = revision == null ? null : commitId(revision, clone);
            StatusFeed feed =
                    server != null ? token.open(server, commit) : new CloneFeed(requireNonNull(clone), branch, commit);
            if (commit != null) feed = new EarlierExclusions(feed, () -> CommitTimes.of(dir, commit));
            WatchScreen screen = WatchScreen.on(out());
            FailureQuestions questions = clone != null && WatchScreen.atTerminal()
                    ? new FailureQuestions(
                            new BufferedReader(new InputStreamReader(System.in, UTF_8)), out(), screen, dir)
                    : null;
            return new Watch(feed, screen, poll, questions, token.forSuggestions(server)).run(timeout);
        }
    }

    /**
     * Returns the commit id for {@code --revision}. An id is taken as it is, since its commit may arrive later. A name
     * such as {@code HEAD} must exist in the clone now.
     */
    private static String commitId(String revision, @Nullable WorkTree clone) {
        if (Api.COMMIT_ID.matcher(revision).matches()) return revision;
        String id = clone == null ? null : clone.resolve(revision);
        if (id == null)
            throw CommandError.usage("'" + revision + "' names no commit here. Give its id, or the first 7 digits.");
        return id;
    }
}

package ingot.simulation.world;

import ingot.git.Changes;
import ingot.git.GitException;
import ingot.git.Remote;
import ingot.git.Tips;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;

/** A daemon's simulated connection to the forge. A push that has been sent takes effect even if the daemon dies. */
final class GitLink implements Remote {
    private static final long TIMEOUT = 10_000;

    private final World world;
    private final DaemonProcess daemon;
    private final String statusBranch;
    private final Deque<DaemonProcess.Fetch> fetches;

    GitLink(World world, DaemonProcess daemon) {
        this.world = world;
        this.daemon = daemon;
        this.fetches = daemon.data.fetches;
        this.statusBranch = world.statusBranch;
    }

    @Override
    public Tips cached() {
        return daemon.data.cached;
    }

    @Override
    public CompletionStage<Tips> fetch() {
        return exchange(() -> {
            Forge.Commit status = world.forge.branches.get(statusBranch);
            var fetch = new DaemonProcess.Fetch(
                    world.forge.main(), status, world.clock.millis(), world.oracle.past.lacksNewestStatus(status));
            return () -> {
                world.oracle.fetched(daemon.data, fetch);
                fetches.addFirst(fetch);
                if (fetches.size() > 2) fetches.removeLast();
                return world.forge.tips(fetch.desired(), fetch.status());
            };
        });
    }

    @Override
    public CompletionStage<Tips> push(Tips base, Changes changes, String message) {
        Forge.Commit desired = fetches.getFirst().desired();
        return exchange(() -> {
            Forge.Commit tip = world.forge.branches.get(statusBranch);
            if (!Objects.equals(
                    tip == null ? null : tip.id,
                    base.status() == null ? null : base.status().commit())) {
                throw new GitException(GitException.Kind.LOST_RACE, "Someone else pushed first.");
            }
            Forge.Commit commit = world.forge.commit(statusBranch, Forge.changed(tip, changes), desired.intent, true);
            world.stirred(daemon.name + " pushes " + commit.id + ": "
                    + message.lines().findFirst().orElseThrow());
            world.oracle.pushed(daemon.data, commit, changes, message);
            if (message.startsWith("Take charge")) world.clusterOracle.goesOnFrom(daemon.data);
            world.clusterOracle.pushed(commit, changes, message);
            return () -> world.forge.tips(statusBranch.equals(Forge.MAIN) ? commit : desired, commit);
        });
    }

    /**
     * Sends a request to the forge. The outer supplier runs at the forge, and the inner one runs when the answer has
     * arrived.
     */
    private CompletionStage<Tips> exchange(Supplier<Supplier<Tips>> request) {
        CompletableFuture<Tips> result = new CompletableFuture<>();
        Faults faults = world.faults;
        Runnable silence = () -> world.clock.after(
                TIMEOUT,
                () -> result.completeExceptionally(new GitException(GitException.Kind.UNREACHABLE, "No answer.")));
        daemon.sideEffect(() -> world.clock.after(faults.latency(), () -> {
            if (world.forge.down || faults.chance(faults.loss / 2)) {
                silence.run();
                return;
            }
            try {
                int commits = world.forge.commits;
                Supplier<Tips> answer = request.get();
                boolean lost = world.forge.losesAReply && world.forge.commits > commits;
                if (lost) world.forge.losesAReply = false;
                if (lost || faults.chance(faults.loss / 2)) silence.run();
                else world.clock.after(faults.latency(), () -> arrive(answer, result));
            } catch (GitException refusal) {
                result.completeExceptionally(refusal);
            }
        }));
        return result;
    }

    private void arrive(Supplier<Tips> answer, CompletableFuture<Tips> result) {
        if (!daemon.alive()) return;
        daemon.data.cached = answer.get();
        result.complete(daemon.data.cached);
    }
}

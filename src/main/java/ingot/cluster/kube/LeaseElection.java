package ingot.cluster.kube;

import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElectionConfig;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElector;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Competes for the Lease that decides which daemon leads. An election is won at most once, and a lost one stays lost.
 */
public final class LeaseElection implements AutoCloseable {
    /** Receives the election's events, on any thread. */
    public interface Candidate {
        /** Is called when this process becomes the leader. The method may block. */
        void won();

        /** Is called when the election is lost, but never after {@link #close}. */
        void lost(String why);

        void notice(String message);
    }

    private enum State {
        STANDBY,
        LEADER,
        ENDED
    }

    // The election has its own threads, so that a busy daemon still renews the Lease in time.
    private final KubeExecutors executors = new KubeExecutors(InstantSource.system(), KubeClusters.Ports.STANDARD);
    private final Candidate candidate;
    private final LeaseObject lease;
    private final Duration duration;
    /**
     * The time within which the leader must renew the Lease. The rest of the Lease's duration is the margin between one
     * leader's end and the next one's start.
     */
    private final Duration renewWithin;

    private volatile State state = State.STANDBY;
    private volatile long leadsUntil;
    private volatile String standing;
    private volatile @Nullable String trouble;
    private volatile @Nullable CompletableFuture<?> running;

    /** Prepares an election. No other process may use the same {@code identity}. */
    public LeaseElection(LeaseAccess access, String name, String identity, Duration duration, Candidate candidate) {
        this.candidate = candidate;
        this.duration = duration;
        this.renewWithin = duration.multipliedBy(2).dividedBy(3);
        this.lease = new LeaseObject(executors, access, name, identity, renewWithin.dividedBy(2), new Observer());
        this.standing = "Standby: the Lease " + lease.describe() + " has not been read yet.";
    }

    public void start() {
        var config = new LeaderElectionConfig(
                lease,
                duration,
                renewWithin,
                renewWithin.dividedBy(5),
                new LeaderCallbacks(() -> {}, () -> {}, holder -> {}),
                true,
                lease.describe());
        // The elector needs no client. It would only pass the client on to the lock, which has its own.
        CompletableFuture<?> started = new LeaderElector(null, config, executors.threads).start();
        running = started;
        var unused = started.whenComplete((ended, error) -> lose(unrenewed()));
    }

    /**
     * Returns whether this process may act as the leader at this instant. The method reads the monotonic clock itself,
     * because after a pause any thread may run before the timer that would end the leadership.
     */
    public boolean held() {
        if (state == State.LEADER && System.nanoTime() - leadsUntil >= 0) lose(unrenewed());
        return state == State.LEADER;
    }

    /** Returns a sentence that says who has the Lease, or why that is not known. */
    public String standing() {
        return standing;
    }

    private String unrenewed() {
        String cause = trouble;
        return "The Lease %s was not renewed within %d s.%s"
                .formatted(lease.describe(), renewWithin.toSeconds(), cause == null ? "" : " " + cause);
    }

    private synchronized void lose(String why) {
        if (state == State.ENDED) return;
        state = State.ENDED;
        candidate.lost(why);
    }

    /**
     * Releases the Lease if this process has it, so that the standby need not wait for it to expire. The method blocks.
     */
    @Override
    public void close() {
        synchronized (this) {
            state = State.ENDED;
        }
        CompletableFuture<?> started = running;
        if (started != null) started.cancel(true);
        executors.close();
    }

    private final class Observer implements LeaseObject.Observer {
        @Override
        public void read(String holder) {
            if (holder.isEmpty() || holder.equals(lease.identity())) return;
            String held = "the Lease " + lease.describe() + " is held by " + holder + ".";
            if (state == State.LEADER) lose("Now " + held);
            else tell("Standby: " + held);
            trouble = null;
        }

        @Override
        public void renewed(long sentAt) {
            synchronized (LeaseElection.this) {
                boolean first = state == State.STANDBY;
                if (!first && !held()) return;
                leadsUntil = sentAt + renewWithin.toNanos();
                state = State.LEADER;
                trouble = null;
                tell("This daemon holds the Lease " + lease.describe() + ", as " + lease.identity() + ".");
                if (first) executors.threads.execute(candidate::won);
            }
            executors.later(Duration.ofNanos(leadsUntil - System.nanoTime()).plusMillis(1), LeaseElection.this::held);
        }

        @Override
        public void failed(String why) {
            trouble = why;
            tell((state == State.LEADER ? "Can't renew" : "Standby: can't take") + " the Lease " + lease.describe()
                    + ". " + why);
        }

        private void tell(String sentence) {
            if (state == State.ENDED || sentence.equals(standing)) return;
            standing = sentence;
            candidate.notice(sentence);
        }
    }
}

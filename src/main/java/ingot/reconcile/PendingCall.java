package ingot.reconcile;

import ingot.boot.Order;
import ingot.decide.HostSituation;
import ingot.status.report.Call;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The call of a machine that is waiting for its order. */
final class PendingCall {
    /** How long a call is kept open, in case the caller's order is about to be ready. */
    private static final Duration KEEP_OPEN = Duration.ofSeconds(3);
    /**
     * A caller that was told to wait counts as still there for this long, so that its status does not flap between
     * calls.
     */
    private static final Duration LINGER = Duration.ofSeconds(30);

    private final Loop loop;
    private final LoopTimer keepOpenTimer;
    private HostSituation.@Nullable Incoming call;
    private @Nullable CompletableFuture<Order> answer;
    private Instant heardAt = Instant.EPOCH;

    PendingCall(Loop loop) {
        this.loop = loop;
        this.keepOpenTimer = new LoopTimer(loop, () -> send(new Order.Wait()));
    }

    void take(HostSituation.Incoming next, CompletableFuture<Order> nextAnswer) {
        send(new Order.Wait());
        call = next;
        answer = nextAnswer;
        heardAt = loop.now();
        keepOpenTimer.set(heardAt.plus(KEEP_OPEN));
    }

    HostSituation.@Nullable Incoming current() {
        return call != null && loop.now().isBefore(heardAt.plus(LINGER)) ? call : null;
    }

    void answer(Order order) {
        // Keep the call open, since a real order may follow. But answer an installer that is writing at once: it needs
        // no order, and must not be delayed.
        if (order instanceof Order.Wait && !(call != null && call.call() instanceof Call.Working)) return;
        send(order);
        // A member's report describes its state until the next report comes, unless this order changes that state.
        boolean outdated = order instanceof Order.Done || order instanceof Order.Join;
        if (call == null || !(call.call() instanceof Call.Node) || outdated) call = null;
    }

    void drop() {
        send(new Order.Wait());
        call = null;
    }

    private void send(Order order) {
        if (answer != null) answer.complete(order);
        answer = null;
        keepOpenTimer.set(null);
    }
}

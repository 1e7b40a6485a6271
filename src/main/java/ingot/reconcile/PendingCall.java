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
    /** The caller is kept on the line this long, in case its order is about to be ready. */
    private static final Duration HOLD = Duration.ofSeconds(3);
    /** A caller that was told to wait counts as still there for this long, so that its status does not flap between calls. */
    private static final Duration LINGER = Duration.ofSeconds(30);

    private final Loop loop;
    private final LoopTimer patience;
    private HostSituation.@Nullable Incoming call;
    private @Nullable CompletableFuture<Order> answer;
    private Instant heardAt = Instant.EPOCH;

    PendingCall(Loop loop) {
        this.loop = loop;
        this.patience = new LoopTimer(loop, () -> send(new Order.Wait()));
    }

    void take(HostSituation.Incoming next, CompletableFuture<Order> nextAnswer) {
        send(new Order.Wait());
        call = next;
        answer = nextAnswer;
        heardAt = loop.now();
        patience.set(heardAt.plus(HOLD));
    }

    HostSituation.@Nullable Incoming current() {
        return call != null && loop.now().isBefore(heardAt.plus(LINGER)) ? call : null;
    }

    void answer(Order order) {
        // An installer at work needs no order, and must not be kept from it.
        if (order instanceof Order.Wait && !(call != null && call.call() instanceof Call.Working)) return;
        send(order);
        // A member's report stands for its state until the next one comes, unless this order changes that state.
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
        patience.set(null);
    }
}

package ingot.simulator;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** One boot of a machine, from a reset until the next reset or a power-off. Once the boot has ended, its steps fail. */
final class MachineBoot {
    static final int FOR_EVER = Integer.MAX_VALUE;

    final Machine machine;
    final Lan lan;

    MachineBoot(Machine machine, Lan lan) {
        this.machine = machine;
        this.lan = lan;
    }

    /** Makes a change to the machine or its disks, or fails if this boot has ended. */
    Future<Void> act(Runnable change) {
        return machine.during(this, change) ? Future.succeededFuture() : Future.failedFuture("the boot has ended");
    }

    boolean ended() {
        return act(() -> {}).failed();
    }

    void say(String line) {
        if (!ended()) machine.print(line + "\r\n");
    }

    /** Returns whether to lose a packet, request or reply. */
    boolean drops() {
        return ended() || machine.has(Fault.NO_LINK) || machine.loses();
    }

    Future<Void> pause(Duration time) {
        Promise<Void> over = Promise.promise();
        lan.vertx.setTimer(Math.max(1, time.toMillis()), id -> act(() -> {}).onComplete(over));
        return over.future();
    }

    /** Waits until the condition is true, and fails if it is still false after that many tries. */
    Future<Void> until(int tries, BooleanSupplier condition) {
        return retry(tries, () -> condition.getAsBoolean() ? Future.succeededFuture() : Future.failedFuture("not yet"));
    }

    /** Repeats a step that fails, with a pause between the tries. */
    <T> Future<T> retry(int tries, Supplier<Future<T>> step) {
        Promise<T> result = Promise.promise();
        attempt(tries, step, result);
        return result.future();
    }

    private <T> void attempt(int tries, Supplier<Future<T>> step, Promise<T> result) {
        act(() -> {}).compose(alive -> step.get()).onSuccess(result::complete).onFailure(cause -> {
            if (tries == 1 || ended()) result.fail(cause);
            else pause(lan.pace.retry()).onComplete(over -> attempt(tries - 1, step, result));
        });
    }
}
